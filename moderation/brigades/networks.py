"""Which accounts were made from one network, known without keeping anybody's address."""

import ipaddress

from django.conf import settings
from django.utils.crypto import salted_hmac

from accounts.models import User
from moderation.brigades.models import Origin

PREFIXES = {4: 24, 6: 48}  # what one customer can move about in


def remember(user: User, address: str) -> None:
    if settings.SCREENING_ON and (network := network_of(address)) is not None:
        Origin.objects.create(user=user, network=network)


def network_of(address: str) -> int | None:
    try:
        host = ipaddress.ip_interface(address).ip
    except ValueError:  # a request over a socket file has no address
        return None
    network = ipaddress.ip_network((host, PREFIXES[host.version]), strict=False)
    digest = salted_hmac("sign-up network", str(network), algorithm="sha256").digest()
    return int.from_bytes(digest[:8], signed=True)
