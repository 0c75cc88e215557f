from django.http import HttpRequest, HttpResponse, JsonResponse

from ops.monitoring.health import answers, probes


def healthz(request: HttpRequest) -> HttpResponse:
    """The process answers. It touches no store."""
    return HttpResponse("ok\n", "text/plain")


def readyz(request: HttpRequest) -> HttpResponse:
    asked = {name: probe for name, probe in probes().items() if name.startswith(("postgres", "redis"))}
    stores = {name: "ok" if answers(probe) else "down" for name, probe in asked.items()}
    return JsonResponse(stores, status=503 if "down" in stores.values() else 200)
