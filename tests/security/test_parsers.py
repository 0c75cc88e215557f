"""The parsers that are written here, on made-up input."""

import io
import json
import struct
from datetime import UTC, datetime
from pathlib import Path

import pytest
from django.core.exceptions import ValidationError
from django.utils.http import urlsafe_base64_decode, urlsafe_base64_encode
from hypothesis import given
from hypothesis import strategies as st

from articles.drafts import changes
from core.cursors import Order, Position
from interop.archives.compression import OPENERS, packing
from listings.ordering.progress import Progress
from moderation.automod.language import searches, vocabulary
from search import cursors as search_cursors
from search.backends.interface import Hit, Sort, Subject
from tests.archives import steps as archives
from tests.doors import work
from tests.security import properties
from tests.security.effort import examples
from tests.test_markdown import PIECES


def made_of(*pieces, most=25):
    return st.lists(st.sampled_from(pieces) | st.characters(), max_size=most).map("".join)


MARKDOWN = made_of(
    *PIECES,
    *("[a]: ", "\n- ", "\n> ", "\n# ", "\n|-|\n", "\n<!--more-->\n", "&#0;", "&colon;", "JaVa\tScRiPt:"),
    *(f"![a]({properties.OWN_PICTURE}", ' "a")', "Some words. " * 30),
)


@examples(300)
@given(MARKDOWN)
def test_markdown_is_inert(text):
    properties.markdown_is_inert(text)


@examples(300)
@given(MARKDOWN)
def test_an_article_is_inert_and_so_is_each_side_of_its_paywall(text):
    properties.an_article_is_inert_and_divides(text)


@examples(300)
@given(made_of(*"\"-“” :：'\\\x00\ud800", "author:", "SITE:", "subreddit:", "r/tea", "c++", "茶", "İ", "ﷺ"))
def test_any_query_is_words_and_filters(text):
    properties.a_query_is_words_and_filters(text)


# Cursors

IDS = st.integers(-(2**63), 2**63 - 1)
FLOATS = st.floats(allow_nan=False, allow_infinity=False)
VALUES = {int: IDS, float: FLOATS, datetime: st.datetimes(timezones=st.just(UTC))}
EIGHT_BYTES = IDS.map(struct.Struct(">q").pack) | st.floats().map(struct.Struct(">d").pack)


@pytest.mark.parametrize("kind", VALUES)
@examples(50)
@given(data=st.data())
def test_a_cursor_gives_back_its_position_and_only_to_its_own_sort(kind, data):
    order, position = Order("score", kind), Position(data.draw(VALUES[kind]), data.draw(IDS))
    assert order.decode(order.encode(position)) == position
    with pytest.raises(ValidationError):
        Order("score", kind, descending=False).decode(order.encode(position))


@examples(50)
@given(
    st.lists(st.integers(0, 2**32 - 1)),
    st.builds(Hit, st.floats(-1e18, 1e18), IDS, st.integers(-9, 2**31 - 1)),
)
def test_so_do_those_of_blends_and_of_search(shown, hit):
    assert Progress.decode((progress := Progress(tuple(shown), "tail")).encode()) == progress
    cursor = search_cursors.encode(hit, Subject.POSTS, Sort.TOP)
    assert search_cursors.decode(cursor, Subject.POSTS, Sort.TOP) == hit
    with pytest.raises(ValidationError):
        search_cursors.decode(cursor, Subject.COMMENTS, Sort.TOP)


LISTS = [
    *(("communities/tea/posts", {"sort": sort}) for sort in ("hot", "new", "top", "rising")),
    ("communities/popular/posts", {}),
    ("users/author/activity", {}),
    ("saves", {}),
    ("inbox", {}),
    ("queue", {}),
    ("communities/tea/log", {}),
    ("communities/tea/wiki/revisions", {}),
    ("communities", {}),
    *(("search", {"q": "title", "sort": sort}) for sort in Sort),
    *(("posts/{post}/comments", {"sort": sort}) for sort in ("best", "top", "old")),
]


@pytest.mark.slow
def test_a_forged_cursor_gets_a_page_or_a_refusal(post_id, author, moderator, no_rate_limits):
    """It keeps the mark of a real one, so that its values reach the stores."""
    moderator.api("POST", "communities", {"name": "coffee"})
    for number in range(3):
        post = author.submit()["postId"]
        author.comment(post_id)
        author.write_to("moderator")
        author.api("POST", f"reports/{moderator.submit()['postId']}", {"reason": "Dull"})
        moderator.api("PUT", f"saves/{post}")
        moderator.api("PUT", "communities/tea/wiki/pages/index", {"body": str(number)})
    work()
    real = []
    for path, query in LISTS:
        first = moderator.read(path := path.format(post=post_id), limit=1, **query)
        real.append((path, query, (first.get("more") or first)["after"]))

    @examples(250)
    @given(st.sampled_from(real), EIGHT_BYTES, EIGHT_BYTES, st.text("A_.é\x00", max_size=2), st.booleans())
    def check(case, value, pk, stray, is_stray):
        path, query, cursor = case
        if "." in cursor:
            forged = f"{urlsafe_base64_encode((value + pk) * 50)}."
        else:
            sound = urlsafe_base64_decode(cursor)
            forged = urlsafe_base64_encode(sound[:2] + value + pk + sound[18:])
        answer = moderator.get(f"/v1/{path}", query | {"after": forged + stray * is_stray})
        assert answer.status_code == 200 or list(answer.json()["errors"]) == ["after"]

    check()


# AutoModerator

KEYS = [*vocabulary.KEYS, *vocabulary.TOP_LEVEL_KEYS, *vocabulary.SUBGROUPS, "<<", "? [a]", "*a"]
REGEX = made_of(
    *"()[]{}|*+?.^$\\a1,-", "(?i)", "(?x)", "(?P<a>", "(?<=", "\\p{L}", "\\1", "{9999}", "(?(1)", most=6
)
SCALARS = st.sampled_from(
    [
        *(
            "true",
            "~",
            "2",
            "1.5",
            ".nan",
            "0x1f",
            "1:2",
            "2020-13-45",
            "'< 3 days'",
            "remove",
            "comment",
            "=",
        ),
        *(
            "&a x",
            "*a",
            "!!binary x",
            "!!set {a}",
            "!!int x",
            "!!python/name:os.system",
            "'{{body}}'",
            "|\n x",
        ),
    ]
) | REGEX.map(json.dumps)
SEARCH_KEYS = st.builds(
    "{}{} ({})".format,
    st.sampled_from(["", "~"]),
    st.sampled_from(["body", "title+body#2", "domain", "name"]),
    st.sampled_from(["regex", *(f"regex, {method}" for method in searches.METHODS), "case-sensitive"]),
)
ANY_KEY = st.sampled_from(KEYS) | SEARCH_KEYS
YAML = st.recursive(
    SCALARS,
    lambda inner: (
        st.lists(inner, max_size=3).map(lambda items: f"[{', '.join(items)}]")
        | st.builds("{{{}: {}}}".format, ANY_KEY, inner)
    ),
    max_leaves=4,
)
LINES = st.builds("{}: {}".format, ANY_KEY, YAML) | st.sampled_from(["---", "action: report"])


@examples(400)
@given(st.lists(LINES, max_size=3).map(lambda lines: "\n".join(["action: remove", *lines])))
def test_a_config_runs_or_is_refused_at_a_line(text):
    properties.a_config_runs_or_is_refused_at_a_line(text)


# Archives

FIELDS = [
    *archives.post(),
    *archives.comment("c1"),
    *("url", "edited", "poll_data", "options", "text", "vote_count", "upthread", "access", "downs", "_meta"),
    *("crosspost_parent", "link_flair_template_id", "distinguished", "removed_by_category", "subreddit_type"),
    *("data", "children", "replies", "count"),
]
ODD = [
    "t1_a",
    "t3_p1",
    "[removed]",
    "javascript:x",
    "http://[",
    "\x00\ud800\t\\",
    "1e999",
    "٣" * 9,
    "/r/a",
    2**63,
]
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(ODD) | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(FIELDS), inner, max_size=3),
    max_leaves=5,
)
ROWS = st.builds(
    dict.__or__,
    st.sampled_from([archives.post(), archives.post(is_self=False), archives.comment("c1")]),
    st.dictionaries(st.sampled_from(FIELDS), JSON, max_size=3),
)


@examples(250)
@given(st.lists(ROWS, max_size=3), st.booleans(), st.none() | st.integers(0, 600))
def test_any_rows_in_any_layout_are_skipped_or_can_be_stored(rows, is_document, cut):
    data = json.dumps(archives.listing(*rows), indent=1).encode() if is_document else archives.lines(rows)
    properties.an_archive_gives_rows_that_can_be_stored(data[:cut])


@pytest.mark.parametrize("suffix", OPENERS)
@examples(40)
@given(cut=st.integers(1, 99), flip=st.integers(0, 255))
def test_a_packed_file_that_is_cut_says_so_and_a_damaged_one_gives_only_sound_rows(suffix, cut, flip):
    (file := io.BytesIO()).close = lambda: None
    with packing(file, Path(f"dump{suffix}")) as packed:
        packed.write(archives.lines(archives.comment(f"c{number}") for number in range(30)))
    data, place = file.getvalue(), len(file.getvalue()) * cut // 100
    whole, is_damaged = properties.an_archive_gives_rows_that_can_be_stored(data, suffix)
    assert (len(whole), is_damaged) == (30, False)
    rows, is_damaged = properties.an_archive_gives_rows_that_can_be_stored(data[:place], suffix)
    assert (rows, is_damaged) == (whole[: len(rows)], True)
    damaged = data[:place] + bytes([data[place] ^ flip]) + data[place + 1 :]
    properties.an_archive_gives_rows_that_can_be_stored(damaged, suffix)


# Drafts

TEXTS = st.text("ab\n\r茶🙂", max_size=8)
CHANGES = st.lists(st.builds(changes.Change, st.integers(0, 9), st.integers(0, 4), TEXTS), max_size=4)


@examples(200)
@given(TEXTS, CHANGES)
def test_the_extent_of_changes_tells_whether_they_fit_without_the_text(text, listed):
    letters, fits = list(text), True
    for at, delete, insert in listed:
        fits &= at + delete <= len(letters)
        letters[at : at + delete] = insert
    needed, growth = changes.extent(listed)
    assert (needed <= len(text)) == fits
    if fits:
        assert changes.applied(text, changes.unpacked(changes.packed(listed))) == "".join(letters)
        assert len(text) + growth == len(letters)


@examples(200)
@given(TEXTS, TEXTS)
def test_the_change_between_two_texts_makes_one_from_the_other(old, new):
    change = changes.between(old, new)
    assert changes.applied(old, [change]) == new
    assert changes.extent([change])[0] <= len(old)
