"""The uploads' part in a backup. They go through Django's storage, so a bucket serves as well as a folder."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from zipfile import ZipFile

from django.conf import settings
from django.core.files import File
from django.core.files.storage import storages
from django.core.management.base import CommandError

from ops.backups.archive import CHUNK, MEDIA, add_file


def copy_out(names: Iterable[str], archive: ZipFile) -> set[str]:
    """Returns the names that the storage does not have."""
    storage, missing = storages.create_storage(settings.STORAGES["default"]), set()
    if hasattr(storage, "max_memory_size"):
        storage.max_memory_size = CHUNK  # or a bucket's back end may download a whole video into memory
    for name in names:
        with _copying(name):
            try:
                file = storage.open(name)
            except FileNotFoundError:
                missing.add(name)
                continue
            with file:
                add_file(archive, MEDIA + name, file)
    return missing


def copy_in(names: Iterable[str], archive: ZipFile) -> None:
    storage = storages["default"]
    for name in names:
        entry = archive.getinfo(MEDIA + name)
        with _copying(name):
            if storage.exists(name):
                # A bucket can outlive its server, and a name is never given to other content.
                if storage.size(name) == entry.file_size:
                    continue
                storage.delete(name)
            with archive.open(entry) as source:
                file = File(source, name)
                file.size = entry.file_size
                if (stored := storage.save(name, file)) != name:
                    raise ValueError(f"the storage renamed it to {stored}")


@contextmanager
def _copying(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # each kind of storage has errors of its own
        raise CommandError(f"Could not copy the media file {name}: {error}") from error
