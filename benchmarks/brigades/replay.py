"""Stores a world's past in PostgreSQL, then casts the day's votes in order while the detector looks on."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import zip_longest

from django.utils import timezone

from accounts.models import User
from benchmarks.brigades.world import DAY, Cast, Item, Person, World
from benchmarks.bulk import add_comments, add_posts
from comments.models import Comment
from communities.models import Community
from core.ids import Kind
from core.postgres import sql
from moderation.brigades import watching
from moderation.brigades.detector import look_at
from moderation.brigades.models import Incident, Origin
from posts.models import Post
from votes.models import Vote
from votes.tally import tally_all

# As `votes.services.CAST` does, but many at once and at the simulated time.
CAST = """
    WITH vote AS (
        SELECT * FROM unnest(%s::int[], %s::bigint[], %s::bigint[], %s::bigint[], %s::int[], %s::float8[])
            AS vote (kind, thing, voter, author, dir, at)
    ), stored AS (
        INSERT INTO votes_vote (kind, thing_id, user_id, dir, prev, cast_at, counts)
        SELECT kind, thing, voter, dir, 0, to_timestamp(at), true FROM vote
    )
    INSERT INTO votes_delta (kind, thing_id, author_id, ups, downs, karma)
    SELECT kind, thing, author, count(*) FILTER (WHERE dir = 1), count(*) FILTER (WHERE dir = -1), sum(dir)
    FROM vote GROUP BY 1, 2, 3
"""
CAUGHT = 0.8  # the share of a brigade's votes that has to be discounted
FEW_VOTES, LONGEST_WAIT = 10, 3600  # a trickle is gathered up, or it would take most of the time

Ballot = tuple[Cast, Item, Person]


@dataclass
class Outcome:
    """Of the screened day."""

    honest: int = 0
    honest_discounted: int = 0
    hostile: int = 0
    hostile_discounted: int = 0
    incidents: int = 0
    looks: list[float] = field(default_factory=list)  # the seconds that each took

    @property
    def is_caught(self) -> bool:
        return self.hostile_discounted >= CAUGHT * self.hostile > 0


class Replay:
    def __init__(self, scenario: Callable[[World], object], seed: int) -> None:
        self.world = World(f"{scenario.__name__} {seed}")
        scenario(self.world)
        self.start = timezone.now() - timedelta(seconds=DAY)
        self.ids: dict[Person | Item, int] = {}
        self.outcome = Outcome()

    def run(self, *, step: int) -> Outcome:
        """The site has to be empty. While votes pour in, the worker wakes every `step` seconds."""
        people = sorted(self.world.people, key=lambda person: person.joined)
        items = sorted(self.world.items, key=lambda item: item.at)
        self.ids = {person: pk for pk, person in enumerate(people, start=10**6)}
        self.ids |= {item: pk for pk, item in enumerate(items, start=1)}
        self._store(people, items)
        votes = [(cast, item, voter) for item in items for voter, cast in item.votes.items()]
        self._cast([vote for vote in votes if vote[0].at < 0])
        today = sorted((vote for vote in votes if vote[0].at >= 0), key=lambda vote: vote[0].at)
        self._screen(today, step)
        discounted = set(Vote.objects.filter(counts=False).values_list("thing_id", "user"))
        for cast, item, voter in today:
            is_discounted = (self.ids[item], self.ids[voter]) in discounted
            if not cast.is_honest:
                self.outcome.hostile += 1
                self.outcome.hostile_discounted += is_discounted
            elif not voter.is_puppet:
                self.outcome.honest += 1
                self.outcome.honest_discounted += is_discounted
        self.outcome.incidents = Incident.objects.count()
        return self.outcome

    def _screen(self, votes: list[Ballot], step: int) -> None:
        arrived: list[Ballot] = []
        tallied = 0.0
        for vote, following in zip_longest(votes, votes[1:]):
            arrived.append(vote)
            waited = following[0].at - arrived[0][0].at if following else DAY
            if waited < (step if len(arrived) >= FEW_VOTES else max(step, LONGEST_WAIT)):
                continue
            self._cast(arrived)
            if (second := vote[0].at) - tallied >= LONGEST_WAIT:
                tally_all()
                tallied = second
            for kind in Kind:
                things = {self.ids[item] for _, item, _ in arrived if _kind(item) == kind}
                watching.watch(kind, things, self._time(second))
            self._look(self._time(second + 2 * watching.PAUSE))
            arrived = []
        tally_all()

    def _look(self, now: datetime) -> None:
        if watching.has_work(now):
            began = time.perf_counter()
            while watching.look_at_next(now, look_at):
                self.outcome.looks.append(time.perf_counter() - began)
                began = time.perf_counter()

    def _store(self, people: list[Person], items: list[Item]) -> None:
        """Accounts and things of the coming day are stored early, where they have no votes to be seen by."""
        ids, table = self.ids, User._meta.db_table
        sql.rows(
            f"""
            INSERT INTO {table} (id, username, created_at, password, email, is_active, is_staff, is_superuser,
                is_imported, post_karma, comment_karma)
            SELECT id, 'sim' || id, to_timestamp(at), '!', '', true, false, false, false, 0, 0
            FROM unnest(%s::bigint[], %s::float8[]) AS person (id, at)
            """,
            [[ids[person] for person in people], [self.start.timestamp() + p.joined for p in people]],
        )
        sql.copy_into(Origin._meta.db_table, ["user_id", "network"], ((ids[p], p.network) for p in people))
        places = dict.fromkeys(item.place for item in items)
        communities = {place: Community.objects.create(name=f"sim{n}") for n, place in enumerate(places)}
        posts, comments = [], []
        for item in items:
            common = {"pk": ids[item], "author_id": ids[item.author], "created_at": self._time(item.at)}
            if item.post:
                comments.append(Comment(**common, community=communities[item.place], post_id=ids[item.post]))
            else:
                posts.append(Post(**common, community=communities[item.place], title=f"Post {ids[item]}"))
        add_posts(posts)
        add_comments(comments)

    def _cast(self, votes: list[Ballot]) -> None:
        ids, start = self.ids, self.start.timestamp()
        rows = [
            (int(_kind(item)), ids[item], ids[voter], ids[item.author], cast.dir, start + cast.at)
            for cast, item, voter in votes
        ]
        sql.rows(CAST, [sql.id_array(column) for column in zip(*rows, strict=True)])

    def _time(self, second: float) -> datetime:
        return self.start + timedelta(seconds=second)


def _kind(item: Item) -> Kind:
    return Kind.COMMENT if item.post else Kind.POST
