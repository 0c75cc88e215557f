from celery import shared_task
from django.db import transaction
from django.utils import timezone

from interop.oauth.models import AccessToken, Consent
from interop.oauth.services import delete_locked


@shared_task
@transaction.atomic
def forget_expired() -> None:
    delete_locked(Consent.objects.filter(expires_at__lte=timezone.now()))
    AccessToken.objects.filter(expires_at__lte=timezone.now()).delete()
