"""The requests of each scenario."""

from dataclasses import replace
from itertools import cycle, islice
from random import Random

from accounts.models import User
from benchmarks.calls import Call, Person
from benchmarks.data import Loader
from comments.models import Comment
from comments.threads.tree import DEFAULT_LIMIT
from core.cursors import DEFAULT_PAGE_SIZE
from core.ids import ThingId
from listings.ordering.rankings import SORTS, WINDOWED_SORTS, WINDOWS
from posts.models import Post

HEALTH = Call("/healthz", text="ok")
SORTED_LISTINGS = [
    f"{sort}/?t={window}" if sort in WINDOWED_SORTS else f"{sort}/"
    for sort in SORTS
    for window in (WINDOWS if sort in WINDOWED_SORTS else [""])
]
SPREAD = 20_000


class Loads:
    def __init__(self, data: Loader) -> None:
        self.data, self.random = data, Random(2)
        self.writers = [Person.logged_in(user) for user in User.objects.order_by("pk")[: data.size.writers]]
        self.readers = self.writers[: data.size.readers]
        self.busiest = data.threads[-1]
        on_show = Comment.objects.filter(post=self.busiest, depth__lte=3).order_by("-best")[:50]
        self.best_comments = [comment.thing_id for comment in on_show]

    def by_readers(self, call: Call) -> list[Call]:
        return [replace(call, person=reader) for reader in self.readers]

    def listing(self, path: str) -> Call:
        return Call(path, items=DEFAULT_PAGE_SIZE)

    def community(self) -> Call:
        return self.listing(self.busiest.community.get_absolute_url())

    def thread(self, post: Post | None = None, query: str = "") -> Call:
        post = post or self.busiest
        return Call(post.get_absolute_url() + query, text=post.title, items=1 + DEFAULT_LIMIT)

    def tree(self) -> Call:
        return Call(f"/v1/posts/{self.busiest.thing_id}/comments", items=DEFAULT_LIMIT)

    def everything(self) -> list[Call]:
        """Threads and listings in turn, each drawn evenly from all that there are."""
        places = ["/", "/r/all/", "/r/popular/", *(c.get_absolute_url() for c in self.data.communities)]
        ids = self.random.choices(list(Post.objects.values_list("pk", flat=True)), k=SPREAD // 2)
        posts = Post.objects.select_related("community").defer("body", "body_html").in_bulk(ids)
        calls = []
        for post in (posts[pk] for pk in ids):
            items = 1 + min(post.comment_count, DEFAULT_LIMIT) // 2  # some may be too deep for the page
            calls.append(Call(post.get_absolute_url(), text=post.title, items=items))
            address = self.random.choice(places) + self.random.choice(SORTED_LISTINGS)
            calls.append(Call(address, text="Sort posts", items=address.endswith(("hot/", "new/", "=all"))))
        return [replace(call, person=self.random.choice(self.readers)) for call in calls]

    def vote(self, person: Person, thing_id: ThingId, direction: int, *, api: bool = True) -> Call:
        if api:
            return Call(f"/v1/votes/{thing_id}", person, "PUT", {"dir": direction}, status=204)
        text = f'data-js-votes="{direction}"'
        return Call(f"/things/{thing_id}/vote/", person, "POST", {"dir": direction}, text=text)

    def votes(self, *, api: bool) -> list[Call]:
        """Everybody up, then everybody down, so that each request changes a vote."""
        thing_id = self.busiest.thing_id
        return [self.vote(person, thing_id, way, api=api) for way in (1, -1) for person in self.writers]

    def comments(self, count: int, *, api: bool = True) -> list[Call]:
        """A third answer the post, and the rest its best comments."""
        calls, post_id = [], self.busiest.thing_id
        for person in islice(cycle(self.writers), count):
            parent = post_id if self.random.random() < 1 / 3 else self.random.choice(self.best_comments)
            fields = {"body": self.data.prose.body()["body"], "parentId": str(parent)}
            path = f"/v1/posts/{post_id}/comments" if api else f"/things/{parent}/reply/"
            calls.append(
                Call(path, person, "POST", fields, status=201, text=person.name, items=1, named=not api)
            )
        return calls
