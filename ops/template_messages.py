"""Lets Babel find the strings in Django's own templates. babel.cfg names it."""

from io import BytesIO
from typing import IO, Any

from babel.messages.extract import extract_python
from django.utils.translation.template import templatize


def extract(file: IO[bytes], *arguments: Any, **options: Any) -> Any:
    calls = "\n".join(line.strip() for line in templatize(file.read().decode()).splitlines())
    return extract_python(BytesIO(calls.encode()), *arguments, **options)
