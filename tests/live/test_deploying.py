"""The files in deploy/. Caddy runs for real, on loopback; systemd's and Docker's are only validated."""

import json
import os
import re
import shlex
import shutil
import ssl
import subprocess

import httpx
import pytest

from ops.stack.programs import installed
from ops.stack.sockets import free_port
from tests.factories import PASSWORD, image_file
from tests.live.site import CHECKOUT, PATIENCE, Site, eventually
from tests.streams import Reader, gist

DEPLOY = CHECKOUT / "deploy"
EXAMPLE = dict(
    line.split("=", 1) for line in shlex.split((DEPLOY / "upthread.env").read_text(), comments=True)
)
SETTINGS = {name: value for name, value in EXAMPLE.items() if not value.startswith("/")}
# Around the shipped file: a certificate of Caddy's own that nothing else trusts, and one port on loopback.
ON_LOOPBACK = """{{
    admin off
    local_certs
    skip_install_trust
    auto_https disable_redirects
    default_bind 127.0.0.1
    https_port {port}
    servers {{
        protocols h1 h2
    }}
}}
import "{shipped}"
"""


class ToCaddy(httpx.HTTPTransport):
    """Stands in for DNS and for port 443."""

    def __init__(self, port, **options):
        super().__init__(**options)
        self.port = port

    def handle_request(self, request):
        url = request.url.copy_with(host="127.0.0.1", port=self.port)
        extensions = request.extensions | {"sni_hostname": request.url.host}
        return super().handle_request(
            httpx.Request(
                request.method, url, headers=request.headers, stream=request.stream, extensions=extensions
            )
        )


@pytest.fixture(scope="module")
def site(everything, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    caddy = installed("caddy-2", ["caddy 2.*"], "Caddy") / "bin/caddy"
    authority = folder / "caddy/pki/authorities/local/root.crt"

    def client(address="127.0.0.2", **options):
        trust = ssl.create_default_context(cafile=authority)
        transport = ToCaddy(port, verify=trust, local_address=address)
        return httpx.Client(
            base_url=SETTINGS["UPTHREAD_SITE_URL"], transport=transport, timeout=PATIENCE, **options
        )

    with Site(folder, **SETTINGS, UPTHREAD_RATE_LIMIT_PASSWORD="2 per hour") as site:
        site.greeting = site.start()
        port = free_port()
        (folder / "Caddyfile").write_text(ON_LOOPBACK.format(port=port, shipped=DEPLOY / "Caddyfile"))
        env = {"HOME": folder, "XDG_DATA_HOME": folder, "UPTHREAD_UPSTREAM": f"127.0.0.1:{site.port}"}
        with subprocess.Popen([caddy, "run"], cwd=folder, env=env) as proxy:
            try:
                eventually(
                    lambda: list(folder.glob("caddy/certificates/*/*/*.crt")) or proxy.poll() is not None
                )
                assert proxy.poll() is None
                site.client, site.plain, site.http = client, site.http, client()
                with site.plain:
                    eventually(lambda: site.http.get("/readyz").status_code == 200)
                    site.mira = site.sign_up("mira")
                    site.api("POST", "communities", site.mira, name="tea")
                    yield site
            finally:
                proxy.terminate()


def submit(browser, path, **form):
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', browser.get(path).text)[1]
    headers = {"Origin": SETTINGS["UPTHREAD_SITE_URL"]}
    return browser.post(path, data=form | {"csrfmiddlewaretoken": token}, headers=headers)


def test_logging_in_over_https_sets_secure_cookies_and_hsts(site):
    with site.client() as browser:
        answer = submit(browser, "/accounts/login/", username="mira", password=PASSWORD)
        assert answer.status_code == 302
        assert {cookie.name: cookie.secure for cookie in browser.cookies.jar} == {
            "csrftoken": True,
            "sessionid": True,
        }
        page = browser.get("/")
    assert 'data-js-user="mira"' in page.text
    assert page.headers["Strict-Transport-Security"] == "max-age=31536000; includeSubDomains; preload"


def test_the_link_for_the_first_administrator_works_at_the_public_address(site):
    link = re.search(r"https://forum.example.org/accounts/setup/\S+", site.greeting)[0]
    with site.client() as browser:
        assert submit(browser, link, username="boss", password=PASSWORD).status_code == 302
        assert browser.get("/admin/").status_code == 200


def test_a_request_that_did_not_come_over_https_is_sent_there(site):
    assert site.plain.get("/r/tea/").headers["Location"] == "https://forum.example.org/r/tea/"


def test_what_nginx_serves_itself_is_treated_like_any_page(site):
    draft = site.api("POST", "drafts", site.mira, title="On kettles", body="Copper is best.")
    article = httpx.URL(site.api("POST", f"drafts/{draft['draftId']}/publish", site.mira)["url"]).path
    eventually((site.data / f"pages{article}index.html").exists)
    assert site.plain.get(article).headers["Location"] == f"https://forum.example.org{article}"
    page, front = site.http.get(article), site.http.get("/")
    assert "Last-Modified" in page.headers  # so it came from the file
    assert page.headers["Strict-Transport-Security"] == front.headers["Strict-Transport-Security"]
    sent = site.http.post("/v1/media", headers=site.mira, files={"file": ("a.png", image_file())}).json()
    image = site.http.get(f"/media/{sent['mediaId']}/preview", headers=site.mira).raise_for_status()
    assert ["X-Request-ID" in answer.headers for answer in (page, image)] == [True, True]


def test_a_live_stream_is_passed_on_as_it_comes(site):
    post_id = site.api("POST", "communities/tea/posts", site.mira, title="Breaking")["postId"]
    reader = Reader()
    with site.http.stream("GET", f"/v1/posts/{post_id}/comments/subscribe", headers=reader.headers) as stream:
        events = (one for event in reader.events_in(stream.iter_lines()) for one in gist([event]))
        for body in ("First", "Second"):
            site.api("POST", f"posts/{post_id}/comments", site.mira, body=body)
            assert next(events) == ("comment", body)


def test_a_forged_address_is_ignored_and_real_ones_are_told_apart(site):
    def guess(address, claims=None):
        forged = (
            {"X-Forwarded-For": claims, "X-Real-IP": claims, "Forwarded": f"for={claims}"} if claims else {}
        )
        with site.client(address, headers=forged) as client:
            return client.post("/v1/tokens", json={"username": "mira", "password": "no"}).status_code

    assert [guess("127.0.0.3", claims="127.0.0.4") for _ in range(3)] == [401, 401, 429]
    assert [guess("127.0.0.3", claims="127.0.0.5"), guess("127.0.0.3")] == [429, 429]
    assert guess("127.0.0.4") == 401


def test_the_example_settings_pass_the_deployment_checks(tmp_path):
    with Site(tmp_path, **SETTINGS) as site:
        result = site.run("check", "--deploy", "--fail-level", "WARNING")
    assert (result.returncode, "no issues (0 silenced)" in result.stdout) == (0, True), result.stderr


def test_systemd_finds_no_fault_in_the_units(tmp_path):
    if not (analyze := shutil.which("systemd-analyze")):
        pytest.skip("checking the units needs systemd-analyze")
    units = ["upthread.service", "upthread-backup.service", "upthread-backup.timer"]
    (tmp_path / "run").symlink_to(CHECKOUT / "run")
    for name in units:
        (tmp_path / name).write_text((DEPLOY / name).read_text().replace("/opt/upthread", str(tmp_path)))
    result = subprocess.run([analyze, "verify", *units], cwd=tmp_path, capture_output=True, text=True)
    # It also remarks on the machine's own units.
    assert (result.returncode, re.findall(".*upthread.*", result.stdout + result.stderr)) == (0, [])


def test_compose_wants_passwords_and_exposes_and_trusts_only_caddy(everything, tmp_path):
    compose = installed("docker-compose", ["docker-compose"], "Docker Compose") / "bin/docker-compose"
    shutil.copy(DEPLOY / "compose.yaml", tmp_path)

    def configured(**values):
        (tmp_path / ".env").write_text("".join(f"{name}={value}\n" for name, value in values.items()))
        env = {"HOME": tmp_path, "PATH": os.environ["PATH"]}
        command = [compose, "config", "--format=json"]
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)

    needed = {"UPTHREAD_SITE_URL": "https://tea.example", "POSTGRES_PASSWORD": "one", "REDIS_PASSWORD": "two"}
    for name in needed:
        refused = configured(**needed | {name: ""})
        assert (refused.returncode != 0, name in refused.stderr) == (True, True)
    services = json.loads(configured(**needed).stdout)["services"]
    assert [name for name, service in services.items() if "ports" in service] == ["caddy"]
    settings = services["site"]["environment"]
    assert settings["UPTHREAD_TRUSTED_PROXIES"] == services["caddy"]["networks"]["front"]["ipv4_address"]
    assert settings["UPTHREAD_SITE_URL"] == "https://tea.example"
