"""Revisions and the dry run, in /v1 and in /mod/."""

from datetime import timedelta
from html import escape

import pytest
from django.db import transaction
from django.utils import timezone

from communities.models import Membership, ModLogEntry, Role
from core.postgres import sql
from moderation.automod import compiled, dry_run
from moderation.automod.language import searches
from tests.doors import Caller
from tests.factories import CommentFactory, PostFactory

API, PAGE = "communities/tea/automod", "/mod/r/tea/automod/"
MINT, SAGE = (f"body: {herb}\naction: remove" for herb in ("mint", "sage"))


def test_revisions(rules, moderator, author):
    assert moderator.read(API) == {"config": "", "rules": 0, "warnings": [], "revisionId": None}
    first, second, again = (rules(config)["revisionId"] for config in (MINT, SAGE, SAGE))
    assert (second, author.submit(body="mint")["status"]) == (again, "visible")
    assert moderator.read(f"{API}/revisions/{first}")["config"] == MINT
    third = moderator.api("POST", f"{API}/revisions/{first}/restore")["revisionId"]
    assert author.submit(body="mint")["status"] == "removed"
    page = moderator.read(f"{API}/revisions", limit=2)
    listed = page["revisions"] + moderator.read(f"{API}/revisions", after=page["after"])["revisions"]
    assert [(one["revisionId"], one["author"]) for one in listed] == [
        (pk, "moderator") for pk in (third, second, first)
    ]
    assert ModLogEntry.objects.filter(action="edit_automod").count() == 3
    rules("")
    assert author.submit(body="mint")["status"] == "visible"


def test_a_process_compiles_a_revision_once_and_keeps_only_so_many(rules, author, monkeypatch, settings):
    settings.AUTOMOD_CACHE_BYTES = len(MINT) * compiled.BYTES_EACH + 1
    rules(SAGE)
    assert [int(rules(MINT)["revisionId"])] == list(compiled._kept)
    compiled._kept.clear()  # as in another process
    assert author.submit(body="mint")["status"] == "removed"
    monkeypatch.setattr(compiled, "compile_config", None)
    assert author.submit(body="mint")["status"] == "removed"


def test_only_moderators_with_the_permission_get_in(rules, tea, stranger, visitor):
    revision = rules(MINT)["revisionId"]
    stranger.api("POST", "communities", {"name": "coffee"})
    Membership.objects.create(
        user=(junior := Caller.new()).user, community=tea, role=Role.MODERATOR, withheld=["config"]
    )
    routes = [("GET", ""), ("PUT", ""), ("POST", "/dry-run"), ("GET", "/revisions")]
    routes += [("GET", f"/revisions/{revision}"), ("POST", f"/revisions/{revision}/restore")]
    for method, path in routes:
        for caller, status in ((stranger, 403), (junior, 403), (visitor, 401)):
            caller.api(method, API + path, {"config": SAGE}, expect=status)
    for path in ("", "revisions/", f"revisions/{revision}/"):
        for caller in (stranger, junior):
            assert (caller.get(PAGE + path).status_code, caller.post(PAGE + path).status_code) == (403, 403)
    stranger.read(f"communities/coffee/automod/revisions/{revision}", expect=404)
    stranger.api("POST", f"communities/coffee/automod/revisions/{revision}/restore", expect=404)
    stranger.page(f"/mod/r/coffee/automod/revisions/{revision}/", expect=404)
    assert stranger.submit("coffee", body="mint")["status"] == "visible"


def test_a_dry_run_tells_rule_by_rule_and_writes_nothing(post_id, tea, moderator, author, stranger):
    mint, reported = (author.comment(post_id, body)["commentId"] for body in ("Mint tea", "Plain tea"))
    stranger.api("POST", f"reports/{reported}", {"reason": "x"})
    author.api("DELETE", f"comments/{author.comment(post_id, 'mint')['commentId']}")
    PostFactory(body="mint, in another community")
    moderator.comment(post_id, "A moderator's mint")
    config = f"{MINT}\n---\nbody: tea\ncomment: Hi\nauthor: {{set_flair: x}}\n---\n"
    config += f"reports: 1\nmodmail: x\n---\n{SAGE}"
    with transaction.atomic():
        sql.rows("SET LOCAL transaction_read_only = on")
        found = moderator.api("POST", f"{API}/dry-run", {"config": config})
        transaction.set_rollback(True)
    assert (found["total"], found["checked"], found["affected"]) == (4, 4, 2)
    assert [(r["line"], r["actions"], [e["thingId"] for e in r["examples"]]) for r in found["rules"]] == [
        (1, ["remove"], [mint]),
        (4, ["comment", "author.set_flair"], [reported]),
        (8, ["modmail"], [reported]),
        (11, ["remove"], []),
    ]
    assert found["rules"][0]["examples"][0]["match"] == "Mint"
    assert (
        "line 1"
        in moderator.api("POST", f"{API}/dry-run", {"config": "x: y"}, expect=400)["errors"]["config"][0]
    )


def test_a_dry_run_takes_the_latest_items_and_stops_in_time(tea, moderator, monkeypatch):
    old = PostFactory(community=tea, body="mint", created_at=timezone.now() - timedelta(days=1))
    for body in ("mint", "mint", f"{'a' * 90}!"):
        CommentFactory(post=old, body=body)
    monkeypatch.setattr(searches, "SECONDS_FOR_AN_ITEM", 0.2)
    monkeypatch.setattr(dry_run, "ITEMS", 3)
    draft = {"config": f"{MINT}\n---\nbody (regex, includes): '(a|aa)+$'\naction: spam"}
    found = moderator.api("POST", f"{API}/dry-run", draft)
    assert [(rule["count"], rule["timeouts"]) for rule in found["rules"]] == [(2, 0), (0, 1)]
    monkeypatch.setattr(dry_run, "SECONDS", 0)
    assert "Time ran out before all 3 were tried" in moderator.post(PAGE, {**draft, "dry-run": ""}).text


def test_the_pages(post_id, moderator, author):
    author.comment(post_id, "<b>mint</b>")
    broken = "body: <mint>\nacton: remove"
    refused = moderator.post(PAGE, {"config": broken})
    assert (refused.status_code, escape(broken) in refused.text, "Rule 1, line 2" in refused.text) == (
        400,
        True,
        True,
    )
    tried = moderator.post(PAGE, {"config": MINT, "dry-run": ""}).text
    assert (MINT in tried, "&lt;b&gt;mint&lt;/b&gt;" in tried, moderator.read(API)["rules"]) == (
        True,
        True,
        0,
    )

    moderator.post(PAGE, {"config": MINT.replace("\n", "\r\n")})
    first = moderator.read(API)["revisionId"]
    assert (
        "is_gold"
        in moderator.post(PAGE, {"config": f"{SAGE}\nauthor: {{is_gold: no}}"}, follow=True).text.split(
            "<form class"
        )[0]
    )
    assert f"revisions/{first}/" in moderator.page(f"{PAGE}revisions/")
    assert "-body: mint</del>" in moderator.page(f"{PAGE}revisions/{moderator.read(API)['revisionId']}/")
    assert moderator.post(f"{PAGE}revisions/{first}/").url == PAGE
    assert moderator.read(API)["config"] == MINT


@pytest.mark.parametrize(("method", "path"), [("PUT", API), ("POST", f"{API}/dry-run")])
def test_compiling_has_a_rate_limit(tea, moderator, settings, method, path):
    settings.RATE_LIMITS = {**settings.RATE_LIMITS, "automod": "1 per hour"}
    for status in (200, 429):
        moderator.api(method, path, {"config": MINT}, expect=status)


def test_a_dry_run_counts_no_approval_that_would_not_happen(post_id, moderator, author, stranger):
    stranger.api("POST", f"reports/{author.comment(post_id)['commentId']}", {"reason": "x"})
    config = "{author: author, action: approve}\n---\n{reports: 1, action: approve}"
    found = moderator.api("POST", f"{API}/dry-run", {"config": config})
    assert (found["affected"], [rule["count"] for rule in found["rules"]]) == (1, [0, 1])


def test_the_longest_revisions_are_compared_too(rules, moderator):
    lines = [f"# {number}" for number in range(8000)]
    rules("\n".join(lines))
    swapped = rules("\n".join(lines[number ^ 1] for number in range(8000)))["revisionId"]
    page = moderator.page(f"{PAGE}revisions/{swapped}/")
    assert 0 < page.count("</ins>") <= 2000
    assert "more changes than can be shown" in page
