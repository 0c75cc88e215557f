"""Turns an uploaded picture into files that are safe to serve. `core.media.reencoding` does the work."""

import io
import json
import signal
import subprocess
import sys
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.utils.translation import gettext_lazy as _

from core.media.image_limits import MAX_BYTES as MAX_BYTES
from core.media.image_limits import Problem

PATIENCE = 300  # seconds, for a child that waits and so never uses up its time
REASONS = {
    Problem.UNKNOWN_FORMAT: _(
        "That is not a JPEG, PNG, GIF, WebP, AVIF or HEIC image, or an MP4, MOV or WebM video."
    ),
    Problem.DAMAGED: _("That image could not be read; it may be damaged ({error})."),
    Problem.TOO_MANY_PIXELS: _("Images can have up to 120 megapixels, counting every frame."),
    Problem.TOO_LONG_A_SIDE: _("Images can be up to 100,000 pixels wide or high."),
    Problem.TOO_MANY_FRAMES: _("An animation can have up to 1,000 frames."),
    Problem.TOO_COSTLY: _(
        "That image takes more time or memory to read than is allowed for its size (at most 50 s and 2 GB). "
        "Save it again in an image editor, or make it smaller."
    ),
}


@dataclass(frozen=True)
class CleanImage:
    data: bytes
    extension: str
    preview: bytes  # these two are WebP, and still
    thumbnail: bytes
    width: int
    height: int
    animated: bool


def clean_image(upload: "File[Any]") -> CleanImage:
    if upload.size > MAX_BYTES:
        message = _("Images can be up to 30 MB, and this one is {size:.1f} MB.")
        raise _refusal(message.format(size=upload.size / 2**20))
    command, sent = [sys.executable, "-P", "-m", "core.media.reencoding"], b"".join(upload.chunks())
    try:
        child = subprocess.run(command, input=sent, stdout=subprocess.PIPE, timeout=PATIENCE)
    except subprocess.TimeoutExpired as error:
        raise _refusal(str(REASONS[Problem.TOO_COSTLY])) from error
    if -child.returncode in (signal.SIGXCPU, signal.SIGKILL):
        raise _refusal(str(REASONS[Problem.TOO_COSTLY]))
    if child.returncode < 0:
        raise _refusal(REASONS[Problem.DAMAGED].format(error=signal.strsignal(-child.returncode)))
    if child.returncode:
        raise ChildProcessError(f"the image encoder ended with status {child.returncode}")
    answer = io.BytesIO(child.stdout)
    facts = json.loads(answer.readline())
    if "problem" in facts:
        raise _refusal(REASONS[facts["problem"]].format(error=facts.get("error")))
    data, preview, thumbnail = map(answer.read, facts.pop("sizes"))
    return CleanImage(data=data, preview=preview, thumbnail=thumbnail, **facts)


def _refusal(message: str) -> ValidationError:
    return ValidationError({"file": message})
