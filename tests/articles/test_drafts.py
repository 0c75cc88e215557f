import re
from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext
from hypothesis import given, settings
from hypothesis import strategies as st

from articles.drafts import selectors
from articles.models import Draft, Version
from posts.models import Media
from posts.tasks import forget_unposted_uploads
from tests.articles.steps import image, publish, rewrite, save, start
from tests.doors import Caller, in_threads
from tests.factories import image_file

PIECES = [
    "a",
    "word ",
    "\r\n",
    "\n",
    "\r",
    "😀",
    "👩‍👩‍👧",
    "é",
    "e\u0301",
    "茶",
    "\x00",
    "\ufeff",
    "\t",
    '"',
    "\\",
]


def body_of(writer, draft, version=None):
    return writer.read(f"drafts/{draft}", version=version)["body"]


@pytest.mark.slow
@settings(max_examples=5)
@given(random=st.randoms(use_true_random=True))
def test_random_edits_are_rebuilt_exactly_at_every_version(author, no_rate_limits, monkeypatch, random):
    def some_text():
        return "".join(random.choices(PIECES, k=random.randrange(8)))

    letters = list(some_text())
    draft, history = start(author, "".join(letters), "0"), [("0", "".join(letters))]
    for base in range(1, 215):
        changes = []
        for _ in range(random.choices([1, 2, 5, 25], [80, 10, 9.7, 0.3])[0]):
            at = random.randint(0, len(letters))
            delete, insert = random.randint(0, min(len(letters) - at, 6)), some_text()
            letters[at : at + delete] = insert
            changes.append({"at": at, "delete": delete, "insert": insert})
        title = str(base) if random.random() < 0.1 else None
        sent = changes[0] if len(changes) == 1 else changes
        for _attempt in range(random.choice([1, 1, 1, 2])):
            assert save(author, draft, base, sent, title=title) == {"version": base + 1}
        history.append((title or history[-1][0], "".join(letters)))

    replayed = []
    with monkeypatch.context() as patch:
        patch.setattr(
            selectors, "unpacked", lambda row, real=selectors.unpacked: replayed.append(1) or real(row)
        )
        for version, (title, body) in enumerate(history, 1):
            replayed.clear()
            found = author.read(f"drafts/{draft}", version=version)
            assert (found["version"], found["title"], found["body"]) == (version, title, body)
            assert len(replayed) <= (version - 1) % 100


def test_the_history_is_the_changes_with_a_full_copy_every_100_versions(author, no_rate_limits):
    draft = start(author, "x" * 30_000)
    for base in range(1, 202):
        save(author, draft, base, {"at": base, "insert": "y"})
    versions = Version.objects.order_by("number")
    assert [version.number for version in versions if version.copy] == [1, 101, 201]
    assert max(len(version.changes) for version in versions) < 20


def test_a_save_is_one_statement(author):
    draft = start(author, "x" * 30_000)
    save(author, draft, 1, {"at": 0, "insert": "warm"})
    with CaptureQueriesContext(connection) as queries:
        save(author, draft, 2, {"at": 0, "insert": "y"})
    assert len(queries) == 1


def test_places_count_code_points_and_line_ends_stay(author):
    draft = start(author, "😀\r\n👍🏽 end \r\n")
    save(author, draft, 1, [{"at": 3, "delete": 2, "insert": "ok"}, {"at": 1, "insert": "!"}])
    assert body_of(author, draft) == "😀!\r\nok end \r\n"


@pytest.mark.parametrize("base", [1, 100])
@pytest.mark.parametrize(
    "change",
    [
        {"at": 4, "insert": "x"},
        {"at": 2, "delete": 2},
        {"at": -1},
        {"at": 0, "delete": -1},
        {"at": 10**30},
        {"at": 1.5},
        {"at": True},
        {"insert": "x"},
        {"at": 0, "insert": ["x"]},
        [{"at": 0, "delete": 3}, {"at": 1, "insert": "x"}],
        [{"at": 0}] * 1001,
        {"at": 0, "insert": "x" * 299_998},
        [None],
        [],
        "x",
        None,
    ],
    ids=lambda change: str(change)[:40],
)
def test_a_change_that_does_not_fit_is_refused_and_changes_nothing(author, base, change):
    draft = start(author, "a😀c")
    Version.objects.update(number=base)
    Draft.objects.update(version=base)
    assert list(save(author, draft, base, change, 400)["errors"]) == ["change"]
    assert author.read(f"drafts/{draft}")["version"] == base
    save(author, draft, base, [{"at": 3, "insert": "x" * 299_997}, {"at": 300_000}])


def test_a_save_on_an_old_base_erases_nothing_and_a_retry_adds_nothing(author):
    draft, first = start(author, "one"), {"at": 3, "insert": " two"}
    assert save(author, draft, 1, first) == save(author, draft, 1, [first | {"delete": 0}]) == {"version": 2}
    for base, change, title in ((1, {"at": 0, "delete": 3}, None), (1, first, "Other"), (3, first, None)):
        assert save(author, draft, base, change, 409, title=title)["version"] == 2
    save(author, draft, 1, {"at": 99}, 409)
    save(author, draft, 2, {"at": 7, "insert": " three"})
    save(author, draft, 1, first, 409)
    assert [body_of(author, draft, n) for n in (1, 2, 3)] == ["one", "one two", "one two three"]
    author.read(f"drafts/{draft}", version=4, expect=404)


@pytest.mark.django_db(transaction=True)
def test_of_racing_saves_one_wins_and_its_twins_are_told_so(author):
    draft = start(author, "")

    def send(word):
        body = {"base": 1, "change": {"at": 0, "insert": word}}
        return word, Caller(author.user).patch(f"/v1/drafts/{draft}", body, "application/json").status_code

    answers, won = set(in_threads(send, ["a", "b", "c", "d"] * 2)), body_of(author, draft)
    assert answers == {(word, 200 if word == won else 409) for word in "abcd"}
    assert Version.objects.count() == 2


def test_a_draft_is_its_writers_alone(author, stranger, staff, visitor):
    draft = start(author)
    for other in (stranger, staff):
        assert other.read("drafts")["drafts"] == []
        for path in ("", "/versions", "/preview"):
            other.read(f"drafts/{draft}{path}", expect=404)
        for base in (1, 100):
            save(other, draft, base, {"at": 0, "insert": "x"}, 404)
        publish(other, draft, 404)
        other.api("POST", f"drafts/{draft}/restore", {"version": 1}, expect=404)
        other.api("DELETE", f"drafts/{draft}", expect=404)
        other.page(f"/drafts/{draft}/", expect=404)
    visitor.read(f"drafts/{draft}", expect=401)
    save(author, 10**30, 1, {"at": 0}, 404)
    assert [one["version"] for one in author.read("drafts")["drafts"]] == [1]


def test_versions_are_browsed_compared_and_restored(author):
    draft = start(author, "The <b>black</b> tea is ready.\n\nUnchanged.", "First")
    rewrite(author, draft, "The <b>green</b> tea is ready.\n\nUnchanged.", title="Second")
    Version.objects.update(created_at=F("created_at") - timedelta(hours=1))
    save(author, draft, 2, {"at": 0, "insert": "So. "})

    first = author.read(f"drafts/{draft}/versions", limit=2)
    second = author.read(f"drafts/{draft}/versions", after=first["after"])
    assert [one["version"] for one in first["versions"] + second["versions"]] == [3, 2, 1]
    assert re.findall(r">Version (\d)<", author.page(f"/drafts/{draft}/history/?every=true")) == [
        "3",
        "2",
        "1",
    ]
    assert re.findall(r">Version (\d)<", author.page(f"/drafts/{draft}/history/"))[:2] == ["3", "2"]

    page = author.page(f"/drafts/{draft}/compare/?version=1&against=3")
    assert re.findall("<del.*?>(.*?)</del>", page) == ["First", "black"]
    assert re.findall("<ins.*?>(.*?)</ins>", page) == ["Second", "So. ", "green"]
    assert "<b>" not in page

    author.post(f"/drafts/{draft}/restore/", {"version": 1})
    assert author.api("POST", f"drafts/{draft}/restore", {"version": 1}) == {"version": 4}
    assert (author.read(f"drafts/{draft}")["title"], body_of(author, draft)) == (
        "First",
        body_of(author, draft, 1),
    )
    assert body_of(author, draft, 3).startswith("So. ")


def test_the_main_versions_include_the_one_before_a_large_cut(author):
    draft = start(author, "")
    for body in ("A first line.", "Many words. " * 9, "Oops", "Oops!"):
        rewrite(author, draft, body)
    Version.objects.update(created_at=Draft.objects.get().created_at)
    assert re.findall(r">Version (\d)<", author.page(f"/drafts/{draft}/history/")) == ["5", "3"]


def test_the_editor_works_without_javascript_and_keeps_the_text_of_an_outdated_form(author):
    address = author.post("/drafts/")["Location"]
    draft = address.split("/")[2]
    assert author.post(address, {"base": 1, "title": "Tea", "body": "one\r\ntwo"})["Location"] == address
    late = author.post(address, {"base": 1, "title": "Tea", "body": "from the </textarea> other tab"})
    assert (late.status_code, body_of(author, draft)) == (409, "one\ntwo")
    assert "from the &lt;/textarea&gt; other tab</textarea>" in late.text
    assert 'name="base" value="2"' in late.text
    typed = {"base": 2, "title": "Tea", "body": "*mine*", "file": image_file(), "then": "draft-preview"}
    preview = author.post(address, typed, follow=True).text
    assert "<em>" in preview
    assert '<figure><img src="/media/' in preview
    too_long = author.post(address, {"base": 3, "title": "Tea", "body": "z" * 300_001})
    assert (too_long.status_code, "z" * 300_001 in too_long.text) == (400, True)


def test_deleting_a_draft_takes_its_history_but_not_while_it_is_published(author):
    draft = start(author)
    publish(author, draft)
    author.api("DELETE", f"drafts/{draft}", expect=403)
    author.api("DELETE", f"drafts/{draft}/publish")
    author.post(f"/drafts/{draft}/delete/")
    assert (author.read("drafts")["drafts"], Version.objects.count()) == ([], 0)


def test_an_image_is_kept_for_as_long_as_any_version_of_a_draft_shows_it(author, stranger):
    now, once, pieced, never = (image(author)["url"] for _ in range(4))
    theirs = image(stranger)["url"]
    draft = start(author, f"![]({now}) ![]({theirs}) ")
    save(author, draft, 1, {"at": 0, "insert": f"![]({once})"})
    save(author, draft, 2, {"at": 0, "delete": len(once) + 5, "insert": pieced[:20]})
    save(author, draft, 3, {"at": 20, "insert": pieced[20:]})
    Media.objects.update(created_at=F("created_at") - timedelta(days=8))
    for _ in range(2):
        forget_unposted_uploads()
        assert [author.get(url).status_code for url in (now, once, pieced, never)] == [200, 200, 200, 404]
    assert (stranger.get(theirs).status_code, stranger.get(now).status_code) == (404, 404)
    author.api("DELETE", f"drafts/{draft}")
    forget_unposted_uploads()
    assert not Media.objects.exists()


def test_the_button_reopens_a_draft_that_was_never_written_in(author, stranger):
    address = author.post("/drafts/")["Location"]
    assert author.post("/drafts/?community=tea")["Location"] == f"{address}?community=tea"
    assert stranger.post("/drafts/")["Location"] != address
    author.post(address, {"base": 1, "title": "", "body": "Begun"})
    assert author.post("/drafts/")["Location"] != address
    author.api("POST", "drafts", {"title": ""})
    assert len(author.read("drafts")["drafts"]) == 3
