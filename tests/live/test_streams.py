"""Streams over real sockets, through nginx, while the processes behind it die."""

from contextlib import ExitStack, contextmanager

import httpx
import pytest

from tests.live.site import Site, eventually
from tests.streams import Reader, gist


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site"), UPTHREAD_LIVE_CONNECTIONS="3") as site:
        site.start("--live-processes=2")
        site.host = site.sign_up("host")
        site.api("POST", "communities", site.host, name="news")
        yield site


class Thread:
    def __init__(self, site):
        self.site = site
        self.post_id = site.api("POST", "communities/news/posts", site.host, title="Breaking")["postId"]
        self.path = f"/v1/posts/{self.post_id}/comments/subscribe"

    def say(self, body):
        self.site.api("POST", f"posts/{self.post_id}/comments", self.site.host, body=body)

    @contextmanager
    def watched_by(self, reader, **headers):
        def attempt():
            request = self.site.http.build_request("GET", self.path, headers=reader.headers | headers)
            response = self.site.http.send(request, stream=True)
            return response if response.status_code == 200 else response.close()

        response = eventually(attempt)
        try:
            yield (one for event in reader.events_in(response.iter_lines()) for one in gist([event]))
        finally:
            response.close()


def test_watchers_on_every_process_get_each_comment(site):
    def held_by(name):
        """The sockets at its own address, but for the one that listens."""
        return (
            sum(one.laddr.endswith(f"/{name}.sock") for one in site.process(name).net_connections("unix")) - 1
        )

    thread, names = Thread(site), ("live", "live-2")
    eventually(lambda: [*map(held_by, names)] == [0, 0])
    with ExitStack() as stack:
        streams = [stack.enter_context(thread.watched_by(Reader(), **site.host)) for _ in range(4)]
        assert all(map(held_by, names))
        thread.say("To all")
        assert [next(stream) for stream in streams] == [("comment", "To all")] * 4


def test_resuming_across_a_restart_of_the_live_processes(site):
    thread, reader = Thread(site), Reader()
    with thread.watched_by(reader) as stream:
        thread.say("Before")
        assert next(stream) == ("comment", "Before")
        site.crash("live", "live-2")
        with pytest.raises(httpx.RemoteProtocolError):
            next(stream)
    thread.say("Missed")
    thread.say("Missed too")
    with thread.watched_by(reader) as stream:
        thread.say("After")
        assert [next(stream)[1] for _ in range(3)] == ["Missed", "Missed too", "After"]


def test_resuming_across_a_restart_of_redis(site):
    thread, away, staying = Thread(site), Reader(), Reader()
    with thread.watched_by(staying) as stream:
        with thread.watched_by(away) as other:
            thread.say("Before")
            assert next(stream) == next(other) == ("comment", "Before")
        site.crash("redis")
        assert next(stream) == ("reset", None)
        with thread.watched_by(away) as other:
            assert next(other) == ("reset", None)
            thread.say("After")
            assert next(stream) == next(other) == ("comment", "After")


def test_streams_outlast_a_restart_of_postgresql(site):
    thread = Thread(site)
    with thread.watched_by(Reader(), **site.host) as stream:
        thread.say("Before")
        assert next(stream) == ("comment", "Before")
        site.crash("postgres")
        thread.say("After")
        assert next(stream) == ("comment", "After")


def test_forged_addresses_do_not_lift_the_cap_on_connections(site):
    thread = Thread(site)
    with ExitStack() as stack:
        forgeries = ({"X-Real-IP": f"10.0.0.{n}", "X-Forwarded-For": f"10.0.0.{n}"} for n in range(7))
        answers = [
            stack.enter_context(site.http.stream("GET", thread.path, headers=one)) for one in forgeries
        ]
        # Each process takes three. One that is still starting after a crash gets only the last requests.
        statuses = [answer.status_code for answer in answers]
        assert (statuses[0], set(statuses)) == (200, {200, 429})
        assert "Content-Encoding" not in answers[0].headers
        assert site.logged(answers[statuses.index(429)])["route"].endswith("/comments/subscribe")
