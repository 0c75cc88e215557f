"""Decodes a picture and encodes it again: upright, without metadata, and in two smaller sizes.

A few kilobytes can keep a decoder busy for minutes, or have it take gigabytes. So this runs as a program,
which the kernel holds to the time and memory that the picture's size explains.
`python -m core.media.reencoding` reads the file from its input. It writes a line of JSON and, unless that
names a `Problem`, the three files.
"""

import io
import json
import math
import resource
import sys
import time
import warnings
from contextlib import suppress
from itertools import islice
from typing import Any

from PIL import (
    ExifTags,
    GifImagePlugin,  # noqa: F401
    Image,
    ImageCms,
    ImageSequence,
    JpegImagePlugin,  # noqa: F401
    PngImagePlugin,
    UnidentifiedImageError,
    WebPImagePlugin,  # noqa: F401
)

from core.media.gifs import without_metadata
from core.media.image_limits import (
    MAX_BYTES,
    MAX_FRAMES,
    MAX_MEMORY,
    MAX_PIXELS,
    MAX_SECONDS,
    MAX_SIDE,
    Problem,
)
from core.media.process_limits import limit

# Several times what real files take, since a slow machine must not refuse them.
SECONDS_FOR_HEADERS, SECONDS_FOR_ANY, PIXELS_A_SECOND = 1, 4, 1_000_000
MEMORY_FOR_ANY, BYTES_A_PIXEL = 384 * 2**20, 32
WEBP_OUT_OF_MEMORY = {"encoding error 1", "encoding error 2"}
DECODING_THREADS = 4  # each has a stack, which counts as memory
THUMBNAIL_BOX = (320, 320)
PREVIEW_BOX = (1400, 2100)  # twice the width of a card
MAX_PROFILE = 2**20  # bytes; it is copied into the thumbnail too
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


class Unfit(Exception):
    pass


def main() -> None:
    warnings.simplefilter("ignore")
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    sent = sys.stdin.buffer.read()
    files: list[bytes] = []
    formats = _formats_for(sent)
    limit(resource.RLIMIT_CPU, math.ceil(time.process_time()) + SECONDS_FOR_HEADERS)
    limit(resource.RLIMIT_DATA, MAX_MEMORY)  # opening a WebP reserves room for all of it
    try:
        if _webp_pixels(sent) > MAX_PIXELS:
            raise Unfit(Problem.TOO_MANY_PIXELS)
        with Image.open(io.BytesIO(sent), formats=formats) as image:
            facts, files = _reencode(image, sent)
    except Unfit as unfit:
        facts = {"problem": unfit.args[0]}
    except Image.DecompressionBombError:
        facts = {"problem": Problem.TOO_MANY_PIXELS}
    except UnidentifiedImageError:
        facts = {"problem": Problem.UNKNOWN_FORMAT}
    except MemoryError:
        facts = {"problem": Problem.TOO_COSTLY}
    except Exception as error:  # Pillow's decoders raise many kinds of error on a damaged file.
        is_starved = str(error) in WEBP_OUT_OF_MEMORY
        facts = {"problem": Problem.TOO_COSTLY if is_starved else Problem.DAMAGED, "error": str(error)[:200]}
    line = json.dumps(facts | {"sizes": [len(file) for file in files]})
    sys.stdout.buffer.writelines([f"{line}\n".encode(), *files])


def _formats_for(sent: bytes) -> list[str]:
    """The larger codecs are loaded only for a file that may need them."""
    if sent[4:8] == b"ftyp":
        import pillow_heif
        from PIL import AvifImagePlugin

        AvifImagePlugin.DEFAULT_MAX_THREADS = DECODING_THREADS
        pillow_heif.register_heif_opener(
            thumbnails=False, depth_images=False, aux_images=False, decode_threads=DECODING_THREADS
        )
        return ["AVIF", "HEIF"]
    return ["JPEG", "PNG", "GIF", "WEBP"]


def _webp_pixels(sent: bytes) -> int:
    if sent[8:16] != b"WEBPVP8X":
        return 0
    return (int.from_bytes(sent[24:27], "little") + 1) * (int.from_bytes(sent[27:30], "little") + 1)


def _admit(pixels: int) -> None:
    """Before that many are decoded, counting every frame."""
    if pixels > MAX_PIXELS:
        raise Unfit(Problem.TOO_MANY_PIXELS)
    limit(resource.RLIMIT_CPU, min(SECONDS_FOR_ANY + pixels // PIXELS_A_SECOND, MAX_SECONDS))
    limit(resource.RLIMIT_DATA, min(MEMORY_FOR_ANY + pixels * BYTES_A_PIXEL, MAX_MEMORY))


def _reencode(image: Image.Image, sent: bytes) -> tuple[dict[str, Any], list[bytes]]:
    if max(image.size) > MAX_SIDE:
        raise Unfit(Problem.TOO_LONG_A_SIDE)
    is_moving = image.format not in PHOTOGRAPHS and getattr(image, "is_animated", False)
    _admit(image.width * image.height)
    animated = is_moving and _count_frames(image) > 1
    # A colour profile is not personal, and colours are wrong without it.
    profile = image.info.get("icc_profile") if image.mode in {"RGB", "RGBA", "P"} else None
    profile = profile if profile and len(profile) <= MAX_PROFILE else None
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
    data = without_metadata(sent) if is_copied else _encode(still, extension, options)
    (width, height), smaller = still.size, []
    for box in (PREVIEW_BOX, THUMBNAIL_BOX):
        still.thumbnail(box)
        smaller.append(_encode(still, "webp", {"icc_profile": profile, "method": 2}))
    return {"extension": extension, "width": width, "height": height, "animated": animated}, [data, *smaller]


def _extension(still: Image.Image, *, animated: bool) -> str:
    """For a format that not every browser shows."""
    return "webp" if animated else "png" if still.mode == "RGBA" else "jpg"


def _count_frames(image: Image.Image) -> int:
    """Checks the limits as it goes, since reaching a frame decodes the one before it."""
    count = pixels = 0
    for frame in islice(ImageSequence.Iterator(image), MAX_FRAMES + 1):
        count, pixels = count + 1, pixels + frame.width * frame.height
        _admit(max(pixels, 2 * frame.width * frame.height))  # it is known to have a second
    if count > MAX_FRAMES:
        raise Unfit(Problem.TOO_MANY_FRAMES)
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
    pixels.save(buffer, Image.EXTENSION[f".{extension}"], **options)
    return buffer.getvalue()


if __name__ == "__main__":
    main()
