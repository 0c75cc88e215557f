"""Turns an uploaded picture into files that are safe to serve: upright, re-encoded, without metadata."""

import io
from dataclasses import dataclass
from itertools import islice
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from PIL import Image, ImageOps, ImageSequence, UnidentifiedImageError

MAX_BYTES = 30 * 2**20
MAX_PIXELS = 120_000_000
MAX_FRAMES = 1000
THUMBNAIL_BOX = (320, 320)
# What each accepted format is stored as. Phones' JPEGs often open as MPO.
STORED_AS = {"JPEG": "jpg", "MPO": "jpg", "PNG": "png", "GIF": "gif", "WEBP": "webp", "AVIF": "webp"}

Image.MAX_IMAGE_PIXELS = MAX_PIXELS


@dataclass(frozen=True)
class CleanImage:
    data: bytes
    extension: str
    thumbnail: bytes  # WebP
    width: int
    height: int


def clean_image(upload: "File[Any]") -> CleanImage:
    if upload.size > MAX_BYTES:
        raise _refusal(f"Images can be up to 30 MB, and this one is {upload.size / 2**20:.1f} MB.")
    try:
        with Image.open(upload, formats=["JPEG", "PNG", "GIF", "WEBP", "AVIF"]) as image:
            return _reencode(image)
    except ValidationError:
        raise
    except Image.DecompressionBombError as error:
        raise _refusal("Images can have up to 120 megapixels, counting every frame.") from error
    except UnidentifiedImageError as error:
        raise _refusal("That is not a JPEG, PNG, GIF, WebP or AVIF image.") from error
    except Exception as error:  # Pillow's decoders raise many kinds of error on a damaged file.
        raise _refusal(f"That image could not be read; it may be damaged ({error}).") from error


def _reencode(image: Image.Image) -> CleanImage:
    extension = STORED_AS[str(image.format)]
    frame_count = _count_frames(image, most=1 if extension == "jpg" else MAX_FRAMES + 1)
    # A colour profile is not personal, and colours are wrong without it.
    profile = image.info.get("icc_profile") if image.mode in {"RGB", "RGBA", "P"} else None
    options: dict[str, Any] = {"quality": 88, "icc_profile": profile}
    if frame_count == 1:
        frames = [_bare_pixels(image)]
    else:
        timed = [
            (_bare_pixels(frame), frame.info.get("duration", 100)) for frame in ImageSequence.Iterator(image)
        ]
        frames = [pixels for pixels, _ in timed]
        options |= {
            "save_all": True,
            "append_images": frames[1:],
            "duration": [ms for _, ms in timed],
            "loop": 0,
        }
        if extension == "gif":
            options["disposal"] = 2  # the frames are whole pictures, so each replaces the last
    data = _encode(frames[0], extension, options)
    width, height = frames[0].size
    frames[0].thumbnail(THUMBNAIL_BOX)
    return CleanImage(data, extension, _encode(frames[0], "webp", {"icc_profile": profile}), width, height)


def _count_frames(image: Image.Image, *, most: int) -> int:
    """Checks the limits as it goes, since reaching a frame decodes the one before it."""
    count = pixels = 0
    for frame in islice(ImageSequence.Iterator(image), most):
        count, pixels = count + 1, pixels + frame.width * frame.height
        if pixels > MAX_PIXELS:
            raise Image.DecompressionBombError
    if count > MAX_FRAMES:
        raise _refusal(f"An animation can have up to {MAX_FRAMES:,} frames.")
    image.seek(0)
    return count


def _bare_pixels(frame: Image.Image) -> Image.Image:
    pixels = ImageOps.exif_transpose(frame)
    if pixels.mode.startswith("I"):
        pixels = pixels.point(lambda value: value / 256)  # 16-bit greys would clip to white
    mode = "RGBA" if pixels.has_transparency_data else "RGB"
    if pixels.mode != mode:
        pixels = pixels.convert(mode)
    pixels.info = {}
    return pixels


def _encode(pixels: Image.Image, extension: str, options: dict[str, Any]) -> bytes:
    buffer = io.BytesIO()
    pixels.save(buffer, Image.registered_extensions()[f".{extension}"], **options)
    return buffer.getvalue()


def _refusal(message: str) -> ValidationError:
    return ValidationError({"file": message})
