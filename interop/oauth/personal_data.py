"""A person's apps, for their export and for when they delete their account."""

from collections.abc import Iterator

from accounts.export import Part
from accounts.models import User
from interop.oauth import serializers
from interop.oauth.selectors import apps_of, authorized_by
from interop.oauth.services import delete_locked


def export(user: User) -> Iterator[Part]:
    yield "apps.json", map(serializers.App.of, apps_of(user))
    yield "authorized-apps.json", map(serializers.AuthorizedApp.of, authorized_by(user))


def erase(user: User) -> None:
    """What they let other people's apps do ends with their password."""
    delete_locked(apps_of(user))
