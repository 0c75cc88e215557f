"""`backup` and `restore`, as an operator runs them."""

import json
import os
import re
import shlex
import signal
import stat
import subprocess
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import httpx
import psutil
import psycopg
import pyotp
import pytest
import redis

from ops.stack import store_user
from ops.stack.programs import postgres_tools
from ops.stack.sockets import socket_folder
from tests.factories import PASSWORD, image_file
from tests.live.site import PATIENCE, Site, eventually

MANIFEST = "upthread-backup.json"
AWKWARD = {
    "UPTHREAD_SECRET_KEY": f"""'"{uuid.uuid4().hex} $HOME #1 \\n é\nsecond line "'""",
    "UPTHREAD_EMAIL_FROM": '"Tea & #1" <tea@forum.example>',
    "UPTHREAD_MEDIA_STORAGE_OPTIONS": '{\n  "file_permissions_mode": 384\n}',
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """It is given settings that the commands beside it are not."""
    unchecked = {"UPTHREAD_RATE_LIMITS": "off", "UPTHREAD_SCREENING": "off"}  # `busy` writes like a spammer
    with Site(tmp_path_factory.mktemp("site"), **unchecked, **AWKWARD) as site:
        site.start()
        site.env = {name: value for name, value in site.env.items() if name not in AWKWARD}
        site.mira = site.sign_up("mira")
        site.api("POST", "communities", site.mira, name="tea")
        site.picture = post_picture(site, "A samovar")
        (site.data / "locale/de").mkdir(parents=True)
        (site.data / "locale/de/django.po").write_text("# Tee")
        yield site


@pytest.fixture(scope="module")
def backup(site):
    succeeded(site.run("backup", "a backup.zip"))
    return site.folder / "a backup.zip"


@pytest.fixture
def new_site(tmp_path_factory):
    with ExitStack() as sites:
        yield lambda **settings: sites.enter_context(Site(tmp_path_factory.mktemp("new"), **settings))


@pytest.fixture
def database_url():
    """An empty database on the tests' own server, whose owner is no superuser."""
    name, ours = f"d{uuid.uuid4().hex}", os.environ["DATABASE_URL"]
    with psycopg.connect(ours, autocommit=True) as server:
        server.execute(f"CREATE ROLE {name} LOGIN")
        server.execute(f"CREATE DATABASE {name} OWNER {name}")
        yield f"postgres://{name}@/{name}?{ours.partition('?')[2]}"
        server.execute(f"DROP DATABASE {name} WITH (FORCE)")


def succeeded(result):
    assert result.returncode == 0, result.stderr
    return result.stdout


def refusal(result):
    assert (result.returncode, "Traceback" in result.stderr) == (1, False), result.stderr
    return result.stderr


def post_picture(site, title):
    media = site.http.post("/v1/media", headers=site.mira, files={"file": image_file().read()}).json()
    post = site.api("POST", "communities/tea/posts", site.mira, title=title, mediaId=media["mediaId"])
    return post | media | {"bytes": site.http.get(media["url"]).raise_for_status().content}


def log_in(browser):
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', browser.get("/accounts/login/").text)[1]
    form = {"username": "mira", "password": PASSWORD, "csrfmiddlewaretoken": token}
    assert browser.post("/accounts/login/", data=form).is_redirect


def query(url, sql):
    with psycopg.connect(url) as database:
        return database.execute(sql).fetchall()


def files_in(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}


def files_named(url):
    return {name for row in query(url, "SELECT file, preview, thumbnail FROM posts_media") for name in row}


def traces(site):
    """All that is in its data folder, but for locks and logs."""
    return {name for name in files_in(site.data) if not name.startswith(("run/", "logs/"))}


def altered(backup, path, *, entries=None, **manifest):
    """A copy with sound checksums. An entry of None is left out."""
    with ZipFile(backup) as old, ZipFile(path, "w", ZIP_DEFLATED) as new:
        contents = {name: old.read(name) for name in old.namelist()} | (entries or {})
        contents[MANIFEST] = json.dumps(json.loads(contents[MANIFEST]) | manifest)
        for name, content in contents.items():
            if content is not None:
                new.writestr(name, content)
    return path


@contextmanager
def held_up(site, url, statement, *command):
    """Runs the command, and enters the block once it waits for what the statement has locked."""
    with psycopg.connect(url) as holder:
        holder.execute(statement)
        arguments = [site.program, *command, "--data-dir", site.data]
        process = subprocess.Popen(
            arguments, cwd=site.folder, env=site.env, stderr=subprocess.PIPE, text=True
        )
        blocked = f"SELECT 1 FROM pg_locks WHERE {holder.info.backend_pid} = ANY(pg_blocking_pids(pid))"
        eventually(lambda: query(url, blocked) or process.poll() is not None)
        assert process.poll() is None, process.stderr.read()
        yield process
        holder.rollback()
    process.complaints = process.communicate(timeout=PATIENCE)[1]


def backup_inside_pg_dump(site, path):
    return held_up(site, site.store("DATABASE_URL"), "LOCK django_admin_log", "backup", path)


def restore_in_its_last_step(site, url, backup):
    """The table is never committed, so only pg_restore meets it."""
    return held_up(site, url, "CREATE TABLE django_session ()", "restore", backup)


@contextmanager
def busy(site):
    """People post pictures, comment, vote and delete from before the block until after it."""
    rounds, stop = [], threading.Event()

    def keep_writing():
        while not stop.is_set():
            post = post_picture(site, "Passing")
            comment = site.api("POST", f"posts/{post['postId']}/comments", site.mira, body="Hm")
            site.api("PUT", f"votes/{comment['commentId']}", site.mira, dir=-1)
            rounds.append(post)
            if len(rounds) > 1:
                site.api("DELETE", f"posts/{rounds[-2]['postId']}", site.mira)

    with ThreadPoolExecutor(1) as pool:
        writer = pool.submit(keep_writing)
        try:
            eventually(lambda: len(rounds) > 2 or writer.done())
            yield
        finally:
            stop.set()
        writer.result()


def test_a_busy_site_comes_back_whole_as_it_was_at_one_instant(site, new_site, tmp_path):
    doomed, noor = post_picture(site, "Deleted during the backup"), site.sign_up("noor")
    site.api("POST", f"posts/{doomed['postId']}/comments", noor, body="Lovely")
    site.api("PUT", f"votes/{doomed['postId']}", noor, dir=1)
    phone = pyotp.parse_uri(site.api("POST", "me/two-factor", noor)["uri"])
    codes = site.api("PUT", "me/two-factor", noor, password=PASSWORD, code=phone.now())["recoveryCodes"]
    draft = site.api("POST", "drafts", site.mira, title="On kettles", body="Copper is best.")
    article = site.api("POST", f"drafts/{draft['draftId']}/publish", site.mira, community="tea")
    page = f"pages{httpx.URL(article['url']).path}index.html"
    with httpx.Client(base_url=site.url, trust_env=False, timeout=PATIENCE) as browser:
        log_in(browser)
    eventually(lambda: site.api("GET", f"posts/{doomed['postId']}")["score"] == 2)
    thread = site.api("GET", f"posts/{doomed['postId']}/comments", noor)["tree"]
    url, path = site.store("DATABASE_URL"), tmp_path / "busy.zip"

    # It reads this table between taking its snapshot and starting pg_dump.
    with busy(site), held_up(site, url, "LOCK django_migrations", "backup", path) as process:
        late = site.api("POST", "communities/tea/posts", site.mira, title="Too late")
        site.api("DELETE", f"posts/{doomed['postId']}", site.mira)
        stem = uuid.UUID(doomed["mediaId"]).hex
        put_off = f"FROM core_outboxevent WHERE payload::text LIKE '%{stem}%' AND last_error <> ''"
        assert eventually(lambda: query(url, f"SELECT failures {put_off}")) == [(0,)]
    assert process.returncode == 0, process.complaints
    assert (files_in(tmp_path), stat.S_IMODE(path.stat().st_mode)) == ({"busy.zip"}, 0o600)
    query(url, f"UPDATE core_outboxevent SET due_at = now() WHERE id IN (SELECT id {put_off}) RETURNING id")
    eventually(lambda: not list((site.data / "media").glob(f"*/*/{stem}*")))

    copy = new_site()
    assert "were not applied" in succeeded(copy.run("restore", path))
    copy.start()
    assert "Every counter is right" in succeeded(copy.run("recount", "--check"))
    assert files_in(copy.data / "media") == files_named(copy.store("DATABASE_URL"))
    for post in (site.picture, doomed):
        assert copy.http.get(post["url"]).content == post["bytes"]
    assert copy.api("GET", f"posts/{doomed['postId']}/comments", noor)["tree"] == thread
    assert copy.api("GET", f"posts/{doomed['postId']}")["score"] == 2
    assert copy.http.get(f"/v1/posts/{late['postId']}").status_code == 404
    eventually(lambda: site.picture["postId"] in copy.http.get("/v1/search?q=samovars").text)
    eventually((copy.data / page).exists)
    assert "Copper is best." in (copy.data / page).read_text()
    assert (copy.data / "locale/de/django.po").read_text() == "# Tee"

    cookie = {"Cookie": f"sessionid={browser.cookies['sessionid']}"}
    assert 'data-js-user="mira"' in copy.http.get("/", headers=cookie).text
    login = {"username": "noor", "password": PASSWORD}
    assert copy.http.post("/v1/tokens", json=login).status_code == 401
    assert copy.api("POST", "tokens", **login, code=codes[0])["token"]
    newest = copy.api("POST", "communities/tea/posts", site.mira, title="Life goes on")
    assert int(newest["postId"][3:], 36) > int(doomed["postId"][3:], 36)

    saved = shlex.split((copy.data / "restored-settings.env").read_text(), comments=True)
    assert {f"{name}={value}" for name, value in AWKWARD.items()} <= set(saved)
    assert [line for line in saved if "ALLOWED_HOSTS" in line] == []  # the launcher had filled that in
    assert "UPTHREAD_EMAIL_FROM" not in (copy.data / "run/stores.env").read_text()
    for private in ("secret_key", "restored-settings.env"):
        assert stat.S_IMODE((copy.data / private).stat().st_mode) == 0o600


def test_a_command_has_the_running_sites_settings_unless_it_is_given_its_own(site):
    script = "import json, os; print(json.dumps(dict(os.environ)))"
    with Site(site.folder, UPTHREAD_EMAIL_FROM="me@forum.example") as terminal:
        seen = json.loads(succeeded(terminal.run("shell", "--verbosity=0", "-c", script)))
    assert {name: seen[name] for name in AWKWARD} == AWKWARD | {"UPTHREAD_EMAIL_FROM": "me@forum.example"}
    assert "UPTHREAD_BEHIND_NGINX" not in seen


def test_a_backup_that_is_stopped_or_fails_leaves_the_older_one_and_nothing_else(site, tmp_path):
    (path := tmp_path / "nightly.zip").write_text("last night's")
    with backup_inside_pg_dump(site, path) as stopped:
        stopped.terminate()
        stopped.wait(PATIENCE)
    assert (stopped.returncode, files_in(tmp_path)) == (130, {"nightly.zip"})
    waiting = "SELECT 1 FROM pg_stat_activity WHERE application_name = 'pg_dump'"
    eventually(lambda: not query(site.store("DATABASE_URL"), waiting))
    with backup_inside_pg_dump(site, path) as failed:
        [tool] = psutil.Process(failed.pid).children()
        tool.kill()
    eventually(lambda: not query(site.store("DATABASE_URL"), waiting))
    assert (failed.returncode, "pg_dump failed" in failed.complaints) == (1, True)
    assert (files_in(tmp_path), path.read_text()) == ({"nightly.zip"}, "last night's")
    assert "is not a file" in refusal(site.run("backup", tmp_path))
    assert "No such file or directory" in refusal(site.run("backup", tmp_path / "no/such.zip"))


def test_a_missing_media_file_is_named_and_the_rest_is_kept_beside_the_older_backup(site, new_site, tmp_path):
    (path := tmp_path / "nightly.zip").write_text("last night's")
    [lost] = (site.data / "media").glob(f"*/*/{uuid.UUID(site.picture['mediaId']).hex}.png")
    aside = lost.rename(site.folder / "aside")
    try:
        complaint = refusal(site.run("backup", path))
    finally:
        aside.rename(lost)
    assert f"Missing: {lost.relative_to(site.data / 'media')}" in complaint
    assert path.read_text() == "last night's"
    assert "when the backup was taken: 1." in succeeded(new_site().run("restore", f"{path}.incomplete"))


def test_a_folder_without_a_site_is_not_backed_up(new_site, database_url):
    mistyped, elsewhere = new_site(), new_site(DATABASE_URL=database_url)
    for absent in (mistyped, elsewhere):
        assert "There is no site in" in refusal(absent.run("backup", "empty.zip"))
        assert list(absent.folder.iterdir()) == []
    succeeded(elsewhere.run("version"))
    assert "no site in the database" in refusal(elsewhere.run("backup", "empty.zip"))
    assert query(database_url, "SELECT 1 FROM pg_tables WHERE schemaname = 'public'") == []


def test_restore_refuses_a_folder_that_is_in_use_or_holds_anything(site, backup, new_site):
    key = (site.data / "secret_key").read_text()
    assert "is in use" in refusal(site.run("restore", backup))
    assert (site.data / "secret_key").read_text() == key
    assert site.http.get(site.picture["url"]).content == site.picture["bytes"]
    for name in ("postgres/PG_VERSION", "media/images/one.png", "static/site.css", "notes.txt"):
        ((other := new_site()).data / name).parent.mkdir(parents=True)
        (other.data / name).write_text("mine")
        assert f"it holds {name.split('/')[0]}." in refusal(other.run("restore", backup))
        assert files_in(other.data) == {name}


def test_a_bad_file_is_refused_and_the_folder_stays_fit(backup, new_site, database_url, tmp_path):
    def written(name, content):
        (tmp_path / name).write_bytes(content)
        return tmp_path / name

    whole, escape = backup.read_bytes(), "../../escaped"
    picture = whole.index(b"\x89PNG\r\n") + 20
    with ZipFile(tmp_path / "other.zip", "w") as other:
        other.writestr("holiday.jpg", "sand")
    copy = new_site(DATABASE_URL=database_url)
    assert "empty data folder" in succeeded(copy.run("restore", "--help"))
    assert not copy.data.exists()
    for path, reason in [
        (tmp_path / "mistyped.zip", "No such file"),
        (written("empty", b""), "not a backup"),
        (tmp_path / "other.zip", "not a backup"),
        (written("half", whole[: len(whole) // 2]), "cut short"),
        (written("rotten", whole[:picture] + b"rot" + whole[picture + 3 :]), "the checksum of media/"),
        (altered(backup, tmp_path / "1", entries={"database.dump": None}), "lacks database.dump"),
        (altered(backup, tmp_path / "2", secret_key=None), "no valid secret_key"),
        (altered(backup, tmp_path / "3", entries={f"locale/{escape}": "x"}, locale=[escape]), "leaves its"),
        (altered(backup, tmp_path / "4", format=2), "newer release"),
        (altered(backup, tmp_path / "5", migrations=["posts.9999_next"]), "posts.9999_next"),
        (altered(backup, tmp_path / "6", postgres=99), "from PostgreSQL 99"),
        (altered(backup, tmp_path / "7", entries={"database.dump": "PGDMP"}), "pg_restore failed"),
    ]:
        assert reason in refusal(copy.run("restore", path))
        assert (traces(copy), list(copy.folder.iterdir())) == (set(), [copy.data])
    del copy.env["DATABASE_URL"]
    succeeded(copy.run("check"))
    key = (copy.data / "secret_key").read_text()
    assert "pg_restore failed" in refusal(copy.run("restore", path))
    assert (traces(copy), (copy.data / "secret_key").read_text()) == ({"secret_key"}, key)
    # Unpacked and packed again, on a machine that adds files of its own.
    repacked = altered(backup, tmp_path / "8", entries={"media/": "", "media/.DS_Store": "x"})
    succeeded(copy.run("restore", repacked))
    assert (copy.data / "secret_key").read_text() == AWKWARD["UPTHREAD_SECRET_KEY"]
    assert "is not empty" in refusal(copy.run("restore", backup))


def test_a_backup_changes_nothing_and_one_from_an_older_release_is_migrated(backup, new_site):
    old, new = new_site(), new_site()
    succeeded(old.run("restore", backup))
    succeeded(old.run("migrate", "sessions", "zero"))
    succeeded(old.run("backup", "old.zip"))
    assert "[ ] 0001_initial" in succeeded(old.run("showmigrations", "sessions"))
    succeeded(new.run("restore", old.folder / "old.zip"))
    assert "[X] 0001_initial" in succeeded(new.run("showmigrations", "sessions"))


def test_restoring_onto_other_servers_needs_an_empty_database_and_empties_redis(
    backup, new_site, database_url
):
    settings = {"DATABASE_URL": database_url, "REDIS_URL": f"{os.environ['REDIS_URL'].split('?')[0]}?db=15"}
    first, second = new_site(**settings, UPTHREAD_SECRET_KEY="another"), new_site(**settings)
    with redis.from_url(settings["REDIS_URL"]) as cache:
        cache.set("left", "over")
        assert "is not the backup's key" in succeeded(first.run("restore", backup))
        assert not cache.exists("left")
        cache.set("in", "use")
        assert "DATABASE_URL names is not empty" in refusal(second.run("restore", backup))
        assert (traces(second), cache.getdel("in")) == (set(), b"use")
    assert files_in(first.data / "media") == files_named(database_url)
    assert query(database_url, "SELECT 1 FROM pg_stats WHERE tablename = 'posts_post'")


def test_a_restore_that_is_killed_leaves_no_site_and_can_be_run_again(backup, new_site, database_url):
    copy = new_site(DATABASE_URL=database_url)
    with restore_in_its_last_step(copy, database_url, backup) as process:
        assert "is in use" in refusal(copy.run("restore", backup))
        process.send_signal(signal.SIGSTOP)  # or it would see its child die, and clear up
        for each in [*psutil.Process(process.pid).children(), process]:
            each.kill()
    loading = "SELECT 1 FROM pg_stat_activity WHERE application_name = 'pg_restore' AND usename = user"
    eventually(lambda: not query(database_url, loading))
    assert query(database_url, "SELECT 1 FROM pg_tables WHERE schemaname = 'public'") == []
    assert "has not finished" in refusal(copy.run("--port", str(copy.port)))
    succeeded(copy.run("restore", backup))
    assert files_in(copy.data / "media") == files_named(database_url)


@pytest.fixture
def postgres_15(everything):
    """The address of an empty database, which asks for a password."""
    tools, user = postgres_tools(15), store_user.popen_options()
    with socket_folder() as folder:
        Path(folder, "password").write_text("it's a secret")
        store_user.hand_over(Path(folder))
        options = ["-D", "data", "-U", "old", "--auth=scram-sha-256", "--pwfile=password", "-E", "UTF8", "-N"]
        subprocess.run([tools / "initdb", *options, "--no-locale"], cwd=folder, check=True, **user)
        with subprocess.Popen(
            [tools / "postgres", "-D", "data", "-h", "", "-k", folder], cwd=folder, **user
        ) as server:
            try:
                eventually(lambda: subprocess.call([tools / "pg_isready", "-q", "-h", folder]) == 0)
                yield f"postgres://old:it%27s%20a%20secret@/postgres?host={folder}"
            finally:
                server.send_signal(signal.SIGINT)


def test_postgresql_15_is_backed_up_by_its_own_tools_and_takes_no_newer_dump(postgres_15, backup, new_site):
    old = new_site(DATABASE_URL=postgres_15)
    assert "this server is the older 15" in refusal(old.run("restore", backup))
    row = {"id": "p1", "subreddit": "kites", "title": "First flight", "created_utc": 1_400_000_000}
    (old.folder / "dump.ndjson").write_text(json.dumps(row))
    succeeded(old.run("import_archive", "dump.ndjson"))
    with held_up(old, postgres_15, "LOCK django_admin_log", "backup", "old.zip") as process:
        [command] = [p.cmdline() for p in psutil.Process(process.pid).children() if p.name() == "pg_dump"]
    assert (process.returncode, "secret" in " ".join(command)) == (0, False)
    with psycopg.connect(postgres_15, autocommit=True) as server:
        server.execute("CREATE DATABASE again")
    titles = "from posts.models import Post; print(Post.objects.get().title)"
    for copy in (new_site(DATABASE_URL=postgres_15.replace("@/postgres", "@/again")), new_site()):
        succeeded(copy.run("restore", old.folder / "old.zip"))
        assert "First flight" in succeeded(copy.run("shell", "-c", titles))
