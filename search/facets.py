"""How the matches divide among communities, authors, kinds of post and flair."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.db.models import QuerySet

from accounts.models import ERASED_PREFIX, User, Viewer
from communities.models import Community, FlairTemplate
from search.backends.interface import Subject
from search.gate import findable

MOST_COUNTED = 500
MOST_VALUES = 10
FACETS = {
    Subject.POSTS: ("community", "author", "kind", "flair"),
    Subject.COMMENTS: ("community", "author"),
    Subject.COMMUNITIES: (),
}


class Share(NamedTuple):
    value: str
    times: int


@dataclass(frozen=True)
class Counts:
    total: int = 0
    is_exact: bool = True  # if not, there are at least that many of each
    facets: dict[str, list[Share]] = field(default_factory=dict)


def count(viewer: Viewer, subject: Subject, ids: Collection[int]) -> Counts:
    """Given one more than `MOST_COUNTED`, it takes them for some of the matches."""
    rows = findable(viewer, subject, list(ids)[:MOST_COUNTED]).prefetch_related(None)
    found = list(rows.values_list("pk", *FACETS[subject]))
    facets = {
        name: _shares(name, Counter(row[column] for row in found))
        for column, name in enumerate(FACETS[subject], 1)
    }
    return Counts(len(found), len(ids) <= MOST_COUNTED, facets)


def _shares(facet: str, by_key: Counter[Any]) -> list[Share]:
    del by_key[None]
    # Most matches can each have an author of their own, whose names would be looked up for nothing.
    keys = [key for key, _ in by_key.most_common(2 * MOST_VALUES if facet == "author" else None)]
    names = {key: key for key in keys} if facet == "kind" else dict(_names(facet).filter(pk__in=keys))
    by_name: Counter[str] = Counter()
    for key, name in names.items():
        by_name[name] += by_key[key]  # several communities can have a flair that says the same
    largest = sorted(by_name.items(), key=lambda share: (-share[1], share[0].lower()))
    return [Share(*share) for share in largest[:MOST_VALUES]]


def _names(facet: str) -> QuerySet[Any, Any]:
    if facet == "author":
        return User.objects.exclude(username__startswith=ERASED_PREFIX).values_list("pk", "username")
    if facet == "flair":
        return FlairTemplate.objects.exclude(text="").values_list("pk", "text")
    return Community.objects.values_list("pk", "name")
