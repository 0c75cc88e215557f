from django.http import HttpRequest

from core.ratelimits import client_address, throttle


def spend_a_search(request: HttpRequest) -> None:
    throttle("search", request.user.pk or client_address(request))
