"""Sends a stored file, once a view has decided that the reader may have it."""

from pathlib import PurePath

from django.conf import settings
from django.core.files.storage import FileSystemStorage
from django.db.models.fields.files import FieldFile
from django.http import FileResponse, HttpResponse, HttpResponseBase

CONTENT_TYPES = {".jpg": "image/jpeg", ".png": "image/png", ".gif": "image/gif", ".webp": "image/webp"}


def send_file(file: FieldFile) -> HttpResponseBase:
    content_type = CONTENT_TYPES[PurePath(str(file.name)).suffix]
    storage = file.storage
    if settings.BEHIND_NGINX and isinstance(storage, FileSystemStorage):
        return HttpResponse(
            content_type=content_type, headers={"X-Accel-Redirect": f"/authorised-media/{file.name}"}
        )
    return FileResponse(storage.open(str(file.name)), content_type=content_type)
