"""AutoModerator's place in `moderation.intake`: it judges before the item is written, and acts after."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import ROBOT_NAME, User
from comments.things.selectors import Thing
from communities.standing import standing_of
from core.postgres import sql
from moderation import acts, cases
from moderation.automod.actions import steps
from moderation.automod.compiled import compiled, revision_in_force
from moderation.automod.evaluation import ITEM, Fired, evaluate
from moderation.automod.items import ItemFacts, Scene, facts_of
from moderation.automod.language.rules import VERDICTS, Rule
from moderation.automod.language.searches import SECONDS_FOR_AN_ITEM
from moderation.automod.models import Firing
from moderation.cases import Finding
from moderation.models import Source
from moderation.profiles import is_owners
from moderation.robot import automoderator
from moderation.services import community_of
from posts.content import Status
from posts.models import Post
from posts.screening import Occasion
from posts.selectors import POST_ROWS

logger = logging.getLogger(__name__)

CLAIM = """
    INSERT INTO automod_firing (kind, thing_id, digest) VALUES (%s, %s, %s) ON CONFLICT DO NOTHING RETURNING 1
"""


@dataclass
class Hold:
    """The rules could not be run to the end."""

    reason: str
    status = Status.HELD

    def take_locks(self) -> None:
        pass

    def carry_out(self, item: Thing) -> None:
        acts.hold(item, automoderator(), Finding(Source.AUTOMOD, self.reason))


@dataclass
class Ruling:
    facts: ItemFacts
    fired: list[Fired]
    occasion: Occasion
    parent: Post | None = None

    @property
    def status(self) -> Status | None:
        if (first := self.fired[0].rule).removes:
            return Status.HELD if first.action == "filter" else Status.REMOVED
        return Status.VISIBLE if any(ITEM in fired.approves for fired in self.fired) else None

    def take_locks(self) -> None:
        rules = [fired.rule for fired in self.fired]
        if any("set_sticky" in group.actions for rule in rules for group in rule.groups):
            with self._forgiving():
                sql.lock_for_many_posts()
        if any((post := rule.subgroups.get("parent_submission")) and post.actions for rule in rules):
            with self._forgiving():
                self.parent = POST_ROWS.one(self.facts.post.pk, lock=True)

    def carry_out(self, item: Thing) -> None:
        if self.occasion != Occasion.NEW and item.status in (Status.REMOVED, Status.DELETED):
            return  # since it was judged
        robot = automoderator()
        for fired in self.fired:
            claim = [int(item.thing_kind), item.pk, fired.rule.digest]
            if sql.rows(CLAIM, claim) or fired.rule.fires_again(on_report=self.occasion == Occasion.REPORT):
                for step in steps(fired, self.facts, self.parent, robot):
                    with self._forgiving():
                        step()

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        """A failure undoes this step alone, and never what the person wrote."""
        try:
            with transaction.atomic():
                yield
        except Exception:
            logger.exception("An action of AutoModerator failed in %s", self.facts.scene.community)


def judge(item: Thing, occasion: Occasion, *, held_as_spam: bool, reports: int) -> Ruling | Hold | None:
    if not (revision_id := revision_in_force(item.community_id)):
        return None
    is_new = occasion == Occasion.NEW
    if not is_new and _is_beyond_rules(item):
        return None
    is_approved = not is_new and cases.is_approved_by_a_person(item)
    community = community_of(item)
    is_profile_owners = is_owners(item, community)
    firings = () if is_new else Firing.objects.filter(kind=item.thing_kind, thing_id=item.pk)
    fired_before = {firing.digest for firing in firings}

    def skips(rule: Rule) -> bool:
        is_spent = rule.digest in fired_before and not rule.fires_again(on_report=occasion == Occasion.REPORT)
        return is_spent or (is_approved and rule.removes) or (is_profile_owners and rule.action in VERDICTS)

    try:
        config, origin, _size = compiled(revision_id)
        facts = facts_of(item, Scene(community, settings.SITE_URL or origin))
        facts.held_as_spam, facts.reports = held_as_spam, reports
        if is_new and item.author and facts.author:
            facts.author.account.standing = standing_of(item.author)  # the request has loaded it
        outcome = evaluate(config, facts, skips)
    except Exception:
        logger.exception("AutoModerator failed on revision %s", revision_id)
        reason = _("The rules could not be run. The site's log has the cause.")
    else:
        if not (rule := outcome.timed_out):
            return Ruling(facts, outcome.fired, occasion) if outcome.fired else None
        reason = _("The rules ran out of their {seconds:g} seconds at rule {rule}, line {line}.")
        reason = reason.format(seconds=SECONDS_FOR_AN_ITEM, rule=rule.number, line=rule.line)
    # Or any report could hide again what a moderator has let through.
    return None if is_approved and occasion == Occasion.REPORT else Hold(reason)


def _is_beyond_rules(item: Thing) -> bool:
    if item.status == Status.HELD:
        return cases.open_flags(item).filter(source=Source.AUTOMOD, holds=True).exists()
    is_own = User.objects.filter(pk=item.author_id or 0, username=ROBOT_NAME).exists()
    return item.status != Status.VISIBLE or is_own
