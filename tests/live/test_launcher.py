import json
import re
import signal
import socket
import stat
import subprocess
import sys
import sysconfig
import venv
from contextlib import suppress
from pathlib import Path

import httpx
import psutil
import psycopg
import pytest
import redis

from ops.stack.programs import programs_home
from ops.stack.sockets import free_port
from tests.factories import PASSWORD, image_file
from tests.live.site import CHECKOUT, Site, eventually, running


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site"), UPTHREAD_RATE_LIMIT_PASSWORD="2 per hour") as site:
        site.greeting = site.start()
        site.mira = site.sign_up("mira")
        site.api("POST", "communities", site.mira, name="tea")
        yield site


def post_reaches_hot(site):
    """True once a new post has been through the outbox, beat, a worker and Redis."""
    site.api("GET", "communities/tea/posts")
    post_id = site.api("POST", "communities/tea/posts", site.mira, title="Fresh")["postId"]
    return eventually(lambda: post_id in site.http.get("/v1/communities/tea/posts").text)


def test_it_serves_styled_pages_with_debug_off(site):
    assert f"running at {site.url}/" in site.greeting
    stylesheet = re.search(r'href="(/static/css/theme\.\w+\.css)"', site.http.get("/").text)[1]
    headers = site.http.get(stylesheet).headers
    assert (headers["Content-Type"], headers["Content-Encoding"]) == ("text/css", "gzip")
    assert site.http.get(stylesheet, headers={"Via": "1.1 Caddy"}).headers["Content-Encoding"] == "gzip"
    assert [site.http.get(path).headers["Location"] for path in ("/r", "/v1")] == ["/r/", "/v1/"]
    assert "immutable" in headers["Cache-Control"]
    assert "URLconf" not in site.http.get("/no/such/page/").text
    assert site.http.get("/", headers={"Host": "other.example"}).status_code == 400


def test_scripts_import_each_other_by_hashed_names(site):
    script = re.search(r'src="(/static/js/main\.\w+\.js)"', site.http.get("/").text)[1]
    imported = re.findall(r'"\./(.+?)"', site.http.get(script).text)
    assert imported
    assert [name for name in imported if not re.fullmatch(r"[\w-]+\.[0-9a-f]{12}\.js", name)] == []


def test_only_nginx_listens_on_the_network_and_the_rest_is_closed_to_other_users(site):
    listening = set()
    for process in site.processes():
        with suppress(psutil.NoSuchProcess):  # PostgreSQL's helpers come and go
            listening |= {process.name() for c in process.net_connections("inet") if c.status == "LISTEN"}
    assert listening == {"nginx"}
    sockets = Path(site.store("REDIS_URL").removeprefix("unix://")).parent
    assert str(sockets) in site.store("DATABASE_URL")
    for path in (sockets, site.data, site.data / "secret_key"):
        assert not stat.S_IMODE(path.stat().st_mode) & 0o077, path


def test_a_second_run_and_a_taken_port_get_one_line_each(site, tmp_path):
    second = site.run("--port", str(free_port()))
    with socket.create_server(("127.0.0.1", 0)) as taken, Site(tmp_path) as other:
        blocked = other.run("--port", str(taken.getsockname()[1]))
    for result, reason in ((second, "already running"), (blocked, "already in use")):
        [line] = (result.stdout + result.stderr).splitlines()
        assert (result.returncode, reason in line) == (1, True)


def test_a_mistyped_command_or_a_call_for_help_makes_no_site(tmp_path):
    with Site(tmp_path) as site:
        assert site.run("restor", "site.zip").stderr == "There is no command 'restor'. --help lists them.\n"
        assert "Give none to serve the site" in site.run("start").stderr
        assert "--check" in site.run("recount", "--help").stdout
        assert not site.data.exists()


def test_dbshell_reaches_the_sites_own_database(site):
    command = [site.program, "--data-dir", site.data, "dbshell", "--", "-Atc", "SELECT current_database()"]
    assert subprocess.check_output(command, env=site.env, text=True) == "upthread\n"


def test_nginx_serves_an_image_only_when_django_allows_it(site):
    media = site.http.post("/v1/media", headers=site.mira, files={"file": image_file().read()}).json()
    image = site.http.get(media["url"], headers=site.mira)
    assert (image.content[:4], image.headers["Content-Type"]) == (b"\x89PNG", "image/png")
    assert "private" in image.headers["Cache-Control"]
    assert image.headers["X-Content-Type-Options"] == "nosniff"
    assert "script-src 'none'" in image.headers["Content-Security-Policy"]
    stored = next((site.data / "media").rglob("*.png")).relative_to(site.data / "media")
    for path in (
        media["url"],
        f"/authorised-media/{stored}",
        f"/media/{stored}",
        "/static/%2e%2e/secret_key",
    ):
        assert site.http.get(path).status_code == 404


def test_behind_nginx_one_client_cannot_forge_an_address_or_spend_anothers_allowance(site):
    def guess(address, **headers):
        transport = httpx.HTTPTransport(local_address=address)
        with httpx.Client(transport=transport, headers=headers, trust_env=False) as client:
            return client.post(
                f"{site.url}/v1/tokens", json={"username": "mira", "password": "no"}
            ).status_code

    forged = {"X-Real-IP": "127.0.0.3", "X-Forwarded-For": "127.0.0.3"}
    assert [guess("127.0.0.2", **forged) for _ in range(3)] + [guess("127.0.0.2")] == [401, 401, 429, 429]
    assert guess("127.0.0.3") == 401


def test_nginx_keeps_only_visitors_pages_and_a_removal_outlasts_them(site):
    def kept():
        pages = b""
        for file in (site.data / "run/nginx-cache").iterdir():
            with suppress(FileNotFoundError):
                pages += file.read_bytes()
        return pages

    post = site.api("POST", "communities/tea/posts", site.mira, title="Fleeting")
    address = f"/r/tea/comments/{post['postId'][3:]}/"
    with httpx.Client(base_url=site.url, trust_env=False, headers={"Accept-Encoding": "identity"}) as browser:
        eventually(lambda: "Fleeting" in browser.get(address).text and b"Fleeting" in kept())
        token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', browser.get("/accounts/login/").text)[
            1
        ]
        form = {"username": "mira", "password": PASSWORD, "csrfmiddlewaretoken": token}
        assert browser.post("/accounts/login/", data=form).is_redirect
        for _ in range(2):
            assert 'data-js-user=""' in site.http.get(address, headers={"Accept-Encoding": "identity"}).text
            assert 'data-js-user="mira"' in browser.get(address).text
        assert b'data-js-user="mira"' not in kept()
        site.api("DELETE", f"posts/{post['postId']}", site.mira)
        assert "Fleeting" not in browser.get(address).text
    eventually(lambda: "Fleeting" not in site.http.get(address, headers={"Accept-Encoding": "identity"}).text)


def test_connections_are_kept_and_no_request_fails_for_one_that_postgresql_has_ended(site):
    others = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
    with psycopg.connect(site.store("DATABASE_URL"), autocommit=True) as database:
        assert database.execute("SHOW fsync").fetchone() == ("on",)
        assert site.http.get("/v1/communities").status_code == 200
        kept = f"SELECT pg_terminate_backend(pid, 60000) {others} AND query LIKE '%communities_%'"
        assert database.execute(kept).fetchall()
    assert {site.http.get("/v1/communities").status_code for _ in range(30)} == {200}


def test_the_workers_keep_their_connections_between_tasks(site):
    reused = """
        SELECT FROM pg_stat_activity WHERE query LIKE 'SELECT 1 FROM core_outboxevent%'
        AND query_start > backend_start + interval '5 seconds'
    """
    with psycopg.connect(site.store("DATABASE_URL"), autocommit=True) as database:
        assert eventually(lambda: database.execute(reused).rowcount, 40)


def test_every_process_is_restarted_when_it_dies(site):
    names = ("postgres", "redis", "web", "worker-fast", "worker-slow", "beat", "nginx")
    site.crash(*names)
    assert post_reaches_hot(site)
    assert len(running(map(site.process, names))) == len(names)


def test_the_workers_carry_on_when_redis_is_flushed_or_the_stores_restart(site):
    redis.Redis.from_url(site.store("REDIS_URL")).flushall()
    assert post_reaches_hot(site)
    site.crash("postgres", "redis")
    assert post_reaches_hot(site)


@pytest.mark.parametrize("how", ["SIGINT", "SIGTERM", "kill -9 of the launcher", "kill -9 of the masters"])
def test_stopping_leaves_nothing_running_and_loses_nothing(site, how):
    post_id = site.api("POST", "communities/tea/posts", site.mira, title=how)["postId"]
    processes, key = site.processes(), (site.data / "secret_key").read_text()
    sockets = Path(site.store("REDIS_URL").removeprefix("unix://")).parent
    if how.startswith("SIG"):
        site.launcher.send_signal(getattr(signal, how))
        assert site.launcher.wait() == 0
        assert not running(processes)
    else:
        masters = psutil.Process(site.launcher.pid).children() if "masters" in how else []
        site.launcher.send_signal(signal.SIGSTOP)
        for process in masters:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        site.launcher.kill()
        site.launcher.wait()
    site.start()
    eventually(lambda: not running(processes))
    assert site.api("GET", f"posts/{post_id}", site.mira)["title"] == how
    assert (site.data / "secret_key").read_text() == key
    assert not sockets.exists()


def test_a_request_to_stop_is_heard_while_a_process_is_being_started(tmp_path):
    program = tmp_path / "interrupted"
    program.write_text(f"""#!{sys.executable}
import os, signal
from ops.cli import main
os.register_at_fork(after_in_parent=lambda: signal.raise_signal(signal.SIGTERM))
main()
""")
    program.chmod(0o700)
    with Site(tmp_path, program, PYTHONPATH=str(CHECKOUT)) as site:
        result = site.run("--port", str(site.port))
        assert (result.returncode, result.stderr.splitlines()[-1]) == (0, "Upthread has stopped.")
        assert not (site.data / "postgres/postmaster.pid").exists()


def test_the_wheel_works_outside_the_checkout_and_so_do_commands_with_the_site_stopped(tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, CHECKOUT]
    subprocess.run(build, check=True, capture_output=True)
    home = tmp_path / "venv"
    venv.create(home, symlinks=True)
    # The dependencies are borrowed from this virtualenv, which does not hold the project itself.
    (next(home.glob("lib/*/site-packages")) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    install = [
        sys.executable,
        "-m",
        "pip",
        "--python",
        home / "bin/python",
        "install",
        "--no-deps",
        "--no-index",
    ]
    subprocess.run(
        [*install, *tmp_path.glob("*.whl")], check=True, capture_output=True, env=Site(tmp_path).env
    )

    row = {"id": "p1", "subreddit": "kites", "title": "First flight", "created_utc": 1_400_000_000}
    (tmp_path / "dump.ndjson").write_text(json.dumps(row))
    with Site(tmp_path, home / "bin/upthread", UPTHREAD_PROGRAMS_DIR=str(programs_home())) as site:
        first = site.run("import_archive", "dump.ndjson")
        assert ("an empty one is being made" in first.stderr, "Posts imported: 1" in first.stdout) == (
            True,
            True,
        )
        assert not (site.data / "postgres/postmaster.pid").exists()
        setup_link = re.search(r"http\S+/setup/\S+", site.start())[0]
        assert "first administrator" in site.http.get(setup_link).text
        page = site.http.get("/r/kites/").text
        assert "First flight" in page
        assert site.http.get(re.search(r'src="(/static/js/[^"]+)"', page)[1]).status_code == 200
        assert "Every counter is right" in site.run("recount", "--check").stdout
