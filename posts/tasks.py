import threading

from celery import shared_task

from posts import conversion, uploads

# The worker's other threads stay free for mail and previews.
_one_at_a_time = threading.Lock()


@shared_task
def convert_video() -> None:
    if _one_at_a_time.acquire(blocking=False):
        try:
            conversion.convert_next()
        finally:
            _one_at_a_time.release()


@shared_task
def forget_unposted_uploads() -> None:
    uploads.forget_unposted()
