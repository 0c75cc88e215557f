"""A simulated site, in memory. Times are seconds from the start of the day that is screened."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import count
from math import log
from random import Random
from typing import NamedTuple

MINUTE, HOUR, DAY = 60, 3600, 86400
HISTORY = 10 * DAY
CARRIERS = (1, 2, 3)  # networks that many strangers share


@dataclass(eq=False)
class Person:
    joined: float
    network: int
    zeal: float
    is_puppet: bool = False  # its votes for cover are neither honest nor part of the strike


@dataclass(eq=False)
class Place:
    members: list[Person]


@dataclass(eq=False)
class Item:
    place: Place
    author: Person
    at: float
    post: "Item | None"
    votes: dict[Person, "Cast"] = field(default_factory=dict)


class Cast(NamedTuple):
    at: float
    dir: int
    is_honest: bool


class World:
    """It starts as an established site with two communities, `home` and `away`, going about their day."""

    def __init__(self, seed: str) -> None:
        self.random = random = Random(seed)
        self.networks = count(100)
        self.people: list[Person] = []
        self.items: list[Item] = []
        self.veterans = [
            self.person(-random.uniform(12, 700) * DAY) for _ in range(random.randint(900, 1500))
        ]
        for _ in range(random.randint(5, 30) * 12):
            self.person(random.uniform(-11 * DAY, DAY))
        self.home, self.away = (Place(random.sample(self.people, random.randint(150, 500))) for _ in range(2))
        for place in (self.home, self.away):
            self.daily_life(place, posts_a_day=3, votes=random.uniform(8, 25))

    def person(self, joined: float, network: int | None = None) -> Person:
        if network is None:
            network = self.random.choice(CARRIERS) if self.random.random() < 0.15 else next(self.networks)
        self.people.append(person := Person(joined, network, self.random.lognormvariate(0, 1)))
        return person

    def item(
        self, place: Place, at: float, *, post: Item | None = None, author: Person | None = None
    ) -> Item:
        present = [member for member in place.members if member.joined < at] or self.veterans
        self.items.append(item := Item(place, author or self.random.choice(present), at, post))
        return item

    def thread(self, post: Item, comments: int, *, author: Person | None = None) -> list[Item]:
        times = sorted(post.at + self.random.uniform(0, HOUR) for _ in range(comments))
        return [self.item(post.place, at, post=post, author=author) for at in times]

    def vote(self, person: Person, item: Item, at: float, direction: int, *, is_honest: bool = True) -> None:
        if person is not item.author and max(person.joined, item.at) <= at < DAY:
            item.votes.setdefault(person, Cast(at, direction, is_honest))

    def crowd(self, item: Item, voters: Iterable[Person], *, delay: float, up: float = 0.88) -> None:
        """Half of them have voted after `delay`, and the rest trail off."""
        for voter in voters:
            self.vote(voter, item, item.at + self.about(delay), self.lean(up))

    def readers(self, item: Item, number: float, *, delay: float = 1.5 * HOUR, up: float = 0.88) -> None:
        self.crowd(item, self.keenest(item.place.members, round(number)), delay=delay, up=up)

    def daily_life(self, place: Place, *, posts_a_day: int, votes: float, since: float = -HISTORY) -> None:
        for _ in range(round(posts_a_day * (DAY - since) / DAY)):
            post = self.item(place, self.random.uniform(since, DAY))
            self.readers(post, self.about(votes, 0.8), up=self.random.betavariate(6, 1))

    def browse(self, person: Person, at: float, votes: int, place: Place | None = None) -> None:
        """One sitting, with a few votes on the day's posts."""
        posts = [i for i in self.items if not i.post and at - DAY < i.at < at and place in (None, i.place)]
        for post in self.random.sample(posts, min(votes, len(posts))):
            self.vote(person, post, at + self.random.uniform(0, 15 * MINUTE), self.lean(0.9))

    def keenest(self, people: Sequence[Person], number: int) -> list[Person]:
        """A sample that favours the active."""
        return sorted(people, key=lambda person: self.random.expovariate(person.zeal))[:number]

    def some(self, people: Iterable[Person], share: float) -> list[Person]:
        return [person for person in people if self.random.random() < share]

    def about(self, median: float, spread: float = 1.1) -> float:
        return self.random.lognormvariate(log(median), spread)

    def lean(self, up: float) -> int:
        return 1 if self.random.random() < up else -1
