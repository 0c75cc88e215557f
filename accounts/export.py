"""Everything that the site holds about a person, as a ZIP file. Each app adds its own part."""

import shutil
import tempfile
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from typing import IO, Any

import orjson
from django.db.models.fields.files import FieldFile
from django.http import FileResponse

from accounts import serializers
from accounts.models import User
from accounts.selectors import blocks_of
from accounts.tokens import tokens_of
from core.hooks import hooks
from core.ratelimits import throttle

# A name in the archive, with a stored file or the rows of a JSON array.
Part = tuple[str, FieldFile | Iterable[Mapping[str, Any]]]


def export_account(*, actor: User) -> FileResponse:
    throttle("export", actor.pk)
    file = tempfile.TemporaryFile()  # noqa: SIM115 - the response closes it
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("account.json", orjson.dumps(serializers.Me.of(actor), option=orjson.OPT_INDENT_2))
        for name, content in (part for export in hooks("ACCOUNT_EXPORTERS") for part in export(actor)):
            # Pictures and videos are compressed already.
            archive.compression = (
                zipfile.ZIP_STORED if isinstance(content, FieldFile) else zipfile.ZIP_DEFLATED
            )
            with archive.open(name, "w", force_zip64=True) as member:
                _write(content, member)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=f"{actor.username}.zip")


def own_parts(user: User) -> Iterator[Part]:
    yield "tokens.json", map(serializers.Token.of, tokens_of(user))
    yield "blocks.json", map(serializers.Blocked.of, blocks_of(user))


def _write(content: FieldFile | Iterable[Mapping[str, Any]], member: IO[bytes]) -> None:
    if isinstance(content, FieldFile):
        with content.open("rb"):
            shutil.copyfileobj(content, member)
        return
    member.write(b"[")
    for number, row in enumerate(content):
        member.write((b",\n" if number else b"\n") + orjson.dumps(row, default=str))
    member.write(b"\n]\n")
