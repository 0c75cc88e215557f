"""A person's reports and modmail, for their export and for when they delete their account."""

from collections.abc import Iterator

from django.db.models import Exists, F, OuterRef, Q

from accounts.deletion import WritingDisowned
from accounts.export import Part
from accounts.models import User
from moderation.models import Flag, UserNote
from moderation.modmail.models import Mail, MailKind, Reading, Thread


def export(user: User) -> Iterator[Part]:
    reports = Flag.objects.filter(reporter=user).select_related("case").order_by("pk")
    yield (
        "reports.json",
        ({"thingId": str(one.case.thing_id), "rule": one.rule, "reason": one.explanation} for one in reports),
    )
    mails = Mail.objects.filter(~Q(kind=MailKind.NOTE), thread__user=user).order_by("thread", "pk")
    place = {"community": F("thread__community__name"), "subject": F("thread__subject")}
    yield "modmail.json", mails.values("kind", "body", **place, createdAt=F("created_at"))


def erase(user: User) -> None:
    """Their reports and modmail stay with the moderators, without a name."""
    UserNote.objects.filter(user=user).delete()
    Reading.objects.filter(user=user).delete()


def erase_modmail(events: list[WritingDisowned]) -> None:
    for event in events:
        begun_by_them = Mail.objects.filter(thread=OuterRef("pk"), author=event.user_id, kind=MailKind.USER)
        Thread.objects.filter(Exists(begun_by_them), user=event.user_id).delete()
