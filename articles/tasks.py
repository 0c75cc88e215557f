from celery import shared_task

from articles.paywall import meter


@shared_task
def forget_old_meters() -> None:
    meter.forget_old()
