"""The time that 150 compiled rules add to a new comment, in this process and on the site's stores."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from random import Random

from accounts.models import User
from benchmarks.calls import WrongAnswer
from benchmarks.prose import Prose
from benchmarks.report import Row, Target
from benchmarks.rule_book import RuleBook
from benchmarks.screening_data import SAMPLES, real_comments
from comments.models import Comment
from communities.services import create_community
from communities.standing import load_standing
from moderation.automod.judging import Hold, judge
from moderation.automod.services import save_config
from posts.screening import Occasion
from posts.selectors import find_post
from posts.submission.services import create_post


def added_time(most: int | None = None, clock: Callable[[], float] = time.perf_counter) -> Iterator[Row]:
    random = Random(6)
    real = [comment.body for comment in real_comments(SAMPLES)]
    bodies = (real or [body["body"] for body in Prose(random).bodies])[:most]
    moderator, author = (User.objects.create(username=name) for name in ("rule_maker", "rule_taker"))
    name = create_community(actor=moderator, name="ruled").name
    post = find_post(author, create_post(actor=author, community=name, title="A thread").pk)
    # Words that are in few comments, as those are that moderators look for.
    counts = Counter(word for body in bodies for word in set(body.lower().split()) if word.isalpha())
    rare = sorted(word for word, count in counts.items() if count <= 2 and len(word) > 4)
    save_config(actor=moderator, name=name, config=RuleBook(random, rare).config(), origin="http://localhost")
    author.facts = {"standing": load_standing(author)}  # as on a request

    def timed(body: str) -> tuple[float, bool]:
        comment, began = Comment(post=post, community_id=post.community_id, author=author, body=body), clock()
        if isinstance(ruling := judge(comment, Occasion.NEW, held_as_spam=False, reports=0), Hold):
            raise WrongAnswer(ruling.reason)
        return (clock() - began) * 1000, ruling is not None

    for body in bodies:  # a list's regex is compiled when it is first needed
        timed(body)
    times, fired = zip(*sorted(map(timed, bodies)), strict=True)
    figures = {"p50": times[len(times) // 2], "p99": times[len(times) * 99 // 100], "fired": sum(fired)}
    source = "real comments" if real else "generated comments, as ../shared/samples is absent"
    result = "p50 {p50:.1f} ms, p99 {p99:.1f} ms; rules fired on {fired} of ".format(**figures)
    yield Row(
        "AutoModerator, 150 rules",
        figures,
        f"{result}{len(bodies):,} {source}",
        [Target("p99", "<", 20, "p99 {} {} ms")],
    )
