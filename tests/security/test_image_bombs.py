"""Small files that would cost a decoder minutes or gigabytes."""

import io
import struct
import subprocess
import sys
import tracemalloc
import zlib

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from core.media import images
from tests.factories import image_file

pytestmark = pytest.mark.django_db

MB = 2**20


def chunk(kind, data=b""):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def png(width, height, before=b""):
    """Black, at one bit for a pixel."""
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 1, 0, 0, 0, 0))
    rows = chunk(b"IDAT", zlib.compress(bytes((1 + (width + 7) // 8) * height)))
    return b"\x89PNG\r\n\x1a\n" + header + before + rows + chunk(b"IEND")


def gif(side, frames, before=b""):
    dot = b"," + struct.pack("<HHHHB", 0, 0, 1, 1, 0) + b"\x02\x02\x44\x01\x00"
    return b"GIF89a" + struct.pack("<HHBBB", side, side, 0x80, 0, 0) + bytes(6) + before + dot * frames + b";"


def animation(format, frames):
    rest = [Image.new("RGB", (2, 2), (n % 2 * 255, 0, 0)) for n in range(frames - 1)]
    return image_file(format, size=(2, 2), save_all=True, append_images=rest, lossless=True).read()


def webp(side, frames):
    small = animation("WEBP", frames)
    return small[:24] + (side - 1).to_bytes(3, "little") * 2 + small[30:]


def apng(side, frames):
    small = animation("PNG", frames)
    return small[:8] + chunk(b"IHDR", struct.pack(">II", side, side) + small[24:29]) + small[33:]


def profile(size):
    return chunk(b"iCCP", b"name\0\0" + zlib.compress(bytes(size)))


PIXELS, FRAMES, COSTLY = "120 megapixels", "1,000 frames", "more time or memory"
BOMBS = {
    "a GIF with a vast screen": (lambda: gif(65_535, 1), PIXELS),
    "a GIF with two large frames": (lambda: gif(10_000, 2), PIXELS),
    "a GIF with a million frames": (lambda: gif(1, 10**6), FRAMES),
    "a WebP with a vast canvas": (lambda: webp(60_000, 2), PIXELS),
    "a WebP with two large frames": (lambda: webp(10_000, 2), PIXELS),
    "a WebP with many frames": (lambda: webp(2, 1001), FRAMES),
    "an APNG with two large frames": (lambda: apng(10_000, 2), PIXELS),
    "an APNG with many frames": (lambda: apng(2, 1001), FRAMES),
    "a PNG of very many rows": (lambda: png(1, 20_000_000), "100,000 pixels"),
    # Left alone, each of these is read for more than a minute.
    "a GIF with an endless comment": (lambda: gif(1, 1, b"!\xfe" + b"\x01a" * 10**7 + b"\0"), COSTLY),
    "a PNG that unpacks to 26 GB of profiles": (lambda: png(8, 8, profile(29 * MB) * 900), COSTLY),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", BOMBS)
def test_a_bomb_is_refused_with_the_limit_that_it_breaks(author, name):
    make, reason = BOMBS[name]
    refused = author.upload(SimpleUploadedFile("picture", make()))
    assert refused.status_code == 400
    assert reason in refused.json()["errors"]["file"][0]


def encoder_after(monkeypatch, preparation):
    """Has the child run some code first."""
    run = subprocess.run
    program = f"import os, resource; from core.media import reencoding; {preparation}; reencoding.main()"
    monkeypatch.setattr(
        images.subprocess, "run", lambda _, **options: run([sys.executable, "-c", program], **options)
    )


@pytest.mark.parametrize("name", [name for name, (_, reason) in BOMBS.items() if reason != COSTLY])
def test_it_is_refused_before_its_pixels_take_memory(author, monkeypatch, tmp_path, name):
    note = f"open({str(tmp_path / 'status')!r}, 'w').write(open('/proc/self/status').read())"
    encoder_after(monkeypatch, f"import atexit; atexit.register(lambda: {note})")
    assert author.upload(SimpleUploadedFile("picture", BOMBS[name][0]())).status_code == 400
    peak = int((tmp_path / "status").read_text().partition("VmHWM:")[2].split()[0]) * 1024
    assert peak < 150 * MB


def test_a_decoder_cannot_take_more_memory_than_the_size_of_the_picture_explains(author, monkeypatch):
    encoder_after(monkeypatch, "reencoding._bare_pixels = lambda frame: bytes(500 * 2**20) and frame")
    assert COSTLY in author.upload(image_file()).json()["errors"]["file"][0]
    assert author.upload(image_file(size=(3000, 3000))).status_code == 201


def test_an_encoder_that_runs_out_of_memory_does_not_call_the_file_damaged(author, monkeypatch):
    as_libwebp_does = "raise ValueError('encoding error 1')"
    encoder_after(monkeypatch, f"reencoding._encode = lambda *_: exec({as_libwebp_does!r})")
    assert COSTLY in author.upload(image_file("WEBP")).json()["errors"]["file"][0]


def test_a_decoder_that_crashes_takes_nothing_with_it(author, monkeypatch):
    encoder_after(monkeypatch, "reencoding._bare_pixels = lambda frame: os.abort()")
    assert "damaged" in author.upload(image_file()).json()["errors"]["file"][0]


def test_the_site_itself_never_holds_what_a_file_unpacks_to(author):
    author.upload(image_file())
    notes = chunk(b"zTXt", b"note\0\0" + zlib.compress(bytes(29 * MB)))
    file = SimpleUploadedFile("picture", png(8, 8, notes))
    tracemalloc.start()
    try:
        assert author.upload(file).status_code == 201
        assert tracemalloc.get_traced_memory()[1] < 5 * MB
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(("size", "is_kept"), [(3000, True), (20 * MB, False)])
def test_a_vast_colour_profile_is_not_copied_into_the_thumbnail(author, size, is_kept):
    media = author.upload(image_file(icc_profile=bytes(size))).json()
    thumbnail = author.get(media["thumbnailUrl"]).getvalue()
    assert len(thumbnail) < 10_000
    assert ("icc_profile" in Image.open(io.BytesIO(thumbnail)).info) == is_kept
