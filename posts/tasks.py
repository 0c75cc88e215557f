from celery import shared_task

from core.tasks import on_threads
from posts.media import conversion, strays, uploads


@shared_task
@on_threads(1)
def convert_video() -> None:
    conversion.convert_next()


@shared_task
def forget_unposted_uploads() -> None:
    uploads.forget_unposted()


@shared_task
@on_threads(1)
def forget_stray_files() -> None:
    strays.forget_strays()
