"""A person's edits, for their export. The pages are the community's, and stay when they leave."""

from collections.abc import Iterator

from django.db.models import F

from accounts.export import Part
from accounts.models import User
from moderation.wiki.models import Revision


def export(user: User) -> Iterator[Part]:
    edits = Revision.objects.filter(author=user).order_by("pk")
    place = {"community": F("page__community__name"), "name": F("page__name")}
    yield "wiki-edits.json", edits.values("reason", **place, createdAt=F("created_at"))
