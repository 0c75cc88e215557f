import pytest
from django.db import IntegrityError

from communities.models import ModLogEntry
from tests.doors import Caller, field_errors, in_threads, wrong_counters
from tests.factories import CommunityFactory

pytestmark = pytest.mark.django_db


def test_its_creator_moderates_and_subscribes(author, visitor):
    made = author.api(
        "POST", "communities", {"name": " r/Tea ", "description": "*Leaves*", "access": "Public"}
    )
    assert (made["name"], made["descriptionHtml"]) == ("Tea", "<p><em>Leaves</em></p>")
    assert (made["canModerate"], made["subscribed"], made["subscribers"]) == (True, True, 1)
    assert visitor.read("communities/TEA")["canModerate"] is False
    assert [member["username"] for member in visitor.read("communities/tea/moderators")["members"]] == [
        "author"
    ]
    visitor.api("POST", "communities", {"name": "coffee"}, expect=401)


@pytest.mark.parametrize(
    "name", ["TEA", "all", "Popular", "a", "x" * 22, "a+b", "two words", "u_mira", "_tea"]
)
def test_taken_reserved_and_malformed_names_are_refused(tea, author, name):
    assert list(author.api("POST", "communities", {"name": name}, expect=400)["errors"]) == ["name"]


def test_the_database_keeps_names_unique_in_any_case(tea):
    with pytest.raises(IntegrityError):
        CommunityFactory(name="Tea")


def test_only_moderators_change_settings_and_each_change_is_logged(tea, moderator, stranger, visitor):
    change = {
        "title": "All about tea",
        "rules": [{"title": "No coffee", "description": None}],
        "access": None,
    }
    stranger.api("PATCH", "communities/tea", change, expect=403)
    for _ in range(2):
        changed = moderator.api("PATCH", "communities/tea", change)
    assert (changed["title"], changed["rules"]) == (
        "All about tea",
        [{"title": "No coffee", "description": ""}],
    )
    assert "No coffee" in visitor.page("/r/tea/")
    assert list(ModLogEntry.objects.values_list("action", "details")) == [("edit_settings", "title, rules")]


def test_the_settings_page_saves_rules_and_keeps_them_when_it_refuses(tea, moderator):
    form = {
        "access": "restricted",
        "rules-TOTAL_FORMS": 3,
        "rules-INITIAL_FORMS": 0,
        "rules-1-description": "Why",
    }
    refused = moderator.post("/r/tea/about/edit/", form)
    assert "Rule 1 needs a title" in refused.text
    assert "Why</textarea>" in refused.text
    assert moderator.read("communities/tea")["access"] == "public"
    moderator.post("/r/tea/about/edit/", form | {"rules-1-title": "Be kind"})
    saved = moderator.read("communities/tea")
    assert (saved["access"], saved["rules"]) == ("restricted", [{"title": "Be kind", "description": "Why"}])


def test_subscribing_twice_counts_once(tea, author):
    for method, count in (("PUT", 2), ("PUT", 2), ("DELETE", 1), ("DELETE", 1)):
        author.api(method, "communities/tea/subscription", expect=204)
        community = author.read("communities/tea")
        assert (community["subscribers"], community["subscribed"]) == (count, method == "PUT")
    author.api("PUT", "communities/nowhere/subscription", expect=404)


@pytest.mark.django_db(transaction=True)
def test_racing_subscriptions_are_counted_exactly(tea, author):
    def flip(caller):
        for method in ("PUT", "DELETE", "PUT"):
            caller.api(method, "communities/tea/subscription")

    in_threads(flip, [Caller(author.user) for _ in range(6)])
    assert author.read("communities/tea")["subscribers"] == 2
    assert wrong_counters() == []


def test_the_directory_pages_by_size_and_hides_private_communities(visitor):
    for name, size in (("small", 1), ("large", 9), ("middle", 5)):
        CommunityFactory(name=name, subscriber_count=size)
    CommunityFactory(name="hidden", access="private")
    first = visitor.read("communities", limit=2)
    second = visitor.read("communities", after=first["after"])
    assert [c["name"] for c in first["communities"] + second["communities"]] == ["large", "middle", "small"]
    assert second["after"] is None
    assert "r/large" in visitor.page("/communities/")


def test_only_approved_users_post_in_a_restricted_community(post_id, moderator, stranger):
    moderator.api("PATCH", "communities/tea", {"access": "restricted"})
    stranger.api("POST", "communities/tea/posts", {"title": "Hello"}, expect=403)
    stranger.comment(post_id, expect=201)
    stranger.api("PUT", "communities/tea/members/stranger", expect=403)
    moderator.api("PUT", "communities/tea/members/STRANGER", expect=204)
    stranger.api("POST", "communities/tea/posts", {"title": "Hello"}, expect=201)


def test_a_private_community_gives_strangers_its_name_and_nothing_else(post_id, moderator, stranger):
    stranger.api("PUT", "communities/tea/subscription")
    moderator.api("PATCH", "communities/tea", {"access": "private", "title": "Leaves"})
    refusal = stranger.read("communities/tea", expect=403)
    assert refusal["name"] == "tea"
    assert "Leaves" not in str(refusal)
    assert stranger.read(f"posts/{post_id}", expect=404) == stranger.read("posts/t3_abc", expect=404)
    stranger.comment(post_id, expect=404)
    stranger.vote(post_id, 1, expect=404)

    moderator.post("/r/tea/about/members/", {"username": "u/stranger"})
    assert stranger.listed("feed") == [post_id]
    moderator.post("/r/tea/about/members/stranger/remove/")
    assert stranger.listed("feed") == []
    stranger.api("DELETE", "communities/tea/subscription", expect=204)


def test_approving_an_unknown_name_says_so_beside_the_field(tea, moderator):
    refused = moderator.post("/r/tea/about/members/", {"username": "nobody"})
    assert field_errors(refused) == {"username": "There is nobody with that name."}


def test_ticked_subscriptions_are_read_together(author):
    assert "You have no subscriptions yet" in author.page("/communities/?subscribed=true")
    for name in ("tea", "coffee", "cocoa"):
        author.api("POST", "communities", {"name": name})
        author.submit(name, title=f"A post on {name}")
    assert author.page("/communities/?subscribed=true").count('name="together"') == 3
    page = author.page("/communities/?subscribed=true&together=tea&together=cocoa&together=//x", follow=True)
    assert [f"A post on {name}" in page for name in ("tea", "coffee", "cocoa")] == [True, False, True]


def test_an_empty_site_leads_to_creating_a_community(visitor, author):
    assert "Create the first community" in visitor.page("/")
    assert 'aria-current="page">Home<' in author.page("/")
    author.api("POST", "communities", {"name": "tea"})
    assert "Create the first community" not in author.page("/")
