"""The page and the route on which a community tunes its screens."""

import pytest

from communities.models import Membership, ModAction, ModLogEntry, Role
from tests.doors import field_errors

PAGE, ROUTE = "/mod/r/tea/screening/", "communities/tea/screening"


def chosen(caller, route=ROUTE):
    return {screen: (one["action"], one["sensitivity"]) for screen, one in caller.read(route).items()}


def as_form(settings):
    parts = ("action", "sensitivity")
    return {
        f"{s}_{part}": value for s, pair in settings.items() for part, value in zip(parts, pair, strict=True)
    }


def test_both_doors_change_only_what_is_given_and_log_it(tea, moderator):
    moderator.api("POST", "communities", {"name": "coffee"})
    defaults = chosen(moderator)
    assert defaults == {
        **dict.fromkeys(["links", "velocity", "classifier", "toxicity"], ("flag", "normal")),
        "repeats": ("hold_worst", "normal"),
    }
    for _ in range(2):
        moderator.api("PATCH", ROUTE, {"links": {"action": " HOLD ", "sensitivity": None}, "repeats": None})
    assert '<option value="hold" selected>' in moderator.page(PAGE)
    wanted = defaults | {"links": ("hold", "normal"), "toxicity": ("off", "high")}
    assert moderator.post(PAGE, as_form(wanted)).status_code == 302
    assert (chosen(moderator), chosen(moderator, "communities/coffee/screening")) == (wanted, defaults)
    logged = ModLogEntry.objects.filter(action=ModAction.EDIT_SCREENING).order_by("pk")
    assert [entry.details for entry in logged] == ["links: hold, normal", "toxicity: off, high"]


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"action": "remove"}, "action: Use one of: off, flag, hold_worst, hold."),
        ("off", "Expected a dictionary"),
    ],
)
def test_a_bad_choice_is_named(tea, moderator, change, reason):
    assert reason in moderator.api("PATCH", ROUTE, {"links": change}, expect=400)["errors"]["links"][0]


def test_a_refused_page_keeps_the_other_choices(tea, moderator):
    response = moderator.post(PAGE, as_form(chosen(moderator) | {"links": ("remove", "low")}))
    assert (response.status_code, list(field_errors(response))) == (400, ["links_action"])
    assert '<option value="low" selected>' in response.text


def test_it_takes_the_config_permission_in_that_community(tea, moderator, stranger, author, visitor):
    before = chosen(moderator)
    stranger.api("POST", "communities", {"name": "coffee"})
    Membership.objects.create(community=tea, user=author.user, role=Role.MODERATOR, withheld=["config"])
    visitor.read(ROUTE, expect=401)
    for caller in (stranger, author):
        caller.read(ROUTE, expect=403)
        caller.api("PATCH", ROUTE, {"links": {"action": "off"}}, expect=403)
        caller.page(PAGE, expect=403)
        assert caller.post(PAGE, as_form(before | {"links": ("off", "low")})).status_code == 403
    assert chosen(moderator) == before


def test_the_page_says_when_the_whole_site_has_it_off(tea, moderator, settings):
    settings.SCREENING_ON = False
    assert "Screening is off for the whole site." in moderator.page(PAGE)
    assert not any(screen["working"] for screen in moderator.read(ROUTE).values())
