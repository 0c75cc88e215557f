"""Years of comments to search, with words, lengths and scores spread as they are in real threads."""

from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from itertools import count
from random import Random
from typing import Any

from django.utils import timezone

from benchmarks.bulk import add_comments, add_posts
from benchmarks.vocabulary import vocabulary, word_weights
from comments.models import Comment
from posts.models import Post
from search.indexing import catch_up

HISTORY = timedelta(days=6 * 365)
VOCABULARY = 200_000
COMMENTS_PER_POST = 20
POSTS_AT_ONCE = 100


class Corpus:
    """`old_favourite` is its first post: the highest score, with the commonest word in its title."""

    def __init__(self, communities: Sequence[int], users: Sequence[int]) -> None:
        self.communities, self.users = communities, users
        self.random, self.words, self.ids = Random(7), vocabulary(VOCABULARY), count(36**7)
        self.weights = word_weights(len(self.words))
        self.quotable: list[tuple[int, list[str]]] = []  # some comments' ids and words

    def load(self, comments: int, advance: Callable[[int], None] = lambda rows: None) -> None:
        """In order of time, and indexed as an import is."""
        total, began = comments // COMMENTS_PER_POST, timezone.now() - HISTORY
        for start in range(0, total, POSTS_AT_ONCE):
            numbers = range(start, min(start + POSTS_AT_ONCE, total))
            posts = [self._post(began + HISTORY * number / total) for number in numbers]
            if not start:
                self.old_favourite = posts[0]
                posts[0].title, posts[0].ups, posts[0].base_ups = "The old favourite", 90_000, 90_000
            add_posts(posts)
            batch = [self._comment(self.random.choice(posts)) for _ in range(len(posts) * COMMENTS_PER_POST)]
            add_comments(batch)
            catch_up()
            self.quotable += [(comment.pk, comment.body.split()) for comment in batch[:5]]
            advance(len(batch))

    def _post(self, created_at: datetime) -> Post:
        place = self.communities[int(len(self.communities) * self.random.random() ** 2)]
        title = self._text(self.random.randint(4, 16))
        return Post(community_id=place, created_at=created_at, title=title, **self._content())

    def _comment(self, post: Post) -> Comment:
        return Comment(
            post_id=post.pk, community_id=post.community_id, created_at=post.created_at, **self._content()
        )

    def _content(self) -> dict[str, Any]:
        body = self._text(min(1 + int(self.random.lognormvariate(2.9, 1.05)), 1200))  # 32 words on average
        ups = min(int(self.random.paretovariate(1.1)), 50_000)  # half of them have only their author's
        text = {"body": body, "body_html": f"<p>{body}</p>"}
        return {"pk": next(self.ids), "author_id": self.random.choice(self.users), **text} | {
            "ups": ups,
            "base_ups": ups,
        }

    def _text(self, length: int) -> str:
        return " ".join(self.random.choices(self.words, cum_weights=self.weights, k=length))
