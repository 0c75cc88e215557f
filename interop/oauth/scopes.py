"""Reddit's names for what a token may do."""

from collections.abc import Collection

from django.core.exceptions import ValidationError
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

EVERYTHING = "*"
SCOPES: dict[str, StrOrPromise] = {
    "identity": _("See your username, karma and the age of your account"),
    "read": _("Read the posts and comments that you can read"),
    "history": _("See what you have written, voted on, saved and hidden"),
    "mysubreddits": _("See which communities you subscribe to, belong to and moderate"),
    "submit": _("Post and comment in your name"),
    "edit": _("Edit and delete your posts and comments"),
    "vote": _("Vote in your name"),
    "save": _("Save and unsave posts and comments"),
    "report": _("Report and hide posts and comments"),
    "subscribe": _("Change your subscriptions"),
    "flair": _("Choose your flair and that of your posts"),
    "privatemessages": _("Read your inbox and send messages in your name"),
    "account": _("Change your preferences and whom you block"),
    "wikiread": _("Read the wiki pages that you can read"),
    "wikiedit": _("Edit wiki pages in your name"),
    "modposts": _("Approve, remove, lock and mark posts and comments where you moderate"),
    "modconfig": _("Create communities, and change the settings and rules of those that you moderate"),
    "structuredstyles": _("Change the appearance of communities that you moderate"),
    "modcontributors": _("Ban, mute and approve people where you moderate"),
    "modflair": _("Manage flair where you moderate"),
    "modlog": _("Read the mod log where you moderate"),
    "modmail": _("Read and answer modmail where you moderate"),
    "modnote": _("Read and write notes about people where you moderate"),
    "modothers": _("Invite and remove other moderators"),
    "modself": _("Accept invitations to moderate, and step down"),
    "modwiki": _("Choose who can read wiki pages where you moderate"),
}
# Bots ask for these out of habit. They open nothing here, so they are accepted and left out of the grant:
# a feature that came later would otherwise be open to apps that nobody had been asked about.
UNUSED = {"adsconversions", "adsedit", "adsread", "announcements", "creddits", "livemanage", "modtraffic"}


def parse_scopes(typed: str) -> list[str]:
    """Reddit takes commas as well as spaces."""
    names = set(typed.lower().replace(",", " ").split())
    if unknown := names - SCOPES.keys() - UNUSED - {EVERYTHING}:
        message = gettext("There is no scope called {name}.")
        raise ValidationError({"scope": message.format(name=min(unknown)[:40])})
    if not names:
        raise ValidationError({"scope": gettext("Ask for at least one scope.")})
    return [EVERYTHING] if EVERYTHING in names else sorted(names - UNUSED)


def in_words(scopes: Collection[str]) -> list[StrOrPromise]:
    if EVERYTHING in scopes:
        return [_("Read, write, vote, send messages and moderate in your name, as far as you can")]
    return [words for name, words in SCOPES.items() if name in scopes]
