from celery import shared_task

from awards import allowance


@shared_task
def pay_allowances() -> None:
    allowance.pay_allowances()
