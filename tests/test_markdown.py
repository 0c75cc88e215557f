import re
from collections import Counter
from html.parser import HTMLParser
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.markdown import render_markdown
from core.markdown.plain import plain_paragraphs
from core.markdown.renderer import parse_and_render


def rendered(source):
    html = render_markdown(source).replace(' rel="nofollow ugc noopener"', "")
    return re.sub(r"^<p>(.*)</p>$", r"\1", re.sub(r"(?<=>)\n|\n(?=<)", "", html), flags=re.S)


def link(href, text=None):
    return f'<a href="{href}">{text or href}</a>'


def spoiler(inside):
    return f'<span class="md-spoiler-text">{inside}</span>'


CASES = {
    "so >!he *dies*!< then": f"so {spoiler('he <em>dies</em>')} then",
    ">!ending!< follows": f"{spoiler('ending')} follows",
    "first\n>!ending!<": f"first{spoiler('ending')}",
    ">!over\ntwo lines!<": spoiler("over\ntwo lines"),
    ">! spaced !<": spoiler(" spaced "),
    ">!see www.example.org!<": spoiler(f"see {link('http://www.example.org', 'www.example.org')}"),
    ">!never closed": '<blockquote class="md-spoiler-text"><p>never closed</p></blockquote>',
    "> quoted": "<blockquote><p>quoted</p></blockquote>",
    "`>!code!<`": "<code>&gt;!code!&lt;</code>",
    "m^2 of": "m<sup>2</sup> of",
    "m^2, so": "m<sup>2,</sup> so",
    "e^(i pi) is": "e<sup>i pi</sup> is",
    "2^3^4": "2<sup>3<sup>4</sup></sup>",
    "*m^2*": "<em>m<sup>2</sup></em>",
    "^[a note](/r/tea)": f"<sup>{link('/r/tea', 'a note')}</sup>",
    "^(see [this](/r/tea) too)": f"<sup>see {link('/r/tea', 'this')} too</sup>",
    "[m^2](/r/tea)": link("/r/tea", "m<sup>2</sup>"),
    "1 ^ 2 \\^_^": "1 ^ 2 ^_^",
    "see r/bread.": f"see {link('/r/bread', 'r/bread')}.",
    "(/r/bread)": f"({link('/r/bread')})",
    "r/bread+books": link("/r/bread+books", "r/bread+books"),
    "r/bread/wiki/faq": link("/r/bread/wiki/faq", "r/bread/wiki/faq"),
    "u/jo_b-2 /u/_jo_": f"{link('/u/jo_b-2', 'u/jo_b-2')} {link('/u/_jo_')}",
    "for/bread R/bread r/b \\/r/bread r\\/bread": "for/bread R/bread r/b /r/bread r/bread",
    "`u/mira`": "<code>u/mira</code>",
    "[r/bread](/r/books)": link("/r/books", "r/bread"),
    "#Heading": "<h1>Heading</h1>",
    "##Heading##": "<h2>Heading</h2>",
    "text\n#1 fan": "<p>text</p><h1>1 fan</h1>",
    "x|y\n:-|-:\n1|2|3": '<table><thead><tr><th align="left">x</th><th align="right">y</th></tr></thead>'
    '<tbody><tr><td align="left">1</td><td align="right">2</td></tr></tbody></table>',
    "3. x\n4. y": '<ol start="3"><li>x</li><li>y</li></ol>',
    "&copy; &#66; &nbsp;": "© B &nbsp;",
    "&nonsense; &check; R&D": "&amp;nonsense; &amp;check; R&amp;D",
    "<i>x</i> <!-- y -->": "&lt;i&gt;x&lt;/i&gt; &lt;!-- y --&gt;",
    "![dog](http://example.org/d.png)": f"![dog]({link('http://example.org/d.png')})",
    "www.example.org, example.org": f"{link('http://www.example.org', 'www.example.org')}, example.org",
    "to jo_b@example.org.": f"to {link('mailto:jo_b@example.org', 'jo_b@example.org')}.",
    "http://example.org/_a_b.": f"{link('http://example.org/_a_b')}.",
    "(http://example.org/a_(b))": f"({link('http://example.org/a_(b)')})",
    "**http://example.org/a\\_b**": f"<strong>{link('http://example.org/a_b')}</strong>",
    "<https://example.org>": link("https://example.org"),
    "[x](STEAM://run/1)": link("STEAM://run/1", "x"),
    '[x](#s "tip")': '<a href="#s" title="tip">x</a>',
    "[x](tel:555) [x](page.html) [x]()": "[x](tel:555) [x](page.html) [x]()",
    "[x](javascript:alert(1))": "[x](javascript:alert(1))",
    "[[x [1] `]`](/r/tea)": f"[{link('/r/tea', 'x [1] <code>]</code>')}",
    "[x] (http://example.org)": link("http://example.org", "x"),
    "[x](http://example.org/a b)": link("http://example.org/a%20b", "x"),
    "[x][1]\n\n[1]: http://example.org": link("http://example.org", "x"),
    "[source]: http://example.org": "[source]: http://example.org",
    "~~x~~ ~y~": "<del>x</del> ~y~",
    "- [ ] x": "<ul><li>[ ] x</li></ul>",
    "x  \ny\nz": "x<br>y\nz",
    "```py\nx\n```": '<pre><code class="md-code-language-py">x</code></pre>',
}


@pytest.mark.parametrize("source", CASES)
def test_reddits_dialect(source):
    assert rendered(source) == CASES[source]


@pytest.mark.parametrize(("marker", "tag"), [(">", "<blockquote>"), ("- ", "<ul>"), ("^", "<sup>")])
def test_nesting_stops_at_sixteen_levels_and_loses_nothing(marker, tag):
    html = render_markdown(marker * 100 + "kernel")
    assert html.count(tag) == 16
    assert "kernel" in html


@pytest.mark.parametrize(
    "source",
    [
        "[x] " * 5000 + f"\n\n[x]: http://example.org/{'y' * 15_000}",
        ("|x" * 200 + "\n" + "|-" * 200 + "\n" + "x\n" * 300 + "\n") * 28,
    ],
    ids=["link definition", "padded tables"],
)
def test_a_short_text_cannot_multiply_into_megabytes(source):
    assert len(render_markdown(source)) < 2 * len(source)


class Audit(HTMLParser):
    def __init__(self):
        super().__init__()
        self.open = []

    def handle_starttag(self, tag, attrs):
        assert tag not in {"script", "img", "style", "svg", "iframe"}
        assert {name for name, _ in attrs} <= {"href", "title", "rel", "class", "align", "start"}
        assert not dict(attrs).get("href", "").lower().startswith(("javascript", "data"))
        if tag not in {"br", "hr"}:
            self.open.append(tag)

    def handle_endtag(self, tag):
        assert self.open.pop() == tag


PIECES = [
    *"[]()<>!^*_~`#|-\\&;:\"' \nx",
    *(
        ">!",
        "!<",
        "^(",
        "](",
        "![",
        "```",
        "\n\n",
        "r/tea",
        "www.",
        "http://",
        "a@b.cd",
        "javascript:alert(1)",
    ),
    *("<script>", "<img src=x onerror=alert(1)>", '" onclick="', "&#x6a;", "data:text/html,"),
]


@pytest.mark.slow
@settings(max_examples=1500)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_text_gives_balanced_and_inert_html(source):
    audit = Audit()
    audit.feed(render_markdown(source))
    assert audit.open == []


def test_chinese_and_japanese_punctuation_ends_a_bare_link():
    assert render_markdown("「https://example.org/茶」と www.example.org。次です").count("</a>") == 2
    assert render_markdown("https://example.org/a。次です").endswith("/a</a>。次です</p>")


WORDS = [
    *".,:;!?'\"()]{}$%&#+-=/",
    *[" ", "tea", "\n", "\n\n"] * 6,
    "r",
    "u",
    "WWW",
    "1",
    "amp",
    "é",
    "茶",
    "🙂",
]
ODDITIES = [*PIECES, *map(chr, range(0x100)), *"\u1680\u2003\u200b\u2028\u3000\ud83d\ufeff\ufffd٣"]
IN_LINKS = [*"aZ0_/.?=&#+,:-%", "%2F", "%2f", ".com", "//", "_a_"]
FORMS = [
    *["{words}", "{words}", " *a{words}* ", " **{words}a**", "\n\n>{words}", " [{words}](http://a.b{link})"],
    *[" https://a{link}", " http://a.b/{link} ", " r/ab{link}", " /u/{link} "],
]


def nearly_plain_text(random):
    def some(usual):
        pools = random.choices([usual, ODDITIES], [30, 1], k=random.randint(0, 4))
        return "".join(map(random.choice, pools))

    forms = random.choices(FORMS, k=random.randint(1, 3))
    return "".join(form.format(words=some(WORDS), link=some(IN_LINKS)) for form in forms).removeprefix(" ")


def test_the_short_cut_for_plain_paragraphs_gives_what_the_parser_does():
    random, tags = Random(1), Counter()
    for _ in range(30_000):
        if (html := plain_paragraphs(source := nearly_plain_text(random))) is not None:
            assert html == parse_and_render(source), ascii(source)
            tags.update(re.findall(r"<(\w+)", html))
    assert min(tags[tag] for tag in ("p", "a", "em", "strong", "blockquote")) > 300
