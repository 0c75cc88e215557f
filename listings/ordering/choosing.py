"""Chooses the posts on a page of a listing. Redis only proposes ids; PostgreSQL confirms them."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from communities.selectors import readable_among
from communities.standing import VISITOR
from core.cursors import Page
from listings.ordering import blend
from listings.ordering.progress import Progress
from listings.ordering.ranked_sets import RankedSet
from listings.ordering.rankings import KEPT_IN_REDIS, Ranking
from listings.scopes import Scope
from posts.models import Post


def choose(scope: Scope, ranking: Ranking, after: str | None, limit: int) -> Page[int]:
    is_blend = scope.kind in {"home", "popular"} and ranking == blend.HOT
    if not (is_blend or ranking.sort == "rising"):
        return _sorted(_posts(scope, ranking), scope, ranking, after, limit)
    if (progress := Progress.decode(after)).is_full:
        return progress.by_value(_posts(scope, ranking), ranking.order, limit)
    if is_blend:
        return progress.past(_blended(scope, progress.shown, limit))
    return progress.past(_sorted(progress.unseen(_posts(scope, ranking)), scope, ranking, None, limit))


def _posts(scope: Scope, ranking: Ranking) -> QuerySet[Post]:
    posts = ranking.eligible(Post.objects.filter(scope.holds))
    if scope.kind != "home":
        return posts
    # Of a post and its crossposts, only the one that ranks first.
    column = ranking.order.column
    ahead = Q(**{f"{column}__gt": OuterRef(column)}) | Q(**{column: OuterRef(column)}, pk__gt=OuterRef("pk"))
    return posts.filter(Q(original=None) | ~Exists(posts.filter(ahead, original=OuterRef("original"))))


def _sorted(
    posts: QuerySet[Post], scope: Scope, ranking: Ranking, after: str | None, limit: int
) -> Page[int]:
    order, position = ranking.order, ranking.order.decode(after)
    head = None
    if scope.kind not in {"home", "several"} and not scope.flair and ranking in KEPT_IN_REDIS:
        head = RankedSet(scope.community.pk if scope.community else None, ranking).read(position, limit + 1)
    found = []
    if head and head.positions:
        listed = set(posts.filter(pk__in=[one.pk for one in head.positions]).values_list("pk", flat=True))
        found = [one for one in head.positions if one.pk in listed]
        posts, position = posts.exclude(pk__in=listed), head.positions[-1]
    if len(found) <= limit and not (head and head.is_the_end):
        found += order.positions(posts, position, limit + 1 - len(found))
    return order.page_of_ids(found, limit)


def _blended(scope: Scope, shown: tuple[int, ...], limit: int) -> Page[int]:
    communities = scope.community_ids
    if communities is None:
        communities = readable_among(blend.prominent_communities(), VISITOR)
    if scope.unwanted:
        communities -= scope.unwanted.muted
    reader, is_home = scope.unwanted.standing if scope.unwanted else None, scope.kind == "home"
    ids = blend.mix(
        communities, home=is_home, nsfw=scope.shows_nsfw, reader=reader, shown=shown, count=limit + 1
    )
    return Page(ids[:limit], "more" if len(ids) > limit else None)
