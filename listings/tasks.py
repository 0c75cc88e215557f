from celery import shared_task

from listings import services


@shared_task
def sweep() -> None:
    services.sweep()
