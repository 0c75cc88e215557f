"""A community's dump files, with text, threads and authors spread as they are in real ones."""

from collections.abc import Iterator
from html import escape
from itertools import accumulate, count
from pathlib import Path
from random import Random
from typing import Any

import orjson
import zstandard
from django.utils.http import int_to_base36

from benchmarks.vocabulary import vocabulary, word_weights

VOCABULARY = 200_000
BEGAN = 1_500_000_000
COMMENTS_PER_POST = 20
COMMENTS_PER_AUTHOR = 10
IN_THE_HUGE_THREAD = 0.1
# How often a sentence has each form. Of real comments, 9% hold a link, 5% emphasis, 3% a quote, 1% a list.
SENTENCES = {
    "{}.": 560,
    "{}, isn't it?": 120,
    "{}!": 60,
    '"{}" (and so on) - 100% & more...': 40,
    "“{}” 🙂": 15,
    "{}.\n\n": 110,
    "[{}](https://example.org/wiki/page?a=1&b=2).": 22,
    "{} https://example.org/watch?v=a_b": 12,
    "{} r/kites.": 6,
    "*{}*.": 16,
    "**{}**.": 6,
    "\n\n> {}\n\n": 15,
    "\n\n* {}\n* and that\n\n": 4,
    "`{}`": 3,
}
# What Reddit's rows hold besides, which brings a line to about a kilobyte.
OTHER_KEYS = (
    "all_awardings approved_at_utc approved_by archived associated_award author_flair_background_color "
    "author_flair_css_class author_flair_richtext author_flair_template_id author_flair_text_color "
    "author_flair_type author_is_blocked author_patreon_flair author_premium awarders banned_at_utc "
    "banned_by can_gild can_mod_post collapsed collapsed_because_crowd_control collapsed_reason comment_type "
    "controversiality gilded gildings is_submitter no_follow score_hidden send_replies total_awards_received"
)


class Dump:
    """The comments come in order of time, so those of one thread lie far apart."""

    def __init__(self, community: str, *, first_id: int) -> None:
        self.community, self.first_id = community, first_id
        self.random, self.words = Random(first_id), vocabulary(VOCABULARY)
        self.weights = word_weights(len(self.words))
        self.forms, self.form_weights = list(SENTENCES), list(accumulate(SENTENCES.values()))
        self.padding = dict.fromkeys(OTHER_KEYS.split())

    def write(self, folder: Path, comments: int) -> list[Path]:
        self.authors = comments // COMMENTS_PER_AUTHOR + 1
        posts = comments // COMMENTS_PER_POST + 1
        files = {
            folder / f"{self.community}_comments.zst": self._comments(comments, posts),
            folder / f"{self.community}_submissions.zst": map(self._post, range(posts)),
        }
        for path, rows in files.items():
            with zstandard.open(path, "wb") as file:
                for row in rows:
                    file.write(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE))
        return list(files)

    def _post(self, number: int) -> dict[str, Any]:
        text = {"title": self._words(self.random.randint(4, 16)), "selftext": self._text(), "is_self": True}
        flair = {"link_flair_text": self.random.choice([None, "Question", "News", "Picture"])}
        return self._row(number, BEGAN + number * COMMENTS_PER_POST) | text | flair

    def _comments(self, total: int, posts: int) -> Iterator[dict[str, Any]]:
        random, numbers = self.random, count()
        threads: list[list[int]] = [[] for _ in range(posts)]
        while (number := next(numbers)) < total:
            recent = max(0, number // COMMENTS_PER_POST - int(random.expovariate(1 / 50)))
            earlier = threads[post := 0 if random.random() < IN_THE_HUGE_THREAD else recent]
            link = f"t3_{self._id(post)}"
            parent = f"t1_{self._id(random.choice(earlier))}" if earlier and random.random() < 0.65 else link
            earlier.append(number)
            row = self._row(number, BEGAN + number) | {"link_id": link, "parent_id": parent}
            is_deleted = random.random() < 0.04
            yield row | (
                {"author": "[deleted]", "body": "[deleted]"} if is_deleted else {"body": self._text()}
            )

    def _row(self, number: int, created: int) -> dict[str, Any]:
        author = int(self.authors * self.random.random() ** 3)
        return self.padding | {
            "id": self._id(number),
            "subreddit": self.community,
            "author": f"{self.community}_{author}",
            "author_flair_text": None if author % 10 else f"Team {author % 7}",
            "created_utc": created,
            "edited": created + 60 if self.random.random() < 0.03 else False,
            "score": min(int(self.random.paretovariate(1.1)), 50_000),
        }

    def _id(self, number: int) -> str:
        return int_to_base36(self.first_id + number)

    def _text(self) -> str:
        left, sentences = min(1 + int(self.random.lognormvariate(2.8, 1.05)), 1200), []  # 29 on average
        while left:
            left -= (length := min(left, self.random.randint(5, 25)))
            [form] = self.random.choices(self.forms, cum_weights=self.form_weights)
            sentences.append(form.format(self._words(length)))
        return escape(" ".join(sentences).replace("\n ", "\n").replace(" \n", "\n").strip(), quote=False)

    def _words(self, length: int) -> str:
        return " ".join(self.random.choices(self.words, cum_weights=self.weights, k=length)).capitalize()
