from collections.abc import Iterator

from accounts.export import Part
from accounts.models import User
from awards.selectors import ledger_of
from awards.serializers import Entry


def export(user: User) -> Iterator[Part]:
    yield "coins.json", map(Entry.of, ledger_of(user).iterator())
