"""What a config would have done to a community's latest items, were they to arrive now."""

import time
from collections import Counter
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

from django.db.models import Prefetch, Q
from django.utils.text import Truncator

from accounts.models import ROBOT_NAME, User
from comments.models import Comment
from comments.things.selectors import Thing, post_id_of
from communities.models import Community
from core.ids import ThingId
from core.text import tidy_line
from moderation.automod.evaluation import Fired, evaluate
from moderation.automod.items import ItemFacts, Scene, facts_of
from moderation.automod.language.rules import Config, Rule
from moderation.models import Flag, Source
from posts.content import Status
from posts.models import Post
from posts.selectors import posts_to_show, with_attachments

ITEMS = 1000
EXAMPLES = 25  # for each rule
SECONDS = 10  # after which no further item is begun


class Example(NamedTuple):
    thing_id: ThingId
    permalink: str
    author: str | None
    excerpt: str
    status: str
    match: str


@dataclass
class Effect:
    rule: Rule
    count: int = 0
    timeouts: int = 0
    examples: list[Example] = field(default_factory=list)


@dataclass
class DryRun:
    total: int
    effects: list[Effect]
    warnings: list[str]
    checked: int = 0
    affected: int = 0


def run(config: Config, community: Community, *, origin: str, warnings: list[str]) -> DryRun:
    deadline, items = time.monotonic() + SECONDS, _latest(community)
    scene, effects = Scene(community, origin), {rule.number: Effect(rule) for rule in config.rules}
    for user in User.objects.filter(pk__in={item.author_id for item in items}):
        account = scene.account(user.pk)
        account.user, account.is_moderator = user, user.username in community.about.moderators
    reports, held = _flags(items)
    result = DryRun(len(items), list(effects.values()), warnings)
    for item in items:
        facts = facts_of(item, scene, item.created_at)
        facts.reports, facts.held_as_spam = reports[item.thing_id], item.thing_id in held
        outcome = evaluate(config, facts)
        if outcome.timed_out:
            effects[outcome.timed_out.number].timeouts += 1
        for fired in outcome.fired:
            (effect := effects[fired.rule.number]).count += 1
            if effect.count <= EXAMPLES:
                effect.examples.append(_example(facts, fired))
        result.checked += 1
        result.affected += bool(outcome.fired or outcome.timed_out)
        if time.monotonic() > deadline:
            break
    return result


def _latest(community: Community) -> list[Thing]:
    robots = User.objects.filter(username=ROBOT_NAME)
    here = Q(community=community) & ~Q(status=Status.DELETED) & ~Q(author__in=robots)
    posts = posts_to_show().defer("body_html")
    comments = Comment.objects.filter(here).exclude(body="").defer("path", "body_html")
    both: list[Thing] = [
        *posts.filter(here).exclude(title="").order_by("-pk")[:ITEMS],
        *comments.prefetch_related(Prefetch("post", posts)).order_by("-pk")[:ITEMS],
    ]
    items = sorted(both, key=attrgetter("created_at"), reverse=True)[:ITEMS]
    with_attachments(item for item in items if isinstance(item, Post))
    with_attachments(item.post for item in items if isinstance(item, Comment))
    return items


def _flags(items: list[Thing]) -> tuple[Counter[ThingId], set[ThingId]]:
    """How often each was ever reported, and which were held by screening."""
    posts = set(map(post_id_of, items))
    comments = [item.pk for item in items if isinstance(item, Comment)]
    about = Q(case__post__in=posts) & (Q(case__comment=None) | Q(case__comment__in=comments))
    flags = Flag.objects.filter(about).exclude(source=Source.AUTOMOD).select_related("case")
    reports = Counter(flag.case.thing_id for flag in flags if flag.source == Source.REPORT)
    return reports, {flag.case.thing_id for flag in flags if flag.holds}


def _example(facts: ItemFacts, fired: Fired) -> Example:
    item = facts.item
    excerpt = Truncator(tidy_line((item.title if isinstance(item, Post) else item.body)[:500])).chars(200)
    match = tidy_line((fired.words.value("match") or "")[:100])
    author = facts.author.name if facts.author else None
    return Example(item.thing_id, item.get_absolute_url(), author, excerpt, item.status, match)
