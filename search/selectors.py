import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Viewer
from communities.models import Community
from communities.selectors import closed_communities
from communities.standing import standing_of
from core.ids import ThingId
from core.refusals import Unavailable
from core.text import checked
from listings.ordering.rankings import WINDOWS
from posts.models import Post
from search import cursors, facets
from search.backends import backend
from search.backends.interface import Hit, Label, Question, SearchFailed, Sort, Subject
from search.facets import MOST_COUNTED, Counts
from search.filters import labels_for
from search.gate import Item, findable, shown
from search.results import Result
from search.snippets import Highlighter
from search.typed import LONGEST_QUERY, Filter, Typed, parse

logger = logging.getLogger(__name__)

SUGGESTIONS = 8
# How many more hits to ask for, each time that the gate leaves a page short.
REFILLS = (100, 1000, 1000)


@dataclass(frozen=True)
class Results:
    items: list[Result] = field(default_factory=list)
    after: str | None = None
    counts: Counts = field(default_factory=Counts)


def find(
    viewer: Viewer,
    *,
    subject: Subject,
    q: str,
    sort: Sort = Sort.RELEVANCE,
    t: str = "all",
    after: str | None = None,
    limit: int,
    post_id: ThingId | None = None,
    **filters: str,
) -> Results:
    """The filters are `community`, `author`, `kind`, `flair` and `site`."""
    typed, position = parse(checked(q, field="q", limit=LONGEST_QUERY)), cursors.decode(after, subject, sort)
    chosen = [labels_for(name, value) for name, value in filters.items()]
    chosen += [[Label("post", post_id.pk)]] if post_id else []
    if not (question := _question(viewer, typed, chosen, subject, sort, t)):
        return Results(counts=facets.count(viewer, subject, []))
    with _saying_if_down():
        hits, counted = backend().find(question, after=position, hits=limit + 1, counted=MOST_COUNTED + 1)
        items, last = _page(viewer, question, hits, limit)
    highlighter = Highlighter(question.wanted)
    return Results(
        [Result.of(item, highlighter) for item in items],
        cursors.encode(last, subject, sort) if last else None,
        facets.count(viewer, subject, counted),
    )


def matching_posts(viewer: Viewer, *, q: str, sort: Sort, t: str, **filters: str) -> QuerySet[Post]:
    """The first thousand, for a caller that sorts them by something that the index does not hold."""
    typed = parse(checked(q, field="q", limit=LONGEST_QUERY))
    chosen, hits = [labels_for(name, value) for name, value in filters.items()], []
    if question := _question(viewer, typed, chosen, Subject.POSTS, sort, t):
        with _saying_if_down():
            hits = backend().find(question, after=None, hits=1000, counted=0).hits
    return findable(viewer, Subject.POSTS, [hit.pk for hit in hits])


def suggested_communities(viewer: Viewer, start: str) -> list[Community]:
    """For the start of a name, or of a part of one."""
    typed = parse(checked(start, field="q", limit=LONGEST_QUERY))
    if not typed.name:
        return []
    closed = _closed_to(viewer)
    question = Question(Subject.COMMUNITIES, Sort.RELEVANCE, [], [], [], [], closed, None, typed.name)
    with _saying_if_down():
        ids = [hit.pk for hit in backend().find(question, after=None, hits=SUGGESTIONS, counted=0).hits]
    found = findable(viewer, Subject.COMMUNITIES, ids).in_bulk()
    return [found[pk] for pk in ids if pk in found]


def _question(
    viewer: Viewer, typed: Typed, chosen: list[list[Label]], subject: Subject, sort: Sort, t: str
) -> Question | None:
    """None if nothing can match."""
    groups, without = _labels(typed.filters)
    groups += chosen
    # With no words, the filters list all that they hold. Punctuation is not that request.
    if not all(groups) or not (typed.wanted or (groups and not typed.loose)):
        return None
    since = timezone.now() - age if (age := WINDOWS[t]) else None
    name = typed.name if subject == Subject.COMMUNITIES else ""
    wanted, closed = typed.wanted, _closed_to(viewer)
    return Question(subject, sort, wanted, typed.unwanted, groups, without, closed, since, name)


def _labels(filters: Sequence[Filter]) -> tuple[list[list[Label]], list[Label]]:
    """Two filters of one field are alternatives."""
    groups: defaultdict[str, list[Label]] = defaultdict(list)
    without: list[Label] = []
    for one in dict.fromkeys(filters):
        (without if one.is_negated else groups[one.field]).extend(labels_for(one.field, one.value))
    return list(groups.values()), without


def _closed_to(viewer: Viewer) -> frozenset[int]:
    standing = standing_of(viewer)
    return frozenset(pk for pk in closed_communities() if not standing.is_let_into(pk))


def _page(viewer: Viewer, question: Question, hits: list[Hit], limit: int) -> tuple[list[Item], Hit | None]:
    """The items, and the hit that the next page follows."""
    subject, asked = question.subject, limit + 1
    items = shown(viewer, subject, [hit.pk for hit in hits])
    passed = [hit for hit in hits if hit.pk in items]
    for more in REFILLS:
        if len(passed) > limit or len(hits) < asked:
            break
        hits, asked = backend().find(question, after=hits[-1], hits=more, counted=0).hits, more
        allowed = set(findable(viewer, subject, [hit.pk for hit in hits]).values_list("pk", flat=True))
        passed += [hit for hit in hits if hit.pk in allowed]
    if missing := [hit.pk for hit in passed[:limit] if hit.pk not in items]:
        items |= shown(viewer, subject, missing)
    last = passed[limit - 1] if len(passed) > limit else hits[-1] if len(hits) == asked else None
    return [items[hit.pk] for hit in passed[:limit] if hit.pk in items], last


@contextmanager
def _saying_if_down() -> Iterator[None]:
    try:
        yield
    except SearchFailed as error:
        logger.warning("A search failed: %s", error)
        raise Unavailable(
            _("Search is unavailable at the moment. The rest of the site is working.")
        ) from error
