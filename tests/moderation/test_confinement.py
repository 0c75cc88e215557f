"""A moderator of r/coffee tries every address of /mod/ and /v1 on what belongs to r/tea."""

import itertools
import json

import pytest
from django.apps import apps
from django.db import connection
from django.urls import get_resolver

from comments.models import Comment
from communities.admin_site import moderator_site
from communities.models import Community, Membership, ModLogEntry
from moderation.automod.models import Revision
from moderation.brigades.models import Incident
from moderation.screening.models import Screen
from posts.models import Post
from tests.doors import Caller
from tests.moderation.steps import report
from tests.test_leaks import addresses, routes

SECRET = "teasecret"
OFF = {"action": "off", "sensitivity": "low"}
# Sessions and bookkeeping.
NOT_TEAS = {"django_session", "core_outboxevent", "core_idempotentrequest"}


@pytest.fixture
def values(tea, moderator, author, stranger, enlist):
    stranger.api("POST", "communities", {"name": "coffee"})
    enlist(Caller.new(username="junior"))
    post = author.submit(title=SECRET, body=SECRET)["postId"]
    comment = author.comment(post, SECRET)["commentId"]
    for thing_id in (post, comment):
        report(thing_id, reason=SECRET)
    note = moderator.api("POST", "communities/tea/people/author/notes", {"text": SECRET})["noteId"]
    thread = author.api("POST", "communities/tea/modmail", {"subject": SECRET, "body": SECRET})["modmailId"]
    moderator.api("PUT", "communities/tea/mutes/author", {"reason": SECRET})
    moderator.api("PUT", "communities/tea/invitations/author")
    for word in ("old", "new"):
        moderator.api("PUT", "communities/tea/automod", {"config": f"body: {SECRET}{word}\naction: remove"})
    moderator.api("PUT", "communities/tea/wiki/pages/faq", {"body": SECRET, "reason": SECRET})
    incident = Incident.objects.create(community=tea, post=Post.objects.get(), flagged=post, dir=-1)
    moderator.api("PATCH", "communities/tea", {"access": "private", "title": SECRET})
    Caller.new(username="hopeful").api("POST", "communities/tea/requests", {"message": SECRET})
    rows = [*Post.objects.all(), *Comment.objects.all(), tea]
    rows += [*Membership.objects.filter(community=tea), *ModLogEntry.objects.all()]
    return {
        "name": ["tea"],
        "username": ["author", "junior", "hopeful"],
        "thing_id": [post, comment],
        "post_id": [post],
        "note_id": [note],
        "page": ["faq", "config/automoderator"],
        "revision_id": [Revision.objects.earliest("pk").pk],
        "incident_id": [incident.pk],
        "thread_id": [thread],
        "flair_id": [moderator.api("POST", "communities/tea/flair", {"text": SECRET})["flairId"]],
        "app_label": ["posts", "comments", "communities"],
        "url": ["no/such/page"],
        "rows": rows,
    }


def everything():
    tables = {model._meta.db_table for model in apps.get_models()} - NOT_TEAS
    with connection.cursor() as cursor:
        cursor.execute(
            " UNION ALL ".join(f"SELECT '{name}', row::text FROM {name} AS row" for name in tables)
        )
        return set(cursor.fetchall())


def forms(values):
    """Between them, these press every button that /mod/ has."""
    things, rows = values["thing_id"], [row.pk for row in values["rows"]]
    common = {"username": "stranger", "reason": "x", "thing": things, "_selected_action": rows}
    actions = {"approve", "spam"} | {
        name for pages in moderator_site._registry.values() for name in pages.actions
    }
    yield from (common | {"action": action} for action in sorted(actions))
    yield {
        "text": "x",
        "body": "x",
        "subject": "x",
        "config": "",
        "permissions": ["mail"],
        "username": "stranger",
    }
    yield from ({name: "yes"} for name in ("dismiss", "withdraw", "archive", "dry-run"))
    tuning = {f"{screen}_{part}": to for screen in Screen for part, to in OFF.items()}
    yield tuning | {"min_accounts": 9, "new_days": 9}
    yield from ({"kind": "ban"}, {"lift": "mute"}, {"forget": values["note_id"][0]}, {"answer": "approve"})


def intrude(caller, values):
    """For each address, whether the secret was seen there."""
    wanted = ("mod/", "v1/communities/<name:name>", "v1/modmail", "v1/queue")
    wanted += tuple(f"v1/{name}/" for name in ("removals", "approvals", "locks", "pins", "distinctions"))
    own = ("mod/logout/", "v1/communities/<name:name>/modmail", "v1/communities/<name:name>/requests")
    body = {"action": "remove", "thingIds": values["thing_id"], "text": "x", "body": "x", "subject": "x"}
    body |= {"config": "", "links": OFF, "minAccounts": 9}
    for route in routes(get_resolver().url_patterns):
        for address in addresses(route, values) if route.startswith(wanted) else ():
            answers = [caller.get(address), caller.get(address, {"q": "tea", "_popup": 1})]
            if route in own:  # anyone may write to the team, or ask to join it
                pass
            elif route.startswith("mod/"):
                answers += [caller.post(address, form) for form in forms(values)]
            else:
                methods = [one for one in ("POST", "PUT", "PATCH", "DELETE") if one in answers[0]["Allow"]]
                answers += [
                    caller.generic(one, address, json.dumps(body), "application/json") for one in methods
                ]
            assert all(answer.status_code < 500 for answer in answers), address
            yield any(SECRET in answer.text for answer in answers)


@pytest.mark.slow
def test_a_moderator_reads_and_changes_nothing_of_another_community(values, stranger):
    before = everything()
    assert not any(intrude(stranger, values))
    assert everything() == before


def test_the_same_walk_does_both_for_its_own_moderator(values, moderator):
    before = everything()
    walk = intrude(moderator, values)
    assert any(walk)
    assert any(everything() != before for _ in walk)


def test_their_own_communitys_address_is_no_way_to_anothers_rows(values, stranger):
    before = everything()
    stranger.api("DELETE", f"communities/coffee/people/author/notes/{values['note_id'][0]}", expect=404)
    stranger.post("/mod/r/coffee/people/author/", {"forget": values["note_id"][0]})
    stranger.post("/mod/r/coffee/people/author/", {"lift": "mute"})
    stranger.post("/mod/r/coffee/members/hopeful/", {"answer": "approve"})
    stranger.post("/mod/r/coffee/team/junior/", {"dismiss": ""})
    stranger.post("/mod/r/coffee/queue/", {"thing": values["thing_id"], "action": "spam"})
    for row in (f"automod/revisions/{values['revision_id'][0]}", f"brigades/{values['incident_id'][0]}"):
        stranger.read(f"communities/coffee/{row}", expect=404)
        assert stranger.post(f"/mod/r/coffee/{row}/").status_code == 404
    assert everything() == before
    assert SECRET not in stranger.page("/mod/r/coffee/people/author/") + stranger.page("/mod/r/coffee/queue/")


def test_autocomplete_and_filters_offer_only_ones_own(values, tea, stranger):
    offered = set()
    for model in apps.get_models():
        for field in (field for field in model._meta.get_fields() if field.many_to_one and field.concrete):
            source = {"app_label": model._meta.app_label, "model_name": model._meta.model_name}
            answer = stranger.get("/mod/autocomplete/", {**source, "field_name": field.name})
            assert answer.status_code in {200, 403, 404}
            offered |= (
                {one["text"] for one in answer.json()["results"]} if answer.status_code == 200 else set()
            )
    assert offered == {str(Community.objects.get(name="coffee"))}
    lists = ("posts/post", "comments/comment", "communities/membership", "communities/modlogentry")
    for path, query in itertools.product(lists, (f"community__id__exact={tea.pk}", "_facets=True")):
        page = stranger.get(f"/mod/{path}/?{query}", follow=True).text
        assert SECRET not in page
        assert "r/tea" not in page
