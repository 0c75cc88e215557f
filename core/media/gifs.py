"""An animated GIF keeps its own frames. Encoding them again is slow, and can make it 100 times larger."""

import io

IMAGE, EXTENSION, TRAILER = b",", b"!", b";"
TIMING, LOOPING = b"!\xf9", b"!\xff\x0bNETSCAPE2.0"


def without_metadata(gif: bytes) -> bytes:
    """Comments, other programs' blocks and whatever follows the end are left out."""
    source = io.BytesIO(gif)
    kept = bytearray(header := source.read(13))
    kept += _palette(source, flags=header[10])
    while (kind := source.read(1)) not in {TRAILER, b""}:
        if kind == IMAGE:
            place = source.read(9)
            kept += kind + place + _palette(source, flags=place[8]) + source.read(1) + _data(source)
        elif kind == EXTENSION and (block := kind + source.read(1) + _data(source)).startswith(
            (TIMING, LOOPING)
        ):
            kept += block
    return bytes(kept + TRAILER)


def _palette(source: io.BytesIO, *, flags: int) -> bytes:
    return source.read(3 * 2 ** ((flags & 7) + 1)) if flags & 0x80 else b""


def _data(source: io.BytesIO) -> bytes:
    """Runs of bytes, each behind its length, up to an empty one."""
    data = bytearray()
    while length := source.read(1)[0]:
        data += bytes([length]) + source.read(length)
    return bytes(data + b"\0")
