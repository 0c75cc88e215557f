"""The primary is lost, and its synchronous replica takes over."""

from contextlib import closing
from functools import partial

import redis

from benchmarks.servers.databases import primary, replica_of, url_of
from core.postgres.replicas import STATES
from tests.live.site import Site, eventually


def test_reads_go_on_and_writes_resume_with_no_restart(everything, tmp_path):
    with primary() as first, replica_of(first, synchronous=True) as second:
        settings = {"DATABASE_URL": url_of(first, second), "UPTHREAD_REPLICA_URLS": second.url}
        with Site(tmp_path, UPTHREAD_SCREENING="off", UPTHREAD_METRICS_TOKEN="sesame", **settings) as site:
            site.start()
            mira, omar = site.sign_up("mira"), site.sign_up("omar")
            site.api("POST", "communities", mira, name="tea")
            post = site.api("POST", "communities/tea/posts", mira, title="Oolong")
            thread, processes = f"posts/{post['postId']}/comments", (site.data / "run/sessions").read_text()
            with closing(site.log_in("omar")) as browser:
                site.api("POST", thread, omar, body="Before")
                letters = [
                    browser.post(path, data={"to": "mira", "subject": "Hi", "body": "Sent"}).headers[
                        "Location"
                    ]
                    for path in ("/message/compose/", "/r/tea/about/message/")
                ]
                eventually(lambda: site.api("GET", "search?q=oolong")["results"])
                metrics = partial(site.http.get, "/metrics", headers={"Authorization": "Bearer sesame"})
                eventually(lambda: 'replica="replica-1"} 1.0' in metrics().text)
                first.kill()

                for path in ["/", "/r/tea/top/", post["permalink"], "/u/mira/", "/search/?q=oolong"] * 4:
                    page = browser.get(path).raise_for_status().text
                    assert "Oolong" in page
                    assert 'data-js-user="omar"' in page
                assert ["Sent" in browser.get(path).raise_for_status().text for path in letters] == [True] * 2
                # Nothing could vouch for it, so no cache may keep it.
                unproven = site.http.get("/u/omar/")
                assert ("Before" in unproven.text, unproven.headers["Cache-Control"]) == (
                    True,
                    "private, no-cache",
                )
                assert (
                    site.http.post(f"/v1/{thread}", headers=omar, json={"body": "During"}).status_code == 503
                )
                # With the workers' note gone, it might be hours behind.
                with redis.from_url(site.store("REDIS_URL")) as cache:
                    cache.delete(STATES)
                assert browser.get("/u/mira/comments/").status_code == 503

            assert second.ask("SELECT pg_promote(wait_seconds => 120)") == [(True,)]
            once = omar | {"Idempotency-Key": "after"}
            eventually(
                lambda: site.http.post(f"/v1/{thread}", headers=once, json={"body": "After"}).is_success
            )
            eventually(lambda: "After" in site.http.get("/v1/inbox", headers=mira).text)
            notices = site.api("GET", "inbox", mira)["items"]
            assert sorted(notice["body"] for notice in notices) == ["After", "Before", "Sent"]
            eventually(lambda: site.api("GET", "me", mira)["unread"] == 3)
            assert [one["body"] for one in site.api("GET", f"{thread}?sort=old")["tree"]] == [
                "Before",
                "After",
            ]
            assert "Every counter is right" in site.run("recount", "--check").stdout
            assert (site.data / "run/sessions").read_text() == processes
