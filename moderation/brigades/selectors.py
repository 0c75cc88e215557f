from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Count, QuerySet
from django.utils.http import int_to_base36
from django.utils.translation import gettext as _

from accounts.models import User
from communities.models import Permission
from communities.selectors import find_moderated_community
from core.cursors import NEWEST, Page
from core.ids import Kind, ThingId
from core.refusals import NotFound
from moderation.brigades.explanations import reasons
from moderation.brigades.models import Discount, Incident, Tuning
from posts.selectors import shown_post


class Target(NamedTuple):
    thing_id: ThingId
    permalink: str
    votes: int

    @property
    def is_post(self) -> bool:
        return self.thing_id.kind == Kind.POST


@dataclass(frozen=True)
class ShownIncident:
    """Everything that moderators learn. Who voted is not part of it."""

    incident: Incident
    post_id: ThingId
    title: str | None
    permalink: str
    reasons: list[str]
    accounts: int
    targets: list[Target]

    @property
    def votes(self) -> int:
        return sum(target.votes for target in self.targets)


def tuning_of(community_id: int) -> Tuning:
    return Tuning.objects.filter(pk=community_id).first() or Tuning(community_id=community_id)


def find_tuning(viewer: User, name: str) -> Tuning:
    return tuning_of(find_moderated_community(viewer, name, Permission.CONFIG).pk)


def find_incident(viewer: User, name: str, incident_id: int) -> Incident:
    if not (incident := _incidents(viewer, name).filter(pk=incident_id).first()):
        raise NotFound(_("This community has no such incident."))
    return incident


def shown_incident(viewer: User, name: str, incident_id: int) -> ShownIncident:
    return _shown(viewer, [find_incident(viewer, name, incident_id)])[0]


def latest_incidents(viewer: User, name: str, *, after: str | None, limit: int) -> Page[ShownIncident]:
    page = NEWEST.page(_incidents(viewer, name), after=after, limit=limit)
    return Page(_shown(viewer, page.items), page.after)


def _incidents(viewer: User, name: str) -> QuerySet[Incident]:
    community = find_moderated_community(viewer, name, Permission.POSTS)
    return Incident.objects.filter(community=community).select_related("community", "undone_by")


def _shown(viewer: User, incidents: list[Incident]) -> list[ShownIncident]:
    discounts = Discount.objects.filter(incident__in=incidents)
    accounts = dict(discounts.values_list("incident").annotate(Count("voter_id", distinct=True)))
    posts = {pk: shown_post(viewer, pk) for pk in {incident.post_id for incident in incidents}}
    links = {incident.pk: posts[incident.post_id].permalink for incident in incidents}
    targets: defaultdict[int, list[Target]] = defaultdict(list)
    counted = discounts.values_list("incident", "kind", "thing_id").annotate(votes=Count("*"))
    for number, kind, pk, votes in counted.order_by("-votes", "-kind", "thing_id"):
        link = links[number] + (f"{int_to_base36(pk)}/" if kind == Kind.COMMENT else "")
        targets[number].append(Target(ThingId(Kind(kind), pk), link, votes))
    return [
        ShownIncident(
            one,
            post.thing_id,
            post.title,
            post.permalink,
            reasons(one),
            accounts.get(one.pk, 0),
            targets[one.pk],
        )
        for one in incidents
        for post in [posts[one.post_id]]
    ]
