"""Fills an empty site with the seeded data set, by the importer's bulk writers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import count
from random import Random
from typing import Self, TypeVar

from django.contrib.auth.hashers import make_password
from django.utils import timezone

from accounts.models import User
from benchmarks.ballots import cast_ballots, share_out
from benchmarks.bulk import add_comments, add_posts
from benchmarks.prose import Prose
from comments.models import Comment
from communities.models import Community, Membership, Role, Rule, Subscription
from core.postgres import sql
from core.recount import recount
from posts.models import Post, PostKind
from votes.tally import tally_all

T = TypeVar("T")

BATCH_SIZE = 10_000
HISTORY = timedelta(days=30)
THREAD_AGE = timedelta(hours=3)
SUBSCRIPTIONS_OF_READERS = 100
SUBSCRIPTIONS_OF_OTHERS = 10
SMALL_THREAD_COMMENTS_PER_POST = 3


@dataclass(frozen=True)
class Size:
    communities: int = 100
    users: int = 2_000
    posts: int = 20_000
    votes: int = 1_000_000
    threads: tuple[int, ...] = (500, 5_000, 50_000)
    readers: int = 200
    writers: int = 1_000

    def times(self, scale: int) -> Self:
        scaled = (number * scale for number in (self.communities, self.users, self.posts, self.votes))
        return type(self)(*scaled)  # type: ignore[arg-type]


class Loader:
    """`threads` are the posts with the large threads, smallest first."""

    def __init__(self, size: Size, advance: Callable[[int], None] = lambda rows: None) -> None:
        self.size, self.advance = size, advance
        self.random = Random(1)
        self.prose = Prose(self.random)
        self.now = timezone.now()
        self.ids = count(36**6)
        self.threads: list[Post] = []

    @property
    def rows(self) -> int:
        size = self.size
        return size.posts * (1 + SMALL_THREAD_COMMENTS_PER_POST) + sum(size.threads) + size.votes

    def load(self) -> None:
        self._add_people()
        self._add_communities()
        posts = [self._post(number) for number in range(self.size.posts)]
        self.threads = posts[: len(self.size.threads)]
        comments = self._comments(posts)
        users = len(self.users)
        # The large threads are also the most voted on, and within one the first comments are.
        share_out(posts, self.size.votes * 7 // 10, voters=users, random=self.random)
        share_out(comments, self.size.votes * 3 // 10, voters=users, random=self.random)
        self._in_batches(add_posts, posts)
        self._in_batches(add_comments, comments)
        cast_ballots([*posts, *comments], self.users, self.random, self.advance)

    def settle(self) -> None:
        """Karma and subscriber counts come from the rows, as they would after a repair."""
        list(recount(repair=True))
        tally_all()

    def _add_people(self) -> None:
        password = make_password(None)
        names = (f"{self.random.choice(self.prose.words)[:12]}_{n}" for n in range(self.size.users))
        people = User.objects.bulk_create((User(username=name, password=password) for name in names), 5000)
        self.users = [person.pk for person in people]

    def _add_communities(self) -> None:
        self.communities = Community.objects.bulk_create(
            Community(
                name=f"{self.random.choice(self.prose.words)[:12]}{number:03}",
                title=self.prose.sentence()[:100],
                description_html=self.prose.body()["body_html"],
            )
            for number in range(self.size.communities)
        )
        Rule.objects.bulk_create(
            Rule(community=community, position=position, title=self.prose.sentence()[:100])
            for community in self.communities
            for position in range(5)
        )
        Membership.objects.bulk_create(
            Membership(community=community, user_id=user, role=Role.MODERATOR)
            for community in self.communities
            for user in self.random.sample(self.users[self.size.writers :], 3)
        )
        subscriptions = []
        for number, user in enumerate(self.users):
            wanted = SUBSCRIPTIONS_OF_READERS if number < self.size.readers else SUBSCRIPTIONS_OF_OTHERS
            chosen = self.random.sample(self.communities, min(wanted, len(self.communities)))
            subscriptions += [(user, community.pk, self.now) for community in chosen]
        sql.copy_into(Subscription._meta.db_table, ["user_id", "community_id", "created_at"], subscriptions)

    def _post(self, number: int) -> Post:
        large, is_link = number < len(self.size.threads), number % 3 == 2
        # A few communities hold many of the posts, and the smallest still fill a page.
        place = 0 if large else int(len(self.communities) * self.random.random() ** 2)
        return Post(
            pk=next(self.ids),
            community=self.communities[place],
            author_id=self.random.choice(self.users),
            created_at=self.now - (THREAD_AGE if large else HISTORY * self.random.random()),
            kind=PostKind.LINK if is_link else PostKind.TEXT,
            title=self.prose.sentence(),
            url=f"https://example.org/story/{number}" if is_link else "",
            **self.prose.body(),
        )

    def _comments(self, posts: list[Post]) -> list[Comment]:
        """Parents first, and the first comments of every large thread before the rest."""
        large = [self._thread(post, size) for post, size in zip(self.threads, self.size.threads, strict=True)]
        ordered = [thread[n] for n in range(max(self.size.threads)) for thread in large if n < len(thread)]
        rest, remaining = posts[len(large) :], self.size.posts * SMALL_THREAD_COMMENTS_PER_POST
        while remaining:
            size = min(int(self.random.paretovariate(1.2) * 2), 300, remaining)
            ordered += self._thread(self.random.choice(rest), size)
            remaining -= size
        return ordered

    def _thread(self, post: Post, size: int) -> list[Comment]:
        thread: list[Comment] = []
        for number in range(size):
            # A third answer the post. The rest mostly answer early comments, which are the ones on show.
            is_reply = number and self.random.random() > 1 / 3
            thread.append(
                Comment(
                    pk=next(self.ids),
                    post_id=post.pk,
                    community_id=post.community_id,
                    parent_id=thread[int(number * self.random.random() ** 2)].pk if is_reply else None,
                    author_id=self.random.choice(self.users),
                    created_at=self._between(post.created_at, number / size),
                    **self.prose.body(),
                )
            )
        return thread

    def _between(self, start: datetime, share: float) -> datetime:
        return start + min(self.now - start, THREAD_AGE) * share

    def _in_batches(self, insert: Callable[[Sequence[T]], None], rows: list[T]) -> None:
        for start in range(0, len(rows), BATCH_SIZE):
            insert(batch := rows[start : start + BATCH_SIZE])
            self.advance(len(batch))
