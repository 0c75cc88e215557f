"""Where the pages are kept. A page's name is its address, so that a web server needs no rule to find it."""

import gzip
import os
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.files.base import ContentFile, File
from django.core.files.storage import FileSystemStorage, storages

FOLDER = "articles"


class LocalPages(FileSystemStorage):
    """nginx reads these at any moment, so each is replaced in one step."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**{"location": settings.PAGES_ROOT, "allow_overwrite": True, **options})

    def _save(self, name: str, content: "File[bytes]") -> str:
        (path := Path(self.path(name))).parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".") as folder:
            with (draft := Path(folder, path.name)).open("wb") as file:
                file.write(content.read())
                file.flush()
                os.fsync(file.fileno())
            draft.chmod(self.file_permissions_mode or 0o644)
            draft.replace(path)
        return name


def write(address: str, page: bytes) -> None:
    plain, packed = _names(address)
    for name, content in ((packed, gzip.compress(page, mtime=0)), (plain, page)):
        storage = storages["articles"]
        if storage.get_available_name(name) != name:  # a back end that would not overwrite it
            storage.delete(name)
        storage.save(name, ContentFile(content))


def read(address: str) -> bytes | None:
    with suppress(FileNotFoundError), storages["articles"].open(_names(address)[0]) as file:
        return bytes(file.read())
    return None


def delete(address: str) -> None:
    for name in _names(address):
        storages["articles"].delete(name)


def addresses() -> Iterator[str]:
    """Of the pages that are stored."""
    storage = storages["articles"]
    with suppress(FileNotFoundError):
        for number in storage.listdir(FOLDER)[0]:
            for slug in storage.listdir(f"{FOLDER}/{number}")[0]:
                if storage.exists(_names(address := f"/{FOLDER}/{number}/{slug}/")[0]):
                    yield address


def _names(address: str) -> tuple[str, str]:
    return f"{address[1:]}index.html", f"{address[1:]}index.html.gz"
