"""What counts as a video, and running its converter."""

import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.utils.translation import gettext_lazy as _

from core.media.video_problems import Problem

MAX_BYTES = 500 * 2**20
MAX_SECONDS = 15 * 60
MAX_MEMORY = 4 * 2**30  # HDR in 8K takes over half of it
PATIENCE = 2 * 3600  # seconds for one conversion
HEARTBEAT = 10  # seconds

MATROSKA = b"\x1a\x45\xdf\xa3"
FIRST_BOXES = {b"ftyp", b"moov", b"mdat", b"wide", b"free"}
PHOTO_BRANDS = {b"heic", b"heix", b"hevc", b"mif1", b"msf1", b"avif", b"avis"}  # these share MP4's container
REASONS = {
    Problem.DAMAGED: _("This video could not be read: the file is damaged or incomplete."),
    Problem.NO_PICTURE: _("This file has no picture that can be read. It may be sound alone."),
    Problem.TOO_LONG: _("Videos can be up to 15 minutes long, and this one is longer."),
    Problem.TOO_WIDE: _("Videos can be up to 8K, and this one is larger."),
    Problem.TOO_COSTLY: _("This video needs too much memory to convert. Try a smaller one."),
}


@dataclass(frozen=True)
class Converted:
    video: Path
    poster: Path
    seconds: float


def is_video(upload: "File[Any]") -> bool:
    """By its first bytes. Whether it plays is for the converter to find out."""
    start = upload.read(12)
    upload.seek(0)
    return start.startswith(MATROSKA) or (start[4:8] in FIRST_BOXES and start[8:] not in PHOTO_BRANDS)


def check_size(upload: "File[Any]") -> None:
    if upload.size > MAX_BYTES:
        message = _("Videos can be up to 500 MB, and this one is {size:.1f} MB.")
        raise ValidationError({"file": message.format(size=upload.size / 2**20)})


def convert(file: "File[Any]", folder: Path, *, heartbeat: Callable[[], object]) -> Converted:
    """Raises `ValidationError` for a fault of the file, and `ChildProcessError` if the converter died."""
    source, video, poster = folder / "source", folder / "video.mp4", folder / "poster.png"
    with file.open("rb"), source.open("wb") as copy:
        shutil.copyfileobj(file, copy)
    command = [
        sys.executable,
        "-P",
        "-m",
        "core.media.transcoding",
        *map(str, (source, video, poster, MAX_SECONDS, MAX_MEMORY)),
    ]
    deadline = time.monotonic() + PATIENCE
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            while process.poll() is None:
                if time.monotonic() > deadline:
                    raise ValidationError(_("This video took too long to convert. Try a smaller one."))
                heartbeat()
                with suppress(subprocess.TimeoutExpired):
                    process.wait(HEARTBEAT)
        finally:
            process.kill()
        verdict = process.communicate()[0].strip()
    if process.returncode:
        raise ChildProcessError(f"the converter ended with status {process.returncode}")
    if verdict in REASONS:
        raise ValidationError(REASONS[Problem(verdict)])
    return Converted(video, poster, float(verdict))
