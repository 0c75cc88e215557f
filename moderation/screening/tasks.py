from celery import shared_task
from django.conf import settings

from moderation.screening.learning import learn_if_due


@shared_task
def train_classifier() -> None:
    if settings.SCREENING_ON:
        learn_if_due()
