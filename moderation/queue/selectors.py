from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import datetime

from django.db.models import Case as Choice
from django.db.models import Exists, F, FloatField, Func, OuterRef, Q, QuerySet, Subquery, Sum, When
from django.db.models.functions import Coalesce, Log

from accounts.models import User
from comments.selectors import COMMENT_ROWS
from comments.shown import Context, ShownComment, show_comment
from communities.models import Community, Permission
from communities.rules import rules_for
from communities.selectors import community_named
from communities.standing import standing_of
from core.cursors import Order, Page
from moderation.models import Case, Flag, Source
from moderation.people.history import History, histories
from moderation.queue.reasons import Reasons, reasons_of
from posts.content import Status
from posts.overlay import personalised
from posts.selectors import POST_ROWS, with_attachments, with_facts
from posts.shown import ShownPost, show_post

# Ascending, so that of equals the oldest case comes first.
MOST_URGENT = Order("can_wait", float, descending=False)
HELD_WEIGHT = 0.5  # its author is waiting

OPEN_FLAGS = Flag.objects.filter(case=OuterRef("pk"), is_open=True)
IS_HELD = Q(comment__status=Status.HELD) | Q(comment=None, post__status=Status.HELD)
KINDS = {
    "reported": Q(Exists(OPEN_FLAGS.filter(source=Source.REPORT))),
    "held": IS_HELD,
    "flagged": Q(Exists(OPEN_FLAGS.filter(holds=False).exclude(source=Source.REPORT))),
}


@dataclass(frozen=True)
class Entry:
    item: ShownPost | ShownComment
    post: ShownPost
    parent: ShownComment | None
    reasons: Reasons
    history: History | None
    rules: list[str]
    urgency: float
    opened_at: datetime

    @property
    def is_post(self) -> bool:
        return self.item.thing_id == self.post.thing_id

    @property
    def rule_to_cite(self) -> str | None:
        return self.reasons.rule if self.reasons.rule in self.rules else None


def open_cases(viewer: User, community: Community | None = None, only: str | None = None) -> QuerySet[Case]:
    cases = Case.objects.filter(standing_of(viewer).permitted(Permission.POSTS, "community__"), is_open=True)
    return cases.filter(Q(community=community) if community else Q(), KINDS[only] if only else Q())


def queue(
    viewer: User, community: Community | None, *, only: str | None, after: str | None, limit: int
) -> Page[Entry]:
    page = MOST_URGENT.page(_ranked(open_cases(viewer, community, only)), after=after, limit=limit)
    return Page(_entries(viewer, page.items), page.after)


def _ranked(cases: QuerySet[Case]) -> QuerySet[Case]:
    """What speaks against an item, times how many people it reaches. A held one reaches nobody."""
    against = Coalesce(Subquery(OPEN_FLAGS.values("case").annotate(sum=Sum("weight")).values("sum")), 0.0)
    own_votes = Coalesce(F("comment__ups") + F("comment__downs"), 0)
    reach = F("post__ups") + F("post__downs") + F("post__comment_count") + own_votes
    urgency = Choice(
        When(IS_HELD, then=against + HELD_WEIGHT),
        default=against * (1 + Log(100, 1 + Func(reach, function="abs"), output_field=FloatField())),
    )
    # Rounded, so that a cursor finds its place again whatever order the weights are added in.
    rounded = Func(
        urgency, template="-round((%(expressions)s)::numeric, 3)::float8", output_field=FloatField()
    )
    return cases.annotate(can_wait=rounded)


def _entries(viewer: User, cases: list[Case]) -> list[Entry]:
    standing = replace(standing_of(viewer), blocked=frozenset())  # staff too have to see what they judge
    post_rows = POST_ROWS.many({case.post_id for case in cases})
    rows = COMMENT_ROWS.many({case.comment_id for case in cases if case.comment_id})
    rows |= COMMENT_ROWS.many({row.parent_id for row in rows.values() if row.parent_id})
    shown_posts = [show_post(row, standing) for row in with_attachments(post_rows.values())]
    shown_comments = [
        show_comment(row, standing, Context.of(post_rows[row.post_id])) for row in with_facts(rows.values())
    ]
    posts = {one.thing_id.pk: one for one in personalised(shown_posts, standing)}
    comments = {one.thing_id.pk: one for one in personalised(shown_comments, standing)}
    communities = {name: community_named(name) for name in {post.community for post in shown_posts}}
    flags = defaultdict(list)
    for flag in Flag.objects.filter(case__in=cases, is_open=True).order_by("pk"):
        flags[flag.case_id].append(flag)
    known = histories({(case.community_id, case.author_id) for case in cases if case.author_id})
    entries = []
    for case in cases:
        post, comment = posts[case.post_id], comments.get(case.comment_id or 0)
        entry = Entry(
            item=comment or post,
            post=post,
            parent=comments[comment.parent_id.pk] if comment and comment.parent_id else None,
            reasons=reasons_of(flags[case.pk]),
            history=known.get((case.community_id, case.author_id or 0)),
            rules=[rule.title for rule in rules_for(communities[post.community], case.thing_id.kind)],
            urgency=-MOST_URGENT.position_of(case).value,
            opened_at=case.opened_at,
        )
        entries.append(entry)
    return entries
