"""Turns an uploaded picture into files that are safe to serve: upright, re-encoded, without metadata."""

import io
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.utils.translation import gettext as _
from PIL import ExifTags, Image, ImageCms, ImageSequence, PngImagePlugin, UnidentifiedImageError

from core.gifs import without_metadata

MAX_BYTES = 30 * 2**20
MAX_PIXELS = 120_000_000
MAX_FRAMES = 1000
THUMBNAIL_BOX = (320, 320)
PREVIEW_BOX = (1400, 2100)  # twice the width of a card
# What each format is stored as. Phones' JPEGs often open as MPO. `_extension` decides the others.
STORED_AS = {"JPEG": "jpg", "MPO": "jpg", "PNG": "png", "GIF": "gif", "WEBP": "webp"}
# Further frames in these are depth maps, bursts and the like.
PHOTOGRAPHS = {"JPEG", "MPO", "HEIF"}
# By EXIF orientation. Pillow's own `exif_transpose` also rewrites the other tags, and fails on a bad one.
UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}

Image.MAX_IMAGE_PIXELS = MAX_PIXELS
PngImagePlugin.MAX_TEXT_CHUNK = MAX_BYTES  # Photoshop's notes can run to megabytes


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
    import pillow_heif  # here, so that only a process that meets an image carries the codecs

    pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
    try:
        with Image.open(upload, formats=["JPEG", "PNG", "GIF", "WEBP", "AVIF", "HEIF"]) as image:
            return _reencode(image, upload)
    except ValidationError:
        raise
    except Image.DecompressionBombError as error:
        raise _refusal(_("Images can have up to 120 megapixels, counting every frame.")) from error
    except UnidentifiedImageError as error:
        message = _("That is not a JPEG, PNG, GIF, WebP, AVIF or HEIC image, or an MP4, MOV or WebM video.")
        raise _refusal(message) from error
    except Exception as error:  # Pillow's decoders raise many kinds of error on a damaged file.
        message = _("That image could not be read; it may be damaged ({error}).")
        raise _refusal(message.format(error=error)) from error


def _reencode(image: Image.Image, upload: "File[Any]") -> CleanImage:
    if image.width * image.height > MAX_PIXELS:
        raise Image.DecompressionBombError
    animated = image.format not in PHOTOGRAPHS and _count_frames(image) > 1
    # A colour profile is not personal, and colours are wrong without it.
    profile = image.info.get("icc_profile") if image.mode in {"RGB", "RGBA", "P"} else None
    options: dict[str, Any] = {"quality": 88, "icc_profile": profile}
    is_copied = animated and image.format == "GIF"
    if animated and not is_copied:
        frames = ImageSequence.all_frames(image)
        durations = [frame.info.get("duration", 100) for frame in frames]
        still, *rest = map(_bare_pixels, frames)
        options |= {
            "save_all": True,
            "append_images": rest,
            "duration": durations,
            "loop": image.info.get("loop", 0),
        }
    else:
        still = _bare_pixels(image)
    extension = STORED_AS.get(str(image.format)) or _extension(still, animated=animated)
    data = without_metadata(b"".join(upload.chunks())) if is_copied else _encode(still, extension, options)
    (width, height), smaller = still.size, []
    for box in (PREVIEW_BOX, THUMBNAIL_BOX):
        still.thumbnail(box)
        smaller.append(_encode(still, "webp", {"icc_profile": profile, "method": 2}))
    return CleanImage(data, extension, smaller[0], smaller[1], width, height, animated)


def _extension(still: Image.Image, *, animated: bool) -> str:
    """For a format that not every browser shows."""
    return "webp" if animated else "png" if still.mode == "RGBA" else "jpg"


def _count_frames(image: Image.Image) -> int:
    """Checks the limits as it goes, since reaching a frame decodes the one before it."""
    count = pixels = 0
    for frame in islice(ImageSequence.Iterator(image), MAX_FRAMES + 1):
        count, pixels = count + 1, pixels + frame.width * frame.height
        if pixels > MAX_PIXELS:
            raise Image.DecompressionBombError
    if count > MAX_FRAMES:
        raise _refusal(_("An animation can have up to {most:,} frames.").format(most=MAX_FRAMES))
    image.seek(0)
    return count


def _bare_pixels(frame: Image.Image) -> Image.Image:
    """It may be the frame itself: a copy of the largest would take another 480 MB."""
    turn = None
    with suppress(Exception):  # cameras and editors write all manner of broken tags
        turn = UPRIGHT.get(frame.getexif().get(ExifTags.Base.Orientation, 1))
    frame.load()
    pixels = frame if turn is None else frame.transpose(turn)
    if pixels.mode.startswith("I"):
        pixels = pixels.point(lambda value: value / 256)  # 16-bit greys would clip to white
    if pixels.mode == "CMYK" and (inks := frame.info.get("icc_profile")):
        with suppress(ImageCms.PyCMSError):  # print colours come out garish without their profile
            screen = ImageCms.createProfile("sRGB")
            pixels = ImageCms.profileToProfile(pixels, io.BytesIO(inks), screen, outputMode="RGB") or pixels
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
