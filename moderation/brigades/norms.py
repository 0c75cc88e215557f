"""What is normal: who votes on the latest posts of a community, or of the site."""

from collections.abc import Collection, Iterable
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import Count, F, Q, QuerySet

from accounts.models import User
from core.ids import Kind
from core.postgres import sql
from moderation.brigades.models import Origin
from posts.content import Status
from posts.models import Post

SETTLED_AFTER = timedelta(days=7)
FEWEST_SETTLED = 20
FEWEST_OTHERS = 10
POSTS_SEARCHED, POSTS_READ = 300, 30
VOTES_ON_A_USUAL_POST = (2, 1000)
SIGN_UPS_READ = 500

VOTERS = f"""
    SELECT user_id, votes, (SELECT date_part('epoch', created_at) FROM accounts_user WHERE id = user_id),
           (SELECT network FROM brigades_origin AS origin WHERE origin.user_id = voter.user_id)
    FROM (
        SELECT user_id, count(*) AS votes
        FROM unnest(%s::bigint[], %s::bigint[]) AS post (id, author), LATERAL (
            SELECT user_id FROM votes_vote
            WHERE kind = {Kind.POST} AND thing_id = post.id AND user_id <> author AND counts AND dir <> 0
            OFFSET 0
        ) AS vote GROUP BY 1
    ) AS voter
"""


class Voter(NamedTuple):
    pk: int
    votes: int
    joined: float
    network: int | None


class Norm:
    """From the latest of these posts that had some votes and did not go viral."""

    def __init__(self, posts: QuerySet[Post]) -> None:
        latest = posts.filter(status=Status.VISIBLE).order_by("-created_at", "-pk")[:POSTS_SEARCHED]
        votes = F("ups") + F("downs") - F("base_ups") - F("base_downs")
        least, most = VOTES_ON_A_USUAL_POST
        usual = [row for row in latest.values_list("pk", "author", votes) if least <= row[2] <= most]
        del usual[POSTS_READ:]
        columns = [sql.id_array(row[0] for row in usual), sql.id_array(row[1] or 0 for row in usual)]
        self.posts = len(usual)
        self.voters = {row[0]: Voter(*row) for row in sql.rows(VOTERS, columns)}

    def share_joined_since(self, time: float) -> float:
        return self._share(voter for voter in self.voters.values() if voter.joined > time)

    def share_from(self, network: int) -> float:
        return self._share(voter for voter in self.voters.values() if voter.network == network)

    def share_of(self, people: Collection[int]) -> float:
        return self._share(voter for voter in self.voters.values() if voter.pk in people)

    def turnout(self, voter: int) -> float:
        return self.voters[voter].votes / self.posts if voter in self.voters else 0

    def can_judge(self, suspects: Collection[int]) -> bool:
        return len(self.voters.keys() - suspects) >= FEWEST_OTHERS

    def _share(self, some: Iterable[Voter]) -> float:
        return sum(voter.votes for voter in some) / max(sum(voter.votes for voter in self.voters.values()), 1)


def site_is_settled(now: datetime) -> bool:
    """Until most accounts have some age, being new, made together or from one network means nothing."""
    people = User.objects.filter(is_imported=False, is_active=True)
    found = people.aggregate(all=Count("*"), old=Count("pk", filter=Q(created_at__lt=now - SETTLED_AFTER)))
    return bool(found["old"] >= max(FEWEST_SETTLED, found["all"] / 2))


def share_of_sign_ups(network: int, *, before: int) -> float:
    """Behind a proxy that hides addresses, this is all of them."""
    earlier = Origin.objects.filter(pk__lt=before).order_by("-pk").values_list("network", flat=True)
    networks = list(earlier[:SIGN_UPS_READ])
    # With no record of other sign-ups, nothing says that this network is not everybody's.
    return (networks.count(network) + 1) / (len(networks) + 1)
