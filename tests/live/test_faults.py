"""Faults of a whole site. How quickly it answers through them is for `./run drill` to measure."""

import re
import shutil
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing, contextmanager

import psutil
import pytest

from benchmarks.servers.machine import HOST, Server, frozen, machine
from core.caches.caching import LONG_SILENCE
from ops.stack import logs
from ops.stack.sockets import free_port
from ops.stack.supervisor import Service
from tests.factories import image_file
from tests.live.site import CHECKOUT, Site, eventually, running, system_program

QUEUE = 6


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    settings = {
        "UPTHREAD_WEB_QUEUE": str(QUEUE),
        "UPTHREAD_METRICS_TOKEN": "sesame",
        "UPTHREAD_SCREENING": "off",
    }
    with Site(tmp_path_factory.mktemp("site"), **settings) as site:
        site.setup_link = re.search(r"/accounts/setup/\S+", site.start())[0]
        site.mira, site.omar = site.sign_up("mira"), site.sign_up("omar")
        site.api("POST", "communities", site.mira, name="tea")
        yield site


@pytest.fixture
def post(site):
    eventually(lambda: site.http.get("/readyz").is_success)
    return site.api("POST", "communities/tea/posts", site.mira, title="Oolong", body="Too hot?")


@contextmanager
def asking_all_along(site):
    statuses, stop = [], threading.Event()

    def ask():
        while not stop.wait(0.01):
            statuses.append(site.http.get("/v1/me", headers=site.mira).status_code)

    with ThreadPoolExecutor(2) as pool:
        askers = [pool.submit(ask) for _ in range(2)]
        try:
            yield statuses
        finally:
            stop.set()
    for asker in askers:
        asker.result()


def metrics(site):
    return site.http.get("/metrics", headers={"Authorization": "Bearer sesame"}).text


def test_without_postgresql_visitors_read_on_and_a_writer_keeps_their_text(site, post):
    with closing(site.log_in("omar")) as browser:
        assert "Too hot?" in site.http.get(post["permalink"]).text
        with frozen(psutil.Process(site.launcher.pid)):
            doomed = [site.process("postgres"), *site.process("postgres").children()]
            doomed[0].kill()
            eventually(lambda: not running(doomed))
            spare = eventually(
                lambda: (
                    (answer := site.http.get(post["permalink"])).headers["Cache-Control"] == "no-cache"
                    and answer
                )
            )
            assert (spare.status_code, "Too hot?" in spare.text) == (200, True)
            refusal = browser.post(f"/things/{post['postId']}/reply/", data={"body": "Well worth keeping"})
            assert (refusal.status_code, "Well worth keeping" in refusal.text) == (503, True)
        eventually(
            lambda: browser.post(f"/things/{post['postId']}/reply/", data={"body": "Kept"}).is_redirect
        )
    eventually(lambda: site.api("GET", f"posts/{post['postId']}")["commentCount"] == 1)


def test_with_redis_frozen_people_stay_logged_in_and_nothing_removed_returns(site, post):
    path = f"posts/{post['postId']}"
    with closing(site.log_in("omar")) as browser:
        assert {site.api("GET", path, site.omar)["body"] for _ in range(12)} == {"Too hot?"}
        with frozen(site.process("worker-fast")):
            with frozen(site.process("redis")):
                assert 'data-js-user="omar"' in browser.get(post["permalink"]).text
                site.api("PUT", f"votes/{post['postId']}", site.omar, dir=1)
                site.api("POST", f"{path}/comments", site.omar, body="Unfazed")
                site.api("PUT", f"removals/{post['postId']}", site.mira)
                time.sleep(LONG_SILENCE)
                assert {site.api("GET", path, site.omar)["body"] for _ in range(12)} == {None}
            assert {site.api("GET", path, site.omar)["body"] for _ in range(30)} == {None}
    eventually(lambda: [site.api("GET", path, site.mira)[n] for n in ("score", "commentCount")] == [2, 1])


@pytest.mark.parametrize(
    "how", ["the site is reloaded", "gunicorn is reloaded", "gunicorn's master is killed"]
)
def test_no_request_fails_when(site, how):
    workers = eventually(lambda: len(found := site.process("web").children()) > 1 and found)
    with asking_all_along(site) as statuses:
        if how.startswith("the site"):
            site.launcher.send_signal(signal.SIGUSR1)
            eventually(lambda: "has been reloaded" in (site.folder / "output.txt").read_text())
        else:
            site.process("web").send_signal(signal.SIGKILL if how.endswith("killed") else signal.SIGHUP)
        eventually(lambda: not running(workers))
        answered = len(statuses)
        eventually(lambda: len(statuses) > answered + 10)
    assert set(statuses) == {200}
    eventually(lambda: site.is_up("live") and "upthread_live_connections" in metrics(site))


def test_past_a_full_queue_requests_are_refused_at_once_and_the_rest_are_answered(site):
    with ThreadPoolExecutor(QUEUE + 4) as pool, frozen(site.process("web"), *site.process("web").children()):
        asked = [pool.submit(site.http.get, "/v1/me", headers=site.mira) for _ in range(QUEUE + 4)]
        finished = as_completed(asked)
        refusals = [next(finished).result() for _ in range(4)]
    assert {(one.status_code, one.headers["Retry-After"], one.json()["status"]) for one in refusals} == {
        (503, "5", 503)
    }
    assert len({one.headers["X-Request-ID"] for one in refusals}) == len(refusals)
    assert site.logged(refusals[0])["route"] == "unanswered"
    assert [future.result().status_code for future in finished] == [200] * QUEUE


def test_a_file_is_logged_under_its_route(site):
    picture = site.http.post("/v1/media", headers=site.mira, files={"file": image_file().read()}).json()
    answer = site.http.get(picture["thumbnailUrl"], headers=site.mira).raise_for_status()
    assert site.logged(answer)["route"] == "/media/<uuid:media_id>/thumbnail"


def test_logs_are_json_with_the_id_that_the_client_got_and_no_secret(site):
    answer = site.http.get(f"{site.setup_link}?code=hunter2", headers={"X-Request-ID": "forged", **site.mira})
    assert site.logged(answer).items() >= {"route": "/accounts/setup/<slug:secret>/", "status": "200"}.items()
    assert "X-Route" not in answer.headers
    secrets = ["hunter2", "forged", site.setup_link.split("/")[3], site.mira["Authorization"].split()[1]]
    for log in (site.data / "logs").glob("*.log"):
        assert [secret for secret in secrets if secret in log.read_text()] == []
    for name in ("web", "live", "worker-fast", "worker-slow", "beat"):
        whole_lines = (site.data / f"logs/{name}.log").read_text().split("\n")[:-1]
        assert [line for line in whole_lines if not line.startswith('{"time"')] == []


def test_a_long_log_is_set_aside(site):
    with (log := site.data / "logs/nginx.log").open("a") as file:
        file.truncate(logs.LARGEST + 1)
    eventually(lambda: log.stat().st_size < logs.LARGEST)
    assert log.with_suffix(".log.1").stat().st_size > logs.LARGEST


def test_open_streams_are_counted_even_when_their_process_dies(site, post):
    def watch():
        request = site.http.build_request("GET", f"/v1/posts/{post['postId']}/comments/subscribe")
        answer = site.http.send(request, stream=True)
        return answer if answer.status_code == 200 else answer.close()

    with closing(eventually(watch)), closing(eventually(watch)):
        eventually(lambda: "upthread_live_connections 2.0" in metrics(site))
        site.crash("live")
        assert "upthread_live_connections 0.0" in metrics(site)


def test_prometheus_scrapes_it_with_the_shipped_configuration(everything, site):
    with machine() as supervisor:
        folder, port = (
            shutil.copytree(CHECKOUT / "deploy/prometheus", supervisor.folder.run / "p"),
            free_port(),
        )
        config = (
            (folder / "prometheus.yml").read_text().replace("15s", "1s").replace(":8000", f":{site.port}")
        )
        (folder / "prometheus.yml").write_text(config)
        (folder / "token").write_text("sesame\n")
        options = [f"--config.file={folder}/prometheus.yml", f"--storage.tsdb.path={folder}/data"]
        command = [system_program("prometheus"), *options, f"--web.listen-address={HOST}:{port}"]
        Server(supervisor, Service("prometheus", command)).start()

        def postgres_is_up():
            query = {"query": 'upthread_store_up{store="postgres"} == 1'}
            answer = site.http.get(f"http://{HOST}:{port}/api/v1/query", params=query)
            return answer.is_success and answer.json()["data"]["result"]

        eventually(postgres_is_up)


def test_roles_need_shared_stores_and_real_names(tmp_path):
    with Site(tmp_path, REDIS_URL="redis://127.0.0.1:1") as node:
        assert "set DATABASE_URL, UPTHREAD_SECRET_KEY, UPTHREAD_S3_URL." in node.run("--role", "web").stderr
        assert "is not a list of web, live, worker, beat" in node.run("--role", "web,db").stderr
        assert not node.data.exists()
