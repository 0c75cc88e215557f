"""A cursor carries the last hit, and says which back end and sort it is from."""

import struct
import zlib
from math import isfinite

from django.utils.http import urlsafe_base64_decode, urlsafe_base64_encode

from core.cursors import bad_cursor
from search.backends import backend
from search.backends.interface import Hit, Sort, Subject

LAYOUT = ">Hdqi"
LARGEST_VALUE = 2**62


def encode(hit: Hit, subject: Subject, sort: Sort) -> str:
    return urlsafe_base64_encode(struct.pack(LAYOUT, _tag(subject, sort), *hit))


def decode(cursor: str | None, subject: Subject, sort: Sort) -> Hit | None:
    if not cursor:
        return None
    try:
        tag, *hit = struct.unpack(LAYOUT, urlsafe_base64_decode(cursor))
    except (ValueError, struct.error) as error:
        raise bad_cursor() from error
    if tag != _tag(subject, sort) or not (isfinite(hit[0]) and abs(hit[0]) < LARGEST_VALUE):
        raise bad_cursor()
    return Hit(*hit)


def _tag(subject: Subject, sort: Sort) -> int:
    return zlib.crc32(f"{type(backend()).__name__} {subject} {sort}".encode()) & 0xFFFF
