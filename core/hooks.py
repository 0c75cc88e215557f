"""The lists in the settings through which a lower app calls a higher one."""

from collections.abc import Callable
from functools import cache
from typing import Any

from django.conf import settings
from django.utils.module_loading import import_string


@cache
def hooks(name: str) -> list[Callable[..., Any]]:
    return [import_string(path) for path in getattr(settings, name)]
