"""Ids as Reddit shows them: base 36, behind a prefix that names the kind."""

import re
import secrets
from enum import IntEnum
from typing import NamedTuple, Self

from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.migrations.state import StateApps
from django.utils.http import int_to_base36

BASE36 = "[0-9a-zA-Z]{1,12}"  # twelve digits always fit in 64 bits
FULLNAME = f"[tT][13]_{BASE36}"
FIRST_OWN_ID = 36**9  # Reddit's are below it, and those of every site like this one above


class Kind(IntEnum):
    COMMENT = 1
    POST = 3


class ThingId(NamedTuple):
    """A post or a comment. The two can share a number, so the kind is part of every key."""

    kind: Kind
    pk: int

    def __str__(self) -> str:
        return f"t{self.kind.value}_{int_to_base36(self.pk)}"

    @classmethod
    def parse(cls, fullname: str) -> Self:
        if not re.fullmatch(FULLNAME, fullname):
            raise ValueError(f"{fullname[:40]!r} is not an id such as t1_abc12 or t3_abc12")
        return cls(Kind(int(fullname[1])), int(fullname[3:], 36))


def start_ids_at_random(table: str) -> migrations.RunPython:
    """Start a table's ids clear of Reddit's and of other sites', so that imported rows keep theirs."""

    def restart(apps: StateApps, editor: BaseDatabaseSchemaEditor) -> None:
        start = FIRST_OWN_ID + secrets.randbelow(36**10 - 2 * FIRST_OWN_ID)
        editor.execute(f"ALTER TABLE {editor.quote_name(table)} ALTER COLUMN id RESTART WITH {start}")

    return migrations.RunPython(restart, migrations.RunPython.noop)
