"""One look at the votes on a thing. Whatever costs a query is read only when a sign asks for it."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from comments.things.selectors import Thing, post_id_of
from moderation.brigades.ballots import Ballot, PastVote, past_votes
from moderation.brigades.models import Sign, Tuning
from moderation.brigades.norms import Norm
from posts.models import Post

BEYOND_CHANCE = 12  # chance gives this much evidence about once in e¹² = 160,000 tries
MANY_BALLOTS = 2000


class Group(NamedTuple):
    sign: Sign
    ballots: list[Ballot]
    figures: dict[str, float]

    @property
    def voters(self) -> set[int]:
        return {ballot.voter for ballot in self.ballots}


@dataclass
class Scene:
    thing: Thing
    ballots: list[Ballot]
    tuning: Tuning
    now: datetime
    _past: dict[int, list[PastVote]] = field(default_factory=dict)

    @property
    def post_id(self) -> int:
        return post_id_of(self.thing)

    @cached_property
    def new_since(self) -> float:
        return self.tuning.new_since(self.now).timestamp()

    @cached_property
    def community(self) -> Norm:
        return Norm(Post.objects.filter(community=self.thing.community_id).exclude(pk=self.post_id))

    @cached_property
    def site(self) -> Norm:
        return Norm(Post.objects.exclude(pk=self.post_id))

    @property
    def beyond_chance(self) -> int:
        """The evidence that a sign needs. Thousands of votes give chance many more tries."""
        return BEYOND_CHANCE * (2 if len(self.ballots) > MANY_BALLOTS else 1)

    def is_enough(self, accounts: Collection[object]) -> bool:
        return len(accounts) >= self.tuning.min_accounts

    def past_of(self, ballots: Iterable[Ballot]) -> dict[int, list[PastVote]]:
        voters = [ballot.voter for ballot in ballots]
        if unread := {*voters} - self._past.keys():
            self._past |= {voter: [] for voter in unread} | past_votes(unread)
        return {voter: self._past[voter] for voter in voters}
