"""A page of a listing. Redis and the blend only propose ids; the posts come through the one gate."""

from functools import partial

from django.db.models import QuerySet

from accounts.models import Viewer
from core.cursors import Page, Position
from listings import blend
from listings.progress import Progress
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
        progress = Progress.decode(after)
        top_of = partial(_blended, scope=scope, shown=progress.shown, limit=limit)
        page = progress.next_page(posts, top_of, ranking.order, limit)
    elif ranking.sort == "rising":
        top_of = partial(_sorted, scope=scope, ranking=ranking, after=None, limit=limit)
        page = Progress.decode(after).next_page(posts, top_of, ranking.order, limit)
    else:
        page = _sorted(posts, scope, ranking, after, limit)
    return Page([show_post(post, viewer) for post in page.items], page.after)


def _sorted(
    posts: QuerySet[Post], scope: Scope, ranking: Ranking, after: str | None, limit: int
) -> Page[Post]:
    if scope.kind in {"home", "several"} or ranking not in KEPT_IN_REDIS:
        return ranking.order.page(posts, after=after, limit=limit)
    ranked = RankedSet(scope.community.pk if scope.community else None, ranking)
    return _ranked(posts, ranked, ranking.order.decode(after), limit)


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


def _blended(posts: QuerySet[Post], scope: Scope, shown: tuple[int, ...], limit: int) -> Page[Post]:
    level = scope.kind == "home"
    ids = blend.mix(scope.communities, level=level, nsfw=scope.shows_nsfw, shown=shown, count=limit + 1)
    by_id = posts.in_bulk(ids[:limit])
    return Page([by_id[pk] for pk in ids if pk in by_id], "more" if len(ids) > limit else None)
