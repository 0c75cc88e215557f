"""A whole site, started the way that an operator starts it."""

import json
import os
import re
import shutil
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import httpx
import psutil
import pytest

from ops.stack.sockets import free_port
from tests.factories import PASSWORD

CHECKOUT = Path(__file__).resolve().parents[2]
PATIENCE = 120  # only there to end a test that hangs; nothing here measures speed


def eventually(condition, patience=PATIENCE):
    deadline = time.monotonic() + patience
    while time.monotonic() < deadline:
        with suppress(httpx.TransportError):
            if result := condition():
                return result
        time.sleep(0.1)
    raise AssertionError("it never happened")


def system_program(name):
    if found := shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin"):
        return found
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"this test needs {name} on the PATH")


class Site:
    def __init__(self, folder, program=CHECKOUT / "run", *, port=None, **settings):
        self.folder, self.program, self.port = folder, program, port or free_port()
        self.data = folder / "my data"
        self.url = f"http://127.0.0.1:{self.port}"
        self.http = httpx.Client(base_url=self.url, trust_env=False, timeout=PATIENCE)
        ours = ("DATABASE_URL", "REDIS_URL", "DJANGO_SETTINGS_MODULE", "PYTHONPATH", "UPTHREAD_DATA_DIR")
        ours += ("UPTHREAD_SERVING",)
        self.env = {name: value for name, value in os.environ.items() if name not in ours}
        self.env |= {"UPTHREAD_LINK_PREVIEWS": "off"} | settings
        self.launcher = None

    def __enter__(self):
        return self

    def __exit__(self, *details):
        self.http.close()
        if self.launcher and self.launcher.poll() is None:
            self.launcher.terminate()
            self.launcher.wait(PATIENCE)

    def start(self, *arguments):
        self.launch(*arguments)
        return self.wait_until_started()

    def launch(self, *arguments):
        with (self.folder / "output.txt").open("w") as output:
            command = [self.program, "--data-dir", self.data, "--port", str(self.port), *arguments]
            self.launcher = subprocess.Popen(
                command, cwd=self.folder, env=self.env, stdout=output, stderr=output
            )

    def wait_until_started(self, patience=PATIENCE):
        log = self.folder / "output.txt"
        eventually(lambda: "Ctrl-C" in log.read_text() or self.launcher.poll() is not None, patience)
        assert self.launcher.poll() is None, log.read_text()
        return log.read_text()

    def run(self, *arguments):
        command = [self.program, *arguments, "--data-dir", self.data]
        return subprocess.run(
            command, cwd=self.folder, env=self.env, capture_output=True, text=True, timeout=PATIENCE
        )

    def process(self, name):
        return psutil.Process(
            int(re.search(rf"^{name} (\d+)", (self.data / "run/sessions").read_text(), re.M)[1])
        )

    def is_up(self, name):
        with suppress(psutil.NoSuchProcess):
            return bool(running([self.process(name)]))

    def processes(self):
        return psutil.Process(self.launcher.pid).children(recursive=True)

    def crash(self, *names):
        """Kills these processes, and returns once their successors serve."""
        masters = [self.process(name) for name in names]
        # Workers outlive their master and keep answering, until the supervisor gets to them.
        doomed = masters + [worker for master in masters for worker in master.children(recursive=True)]
        for master in masters:
            master.kill()
        eventually(lambda: not running(doomed) and all(map(self.is_up, names)))
        eventually(lambda: self.http.get("/readyz").status_code == 200)

    def logged(self, answer):
        """The access log's line about a request."""
        log, pattern = self.data / "logs/access.log", f".*{answer.headers['X-Request-ID']}.*\n"
        [line] = eventually(lambda: re.findall(pattern, log.read_text()))
        return json.loads(line)

    def store(self, name):
        return re.search(f"{name}=(.*)", (self.data / "run/stores.env").read_text())[1]

    def sign_up(self, username):
        """The headers of a new account's bot."""
        credentials = {"username": username, "password": PASSWORD}
        self.http.post("/v1/accounts", json=credentials).raise_for_status()
        return {"Authorization": f"Bearer {self.http.post('/v1/tokens', json=credentials).json()['token']}"}

    def log_in(self, username):
        """A browser without scripts, which sends its CSRF token with every form."""
        browser = httpx.Client(base_url=self.url, trust_env=False, timeout=PATIENCE)
        browser.get("/accounts/login/")
        form = {
            "username": username,
            "password": PASSWORD,
            "csrfmiddlewaretoken": browser.cookies["csrftoken"],
        }
        assert browser.post("/accounts/login/", data=form).is_redirect
        browser.headers["X-CSRFToken"] = browser.cookies["csrftoken"]
        return browser

    def api(self, method, path, headers=None, **body):
        response = self.http.request(
            method, f"/v1/{path}", headers=headers, json=body or None
        ).raise_for_status()
        return response.json() if response.content else None


def running(processes):
    alive = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                alive.append(process)
    return alive
