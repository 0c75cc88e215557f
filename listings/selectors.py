"""A page of a listing. Redis and the blend only propose ids; the posts come through the one gate."""

from django.db.models import F, QuerySet

from accounts.models import Viewer
from core.cursors import Page, Position
from listings import blend
from listings.ranked_sets import Head, RankedSet
from listings.rankings import KEPT_IN_REDIS, Ranking
from listings.scopes import Scope
from posts.models import Post
from posts.selectors import posts_for
from posts.shown import ShownPost, show_post


def listing(
    viewer: Viewer, scope: Scope, *, sort: str, t: str, after: str | None, limit: int
) -> Page[ShownPost]:
    ranking = Ranking.of(sort, t)
    posts = ranking.eligible(posts_for(viewer))
    posts = (
        posts.filter(community=scope.community)
        if scope.community
        else posts.filter(community__in=scope.communities)
    )
    if not scope.shows_nsfw:
        posts = posts.filter(nsfw=False)
    if scope.kind in {"home", "popular"} and ranking == blend.HOT:
        page = _blended(posts, scope, blend.Progress.decode(after), limit)
    elif scope.kind in {"community", "all", "popular"} and ranking in KEPT_IN_REDIS:
        ranked = RankedSet(scope.community.pk if scope.community else None, ranking)
        page = _ranked(posts, ranked, ranking.order.decode(after), limit)
    else:
        page = ranking.order.page(posts, after=after, limit=limit)
    return Page([show_post(post, viewer) for post in page.items], page.after)


def _ranked(posts: QuerySet[Post], ranked: RankedSet, after: Position | None, limit: int) -> Page[Post]:
    order = ranked.ranking.order
    head = ranked.read(after, limit + 1) or Head([], is_the_end=False)
    by_id = posts.in_bulk([position.pk for position in head.positions])
    found = [(position, by_id[position.pk]) for position in head.positions if position.pk in by_id]
    if len(found) <= limit and not head.is_the_end:
        rest = order.after(posts.exclude(pk__in=by_id), head.positions[-1] if head.positions else after)
        found += [(order.position_of(post), post) for post in rest[: limit + 1 - len(found)]]
    return Page(
        [post for _, post in found[:limit]], order.encode(found[limit - 1][0]) if len(found) > limit else None
    )


def _blended(posts: QuerySet[Post], scope: Scope, progress: blend.Progress, limit: int) -> Page[Post]:
    order = blend.HOT.order
    if progress.is_blending:
        level, shown = scope.kind == "home", progress.shown
        ids = blend.mix(scope.communities, level=level, nsfw=scope.shows_nsfw, shown=shown, count=limit + 1)
        by_id = posts.in_bulk(ids[:limit])
        onward = blend.Progress((*shown, *(pk & blend.MARK for pk in ids[:limit])))
        return Page([by_id[pk] for pk in ids if pk in by_id], onward.encode() if len(ids) > limit else None)
    unseen = posts.alias(mark=F("pk").bitand(blend.MARK)).exclude(mark__in=progress.shown)
    found: list[Post] = list(order.after(unseen, progress.position)[: limit + 1])
    if len(found) <= limit:
        return Page(found, None)
    return Page(found[:limit], blend.Progress(progress.shown, order.position_of(found[limit - 1])).encode())
