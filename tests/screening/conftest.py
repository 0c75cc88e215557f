import pytest


@pytest.fixture(autouse=True)
def busy_people(no_rate_limits):
    """Everyone here writes faster than the rate limits allow."""


@pytest.fixture
def queue(tea, moderator):
    """Call it for why each item is in r/tea's queue."""

    def read():
        items = moderator.read("communities/tea/queue", limit=100)["items"]
        return {
            item.get("commentId") or item["postId"]: [flag["explanation"] for flag in item["flags"]]
            for item in items
        }

    return read


@pytest.fixture
def tune(tea, moderator):
    return lambda screen, **change: moderator.api("PATCH", "communities/tea/screening", {screen: change})
