from typing import TypeVar, cast

from django.db.models import F, Func, OuterRef, QuerySet, Subquery
from django.db.models.functions import JSONObject

from accounts.models import User, Viewer
from votes.models import Delta, Votable, Vote

V = TypeVar("V", bound=Votable)


def with_own_votes(things: QuerySet[V], viewer: Viewer) -> QuerySet[V]:
    """Add the viewer's vote and untallied changes. In the same statement, so neither is counted twice."""
    if not isinstance(viewer, User):
        return things
    this = {"kind": things.model.thing_kind, "thing_id": OuterRef("pk")}
    sums = JSONObject(**{counter: Func(F(counter), function="SUM") for counter in things.model.tallied})
    annotated = things.annotate(
        own_vote=Subquery(Vote.objects.filter(user=viewer, **this).values("dir")),
        own_pending=Subquery(Delta.objects.filter(actor_id=viewer.pk, **this).values(sums=sums)),
    )
    return cast("QuerySet[V]", annotated)
