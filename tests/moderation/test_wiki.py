"""The wiki, through its pages and /v1."""

import html
import io
import json
import re
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.differences import MOST_SHOWN, compared, differences
from moderation.wiki import services, texts
from tests.doors import Caller, field_errors, in_threads
from tests.factories import PASSWORD
from tests.moderation.steps import logged

pytestmark = pytest.mark.usefixtures("tea")

WIKI = "communities/tea/wiki"
CONFIG = "config/automoderator"
RULE = "body: kettle\naction: remove\n"


def save(caller, page="faq", body="Text", *, expect=None, **fields):
    return caller.api("PUT", f"{WIKI}/pages/{page}", {"body": body, **fields}, expect=expect)


def names(caller, **query):
    return [page["page"] for page in caller.read(f"{WIKI}/pages", **query)["pages"]]


def reasons(caller, **query):
    return [one["reason"] for one in caller.read(f"{WIKI}/revisions", **query)["revisions"]]


def fields_of(page):
    """What a browser would send from the editor."""
    found = dict(re.findall(r'name="(previous|seen)" value="(\d+)"', page))
    return found | {
        "body": html.unescape(re.search(r'(?s)<textarea name="body".*?>\n(.*?)</textarea>', page)[1])
    }


def changed_lines(page):
    return re.findall(r'<(ins|del) class="\w+">(.*?)</', page)


def test_a_moderator_writes_a_page_and_everyone_reads_it(moderator, visitor):
    assert 'href="/r/tea/wiki/"' in visitor.page("/r/tea/")
    assert "Nothing here yet" in visitor.page("/r/tea/wiki/")
    editor = moderator.post("/r/tea/wiki/edit/", {"page": " /Guides / Green Tea/ "}).url
    typed = fields_of(moderator.page(editor)) | {"body": "# Hot\r\n\r\n<b>R&D</b>", "reason": " <i>New\n"}
    assert "<h1>Hot</h1>" in moderator.post(editor, typed | {"preview": ""}).text
    assert names(moderator) == []
    assert moderator.post(editor, typed).url == "/r/tea/wiki/guides/green_tea"
    page = visitor.page("/r/TEA/wiki/Guides/GREEN_TEA/")
    assert ("<h1>Hot</h1>\n<p>&lt;b&gt;R&amp;D&lt;/b&gt;</p>" in page, editor in page) == (True, False)
    saved = visitor.read(f"{WIKI}/pages/guides/green_tea")
    assert (saved["body"], saved["author"], saved["reason"]) == ("# Hot\n\n<b>R&D</b>", "moderator", "<i>New")
    for address in ("revisions", "revisions/", "revisions/guides/green_tea"):
        assert "&lt;i&gt;New" in visitor.page(f"/r/tea/wiki/{address}")
    save(moderator, "index", "Welcome in")
    assert "Welcome in" in visitor.page("/r/tea/wiki/")
    assert "guides/green_tea" in visitor.page("/r/tea/wiki/pages")
    assert logged(moderator, action="edit_wiki") == [
        ("edit_wiki", "guides/green_tea: <i>New"),
        ("edit_wiki", "index"),
    ]


def test_only_moderators_with_the_config_permission_change_anything(moderator, author, stranger, enlist):
    first = save(moderator)["revisionId"]
    for caller in (stranger, enlist(author, ["posts"])):
        save(caller, body="Mine", expect=403)
        caller.api("PATCH", f"{WIKI}/pages/faq", {"moderatorsOnly": True}, expect=403)
        caller.api("POST", f"{WIKI}/reverts", {"page": "faq", "revisionId": first}, expect=403)
        for path in ("wiki/edit/", "wiki/edit/faq", "wiki/settings/faq", "about/wiki/preview/faq"):
            assert caller.post(f"/r/tea/{path}", {"body": "Mine", "previous": first}).status_code == 403
    save(Caller(), expect=401)
    assert save(enlist(stranger, ["config"]), body="Mine")["author"] == "stranger"


@pytest.mark.parametrize("body", ["", "  a: 1\r\n\tb: \x08é \n\n", '\ufeff{"a": "*b*"}', "\n\nLate"])
def test_text_is_stored_exactly_and_saving_it_again_changes_nothing(moderator, body):
    first = save(moderator, body=body)
    assert moderator.read(f"{WIKI}/pages/faq")["body"] == body
    assert save(moderator, body=body, previous=0) == first
    assert "\x08" not in first["bodyHtml"]


def test_json_is_shown_as_it_is(moderator):
    shown = '<pre class="data">[&quot;*a*&quot;, &quot;&lt;b&gt;&quot;]</pre>'
    assert save(moderator, body='["*a*", "<b>"]')["bodyHtml"] == shown
    assert moderator.post("/r/tea/about/wiki/preview/faq", {"body": '["*a*", "<b>"]'}).text == shown


@pytest.mark.parametrize(
    ("page", "fields", "field", "cause"),
    [
        ("a.json", {}, "page", "Use letters"),
        ("a" * 201, {}, "page", "limit is 200"),
        ("%20/", {}, "page", "cannot be empty"),
        ("Edit/this", {}, "page", "“edit”"),
        ("config/sidebar", {}, "page", "community's settings"),
        ("faq", {"body": "a\nb\0"}, "body", "Line 2 holds the character U+0000"),
        ("faq", {"body": "é" * (texts.MAX_BYTES // 2) + "a"}, "body", "512 KB"),
        ("faq", {"reason": "a" * 257}, "reason", "limit is 256"),
    ],
    ids=lambda value: str(value)[:16],
)
def test_bad_input_is_refused_with_its_cause(moderator, page, fields, field, cause):
    assert cause in save(moderator, page, expect=400, **fields)["errors"][field][0]
    assert names(moderator) == []


def test_the_limits_let_through_what_is_within_them(moderator, monkeypatch, settings):
    settings.RATE_LIMITS_ON, settings.RATE_LIMITS = True, settings.RATE_LIMITS | {"long_page": "1 per hour"}
    monkeypatch.setattr(services, "MAX_PAGES", 2)
    assert len(save(moderator, "हिंदी", "a" * texts.MAX_BYTES)["body"]) == texts.MAX_BYTES
    save(moderator, "हिंदी", "b" * texts.MAX_BYTES, expect=429)
    save(moderator, "usernotes", json.dumps(["a" * 100_000]))
    assert "up to 2 pages" in save(moderator, "third", expect=403)["detail"]
    save(moderator, "हिंदी", "Short")


def test_a_stale_edit_keeps_its_text_and_shows_what_it_would_replace(moderator, staff):
    first = save(moderator, body="One\nTwo")["revisionId"]
    typed = fields_of(moderator.page("/r/tea/wiki/edit/faq")) | {"body": "One\nMine <3"}
    second = save(staff, body="One\nTheirs", previous=first)["revisionId"]
    for stale in (first, 0):
        assert save(moderator, previous=stale, expect=409)["revisionId"] == second
    conflict = moderator.post("/r/tea/wiki/edit/faq", typed)
    assert (conflict.status_code, fields_of(conflict.text)) == (409, typed | {"seen": second})
    assert changed_lines(conflict.text) == [("del", "Two"), ("ins", "Theirs")]
    save(staff, body="Theirs again")
    conflict = moderator.post("/r/tea/wiki/edit/faq", fields_of(conflict.text))
    assert conflict.status_code == 409
    assert moderator.post("/r/tea/wiki/edit/faq", fields_of(conflict.text)).status_code == 302
    assert moderator.read(f"{WIKI}/pages/faq")["body"] == "One\nMine <3"


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("page", ["faq", CONFIG])
def test_of_edits_that_race_one_is_saved(moderator, page):
    def attempt(caller):
        edit = {"body": f"# {id(caller)}", "previous": 0}
        return caller.put(f"/v1/{WIKI}/pages/{page}", edit, "application/json").status_code

    assert sorted(in_threads(attempt, [Caller(moderator.user) for _ in range(4)])) == [200, 409, 409, 409]


def test_a_revision_shows_its_changes_and_can_be_gone_back_to(moderator, visitor):
    first, second = (save(moderator, body=body)["revisionId"] for body in ("Keep\n<Old>", "Keep\nNew"))
    elsewhere = save(moderator, "other")["revisionId"]
    assert changed_lines(visitor.page(f"/r/tea/wiki/faq?v={second}")) == [
        ("del", "&lt;Old&gt;"),
        ("ins", "New"),
    ]
    assert visitor.read(f"{WIKI}/pages/faq", v=first)["body"] == "Keep\n<Old>"
    for wrong in (elsewhere, 10**30):
        visitor.read(f"{WIKI}/pages/faq", v=wrong, expect=404)
    moderator.post(
        re.search('formaction="(.*?/revert/.*?)"', moderator.page(f"/r/tea/wiki/faq?v={first}"))[1]
    )
    assert visitor.read(f"{WIKI}/pages/faq")["body"] == "Keep\n<Old>"
    assert (
        moderator.api("POST", f"{WIKI}/reverts", {"page": "FAQ", "revisionId": second})["body"] == "Keep\nNew"
    )
    assert reasons(visitor, page="faq") == [f"Back to revision {second}", f"Back to revision {first}", "", ""]


@pytest.mark.parametrize(
    ("page", "body"), [("usernotes", "a"), ("toolbox", "a"), ("botconfig/flair", "a: 1"), ("state", "{}")]
)
def test_a_bots_data_is_for_moderators_unless_they_say_otherwise(
    moderator, author, stranger, enlist, page, body
):
    assert save(moderator, page, body)["moderatorsOnly"]
    assert not save(moderator, f"{page}/open", body, moderatorsOnly=False)["moderatorsOnly"]
    assert enlist(author, ["posts"]).read(f"{WIKI}/pages/{page}")["body"] == body
    assert (names(stranger), len(reasons(stranger))) == ([f"{page}/open"], 1)
    for route, query in (("pages/{}", {}), ("revisions", {"page": page})):
        hidden = stranger.read(f"{WIKI}/{route.format(page)}", expect=404, **query)
        assert hidden == stranger.read(f"{WIKI}/pages/absent", expect=404)


def test_opening_a_page_does_not_open_its_past(moderator, visitor):
    assert re.search('name="moderators_only"[^>]* checked', moderator.page("/r/tea/wiki/edit/usernotes"))
    moderator.post("/r/tea/wiki/edit/faq", {"body": "Secret", "previous": 0, "moderators_only": "on"})
    first = moderator.read(f"{WIKI}/pages/faq")["revisionId"]
    moderator.post("/r/tea/wiki/edit/faq", {"body": "Fit to print", "previous": first, "reason": "Tidied"})
    visitor.page("/r/tea/wiki/faq", expect=404)
    moderator.post("/r/tea/wiki/settings/faq", {"listed": "on"})
    second = visitor.read(f"{WIKI}/pages/faq")["revisionId"]
    assert (reasons(visitor, page="faq"), reasons(moderator, page="faq")) == (["Tidied"], ["Tidied", ""])
    visitor.page(f"/r/tea/wiki/faq?v={first}", expect=404)
    assert ["Secret" in one.page(f"/r/tea/wiki/faq?v={second}") for one in (visitor, moderator)] == [
        False,
        True,
    ]
    moderator.api("PATCH", f"{WIKI}/pages/faq", {"listed": False})
    assert (names(visitor), reasons(visitor), names(moderator)) == ([], [], ["faq"])
    assert "Fit to print" in visitor.page("/r/tea/wiki/faq")


def test_a_public_log_does_not_name_pages(moderator, visitor):
    moderator.api("PATCH", "communities/tea", {"publicLog": True})
    save(moderator, "usernotes")
    assert ["usernotes" in str(logged(one)) for one in (visitor, moderator)] == [False, True]


def test_automoderators_page_is_its_config(moderator, author, post_id):
    moderator.read(f"{WIKI}/pages/{CONFIG}", expect=404)
    first = save(moderator, "Config/AutoModerator", RULE, reason="No kettles")["revisionId"]
    in_force = moderator.read("communities/tea/automod")
    assert (in_force["config"], in_force["revisionId"]) == (RULE, first)
    assert author.comment(post_id, "A kettle")["status"] == "removed"
    moderator.api("PUT", "communities/tea/automod", {"config": "# Nothing"})
    assert "# Nothing</pre>" in moderator.page(f"/r/tea/wiki/{CONFIG}")
    save(moderator, CONFIG, "# Late", previous=first, expect=409)
    typed = fields_of(moderator.page(f"/r/tea/wiki/edit/{CONFIG}")) | {"body": "body: a\naction: explode"}
    refused = moderator.post(f"/r/tea/wiki/edit/{CONFIG}", typed)
    assert ("line 2" in field_errors(refused)["body"], fields_of(refused.text)) == (True, typed)
    save(moderator, CONFIG, "# Open", moderatorsOnly=False, expect=400)
    assert author.comment(post_id, "Another kettle")["status"] == "visible"
    moderator.api("POST", f"{WIKI}/reverts", {"page": CONFIG, "revisionId": first})
    assert author.comment(post_id, "A third kettle")["status"] == "removed"
    assert reasons(moderator, page=CONFIG) == [f"Back to revision {first}", "", "No kettles"]


def test_automoderators_page_needs_the_permission_that_its_config_does(moderator, author, visitor, enlist):
    save(moderator, CONFIG, RULE)
    assert names(moderator) == [CONFIG]
    for caller in (visitor, enlist(author, ["posts"])):
        caller.page(f"/r/tea/wiki/{CONFIG}", expect=403)
        caller.read(f"{WIKI}/revisions", page=CONFIG, expect=403)
        assert names(caller) == reasons(caller) == []


def test_lists_are_paged_without_gaps(moderator):
    for number, page in enumerate(["b", CONFIG, "a", CONFIG, "d", "a"]):
        save(moderator, page, f"# {number}", reason=str(number))
    for route, key, whole in (
        ("pages", "page", ["a", "b", CONFIG, "d"]),
        ("revisions", "reason", [*"543210"]),
    ):
        seen, after = [], None
        while after or not seen:
            answer = moderator.read(f"{WIKI}/{route}", limit=2, after=after)
            seen, after = seen + [one[key] for one in answer[route]], answer["after"]
        assert seen == whole


def test_edits_are_in_the_download_and_outlive_their_authors_name(moderator, visitor):
    save(moderator, reason="Begun")
    archive = zipfile.ZipFile(io.BytesIO(moderator.get("/v1/me/export").getvalue()))
    [edit] = json.loads(archive.read("wiki-edits.json"))
    assert (edit["community"], edit["name"], edit["reason"]) == ("tea", "faq", "Begun")
    moderator.api("DELETE", "me", {"password": PASSWORD})
    assert visitor.read(f"{WIKI}/pages/faq")["author"] == "[deleted]"
    assert not re.search("u/moderator|deleted:", visitor.page("/r/tea/wiki/faq"))


@given(*[st.lists(st.sampled_from("abcdefgh"), max_size=12)] * 2)
def test_a_comparison_holds_both_texts_whole(old, new):
    lines = list(compared(old, new))
    assert [line.text for line in lines if line.kind != "added"] == old
    assert [line.text for line in lines if line.kind != "removed"] == new


def test_a_comparison_shows_only_what_is_near_a_change():
    old = [str(number) for number in range(50_000)]
    new = [*old[:10], "x", *old[11:40_000], *old[40_001:]]
    lines = differences("\n".join(old), "\n".join(new)).lines
    assert " ".join(
        {"same": "", "added": "+", "removed": "-", "gap": "…"}[kind] + text for kind, text in lines
    ) == ("… 7 8 9 -10 +x 11 12 13 … 39997 39998 39999 -40000 40001 40002 40003")
    lines, is_cut_short = differences("\n".join(old), "\n".join(old[::-1]))
    assert (len(lines), is_cut_short) == (MOST_SHOWN, True)
