"""Sends a stored file, once a view has decided that the reader may have it."""

import re
from pathlib import Path, PurePath
from typing import Any

from django.conf import settings
from django.core.files.storage import FileSystemStorage
from django.db.models.fields.files import FieldFile
from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase

CONTENT_TYPES = {
    ".jpg": "image/jpeg",
    ".png": "image/png",
    ".gif": "image/gif",
    ".webp": "image/webp",
    ".mp4": "video/mp4",
}
LARGEST_RANGE = 4 * 2**20  # a player asks again for the rest


def send_file(request: HttpRequest, file: FieldFile) -> HttpResponseBase:
    # The reader's own browser may keep it, or every listing would ask for each thumbnail again.
    headers = {
        "Content-Type": CONTENT_TYPES[PurePath(str(file.name)).suffix],
        "Cache-Control": "private, max-age=600",
    }
    if settings.BEHIND_NGINX and (order := _for_nginx(file)):
        return HttpResponse(headers=headers | order)
    # A player seeks by ranges, which `FileResponse` does not answer.
    headers["Accept-Ranges"] = "bytes"
    if not (asked := re.fullmatch(r"bytes=(\d{1,18})-(\d{0,18})", request.headers.get("Range", ""))):
        return FileResponse(file.open("rb"), headers=headers)
    first = int(asked[1])
    last = min(int(asked[2] or file.size), file.size - 1, first + LARGEST_RANGE - 1)
    if first > last:
        return HttpResponse(status=416, headers={"Content-Range": f"bytes */{file.size}"})
    headers["Content-Range"] = f"bytes {first}-{last}/{file.size}"
    with file.open("rb"):
        file.seek(first)
        return HttpResponse(file.read(last - first + 1), status=206, headers=headers)


def _for_nginx(file: FieldFile) -> dict[str, str] | None:
    storage: Any = file.storage
    if isinstance(storage, FileSystemStorage) and Path(storage.location) == settings.MEDIA_ROOT:
        return {"X-Accel-Redirect": f"/authorised-media/{file.name}"}
    # nginx checks certificates in the usual way only. The link goes no further than nginx.
    if hasattr(storage, "signed_link") and storage.verify is None:
        url, host = storage.signed_link(file.name)
        return {"X-Accel-Redirect": "/authorised-object", "X-Object-Url": url, "X-Object-Host": host}
    return None
