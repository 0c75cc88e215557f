import hashlib
from functools import cache
from pathlib import Path

from django.apps import apps
from django.conf import settings


@cache
def release() -> str:
    """Names this code on this site, so that nothing cached by another version is ever unpickled."""
    files = sorted({file for app in apps.get_app_configs() for file in Path(app.path).rglob("*.py")})
    files += sorted(Path(settings.ASSETS, "templates").rglob("*.html"))
    digest = hashlib.sha256(f"{settings.SECRET_KEY} {settings.LANGUAGE_CODE}".encode())
    for file in files:
        digest.update(file.read_bytes())
    return digest.hexdigest()[:8]
