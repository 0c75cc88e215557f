"""Opening and closing cases. The caller holds the lock on the post or comment, or has just created it."""

from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import ROBOT_NAME, User
from comments.models import Comment
from comments.things.selectors import Thing
from communities.models import ModLogEntry
from core.events import publish
from moderation.events import Decided
from moderation.models import Case, Decision, Flag, Source
from posts.content import Status

EXCUSABLE = (Source.REPORT, Source.SPAM, Source.TOXICITY)


class Finding(NamedTuple):
    source: Source
    explanation: str
    weight: float = 0.5  # from 0 to 1, which is as urgent as one report
    holds: bool = False
    address: str = ""


def case_of(thing: Thing) -> Case | None:
    return Case.objects.filter(**_key(thing)).first()


def is_approved_by_a_person(thing: Thing) -> bool:
    return Case.objects.filter(**_key(thing), decision=Decision.APPROVED, is_automatic=False).exists()


def open_flags(thing: Thing) -> QuerySet[Flag]:
    return Flag.objects.filter(is_open=True, **{f"case__{name}": pk for name, pk in _key(thing).items()})


def flag(thing: Thing, finding: Finding) -> None:
    """Put it in the queue, unless it has already been dealt with. `acts.hold` hides it too."""
    if thing.status in {Status.VISIBLE, Status.HELD}:
        fields = finding._asdict()
        said = {name: fields.pop(name) for name in ("source", "explanation")}
        opened(thing).flags.update_or_create(defaults=fields, **said, is_open=True)


def unflag(thing: Thing, source: Source) -> None:
    """Take back what one source found. With no other reason left, it leaves the queue."""
    open_flags(thing).filter(source=source).update(is_open=False)
    if thing.status != Status.HELD and not open_flags(thing).exists():
        Case.objects.filter(**_key(thing)).update(is_open=False)


def ignore_reports(thing: Thing, on: bool) -> bool:
    """Those that are open leave the queue too. False if it was so already."""
    if (case := _case(thing)).ignores_reports == on:
        return False
    Case.objects.filter(pk=case.pk).update(ignores_reports=on)
    if on:
        unflag(thing, Source.REPORT)
    return True


def opened(thing: Thing) -> Case:
    if not (case := _case(thing)).is_open:
        case.is_open, case.opened_at = True, timezone.now()
        case.save()
    return case


def decide(thing: Thing, decision: Decision, actor: User) -> bool:
    """False if it had been decided so before, and nothing has come up since."""
    case = _case(thing)
    if not case.is_open and case.decision == decision and (actor.is_robot or not case.is_automatic):
        return False
    case.decision, case.decided_by, case.decided_at = decision, actor, timezone.now()
    case.is_open, case.is_automatic = False, actor.is_robot
    case.save()
    case.flags.update(is_open=False)
    publish(Decided(case.pk))
    return True


def excuse(thing: Thing, actor: User) -> bool:
    """An automatic approval. What it does not answer stays in the queue, and a person's stays theirs."""
    if not open_flags(thing).filter(source__in=EXCUSABLE).update(is_open=False):
        return False
    case = _case(thing)
    case.is_open = open_flags(thing).exists()
    if not is_approved_by_a_person(thing):
        case.decision, case.decided_by, case.decided_at = Decision.APPROVED, actor, timezone.now()
        case.is_automatic = True
        publish(Decided(case.pk))
    case.save()
    return True


def follow_status(thing: Thing) -> None:
    """Deleting closes a case, and takes along whatever may quote the text."""
    if thing.status == Status.DELETED and (case := case_of(thing)):
        Case.objects.filter(pk=case.pk).update(is_open=False)
        case.flags.all().delete()
        about = {"target_user": thing.author_id, "target_thing": str(thing.thing_id)}
        ModLogEntry.objects.filter(**about, actor__username=ROBOT_NAME).update(details="")
        publish(Decided(case.pk))


def _case(thing: Thing) -> Case:
    known = {"community_id": thing.community_id, "author_id": thing.author_id}
    return Case.objects.get_or_create(known, **_key(thing))[0]


def _key(thing: Thing) -> dict[str, Any]:
    if isinstance(thing, Comment):
        return {"post_id": thing.post_id, "comment_id": thing.pk}
    return {"post_id": thing.pk, "comment_id": None}
