"""The big thread takes votes, comments and views at once, each at a fixed rate."""

import json
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from datetime import timedelta
from itertools import cycle, islice

import psutil
from django.utils import timezone

from benchmarks import wrk
from benchmarks.bulk import add_posts
from benchmarks.calls import Answer, Call
from benchmarks.loads import Loads
from benchmarks.report import Row, Target
from benchmarks.stack import Site
from benchmarks.throughput import NONE_FAILING, p99
from core.ids import Kind, ThingId
from core.recount import recount
from posts.models import Post
from votes.models import Vote

RATES = {"vote": 150, "comment": 20, "logged_in": 50, "logged_out": 1000}
GRACE = 2  # seconds for the last answers
PATIENCE = 30
TARGETS = [
    p99(300, "read_p99"),
    p99(100, "vote_p99"),
    Target("lag", "<", 5, "rankings {} {} s behind"),
    Target("wrong_totals", "=", 0, "totals exact"),
    NONE_FAILING,
]

Totals = Counter[tuple[ThingId, str]]


class Probes:
    """Sends the checks that run beside the load. One that is turned away has failed, and is sent again."""

    def __init__(self, port: int) -> None:
        self.port, self.refused = port, 0

    def send(self, call: Call) -> Answer:
        deadline = time.monotonic() + PATIENCE
        while (answer := call.send(self.port)).status == 503 and time.monotonic() < deadline:
            self.refused += 1
            time.sleep(0.2)
        return answer


class BreakingNews:
    def __init__(self, site: Site, loads: Loads, seconds: int) -> None:
        self.port, self.loads, self.seconds = site.port, loads, seconds
        self.probes = Probes(site.port)
        self.things = [loads.busiest.thing_id, *loads.best_comments]

    def rows(self) -> Iterator[Row]:
        race = Race(self.probes, self.loads)
        yield self._run("Breaking news", 1, race)
        yield self._run("Breaking news, twice the load", 2, race)

    def _run(self, name: str, times: int, race: "Race") -> Row:
        counts = {kind: rate * times * self.seconds for kind, rate in RATES.items()}
        votes, expected = self._votes(counts["vote"])
        expected[self.things[0], "commentCount"] += counts["comment"]
        readers = self.loads.by_readers(self.loads.thread())
        plans = {
            "vote": votes,
            "comment": self.loads.comments(counts["comment"]),
            "logged_in": readers,
            "logged_out": [self.loads.thread()],
        }
        lags, self.probes.refused = [], 0
        psutil.cpu_percent()  # the next call measures from here
        with ExitStack() as stack:
            runs = {
                kind: stack.enter_context(
                    wrk.sending(
                        self.port,
                        calls,
                        seconds=self.seconds + GRACE,
                        rate=RATES[kind] * times,
                        count=counts[kind],
                    )
                )
                for kind, calls in plans.items()
            }
            for reader in cycle(readers):
                if not any(run.is_going for run in runs.values()):
                    break
                lags.append(race.overtake())
                self.probes.send(reader).checked(votes_at_rest=False)
                self.probes.send(self.loads.thread()).checked()
            found = {kind: run.figures() for kind, run in runs.items()}
        busy = psutil.cpu_percent()
        time.sleep(5)
        failed = sum(one.failed + counts[kind] - one.answered for kind, one in found.items())
        # If some were never answered, nobody knows what the plan adds up to. The stored rows still have to.
        totals = expected if failed else self._totals()
        figures = {
            **{f"{kind}_{p}": getattr(one, p) for kind, one in found.items() for p in ("p50", "p99")},
            "read_p99": max(found["logged_in"].p99, found["logged_out"].p99),
            "busy": busy,
            "lag": max(lags),
            "failed": failed + self.probes.refused,
            "wrong_totals": sum(totals[key] != expected[key] for key in totals | expected)
            + len(list(recount(repair=False))),
        }
        words = "read p99 {read_p99:.0f} ms, vote p99 {vote_p99:.0f} ms, rankings {lag:.1f} s behind, "
        words += "{wrong_totals} wrong totals, {failed} failed or unanswered, CPU {busy:.0f}% busy"
        return Row(name, figures, words.format(**figures), TARGETS, is_optional=times > 1)

    def _votes(self, count: int) -> tuple[list[Call], Totals]:
        """Half on the post and half on its best comments, with the totals that they should lead to."""
        rows = Vote.objects.filter(thing_id__in=[thing.pk for thing in self.things], kind__in=list(Kind))
        cast = {(user, pk): way for user, pk, way in rows.values_list("user", "thing_id", "dir")}
        calls, expected, random = [], self._totals(), self.loads.random
        for person in islice(cycle(self.loads.writers), count):
            thing = self.things[0] if random.random() < 0.5 else random.choice(self.things[1:])
            before = cast.get((person.pk, thing.pk), 0)
            cast[person.pk, thing.pk] = after = random.choice([way for way in (1, 1, 0, -1) if way != before])
            expected[thing, "ups"] += (after == 1) - (before == 1)
            expected[thing, "downs"] += (after == -1) - (before == -1)
            calls.append(self.loads.vote(person, thing, after))
        return calls, expected

    def _totals(self) -> Totals:
        """As the API gives them to a visitor."""
        totals: Totals = Counter()
        for thing in self.things:
            route = "posts" if thing.kind == Kind.POST else "comments"
            item = json.loads(Call(f"/v1/{route}/{thing}").send(self.port).checked().text)
            totals.update({(thing, name): item.get(name, 0) for name in ("ups", "downs", "commentCount")})
        return totals


class Race:
    """Two old posts, tied at the top of a listing, so that one vote decides which leads."""

    def __init__(self, probes: Probes, loads: Loads) -> None:
        self.probes, self.loads, self.direction = probes, loads, -1
        community, long_ago = loads.busiest.community, timezone.now() - timedelta(days=1000)
        self.posts = [
            Post(pk=next(loads.data.ids), community=community, title="Tied", created_at=long_ago)
            for _ in range(2)
        ]
        for post in self.posts:
            post.ups = post.base_ups = 1_000_000
        add_posts(self.posts)
        member = loads.writers[-1]
        joining = Call(f"/v1/communities/{community.name}/subscription", member, "PUT", status=204)
        probes.send(joining).checked()
        # The two that are kept longest: a visitor's, which is behind nginx too, and a home page.
        self.listings = [Call(f"{community.get_absolute_url()}top/?t=all"), Call("/top/?t=all", member)]
        self.overtake()

    def overtake(self) -> float:
        """The seconds from a vote until both listings have the new order."""
        self.direction *= -1
        started = time.monotonic()
        vote = self.loads.vote(self.loads.writers[0], self.posts[0].thing_id, self.direction)
        self.probes.send(vote).checked()
        leader = str(self.posts[0 if self.direction == 1 else 1].thing_id)
        for listing in self.listings:
            while next(iter(self.probes.send(listing).arrows), None) != leader:
                if time.monotonic() > started + PATIENCE:
                    break
                time.sleep(0.2)
        return time.monotonic() - started
