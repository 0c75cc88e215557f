"""Files that are compressed as their suffix says."""

import bz2
import gzip
import lzma
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, Any

import zstandard

BLOCK = 2**20
ZSTD_WINDOW = 2**31  # Reddit's dumps declare it, and a decoder refuses that unless it is told
ZSTD_INPUT = 2048  # bytes at a time, since each can stand for 32,000
DAMAGE = (EOFError, OSError, zlib.error, lzma.LZMAError, zstandard.ZstdError)
OPENERS: dict[str, Callable[..., Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": zstandard.open,
}


def is_bundle(name: Path) -> bool:
    """Of several files, which can be neither read nor written."""
    return not {".zip", ".7z", ".rar", ".tar", ".tgz"}.isdisjoint(map(str.lower, name.suffixes[-2:]))


def unpacked(file: IO[bytes], name: Path) -> Iterator[bytes]:
    """Its contents, up to any damage. Then one of `DAMAGE` is raised: `EOFError` if it is cut short."""
    suffix = name.suffix.lower()
    if suffix == ".zst":
        return _zstd_blocks(file)
    read = OPENERS[suffix](file).read1 if suffix in OPENERS else file.read
    return iter(partial(read, BLOCK), b"")


def packing(file: IO[bytes], name: Path) -> IO[bytes]:
    opener = OPENERS.get(name.suffix.lower())
    return opener(file, "wb") if opener else file


def _zstd_blocks(file: IO[bytes]) -> Iterator[bytes]:
    # Frame by frame, because the library's own reader takes a frame that is cut short for a whole one.
    decompressor = zstandard.ZstdDecompressor(max_window_size=ZSTD_WINDOW)
    while data := file.read(ZSTD_INPUT):
        frame = decompressor.decompressobj()
        while data:
            yield frame.decompress(data)
            if frame.eof:
                data = frame.unused_data
                frame = decompressor.decompressobj()
            elif not (data := file.read(ZSTD_INPUT)):
                raise EOFError
