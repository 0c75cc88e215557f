import pytest


@pytest.fixture(autouse=True)
def by_hand_alone(settings, db, no_rate_limits):
    settings.SCREENING_ON = False


@pytest.fixture
def rules(tea, moderator):
    moderator.api("PATCH", "communities/tea", {"rules": [{"title": "Be kind"}, {"title": "No <ads>"}]})


@pytest.fixture
def enlist(tea, moderator):
    """Puts a caller on r/tea's team."""

    def enlist(caller, permissions=None):
        moderator.api("PUT", f"communities/tea/invitations/{caller.user}", {"permissions": permissions})
        caller.api("POST", "communities/tea/accept-invitation")
        return caller

    return enlist
