"""Accounts, and what they have written, saved and voted on."""

from django.utils.translation import gettext as _

from accounts.models import User
from accounts.selectors import find_user, users_numbered
from communities.selectors import moderated_by
from core.ids import Kind
from core.refusals import NotAllowed, NotFound
from interop.reddit_api.calls import Call
from interop.reddit_api.listings import ONLY, selected
from interop.reddit_api.objects.accounts import account, brief_account, names_of
from interop.reddit_api.objects.communities import subreddit
from interop.reddit_api.routes import Routes
from interop.reddit_api.shapes import ACCOUNT, Json, fullname, number_in, wrapped
from listings import selections
from listings.ordering.rankings import WINDOWS, Ranking
from votes.models import Shelf

routes = Routes()

# A profile has no hot order of its own, on Reddit either.
SORTS = {"new": "new", "hot": "new", "top": "top", "controversial": "controversial"}


def of_user(*ends: str) -> list[str]:
    return [f"{start}/<name:username>/{end}".rstrip("/") for start in ("user", "u") for end in ends]


@routes.get("api/v1/me", scope="identity")
def me(call: Call) -> Json:
    return account(call, call.actor)


@routes.get(*of_user("about"), scope="read")
def about(call: Call, username: str) -> Json:
    return wrapped(ACCOUNT, account(call, find_user(username)))


@routes.get("api/user_data_by_account_ids", scope="read")
def by_ids(call: Call) -> Json:
    ids = [pk for name in call.items("ids", most=100) if (pk := number_in(name, ACCOUNT))]
    if not (users := list(users_numbered(ids))):
        raise NotFound(_("There is nobody with that name."))
    names = names_of(users)
    return {fullname(ACCOUNT, user.pk): brief_account(user, names[user.pk]) for user in users}


@routes.get(*of_user("moderated_subreddits"), scope="read")
def moderated(call: Call, username: str) -> Json:
    communities = moderated_by(find_user(username), call.viewer).order_by("-subscriber_count", "pk")
    return wrapped("ModeratedList", [subreddit(call, community) for community in communities])


@routes.get(*of_user("", "overview"), scope="history", kind=None)
@routes.get(*of_user("submitted", "posts"), scope="history", kind=Kind.POST)
@routes.get(*of_user("comments"), scope="history", kind=Kind.COMMENT)
def written(call: Call, username: str, kind: Kind | None) -> Json:
    ranking = Ranking.of(call.choice("sort", SORTS, "new"), call.word("t", WINDOWS, "all"))
    return selected(call, selections.written_by(find_user(username), call.viewer, ranking).only(kind))


@routes.get(*of_user("saved"), scope="history", shelf=Shelf.SAVED)
@routes.get(*of_user("hidden"), scope="history", shelf=Shelf.HIDDEN)
def shelved(call: Call, username: str, shelf: Shelf) -> Json:
    return selected(
        call, selections.shelved_by(_oneself(call, username), shelf).only(call.choice("type", ONLY, "all"))
    )


@routes.get(*of_user("upvoted"), scope="history", direction=1)
@routes.get(*of_user("downvoted"), scope="history", direction=-1)
def voted_on(call: Call, username: str, direction: int) -> Json:
    return selected(call, selections.voted_on_by(_oneself(call, username), direction))


def _oneself(call: Call, username: str) -> User:
    if find_user(username).pk != call.viewer.pk:
        raise NotAllowed(_("That list is for its owner alone."))
    return call.actor
