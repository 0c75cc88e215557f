"""A person's votes and bookmarks. The votes outlast a deleted account, so that no score changes."""

from collections.abc import Iterator

from accounts.export import Part
from accounts.models import User
from core.ids import Kind, ThingId
from votes.models import Bookmark, Shelf, Vote


def export(user: User) -> Iterator[Part]:
    votes = Vote.objects.filter(user=user).exclude(dir=0).iterator()
    yield (
        "votes.json",
        (
            {"thingId": str(ThingId(Kind(vote.kind), vote.thing_id)), "dir": vote.dir, "castAt": vote.cast_at}
            for vote in votes
        ),
    )
    for shelf in Shelf:
        marks = Bookmark.objects.filter(user=user, shelf=shelf).iterator()
        yield (
            f"{shelf.name.lower()}.json",
            ({"thingId": str(m.thing), "createdAt": m.created_at} for m in marks),
        )


def erase(user: User) -> None:
    Bookmark.objects.filter(user=user).delete()
