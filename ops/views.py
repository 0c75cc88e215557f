import redis
from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django_redis import get_redis_connection

from core import sql


def healthz(request: HttpRequest) -> HttpResponse:
    """The process answers. It touches no store."""
    return HttpResponse("ok\n", "text/plain")


def readyz(request: HttpRequest) -> HttpResponse:
    stores = {"postgres": "ok", "redis": "ok"}
    try:
        sql.rows("SELECT 1")
    except DatabaseError:
        stores["postgres"] = "down"
    try:
        get_redis_connection().ping()
    except redis.RedisError:
        stores["redis"] = "down"
    return JsonResponse(stores, status=503 if "down" in stores.values() else 200)
