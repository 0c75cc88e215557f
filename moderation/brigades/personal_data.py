from collections.abc import Iterator

from accounts.export import Part
from accounts.models import User
from moderation.brigades.models import Origin


def export(user: User) -> Iterator[Part]:
    origins = Origin.objects.filter(user=user)
    yield "sign-up-network.json", ({"keyedHash": str(origin.network)} for origin in origins)


def erase(user: User) -> None:
    Origin.objects.filter(user=user).delete()
