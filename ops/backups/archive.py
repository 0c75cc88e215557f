"""A backup's file: a zip, because its checksums and its directory reveal damage and truncation."""

import json
import os
import shutil
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import IO, get_args, get_origin
from zipfile import ZipFile, ZipInfo

from django.core.management.base import CommandError

FORMAT = 1
MANIFEST, DUMP = "upthread-backup.json", "database.dump"
MEDIA, LOCALE = "media/", "locale/"
CHUNK = 1 << 20
ZIP_SIGNATURE = b"PK\x03\x04"


@dataclass(frozen=True)
class Manifest:
    taken_at: str
    postgres: int  # the server's major version
    migrations: list[str]
    secret_key: str
    settings: dict[str, str]
    locale: list[str]
    media: list[str]
    missing_media: list[str]


def new_entry(archive: ZipFile, name: str) -> IO[bytes]:
    entry = ZipInfo(name, time.localtime()[:6])
    entry.external_attr = (stat.S_IFREG | 0o600) << 16  # private when it is unpacked by hand, too
    return archive.open(entry, "w", force_zip64=True)


def add_file(archive: ZipFile, name: str, source: IO[bytes]) -> None:
    with new_entry(archive, name) as entry:
        shutil.copyfileobj(source, entry, CHUNK)


def add_manifest(archive: ZipFile, manifest: Manifest) -> None:
    with new_entry(archive, MANIFEST) as entry:
        entry.write(json.dumps({"format": FORMAT, **asdict(manifest)}, indent=1).encode())


@contextmanager
def writing(path: Path) -> Iterator[ZipFile]:
    """A new file that only its owner can read. It is on the disk when the block ends."""
    with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
        with ZipFile(file, "w") as archive:
            yield archive
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def reading(path: Path) -> Iterator[tuple[ZipFile, Manifest]]:
    """Every byte has been checked before the block begins."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise CommandError(f"Cannot read {path}: {error.strerror}.") from error
    with file:
        try:
            if file.read(len(ZIP_SIGNATURE)) != ZIP_SIGNATURE:
                raise _foreign(path)
            archive = ZipFile(file)
            manifest = _manifest(archive, path)
            _check_entries(archive, manifest)
        except CommandError:
            raise
        except Exception as error:  # zipfile has no one error for all the ways in which bytes can be wrong
            raise CommandError(f"{path} is damaged or cut short: {error}") from error
        yield archive, manifest


def _foreign(path: Path) -> CommandError:
    return CommandError(f"{path} is not a backup of Upthread. Give the file just as `backup` wrote it.")


def _manifest(archive: ZipFile, path: Path) -> Manifest:
    if MANIFEST not in archive.namelist():
        raise _foreign(path)
    values = json.loads(archive.read(MANIFEST))
    if values.get("format", 0) > FORMAT:
        raise CommandError(f"{path} is from a newer release of Upthread. Upgrade, and then restore it.")
    for field in fields(Manifest):
        if not _is_a(values.get(field.name), field.type):
            raise ValueError(f"its manifest has no valid {field.name}")
    return Manifest(**{field.name: values[field.name] for field in fields(Manifest)})


def _is_a(value: object, kind: object) -> bool:
    if not get_args(kind):
        return type(value) is kind
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return type(value) is get_origin(kind) and all(isinstance(item, str) for item in items)


def _check_entries(archive: ZipFile, manifest: Manifest) -> None:
    names = [DUMP, *(LOCALE + name for name in manifest.locale), *(MEDIA + name for name in manifest.media)]
    for name in names:
        if {"", ".", ".."} & set(name.replace("\\", "/").split("/")):
            raise ValueError(f"the path {name!r} leaves its folder")
    if absent := set(names) - set(archive.namelist()):
        raise ValueError(f"it lacks {min(absent)}")
    if broken := archive.testzip():
        raise ValueError(f"the checksum of {broken} is wrong")
