import pytest

from communities.models import Membership, Role
from moderation.brigades.explanations import reasons
from moderation.brigades.models import Incident, Sign
from tests.brigades.conftest import make_accounts, screen, totals, vote_all
from tests.doors import Caller, field_errors

pytestmark = pytest.mark.django_db

LIST, SETTINGS = "communities/tea/brigades", "communities/tea/brigades/settings"
SETTINGS_PAGE = "/mod/r/tea/brigades/settings/"


def logged(moderator):
    entries = moderator.read("communities/tea/log")["items"]
    return [(e["action"], e["moderator"], e["details"]) for e in entries if e["action"] != "create_community"]


def queued(moderator):
    return [
        [flag["explanation"] for flag in item["flags"]]
        for item in moderator.read("communities/tea/queue")["items"]
    ]


def test_an_incident_is_explained_queued_and_logged_without_naming_a_voter(
    incident, puppets, post_id, moderator
):
    reason = (
        "8 of 8 such votes within 1 minute came from accounts less than 7 days old. "
        "New accounts usually cast under 1% of the votes here."
    )
    assert (incident["postId"], incident["dir"], incident["accounts"], incident["votes"]) == (
        post_id,
        -1,
        8,
        8,
    )
    assert (incident["reasons"], incident["undoneBy"]) == ([reason], None)
    assert moderator.read(f"{LIST}/{incident['incidentId']}") == incident
    assert queued(moderator) == [[f"Downvotes were discounted. {reason}"]]
    assert logged(moderator) == [
        ("discount_votes", "AutoModerator", f"8 votes, in incident {incident['incidentId']}")
    ]
    address = f"/mod/r/tea/brigades/{incident['incidentId']}/"
    assert f'href="{address}"' in moderator.page("/mod/r/tea/queue/")
    for page in (moderator.page("/mod/r/tea/brigades/"), moderator.page(address)):
        assert all(words in page for words in (reason, "8 downvotes from 8 accounts", "Oolong", address))
        assert not any(puppet.user.username in f"{page} {incident}" for puppet in puppets)


def test_undoing_on_the_page_closes_the_flag_and_is_logged_once(incident, post_id, moderator, visitor):
    for _ in range(2):
        page = moderator.post(f"/mod/r/tea/brigades/{incident['incidentId']}/", follow=True).text
    screen()
    assert ("Restored by moderator" in page, "Undo" in page) == (True, False)
    assert (totals(visitor, post_id), queued(moderator)) == ((0, 1, 8), [])
    assert [entry[:2] for entry in logged(moderator)] == [
        ("restore_votes", "moderator"),
        ("discount_votes", "AutoModerator"),
    ]


def test_an_undo_takes_the_finding_off_the_posts_panel(incident, post_id, moderator):
    assert "Downvotes" in moderator.page(f"/things/{post_id}/moderate/")
    moderator.api("PUT", f"{LIST}/{incident['incidentId']}/undo")
    assert "Downvotes" not in moderator.page(f"/things/{post_id}/moderate/")


def test_an_undo_leaves_the_other_sides_incident_alone(incident, post_id, moderator, visitor):
    vote_all(make_accounts(12), post_id, 1)
    screen()
    moderator.api("PUT", f"{LIST}/{incident['incidentId']}/undo")
    screen()
    [[flag]] = queued(moderator)
    assert (flag.startswith("Upvotes"), totals(visitor, post_id)) == (True, (0, 1, 8))


def test_a_raid_by_old_accounts_is_one_incident_for_the_whole_thread(
    locals_, post_id, author, moderator, visitor
):
    comments = [author.comment(post_id)["commentId"] for _ in range(4)]
    raiders = make_accounts(10, days_old=300)
    for comment_id in comments[:3]:
        vote_all(locals_[:40:10], comment_id, 1)
        vote_all(raiders, comment_id, -1)
    vote_all(raiders[:2], comments[3], -1)
    screen()
    [raid] = moderator.read(LIST)["items"]
    assert [(one["thingId"], one["votes"]) for one in raid["targets"]] == [
        *zip(comments, [10, 10, 10, 2], strict=True)
    ]
    assert raid["targets"][0]["permalink"] == visitor.read(f"comments/{comments[0]}")["permalink"]
    assert "voted down at least 3 things" in raid["reasons"][0]
    assert [totals(visitor, one)[1:] for one in comments] == [(5, 0), (5, 0), (5, 0), (1, 0)]
    assert len(queued(moderator)) == 1


def test_every_sign_has_words():
    figures = {"accounts": 9, "seconds": 3700, "among": 10, "made_in": 61, "usual": 0.04}
    figures |= {"days": 7, "occasions": 4, "items": 3}
    said = reasons(Incident(signs=dict.fromkeys(Sign, figures)))
    assert ["9 " in reason and "within 2 hours" in reason for reason in said] == [True] * len(Sign)


def test_each_part_needs_its_permission_in_this_community(incident, tea, stranger, visitor):
    number = incident["incidentId"]
    stranger.api("POST", "communities", {"name": "coffee"})
    juniors = {withheld: Caller.new() for withheld in ("posts", "config")}
    for withheld, junior in juniors.items():
        Membership.objects.create(community=tea, user=junior.user, role=Role.MODERATOR, withheld=[withheld])
    for caller, posts, config in (
        (stranger, 403, 403),
        (juniors["posts"], 403, 200),
        (juniors["config"], 200, 403),
    ):
        assert Incident.objects.get().undone_at is None
        for route, expect in ((LIST, posts), (f"{LIST}/{number}", posts), (SETTINGS, config)):
            caller.read(route, expect=expect)
        assert ("Oolong" in caller.page("/mod/r/tea/brigades/", expect=min(posts, config), follow=True)) == (
            posts == 200
        )
        caller.page(SETTINGS_PAGE, expect=config)
        caller.api("PATCH", SETTINGS, {"newDays": 3}, expect=config)
        assert caller.post(f"/mod/r/tea/brigades/{number}/", follow=True).status_code == posts
        caller.api("PUT", f"{LIST}/{number}/undo", expect=204 if posts == 200 else 403)
    visitor.read(LIST, expect=401)
    assert stranger.read("communities/coffee/brigades")["items"] == []
    for absent in (number, "9" * 30):
        stranger.api("PUT", f"communities/coffee/brigades/{absent}/undo", expect=404)
        stranger.page(f"/mod/r/coffee/brigades/{absent}/", expect=404)


@pytest.mark.parametrize(
    ("change", "downs"),
    [({"enabled": False}, 8), ({"minAccounts": 9}, 8), ({"newDays": 1}, 8), ({"newDays": 3}, 0)],
)
def test_a_community_can_tune_it_or_switch_it_off(locals_, post_id, moderator, visitor, change, downs):
    for _ in range(2):
        assert moderator.api("PATCH", SETTINGS, change).items() >= change.items()
    assert [entry[:2] for entry in logged(moderator)] == [("edit_screening", "moderator")]
    vote_all(make_accounts(40, days_old=2)[::5], post_id, -1)
    screen()
    assert totals(visitor, post_id) == (0, 1, downs)


def test_bad_settings_are_refused_and_stay_in_the_form(tea, moderator):
    for body in ({"minAccounts": 4}, {"newDays": 10**20}, {"newDays": "soon"}, {"enabled": "maybe"}):
        assert list(moderator.api("PATCH", SETTINGS, body, expect=400)["errors"]) == list(body)
    refused = moderator.post(SETTINGS_PAGE, {"min_accounts": "777", "new_days": "3"})
    assert field_errors(refused) == {"min_accounts": "Use a number from 5 to 100."}
    assert (refused.status_code, 'value="777"' in refused.text) == (400, True)
    moderator.post(SETTINGS_PAGE, {"min_accounts": " 10 ", "new_days": "3"})
    assert moderator.read(SETTINGS) == {
        "enabled": False,
        "minAccounts": 10,
        "newDays": 3,
        "siteEnabled": True,
    }
    assert "has switched the check off" in moderator.page("/mod/r/tea/brigades/")
