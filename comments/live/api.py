"""The start of a stream. Django decides who may watch; `server` then takes the connection over."""

from collections.abc import Iterator

from django.http import StreamingHttpResponse
from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.views import APIView

from accounts.credentials import Credentials
from comments.live import history
from comments.live.history import Place
from comments.live.news import opening
from comments.live.rounds import next_round
from comments.live.watchers import Watcher
from comments.serializers import StreamEvent, StreamQuery
from core.breakers import breaker
from core.ratelimits import client_address, throttle
from core.refusals import Unavailable
from posts.selectors import find_post


class EventStream(StreamingHttpResponse):
    """A server that cannot hold it open, such as `runserver`, sends one round, and the client asks again."""

    def __init__(self, watcher: Watcher) -> None:
        self.watcher = watcher
        headers = {"Cache-Control": "private, no-store", "X-Accel-Buffering": "no"}
        super().__init__(self._one_round(), content_type="text/event-stream", headers=headers)

    def _one_round(self) -> Iterator[bytes]:
        yield opening(self.watcher.place.position)
        yield next_round([self.watcher], check_anyway=True).get(self.watcher) or b""


class Subscribe(APIView):
    @extend_schema(
        summary="A post's comments as they happen",
        parameters=[StreamQuery, OpenApiParameter("Last-Event-ID", location=OpenApiParameter.HEADER)],
        responses={(200, "text/event-stream"): StreamEvent},
    )
    def get(self, request: Request, post_id: int) -> EventStream:
        """Server-sent events: `comment`, `edit`, `remove`, `score` and `reset`."""
        post, query = find_post(request.user, post_id), StreamQuery.parse(request.query_params)
        credentials = Credentials.of(request)
        client = str(credentials.user_id if credentials else client_address(request))
        throttle("watch", client)
        given = request.headers.get("Last-Event-ID", "").strip() or query["last_event_id"]
        is_page = request.query_params.get("for") == "page"

        def begin() -> Watcher:
            present = history.present_position(post_id)
            place = Place(post_id, history.position_named(given) if given else present)
            watcher = Watcher(place, post.community_id, client, credentials, is_page)
            watcher.look_up()  # here, so that a crowd that joins takes no time from the rounds
            return watcher

        if not (watcher := breaker.attempt(begin)):
            raise Unavailable(_("Live threads are paused. Try again in a few seconds."))
        return EventStream(watcher)
