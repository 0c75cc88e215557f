"""The contract of both back ends: what a query matches."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tests.doors import work
from tests.search.steps import found, titles

pytestmark = pytest.mark.usefixtures("each_backend")

TEXTS = {
    "running": "She was running past the Cafés of Łódź",
    "green": "Green tea is not black coffee",
    "black": "Black tea, and green beans",
    "milk": "Tea with milk",
    "chinese": "我喜欢喝绿茶和咖啡",
    "scattered": "茶是绿的",
    "japanese": "東京のカフェでパンを食べました",
    "korean": "서울에서 커피를 마셨다",
    "code": "Is C++ harder than C# or plain C? Don’t send e-mail",
    "french": "L'été à Straßburg",
    "russian": "Зелёный ЧАЙ",
    "emoji": "Boiling 🔥🍵 now",
    "hamlet": "To be, or not to be",
    "glued": "C++の本、学习C#语言",
    "pasted": "Dear community: she'll git push --force to issue#12",
    "chain": "one two then two three",
}
MATCHES = {
    "runs": "running",
    "CAFE lodz": "running",
    "cafe\u0301": "running",
    "  tea   GREEN ": "green black",
    '"green tea"': "green",
    "“green teas”": "green",
    '"green tea': "green",
    '"tea green"': "",
    "tea -milk": "green black",
    "tea -milk -beans": "green",
    'tea -"green tea"': "black milk",
    "tea - milk": "milk",
    "tea coffee beans": "",
    "-tea": "",
    "绿茶": "chinese",
    "茶": "chinese scattered",
    "茶 -绿茶": "scattered",
    "咖啡　喜欢": "chinese",
    "カフェ": "japanese",
    "ｶﾌｪ ﾊﾟﾝ": "japanese",
    "バン": "",
    "東京": "japanese",
    "京東": "",
    "커피": "korean",
    "c++": "code glued",
    "C#": "code glued",
    "dear community: she'll git push --force": "pasted",
    "issues": "pasted",
    "shell": "",
    "f#": "",
    "dont": "code",
    "don't E-Mail": "code",
    "mail-e": "",
    "ete strassburg": "french",
    "зеленый чай": "russian",
    "🍵": "emoji",
    "ＴＥＡ milk": "milk",
    '"not to be"': "hamlet",
    '"one two three"': "",
    "tea\x00milk": "milk",
}


@pytest.mark.parametrize("field", ["title", "body", "comment"])
def test_what_each_query_matches(post_id, author, visitor, field):
    def write(text):
        if field == "comment":
            return author.comment(post_id, text)["commentId"]
        return author.submit(**{field: text})["postId"]

    names = {write(text): name for name, text in TEXTS.items()}
    work()
    kind = "comments" if field == "comment" else "posts"
    matches = {q: {names.get(key) for key in found(visitor, q, type=kind)} for q in MATCHES}
    assert matches == {q: set(expected.split()) for q, expected in MATCHES.items()}


def test_the_words_are_those_that_a_reader_sees(tea, author, visitor):
    author.submit(title="Marks", body="**Oo**long, [a kettle](https://example.org/hidden) &amp; `steam`")
    author.submit(title="Vote", poll={"options": ["Sencha", "Assam"]})
    work()
    assert titles(visitor, "oolong kettle steam") == ["Marks"]
    assert titles(visitor, "assam") == ["Vote"]
    for q in ("hidden", "amp", "strong", '"marks oolong"'):
        assert titles(visitor, q) == []


@pytest.mark.slow
def test_a_phrase_is_found_at_the_end_of_the_longest_text(import_rows, visitor):
    import_rows(
        {"id": "a", "title": "Long", "selftext": "茶" * 39_000 + "乌龙茶"},
        {"id": "b", "title": "Longer", "selftext": " ".join(f"w{n:x}" for n in range(200_000))},
        {"id": "c", "title": "One word", "selftext": "x" * 5000},
        {"id": "d", "title": "Swollen", "selftext": " ".join(f"{n:x}ﷺﷺﷺﷺ" for n in range(22_000))},
    )
    assert found(visitor, "茶乌龙") == ["t3_a"]
    assert found(visitor, '"w8000 w8001"') == ["t3_b"]
    assert found(visitor, "x" * 500) == ["t3_c"]
    assert found(visitor, "swollen") == ["t3_d"]


PIECES = [
    '"',
    "-",
    " ",
    "\\",
    "'",
    ":",
    "*",
    "&",
    "|",
    "!",
    "(",
    "<->",
    "%s",
    "%",
    "{",
    "\x00",
    "🔥",
    "茶",
    "ﷺ",
]
PIECES += ["author:", "site:", "flair:", "subreddit:", "kind:", "tea", "\u0301", "\u200d", "[", ".", "/", "+"]


def test_any_string_is_a_query(post_id, visitor):
    @given(
        st.text(max_size=100) | st.lists(st.sampled_from(PIECES), max_size=30).map("".join),
        st.sampled_from(["posts", "comments", "communities"]),
    )
    @example(" ".join(chr(0x4E00 + n) for n in range(256)), "posts")
    @example("".join(chr(0x4E00 + n) for n in range(512)), "communities")
    @example("tea " + "".join(f"-{chr(0x4E00 + n)} " for n in range(169)), "comments")
    @example("site:" + "é" * 500, "posts")
    @example("site:a'b\\ ſite:x -site:[::1", "posts")
    @example("_", "communities")
    @example("ـ", "posts")
    def check(q, kind):
        assert isinstance(found(visitor, q, type=kind), list)
        assert visitor.get("/search/", {"q": q, "type": kind}).status_code == 200
        assert visitor.get("/search/suggestions/", {"q": q}).status_code == 200

    work()
    check()
