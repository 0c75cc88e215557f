"""Every request here goes through Varnish, unless it names a machine."""

import itertools
import json
import re
import time
from contextlib import closing, contextmanager, suppress
from types import SimpleNamespace

import httpx
import psutil
import pytest
import redis

from benchmarks.servers.machine import frozen
from core.media.buckets import REST_AFTER_FAILURE
from tests.clips import clip
from tests.factories import image_file
from tests.live.site import Site, eventually
from tests.streams import Reader, gist

numbers = itertools.count()
LONG_TEXT = "\n\n".join(f"Paragraph {number} is about kettles, and how they sing." for number in range(40))


@pytest.fixture
def club(cluster):
    """A new community, with a moderator, an author and a post."""
    site, name = cluster.site, f"club{next(numbers)}"
    host, author = site.sign_up(f"{name}_host"), site.sign_up(f"{name}_author")
    site.api("POST", "communities", host, name=name)
    post = site.api("POST", f"communities/{name}/posts", author, title=f"Hello {name}", body="First words")
    return SimpleNamespace(name=name, host=host, author=author, post=post, post_id=post["postId"])


def webs(cluster):
    return [cluster.nodes["web1"], cluster.nodes["web2"]]


def is_hit(answer):
    return len(answer.headers["X-Varnish"].split()) == 2


def purges_waiting(cluster, condition="true"):
    return cluster.primary.ask(
        f"SELECT failures FROM core_outboxevent WHERE consumer = 'purges' AND {condition}"
    )


def replica_log(cluster):
    return (cluster.replica.supervisor.folder.logs / "postgres.log").read_text()


def replica_answers(cluster, node):
    word = f"probe{next(numbers)}x"
    node.http.get(f"/v1/users/{word}")
    return word in replica_log(cluster).lower()


def replica_is_used(cluster):
    return all(eventually(lambda node=node: replica_answers(cluster, node)) for node in webs(cluster))


@contextmanager
def replay_paused(cluster):
    cluster.replica.ask("SELECT pg_wal_replay_pause()")
    try:
        eventually(lambda: cluster.replica.ask("SELECT pg_get_wal_replay_pause_state()") == [("paused",)])
        yield
    finally:
        cluster.replica.ask("SELECT pg_wal_replay_resume()")


def upload(site, headers, file):
    return site.http.post("/v1/media", headers=headers, files={"file": file.read()})


def publish(site, club):
    draft = site.api("POST", "drafts", club.author, title="On kettles", body=LONG_TEXT)["draftId"]
    return site.api("POST", f"drafts/{draft}/publish", club.author, community=club.name)


def test_the_main_journey(cluster, club):
    site, post_id = cluster.site, club.post_id
    site.sign_up(reader := f"{club.name}_reader")
    stream = site.http.send(
        site.http.build_request("GET", f"/v1/posts/{post_id}/comments/subscribe"), stream=True
    )
    with closing(site.log_in(reader)) as browser, closing(stream):
        reply = browser.post(
            f"/things/{post_id}/reply/", data={"body": f"Quokka{club.name}"}, follow_redirects=True
        )
        assert f"Quokka{club.name}" in reply.text
        events = (one for event in Reader().events_in(stream.iter_lines()) for one in gist([event]))
        assert next(events) == ("comment", f"Quokka{club.name}")
        assert browser.put(f"/v1/votes/{post_id}", json={"dir": 1}).status_code == 204
        for node in webs(cluster):
            mine = node.http.get(
                f"/v1/posts/{post_id}", headers={"Cookie": f"sessionid={browser.cookies['sessionid']}"}
            )
            assert (mine.json()["myVote"], mine.json()["score"]) == (1, 2)
        assert f'data-js-user="{reader}"' in browser.get(club.post["permalink"]).text
    assert 'data-js-user=""' in site.http.get(club.post["permalink"]).text

    eventually(lambda: [site.api("GET", f"posts/{post_id}")[n] for n in ("score", "commentCount")] == [2, 1])
    [notice] = eventually(lambda: site.api("GET", "inbox", club.author)["items"])
    assert (notice["type"], notice["author"]) == ("reply", reader)
    [found] = eventually(lambda: site.api("GET", f"search?type=comments&q=quokka{club.name}")["results"])
    assert club.post["title"] in site.http.get(f"/r/{club.name}/").text

    picture = upload(site, club.author, image_file()).json()
    site.api(
        "POST", f"communities/{club.name}/posts", club.author, title="A picture", mediaId=picture["mediaId"]
    )
    article = publish(site, club)
    for machine in (site, *webs(cluster)):
        assert machine.http.get(picture["url"]).content.startswith(b"\x89PNG")
        assert "Paragraph 39" in machine.http.get(article["url"]).text

    site.api("PUT", f"removals/{found['commentId']}", club.host)
    eventually(lambda: "Quokka" not in site.http.get(club.post["permalink"]).text)
    assert "Every counter is right" in cluster.nodes["work1"].run("recount", "--check").stdout
    assert replica_is_used(cluster)


def test_each_machine_runs_only_its_roles_and_keeps_nothing(cluster, club):
    upload(cluster.site, club.author, image_file()).raise_for_status()
    publish(cluster.site, club)
    expected = {"web1": "nginx web", "live": "live nginx", "work1": "worker-fast worker-slow", "beat": "beat"}
    for name, processes in expected.items():
        assert (
            sorted((cluster.nodes[name].data / "run/sessions").read_text().split()[::2]) == processes.split()
        )
    for node in cluster.nodes.values():
        kept = [path for folder in ("postgres", "media", "pages") for path in (node.data / folder).rglob("*")]
        assert kept == []


def test_two_workers_and_two_beats_count_and_tell_once_and_either_is_enough(cluster, club):
    site = cluster.site

    def say(count):
        for number in range(count):
            site.api("POST", f"posts/{club.post_id}/comments", club.host, body=f"Remark {number}")

    def totals():
        post, me = site.api("GET", f"posts/{club.post_id}"), site.api("GET", "me", club.author)
        return post["commentCount"], me["unread"]

    say(20)
    eventually(lambda: totals() == (20, 20))
    cluster.nodes["work2"].launcher.terminate()
    cluster.nodes["work2"].launcher.wait()
    try:
        say(5)
        eventually(lambda: totals() == (25, 25))
    finally:
        cluster.nodes["work2"].start("--role=worker", "--role=beat")
    assert "Every counter is right" in cluster.nodes["work1"].run("recount", "--check").stdout


def test_reads_go_on_when_a_web_machine_is_stopped(cluster, club):
    cluster.nodes["web1"].launcher.terminate()
    cluster.nodes["web1"].launcher.wait()
    try:
        assert {cluster.site.http.get("/v1/me", headers=club.host).status_code for _ in range(10)} == {200}
    finally:
        cluster.nodes["web1"].start("--role=web")


def test_each_redis_holds_its_own_and_the_site_works_without_any_one(cluster, club):
    site, path = cluster.site, f"communities/{club.name}/posts"

    def kinds(name):
        with redis.Redis.from_url(cluster.redis[name].url) as client:
            return {
                re.match(rb"listing|generation|_kombu|", key)[0].decode() for key in client.scan_iter()
            } - {""}

    eventually(lambda: site.api("GET", f"{path}?limit={next(numbers) % 90 + 1}") and kinds("listings"))
    assert (kinds("cache"), kinds("listings")) == ({"generation"}, {"listing"})
    assert kinds("broker") == {"_kombu"}
    for name, server in cluster.redis.items():
        with server.killed():
            post = site.api("POST", path, club.author, title=f"Without {name}")
            assert site.api("GET", f"{path}?sort=new", club.author)["posts"][0]["postId"] == post["postId"]
            assert site.api("GET", f"{path}?sort=top", club.author)["posts"]
            assert "down" in site.http.get("/readyz").json().values()
        site.api("PUT", f"votes/{post['postId']}", club.host, dir=1)
        eventually(lambda post=post: site.api("GET", f"posts/{post['postId']}")["score"] == 2)


# Replicas


def test_the_replica_takes_searches_threads_and_listings(cluster, club):
    paths = {
        f"/v1/search?q=absent{club.name}": "search_postentry",
        f"/v1/posts/{club.post_id}/comments": "RECURSIVE",
        f"/r/{club.name}/new/": 'FROM "posts_post"',
    }
    for path, statement in paths.items():

        def is_seen(path=path, statement=statement):
            before = len(replica_log(cluster))
            assert cluster.site.http.get(path, headers=club.author).status_code == 200
            return statement in replica_log(cluster)[before:]

        eventually(is_seen)


def test_a_lagging_replica_hides_no_write_and_brings_back_no_removal(cluster, club):
    site, thread = cluster.site, f"posts/{club.post_id}/comments"
    rude = site.api("POST", thread, club.author, body="Rude")
    assert replica_is_used(cluster)
    with replay_paused(cluster):
        site.api("PUT", f"removals/{rude['commentId']}", club.host)
        site.api("POST", thread, club.host, body="Polite")
        for node in webs(cluster) * 4:
            for reader in (club.host, None):
                tree = node.api("GET", thread, reader)["tree"]
                assert [one["body"] for one in tree if one["status"] == "visible"] == ["Polite"]
            assert node.api("GET", f"users/{club.name}_host/comments", club.host)["comments"]
        assert cluster.replica.ask(
            f"SELECT status FROM comments_comment WHERE id = {int(rude['commentId'][3:], 36)}"
        ) == [("visible",)]
        metrics = {"Authorization": "Bearer sesame"}
        eventually(lambda: 'replica="replica-1"} 0.0' in site.http.get("/metrics", headers=metrics).text)
    assert replica_is_used(cluster)


REMOVED_MID_REQUEST = """
import httpx
from django.contrib.auth.models import AnonymousUser
from django.db import connections
from core.postgres import replicas
from posts.selectors import find_post

with replicas.reading():
    while replicas.read_alias() != "replica-1":
        replicas.catch_up()
    with connections["replica-1"].cursor() as replica:
        replica.execute("SELECT pg_wal_replay_pause()")
        while replica.execute("SELECT pg_get_wal_replay_pause_state()").fetchone() != ("paused",):
            pass
    httpx.put({url!r}, headers={headers!r}, trust_env=False, timeout=120).raise_for_status()
    print("It is", find_post(AnonymousUser(), {pk}).status)
"""


def test_a_request_that_chose_its_replica_before_a_removal_does_not_cache_the_old_row(cluster, club):
    url, pk = f"{cluster.site.url}/v1/removals/{club.post_id}", int(club.post_id[3:], 36)
    node = cluster.nodes["work1"]
    usual, node.env = node.env, node.env | {"UPTHREAD_REPLICA_URLS": cluster.replica.url}
    try:
        result = node.run("shell", "-c", REMOVED_MID_REQUEST.format(url=url, headers=club.host, pk=pk))
    finally:
        node.env = usual
        cluster.replica.ask("SELECT pg_wal_replay_resume()")
    assert "It is removed" in result.stdout, result.stderr
    assert cluster.site.api("GET", f"posts/{club.post_id}")["title"] is None


def test_a_dead_or_frozen_replica_is_bypassed_and_used_again_afterwards(cluster, club):
    def statuses():
        return {
            cluster.site.http.get(f"/r/{club.name}/new/", headers=club.host).status_code for _ in range(12)
        }

    assert replica_is_used(cluster)
    with cluster.replica.killed():
        assert statuses() == {200}
    assert replica_is_used(cluster)
    with frozen(cluster.replica.process, *cluster.replica.process.children()):
        assert statuses() == {200}
    assert replica_is_used(cluster)


# PgBouncer


def test_servers_go_through_pgbouncer_and_what_needs_a_session_goes_past_it(cluster, club, tmp_path):
    reached = set()
    for process in (process for node in cluster.nodes.values() for process in node.processes()):
        with suppress(psutil.NoSuchProcess):
            reached |= {one.raddr.port for one in process.net_connections("tcp") if one.raddr}
    servers = (cluster.pooler, cluster.primary, cluster.replica)
    assert [server.port in reached for server in servers] == [True, False, False]
    with closing(cluster.site.log_in(f"{club.name}_author")) as browser:
        assert browser.get("/v1/me/export").content.startswith(b"PK")  # which reads by iterators
    row = {"id": f"p{club.name}", "subreddit": club.name, "title": "From afar", "created_utc": 1_400_000_000}
    (tmp_path / "dump.ndjson").write_text(json.dumps(row))
    assert (
        "Posts imported: 1"
        in cluster.nodes["work1"].run("import_archive", "--merge", tmp_path / "dump.ndjson").stdout
    )
    assert cluster.site.api("GET", f"posts/t3_p{club.name}")["title"] == "From afar"


# The bucket


def test_private_media_stays_private(cluster, club):
    site = cluster.site
    picture = upload(site, club.author, image_file()).json()
    assert site.http.get(picture["url"]).status_code == 404
    post = site.api(
        "POST", f"communities/{club.name}/posts", club.author, title="Mine", mediaId=picture["mediaId"]
    )
    answer = site.http.get(picture["thumbnailUrl"])
    assert (answer.headers["Content-Type"], answer.headers["Cache-Control"]) == (
        "image/webp",
        "private, max-age=600",
    )
    assert (answer.headers["X-Content-Type-Options"], answer.content[8:12]) == ("nosniff", b"WEBP")
    assert "Signature" not in str(answer.headers.multi_items())
    node = cluster.nodes["web1"]
    assert node.logged(node.http.get(picture["thumbnailUrl"]))["route"] == "/media/<uuid:media_id>/thumbnail"

    site.api("PATCH", f"communities/{club.name}", club.host, access="private")
    assert [site.http.get(picture["url"], headers=who).status_code for who in (None, club.host)] == [404, 200]
    stored = [name for name in cluster.bucket.names() if picture["mediaId"].replace("-", "") in name]
    assert stored
    for name in stored:
        assert (
            httpx.get(f"http://127.0.0.1:{cluster.bucket.port}/forum/{name}", trust_env=False).status_code
            == 403
        )
    assert site.http.get("/authorised-object", headers={"X-Object-Url": site.url}).status_code == 404

    site.api("PUT", f"communities/{club.name}/members/{club.name}_author", club.host)
    site.api("DELETE", f"posts/{post['postId']}", club.author)
    eventually(lambda: not set(stored) & set(cluster.bucket.names()))


def test_a_video_is_converted_on_one_machine_and_played_in_ranges_from_another(cluster, club):
    site = cluster.site
    video = upload(site, club.author, clip()).json()
    eventually(lambda: site.api("GET", f"media/{video['mediaId']}", club.author)["state"] == "ready")
    whole = site.http.get(video["url"], headers=club.author)
    part = site.http.get(video["url"], headers=club.author | {"Range": "bytes=4-7"})
    assert (whole.headers["Content-Type"], part.status_code, part.content) == ("video/mp4", 206, b"ftyp")
    assert part.headers["Content-Range"] == f"bytes 4-7/{len(whole.content)}"


def test_while_the_bucket_is_down_files_are_refused_and_everything_else_goes_on(cluster, club):
    site, node = cluster.site, cluster.nodes["web1"]
    picture = upload(site, club.author, image_file()).json()
    with cluster.bucket.killed(), closing(site.log_in(f"{club.name}_author")) as browser:
        for answer in (
            upload(site, club.author, image_file()),
            site.http.get(picture["url"], headers=club.author),
        ):
            assert (answer.status_code, "Files cannot be" in answer.text) == (503, True)
        form = {"kind": "media", "title": "A title worth keeping"}
        page = browser.post(
            f"/r/{club.name}/submit/", data=form, files={"file": ("a.png", image_file().read())}
        )
        assert (page.status_code, "A title worth keeping" in page.text) == (503, True)
        article = publish(site, club)
        assert "Paragraph 39" in node.http.get(article["url"]).text
        site.api("POST", f"posts/{club.post_id}/comments", club.host, body="Still here")
        eventually(lambda: site.api("GET", "me", club.author)["unread"] == 1)
    eventually(lambda: f"pages{article['url']}index.html" in cluster.bucket.names())
    time.sleep(REST_AFTER_FAILURE)
    eventually(lambda: upload(site, club.author, image_file()).is_success)
    assert cluster.primary.ask("SELECT name FROM core_outboxevent WHERE parked") == []


def test_a_backup_brings_the_whole_site_back_onto_one_machine(cluster, club, tmp_path):
    picture = upload(cluster.site, club.author, image_file()).json()["url"]
    stored = cluster.site.http.get(picture, headers=club.author).raise_for_status().content
    assert cluster.nodes["work1"].run("backup", tmp_path / "site.zip").returncode == 0
    with Site(tmp_path) as single:
        assert single.run("restore", tmp_path / "site.zip").returncode == 0
        single.start()
        assert single.http.get(picture, headers=club.author).content == stored
        assert single.api("GET", f"posts/{club.post_id}")["body"] == "First words"


# Varnish


@pytest.mark.parametrize("act", ["remove", "edit", "close"])
def test_the_cdn_is_purged(cluster, club, act):
    site, article = cluster.site, publish(cluster.site, club)
    pages = {club.post["permalink"]: "First words", f"/r/{club.name}/": "First words"}
    pages |= {f"/u/{club.name}_author/": "First words", f"/r/{club.name}/.rss": "First words"}
    if act == "close":
        pages[article["url"]] = "Paragraph 39"
    eventually(lambda: not purges_waiting(cluster))
    for path, text in pages.items():
        eventually(lambda path=path, text=text: is_hit(answer := site.http.get(path)) and text in answer.text)
    match act:
        case "remove":
            site.api("PUT", f"removals/{club.post_id}", club.host)
        case "edit":
            site.api("PATCH", f"posts/{club.post_id}", club.author, body="Second thoughts")
        case "close":
            site.api("PATCH", f"communities/{club.name}", club.host, access="private")
    eventually(lambda: not purges_waiting(cluster, "payload -> 'is_repeat' = 'false'"))
    assert [path for path, text in pages.items() if text in site.http.get(path).text] == []


def test_a_purge_waits_for_the_cdn_and_a_stranger_cannot_send_one(cluster, club):
    site, node = cluster.site, cluster.nodes["web1"]
    for headers in ({}, {"X-Purge-Key": "guess"}):
        assert site.http.request("PURGE", "/", headers={"Cache-Tag": "access", **headers}).status_code == 403
    ours = f"payload -> 'tags' ? '{club.post_id}'"

    def complaints():
        logs = (cluster.nodes[name].data / "logs/worker-slow.log" for name in ("work1", "work2"))
        return sum(log.read_text().count("Events for purges are waiting") for log in logs)

    with cluster.cdn.killed():
        before = complaints()
        node.api("PUT", f"removals/{club.post_id}", club.host)
        eventually(lambda: complaints() > before + 3)
        assert set(purges_waiting(cluster, ours)) == {(0,)}
    eventually(lambda: not purges_waiting(cluster, ours))
