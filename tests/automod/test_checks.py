"""Each kind of check, on something that it holds for and something that it does not."""

from datetime import timedelta

import pytest
import regex
from django.utils import timezone
from django.utils.http import int_to_base36
from hypothesis import given, settings
from hypothesis import strategies as st

from accounts.models import User
from communities.models import Restriction, Sanction
from moderation.automod.language.searches import WRAPPERS, Literals, Regexes, Searcher, fold
from posts.models import Post
from tests.doors import Caller, work
from tests.factories import image_file

POLL = {"poll": {"options": ["Green tea", "Black", "White"]}}


@pytest.fixture
def when(rules):
    return lambda checks: rules(f"{checks}\naction: remove")


def hit(item):
    return item["status"] == "removed"


@pytest.mark.parametrize(
    ("check", "hits", "misses"),
    [
        ("body: cat", ["a cat.", "CAT-x"], ["cats", "cat_x", "bobcat"]),
        ("body: [c++, .com, caf, two words]", ["c++x", "a.com", "Two words"], ["café", "c", "two  words"]),
        ("body (includes): a.c", ["xa.cx"], ["abc"]),
        ("body (full-exact): cat", ["Cat"], ["cat!", "a cat"]),
        ("body (full-text): cat", ["**cat**!"], ["a cat"]),
        ("body (starts-with): cat", ["cats"], ["a\ncat"]),
        ("body (ends-with): cat", ["bobcat"], ["cat\na"]),
        ("body (case-sensitive): Cat", ["Cat"], ["cat"]),
        ("body (regex): 'ca+t'", ["caaat"], ["caaats"]),
        ("body (regex, includes): ['^a.b', '(?<!x)\\p{Greek}(?#note)']", ["a\nb", "yλ"], ["x\na-b", "xλ"]),
        ("body (regex, case-sensitive): [dog, '(?i)cat']", ["DOG", "CAT"], ["cow"]),
        ("body (regex): ['(a)b', '(c)\\3']", ["cc"], ["ca"]),
        ("~body: [cat, dog]", ["cow"], ["dog"]),
        ("body#1: cat\nbody#2 (includes): dog", ["cat dogs"], ["cat", "dog"]),
        ("title+body: cat", ["cat"], ["oolong"]),
        ("body: cat\nignore_blockquotes: true", ["> dog\n\ncat"], ["> cat\n\ndog"]),
        ("body_longer_than: 3", ["abcd"], ["**abc**"]),
        ("body_shorter_than: 3\nignore_blockquotes: true", ["> a long quote\n\nab!"], ["abc"]),
        ("standard: facebook links", ["see fb.me/x"], ["facebook"]),
        ("standard: amazon affiliate links", ["amazon.co.uk/dp/1?a=b&tag=me-21"], ["amazon.com/dp/1"]),
    ],
)
def test_comments(post_id, when, author, check, hits, misses):
    when(check)
    assert [body for body in hits + misses if hit(author.comment(post_id, body))] == hits


def links(*urls):
    return [{"url": url} for url in urls]


@pytest.mark.parametrize(
    ("check", "hits", "misses"),
    [
        ("title: cat", [{"title": "A cat"}], [{"body": "cat"}]),
        ("title+body: a cat", [{"title": "A cat"}, {"body": "a cat"}], [{"title": "a", "body": "cat"}]),
        ("~title+body: cat", [{}], [{"title": "cat"}, {"body": "cat"}]),
        ("domain: a.com", links("a.com/x", "WWW.A.com:8080", "b.a.com"), links("my-a.com", "a.com.au")),
        ("domain: a.com", links("\uff41.com", "a\xad.com", "a.com."), links("á.com")),
        ("domain: xn--bcher-kva.de", links("BÜCHER.de"), links("bucher.de")),
        ("~domain: bücher.de", links("bucher.de"), links("xn--bcher-kva.de", "bücher.de")),
        ("domain+body: a.com", links("my-a.com"), links("mya.com")),
        ("domain: self.tea", [{}, POLL], links("tea.org")),
        ("url: /sho", links("a.com/shop"), [*links("a.com"), {"body": "/sho"}]),
        ("~url: x", links("a.com"), [{}]),
        ("~body: x", [{}, {"url": "a.com", "body": "y"}], links("a.com")),
        ("title: cat\nbody: x", [{"title": "cat", "url": "a.com"}], [{"title": "cat"}]),
        ("type: text submission", [{}], links("a.com")),
        ("type: link submission", links("a.com"), [{}, POLL]),
        ("type: poll submission", [POLL], [{}]),
        ("is_poll: false", [{}], [POLL]),
        ("poll_option_text: green", [POLL], [{"body": "green"}, {"poll": {"options": ["a", "b"]}}]),
        ("poll_option_count: '< 3'", [{"poll": {"options": ["a", "b"]}}], [POLL, {}]),
        ("subreddit: {name: tea, is_nsfw: false}\ntitle: cat", [{"title": "cat"}], [{}]),
        ("subreddit: {name: coffee}", [], [{}]),
        ("standard: image hosting sites", links("i.imgur.com/a"), links("a.com")),
        ("standard: direct image links", links("a.com/b.gifv", "a.com/b.JPG?x=1"), links("a.com/b.png.html")),
        ("standard: video hosting sites", links("youtu.be/a"), [{"body": "youtu.be/a"}]),
        ("standard: streaming sites", links("twitch.tv/a"), links("youtu.be/a")),
        ("standard: crowdfunding sites", links("gofundme.com/a"), links("a.com")),
        ("standard: meme generator sites", links("imgflip.com/a"), links("a.com")),
        ("standard: streaming sites\ndomain: a.com", links("a.com"), links("twitch.tv/a")),
    ],
)
def test_posts(when, author, check, hits, misses):
    when(check)
    assert [fields for fields in hits + misses if hit(author.submit(**fields))] == hits


def test_a_rule_for_any_item_keeps_to_the_kinds_that_its_keys_fit(post_id, when, author):
    when("~title: cat")
    top = author.comment(post_id)
    assert (hit(author.submit()), hit(top)) == (True, False)
    when("is_top_level: false")
    items = author.submit(), author.comment(post_id), author.comment(post_id, parent=top["commentId"])
    assert [*map(hit, items)] == [False, False, True]


def test_uploads(when, author):
    def submit(count):
        return hit(
            author.submit(mediaIds=[author.upload(image_file()).json()["mediaId"] for _ in range(count)])
        )

    for check, expected in (
        ("type: gallery submission", [False, True]),
        ("is_gallery: false\ntype: link submission\ndomain: i.redd.it", [True, False]),
    ):
        when(check)
        assert [submit(1), submit(2)] == expected


def test_crossposts(when, author, stranger):
    stranger.api("POST", "communities", {"name": "coffee"})
    wanted = stranger.submit("coffee", title="Mocha", url="beans.org/x", body="Dark", nsfw=True)["postId"]
    other = author.submit("coffee")["postId"]
    for check in (
        f"crosspost_id: {wanted[3:]}",
        "crosspost_title: mocha",
        "crosspost_author: {name: stranger, is_submitter: false}",
        "crosspost_subreddit: {name: coffee, is_nsfw: true}",
        "type: crosspost submission\ndomain: beans.org\nurl: /x\nbody: dark",
        "~crosspost_title: title\ntitle: title",
    ):
        when(check)
        items = author.submit(crosspostOf=wanted), author.submit(crosspostOf=other), author.submit()
        assert [*map(hit, items)] == [True, False, False], check


def test_ids_are_known_before_the_row_is_written(post_id, when, author):
    when(f"id: {int_to_base36(int(post_id[3:], 36) + 2)}")
    assert [hit(author.submit()) for _ in range(3)] == [False, True, False]
    when(f"id: {int_to_base36(int(author.comment(post_id)['commentId'][3:], 36) + 2)}")
    assert [hit(author.comment(post_id)) for _ in range(3)] == [False, True, False]


def test_flair(when, moderator, author, stranger):
    def flair(kind):
        fields = {"text": "Green tea", "cssClass": "leaf", "kind": kind}
        return moderator.api("POST", "communities/tea/flair", fields)["flairId"]

    on_post, on_user = flair("post"), flair("user")
    author.api("PUT", "communities/tea/user-flair/author", {"flairId": on_user})
    for check in ("flair_text: green tea", "flair_css_class: leaf", "flair_template_id: {}"):
        when(check.format(on_post))
        assert (hit(stranger.submit(flairId=on_post)), hit(author.submit())) == (True, False)
        when(f"author:\n  {check.format(on_user)}")
        assert (hit(stranger.submit(flairId=on_post)), hit(author.submit())) == (False, True)
    when("flair_text: green")
    assert not hit(author.submit(flairId=on_post))


def test_authors(post_id, when, author, stranger, moderator):
    moderator.api("PUT", "communities/tea/members/author")
    old = {"created_at": timezone.now() - timedelta(days=400, hours=1), "email_confirmed": True}
    User.objects.filter(username="author").update(post_karma=50, comment_karma=-500, **old)
    User.objects.filter(username="stranger").update(post_karma=-5, comment_karma=7)
    stranger.vote(post_id, 1)
    stranger.vote(author.comment(post_id)["commentId"], -1)
    work()
    for check in (
        "author: author",
        "~author: [stranger]",
        "author: {name (starts-with): auth}",
        f"author: {{id: '{int_to_base36(author.user.pk)}'}}",
        "author: {is_submitter: true}",
        "author: {is_contributor: true, is_moderator: false}",
        "author: {has_verified_email: true}",
        "author: {post_karma: '> 49'}",
        "author: {link_karma: 51}",
        "author: {comment_karma: == -100}",
        "author: {combined_karma: <-48}",
        "author: {post_subreddit_karma: = 1}",
        "author: {comment_subreddit_karma: < 0, combined_subreddit_karma: 0}",
        "author: {account_age: 400}",
        *(f"author: {{account_age: '> {age}'}}" for age in ("1 year", "13 months", "57 weeks", "9 minutes")),
        "author: {account_age: '> 9600 hours', post_karma: '> -1'}",
        "author: {account_age: '> 2 years', post_karma: '> 1', satisfy_any_threshold: true}",
        "author: {name: author, account_age: < 2 years, post_karma: '> 99', satisfy_any_threshold: true}",
    ):
        when(check)
        assert (hit(author.comment(post_id)), hit(stranger.comment(post_id))) == (True, False), check
    when("author: {post_karma: 0}")
    assert hit(stranger.comment(post_id))


def test_a_suspended_account_fails_every_threshold(post_id, when, author, stranger):
    theirs = stranger.comment(post_id)["commentId"]
    Restriction.objects.create(user=author.user, kind=Sanction.BAN)
    when("author: {post_karma: < 10}")
    for thing_id in (post_id, theirs):
        Caller.new().api("POST", f"reports/{thing_id}", {"reason": "x"})
    assert (hit(author.read(f"posts/{post_id}")), hit(stranger.read(f"comments/{theirs}"))) == (False, True)


def test_the_post_of_a_comment(post_id, when, author, moderator, settings):
    other = author.submit(title="Sencha")["postId"]
    when("parent_submission: {title: oolong, body_longer_than: 2, past_archive_date: false}")
    assert (hit(author.comment(post_id)), hit(author.comment(other))) == (True, False)
    settings.ARCHIVE_AFTER_DAYS = 30
    Post.objects.filter(title="Sencha").update(created_at=timezone.now() - timedelta(days=31))
    draft = {"config": "past_archive_date: true\naction: remove"}
    [rule] = moderator.api("POST", "communities/tea/automod/dry-run", draft)["rules"]
    assert [example["thingId"] for example in rule["examples"]] == [other]


# The sieve before each regex only saves time, so it must never turn away a text that the regex would match.

LETTERS = "abAB ._ßſsİıi"
ATOMS = st.sampled_from([*"abs.i ", "ab", r"\b", r"\w", "[ab]", "[^a]", "[a-c]", "(?=a)", "(?<!b)", "^", ""])
SHAPES = ["{}{}", "(?:{}|{})", "({}){}", "(?:{})?{}", "(?:{})+{}", "(?:{})*{}", "(?:{}){{2}}{}", "(?>{}){}"]
REGEXES = st.recursive(ATOMS, lambda inner: st.builds(str.format, st.sampled_from(SHAPES), inner, inner))
TEXTS = st.lists(st.text(LETTERS, max_size=6), min_size=8, max_size=8)


@settings(max_examples=60)
@given(st.lists(REGEXES, min_size=1, max_size=3), TEXTS, st.sampled_from(list(WRAPPERS)))
def test_the_sieve_lets_every_match_through(patterns, texts, method):
    for kind, values, escape in ((Regexes, patterns, str), (Literals, texts[:3], regex.escape)):
        search = kind(values, method, is_cased=False)
        whole = Regexes([*map(escape, values)], method, is_cased=False).whole
        for text in (*texts, texts[0].upper(), "ab", "ababab", "aabbs"):
            found = Searcher().find(search, text), whole.compiled.search(text)
            assert len({match and match.regs for match in found}) == 1, text


def test_the_sieve_folds_case_as_the_regex_does():
    cased = "".join(char for char in map(chr, range(0x20000)) if char.lower() != char.upper())
    pairs = ((a, b) for a in cased for b in regex.findall(f"(?i){a}", cased))
    assert [(a, b) for a, b in pairs if fold(a) != fold(b)] == []


def test_of_a_long_list_only_what_the_text_has_is_compiled(post_id, when, author, monkeypatch):
    when(f"body: [{', '.join(f'tea no{number}' for number in range(5000))}, oolong]")
    sources, compile_regex = [], regex.compile
    monkeypatch.setattr(regex, "compile", lambda *a, **k: sources.append(a[0]) or compile_regex(*a, **k))
    assert author.comment(post_id, "Tea no7, or oolong")["status"] == "removed"
    assert [len(source) < 200 for source in sources] == [True]
