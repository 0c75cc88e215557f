"""The drill's site, the servers around it, and the people on it."""

import os
import re
import secrets
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import httpx
import psutil
import psycopg

from benchmarks.drill.mail import MailServer
from benchmarks.servers.databases import Database, primary, replica_of, url_of
from benchmarks.servers.machine import HOST, Server, machine
from benchmarks.servers.object_store import ObjectStore, object_store
from ops.stack.sockets import free_port
from ops.stack.supervisor import Service

LAUNCHER = [sys.executable, "-P", "-m", "ops.cli"]
PASSWORD, METRICS_TOKEN = secrets.token_hex(12), secrets.token_hex(12)
MEMBERS, THREADS, FIRST_COMMENTS = 40, 5, 60
# They are counted, as on a real site, but the load comes from few people.
UNLIMITED = ("LOGIN", "SIGNUP", "SIGNUP_ATTEMPT", "POST", "COMMENT", "VOTE", "MODERATE")


@dataclass(frozen=True)
class Member:
    name: str
    cookies: dict[str, str]
    token: str

    @property
    def as_browser(self) -> dict[str, str]:
        cookies = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        return {"Cookie": cookies, "X-CSRFToken": self.cookies["csrftoken"]}

    @property
    def as_bot(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.token}"}


@dataclass
class Rig:
    launcher: Server
    data: Path
    port: int
    http: httpx.Client
    mail: MailServer
    databases: list[Database]
    bucket: ObjectStore | None
    members: list[Member] = field(default_factory=list)
    threads: list[dict[str, Any]] = field(default_factory=list)
    comments: list[tuple[str, str]] = field(default_factory=list)  # a post's id, and a comment's
    host: Member = field(init=False)  # the administrator, who moderates both communities

    def process(self, name: str) -> psutil.Process:
        return psutil.Process(int(self._said(f"^{name} (\\d+)", self.data / "run/sessions")))

    def store(self, name: str) -> str:
        return self._said(f"^{name}=(.*)", self.data / "run/stores.env").strip("'")

    def connect(self) -> psycopg.Connection:
        return psycopg.connect(self.store("DATABASE_URL"), autocommit=True, target_session_attrs="read-write")

    def api(self, member: Member, method: str, path: str, **body: object) -> Any:
        answer = self.http.request(method, f"/v1/{path}", headers=member.as_bot, json=body or None)
        return answer.raise_for_status().content and answer.json()

    def metric(self, series: str) -> float:
        text = self.http.get("/metrics", headers={"Authorization": f"Bearer {METRICS_TOKEN}"}).text
        return sum(float(line.split()[-1]) for line in text.splitlines() if line.startswith(series))

    def populate(self) -> None:
        output = self.launcher.supervisor.folder.logs / "site.log"
        self.host = self._join("host", self._said(r"(/accounts/setup/\S+)", output))
        self.members = [self._join(f"member{number}", "/accounts/signup/") for number in range(MEMBERS)]
        for name in ("news", "fleeting"):
            self.api(self.host, "POST", "communities", name=name)
        for number in range(THREADS):
            post = self.api(self.host, "POST", "communities/news/posts", title=f"Thread {number}")
            self.threads.append(post)
            for count in range(FIRST_COMMENTS):
                writer, path = self.members[count % MEMBERS], f"posts/{post['postId']}/comments"
                comment = self.api(writer, "POST", path, body=f"An opening remark, number {count}.")
                self.comments.append((post["postId"], comment["commentId"]))

    def _join(self, name: str, door: str) -> Member:
        credentials = {"username": name, "password": PASSWORD}
        with httpx.Client(base_url=self.http.base_url, trust_env=False, timeout=60) as browser:
            browser.get(door)
            browser.post(door, data=credentials | {"csrfmiddlewaretoken": browser.cookies["csrftoken"]})
            cookies = {cookie: browser.cookies[cookie] for cookie in ("sessionid", "csrftoken")}
        return Member(name, cookies, self.http.post("/v1/tokens", json=credentials).json()["token"])

    def _said(self, pattern: str, file: Path) -> str:
        return str(re.findall(pattern, file.read_text(), re.M)[0])


@contextmanager
def rig(*, spread: bool) -> Iterator[Rig]:
    """A site as `./run` starts it or, `spread`, one with a synchronous replica and a bucket."""
    with ExitStack() as stack:
        mail, databases, bucket = stack.enter_context(MailServer()), [], None
        settings = {f"UPTHREAD_RATE_LIMIT_{name}": "1000000 per minute" for name in UNLIMITED}
        settings |= {"UPTHREAD_SCREENING": "off", "UPTHREAD_METRICS_TOKEN": METRICS_TOKEN}
        settings["UPTHREAD_EMAIL_URL"] = f"smtp://{HOST}:{mail.port}"
        if spread:
            databases = [first := stack.enter_context(primary())]
            databases.append(second := stack.enter_context(replica_of(first, synchronous=True)))
            bucket = stack.enter_context(object_store())
            settings |= {"DATABASE_URL": url_of(first, second), "UPTHREAD_REPLICA_URLS": second.url}
            settings["UPTHREAD_S3_URL"] = bucket.url
        supervisor, port = stack.enter_context(machine()), free_port()
        data, output = supervisor.folder.root / "site", supervisor.folder.logs / "site.log"
        service = Service(
            "site",
            [*LAUNCHER, f"--port={port}", f"--data-dir={data}"],
            is_ready=lambda: "Ctrl-C" in output.read_text(),
            popen={"env": os.environ | settings},
        )
        (launcher := Server(supervisor, service)).start()
        http = stack.enter_context(
            httpx.Client(base_url=f"http://{HOST}:{port}", trust_env=False, timeout=60)
        )
        (site := Rig(launcher, data, port, http, mail, databases, bucket)).populate()
        yield site
