import os
import time
import uuid
from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils import timezone

from core.models import IdempotentRequest, OutboxEvent
from core.tasks import forget_expired
from posts.media import strays
from posts.models import Media
from tests.doors import work
from tests.factories import image_file


def test_old_events_and_keys_go_and_an_event_that_only_waits_stays(post_id, author):
    author.comment(post_id, headers={"Idempotency-Key": "old"})
    IdempotentRequest.objects.update(created_at=timezone.now() - timedelta(days=2))
    author.comment(post_id, headers={"Idempotency-Key": "new"})
    work()
    for name, consumer, parked, days in [
        ("long parked", "inbox", True, 31),
        ("lately parked", "inbox", True, 29),
        ("long waiting", "inbox", False, 31),
        ("turned off", "toxicity", False, 31),
        ("unknown", "gone", False, 31),
    ]:
        due_at = timezone.now() - timedelta(days=days)
        OutboxEvent.objects.create(name=name, consumer=consumer, parked=parked, due_at=due_at, payload={})
    forget_expired()
    assert sorted(OutboxEvent.objects.values_list("name", flat=True)) == ["lately parked", "long waiting"]
    assert [request.key for request in IdempotentRequest.objects.all()] == ["new"]


def sweep():
    for number in range(256):
        strays.forget_strays(number)
    work()


def test_old_files_that_no_row_names_are_deleted_and_no_others(author, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    media = Media.objects.get(pk=author.upload(image_file()).json()["mediaId"])
    folder = f"images/{media.pk.hex[:2]}"
    names = [f"{uuid.uuid4().hex}.png", f"{media.pk.hex}_retried.png", "notes.txt", f"{uuid.uuid4().hex}.jpg"]
    *_, foreign, recent = (default_storage.save(f"{folder}/{name}", ContentFile(b"x")) for name in names)
    for file in (tmp_path / folder).iterdir():
        if file != tmp_path / recent:
            os.utime(file, (time.time() - 8 * 24 * 3600,) * 2)
    Media.objects.update(created_at=timezone.now() - timedelta(days=7, hours=23))
    sweep()
    left = {f"{folder}/{name}" for name in default_storage.listdir(folder)[1]}
    assert left == {*media.stored_names, foreign, recent}


@pytest.mark.parametrize("days_since_upload", [[], [0], [9, 0]], ids=["empty", "new", "given up earlier"])
def test_a_database_that_is_connected_by_mistake_deletes_no_files(
    author, settings, tmp_path, days_since_upload
):
    settings.MEDIA_ROOT = tmp_path
    for days in days_since_upload:
        its_own = Media.objects.filter(pk=author.upload(image_file()).json()["mediaId"])
        its_own.update(created_at=timezone.now() - timedelta(days=days))
    name = default_storage.save(f"images/00/{uuid.uuid4().hex}.png", ContentFile(b"x"))
    os.utime(tmp_path / name, (time.time() - 8 * 24 * 3600,) * 2)
    sweep()
    assert default_storage.exists(name)
