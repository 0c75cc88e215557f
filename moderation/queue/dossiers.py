"""What the moderators know about each of a batch of posts and comments."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import OuterRef, Q, Subquery

from comments.shown import ShownComment
from communities.models import Membership, Role
from core.ids import ThingId
from moderation.models import Case, Flag
from moderation.queue.reasons import Reasons, reasons_of
from posts.shown import Shown


class Dossier(NamedTuple):
    case: Case
    reasons: Reasons  # of the open flags, but for those below
    by_moderators: list[tuple[Flag, str]]  # bots take these as commands, so they have to know whose


def dossiers(items: Iterable[Shown]) -> dict[ThingId, Dossier]:
    """Of those that the viewer moderates, and that have a case."""
    items = [item for item in items if item.moderated]
    comments = [item for item in items if isinstance(item, ShownComment)]
    on_posts = Q(
        post__in=[one.thing_id.pk for one in items if not isinstance(one, ShownComment)], comment=None
    )
    on_comments = Q(
        post__in={one.post.post_id.pk for one in comments}, comment__in=[one.thing_id.pk for one in comments]
    )
    cases = list(Case.objects.filter(on_posts | on_comments).select_related("decided_by"))
    # Someone who has joined the team since was promised that nobody would know.
    seat = Membership.objects.filter(
        role=Role.MODERATOR,
        user=OuterRef("reporter"),
        community=OuterRef("case__community"),
        created_at__lte=OuterRef("created_at"),
    )
    flags = Flag.objects.filter(case__in=cases, is_open=True).order_by("pk")
    unnamed, named = defaultdict(list), defaultdict(list)
    for flag in flags.annotate(moderator=Subquery(seat.values("user__username"))):
        if flag.moderator:
            named[flag.case_id].append((flag, flag.moderator))
        else:
            unnamed[flag.case_id].append(flag)
    return {case.thing_id: Dossier(case, reasons_of(unnamed[case.pk]), [*named[case.pk]]) for case in cases}
