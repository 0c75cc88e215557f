import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from tests.articles.steps import FILLER, OPENING, image, start, stored, write

MARKDOWN = [
    *(
        "\n\n",
        "\n",
        " ",
        "# ",
        "> ",
        "- ",
        "1. ",
        "```\n",
        "    ",
        "---",
        "| a | b |\n|-|-|\n| ",
        "|",
        "*",
        "**",
    ),
    *(">!", "!<", "^", "`", "&amp;", "<b>", '[a](/b "c > d")', "![a](http://e.example/f)", "茶。", ". "),
]


def previewed(writer, body):
    return writer.read(f"drafts/{start(writer, body)}/preview")


def words_in(html):
    return " ".join(LexborHTMLParser(html).text().split())


@pytest.mark.parametrize(
    ("body", "opening"),
    [
        (f"{OPENING}\n\nSecret.", OPENING),
        (f"# Hot\n\n{OPENING}\n\n## Next\n\n{'word ' * 400}", f"Hot {OPENING}"),
        (f"One.\n\nTwo.\n\n{'word ' * 400}", "One. Two."),
        (f"One.\n<!-- More -->\nTwo.\n\n{FILLER}", "One."),
        (f"<!--more-->\n\n{FILLER}", ""),
        (f"```\n<!--more-->\n```\n\n{'word ' * 400}", "<!--more-->"),
        ("A sentence of some length. " * 200, ("A sentence of some length. " * 22).strip()),
        ("one two three four five six seven eight nine", "one two three"),
        ("茶" * 3000, "茶" * 600),
        ("Wonderful tea.", ""),
        ("# Only a heading", ""),
        ("One.\n\n- two\n  <!--more-->\n\nThree.\n\n" + FILLER, "One."),
        ("One.\n\n> <!--more-->\n\nTwo.\n\n" + FILLER, "One."),
        ("All of it, so far.\n\n<!--more-->", "All of it, so far."),
    ],
    ids=lambda text: text[:20],
)
def test_the_opening(author, body, opening):
    assert words_in(previewed(author, body)["openingHtml"]) == opening


@pytest.mark.slow
@settings(max_examples=60)
@given(parts=st.lists(st.sampled_from(MARKDOWN) | st.integers(1, 60), max_size=25))
def test_the_opening_and_the_rest_divide_any_text_and_its_post_holds_none_of_the_rest(
    author, visitor, no_rate_limits, parts
):
    numbers = iter(range(10**6))
    pieces = (
        part if isinstance(part, str) else "".join(f"w{next(numbers)}z " for _ in range(part))
        for part in parts
    )
    draft = start(author, f"{''.join(pieces)}\n\nAnd the end.")
    whole = author.read(f"drafts/{draft}/preview")["html"]
    article = author.api("POST", f"drafts/{draft}/publish", {"metered": True})["articleId"]
    post, rest = visitor.read(f"posts/{article}"), author.read(f"articles/{article}/rest")["html"]
    assert (words_in(post["bodyHtml"]) + words_in(rest)).replace(" ", "") == words_in(whole).replace(" ", "")
    assert words_in(rest)
    assert not set(re.findall(r"w\d+z", post["body"] + post["bodyHtml"])) & set(re.findall(r"w\d+z", rest))
    for half in (post["bodyHtml"], rest):
        assert len(re.findall(r"<(?!/|br|hr|img)", re.sub('"[^"<]*"', "", half))) == half.count("</")


@pytest.mark.parametrize(
    ("body", "reason"),
    [(f"{'word ' * 2001}\n\n<!--more-->\n\nEnd", "first 10,000"), ("All\n\n<!--more-->", "Nothing follows")],
    ids=["late", "last"],
)
def test_a_mark_that_cannot_be_followed_is_refused(author, body, reason):
    refusal = author.api("POST", f"drafts/{start(author, body)}/publish", {"metered": True}, expect=400)
    assert reason in refusal["errors"]["body"][0]


@pytest.mark.parametrize(
    "first",
    [
        "".join(f"[a](https://example.org/{'x' * 150}{number}) " for number in range(260)),
        f'See [this](/a "{"t" * 41_000}") and more.',
        f"{'[a][b] ' * 95}\n\n[b]: /{'x' * 28_000}",
    ],
    ids=["many links", "one long tag", "one long reference"],
)
def test_an_opening_is_small_and_never_ends_inside_a_tag(author, first):
    opening = previewed(author, f"{first}\n\n{'word ' * 50_000}")["openingHtml"]
    assert len(opening) < 41_000
    assert re.fullmatch(r'<p>(<a( \w+="[^"]*")+>|</a>|[^<>"])*</p>\n?', opening)


def test_another_sites_image_is_a_link_whatever_its_path(author):
    address = "https://cdn.example/media/123e4567-e89b-12d3-a456-426614174000.png"
    article = write(author, f"![Theirs]({address})")
    assert f'href="{address}"' in stored(article)


def test_only_the_writers_own_uploads_are_images(author, stranger):
    own, theirs = image(author, size=(640, 480))["url"], image(stranger)["url"]
    body = f'![A "cup" <b>]({own} "<i>Steam")\n\nIn ![](https://tea.example{own}) a line.\n\n'
    body += f"![Theirs]({theirs}) ![Away](https://else.example/a.png) ![x](javascript:alert(1)) <img src=x>"
    page = LexborHTMLParser(previewed(author, body)["html"])
    first, second = (node.attributes for node in page.css("img"))
    size = {"width": "640", "height": "480", "loading": "lazy"}
    assert first == {"src": f"{own}/preview", "alt": 'A "cup" <b>', **size}
    assert second["src"] == first["src"]
    assert [node.text() for node in page.css("figure > figcaption")] == ["<i>Steam"]
    assert [node.attributes["href"] for node in page.css("a")] == [theirs, "https://else.example/a.png"]


def test_headings_stand_below_the_title_and_can_be_linked_to(author):
    html = previewed(author, "# Main\n\n## Чай & more\n\n# Main\n\n###### Deep")["html"]
    assert re.findall(r'<(h\d) id="(.*?)"', html) == [
        ("h2", "h-main"),
        ("h3", "h-чай-more"),
        ("h2", "h-main-2"),
        ("h6", "h-deep"),
    ]


def test_words_are_counted_without_marks_or_addresses(author):
    assert previewed(author, "## Two words\n\n- it's [well-kept](https://a.example/b) — 緑茶")["words"] == 6


def test_a_text_as_windows_saves_it_renders_like_a_clean_one(author):
    clean = f"# Hot\n\n{OPENING}\n\n<!--more-->\n\n- one\n- two\n"
    assert previewed(author, "\ufeff" + clean.replace("\n", "\r\n")) == previewed(author, clean)
