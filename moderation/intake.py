"""Runs the checks and AutoModerator on what is written, edited or reported, and acts on what they say."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

from django.conf import settings
from django.db import transaction

from comments.things.selectors import Thing
from core.hooks import hooks
from moderation import acts, cases
from moderation.cases import Finding
from moderation.models import Source
from moderation.robot import automoderator
from posts.content import Status
from posts.screening import Occasion


class Ruling(Protocol):
    """What one of `settings.CONTENT_JUDGES` means to do."""

    @property
    def status(self) -> Status | None:
        """What it leaves the item as. `VISIBLE` is an approval, which overrules the checks."""

    def take_locks(self) -> None:
        """Those that have to come before the item's own, such as its post's."""

    def carry_out(self, item: Thing) -> None:
        """The item is saved and locked. A new one already has `status`."""


@contextmanager
def screen(item: Thing, occasion: Occasion) -> Iterator[None]:
    """Judging can be slow, so it comes before the transaction and its locks."""
    findings: list[Finding] = []
    if settings.SCREENING_ON and occasion != Occasion.REPORT:
        findings = [finding for check in hooks("CONTENT_CHECKS") for finding in check(item)]
    earlier = [] if occasion == Occasion.NEW else list(cases.open_flags(item).values_list("source", "holds"))
    held = any(finding.holds for finding in findings)
    facts = {
        "held_as_spam": held or any(holds and source != Source.AUTOMOD for source, holds in earlier),
        # A report is judged just before it is stored.
        "reports": sum(source == Source.REPORT for source, _ in earlier) + (occasion == Occasion.REPORT),
    }
    rulings: list[Ruling] = [r for judge in hooks("CONTENT_JUDGES") if (r := judge(item, occasion, **facts))]
    ruled = next((ruling.status for ruling in rulings if ruling.status), None)
    if occasion == Occasion.NEW:
        item.status = ruled or (Status.HELD if held else Status.VISIBLE)
    with transaction.atomic():
        for ruling in rulings:
            ruling.take_locks()
        yield
        if occasion != Occasion.NEW and (findings or rulings):
            _lock_and_refresh(item)
        for finding in findings:
            if finding.holds and ruled != Status.VISIBLE:
                acts.hold(item, automoderator(), finding)
            else:
                cases.flag(item, finding)
        for ruling in rulings:
            ruling.carry_out(item)


def is_excused(item: Thing) -> bool:
    """Whether a rule approves it, were a worker to hold it. The rules have done all else that they would."""
    facts = {"held_as_spam": True, "reports": 0}
    rulings: list[Ruling | None] = [judge(item, Occasion.EDIT, **facts) for judge in hooks("CONTENT_JUDGES")]
    return any(ruling and ruling.status == Status.VISIBLE for ruling in rulings)


def _lock_and_refresh(item: Thing) -> None:
    rows = type(item)._base_manager.select_for_update(no_key=True).filter(pk=item.pk)
    columns = [field.attname for field in item._meta.concrete_fields]
    vars(item).update(rows.values(*columns).get())
