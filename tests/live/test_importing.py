"""An import with its worker processes, beside a running site."""

import signal
import subprocess

import psutil
import psycopg

from benchmarks.dumps import Dump
from tests.archives.steps import comment, figures, lines, post
from tests.live.site import PATIENCE, Site, eventually, running

LAST = {"subreddit": "kites", "author": "Last", "link_id": "t3_zzzzzzz", "parent_id": None}
BLOCKED = "SELECT count(*) FROM pg_locks WHERE locktype = 'transactionid' AND NOT granted"


def test_it_can_be_interrupted_killed_and_repeated_while_people_write(tmp_path):
    files = [*Dump("kites", first_id=36**5).write(tmp_path, 5000), tmp_path / "last"]
    files[-1].write_bytes(lines([comment("c1", **LAST)]))
    (first := tmp_path / "first").write_bytes(lines([post(id="zzzzzzz", subreddit="kites", author="Last")]))
    with Site(tmp_path, UPTHREAD_RATE_LIMITS="off") as site:
        site.start()
        writer = site.sign_up("writer")
        assert site.run("import_archive", first).returncode == 0
        command = [site.program, "import_archive", *files, "--jobs=2", "--data-dir", site.data]

        def stopped_by(request, while_held):
            """A lock on the last author holds it up, so that it cannot finish first."""
            with psycopg.connect(site.store("DATABASE_URL")) as holder:
                holder.execute("SELECT FROM accounts_user WHERE username = 'reddit:Last' FOR UPDATE")
                process = subprocess.Popen(command, env=site.env, stderr=subprocess.PIPE, text=True)
                eventually(lambda: holder.execute(BLOCKED).fetchone()[0])
                workers = psutil.Process(process.pid).children()
                while_held()
                process.send_signal(request)
                if request == signal.SIGKILL:
                    eventually(lambda: not running(workers))
            said = process.communicate(timeout=PATIENCE)[1]
            assert (len(workers), running(workers)) == (2, [])
            return process.returncode, said

        def write_and_import():
            [oldest, *_] = eventually(
                lambda: site.api("GET", "communities/kites/posts?sort=top&t=all")["posts"][1:]
            )
            site.api("POST", f"posts/{oldest['postId']}/comments", writer, body="Meanwhile")
            assert "Another import is running" in site.run("import_archive", first).stderr

        assert stopped_by(signal.SIGKILL, write_and_import)[0] == -signal.SIGKILL
        assert site.http.get("/v1/comments/t1_c1").status_code == 404
        status, said = stopped_by(signal.SIGINT, lambda: None)
        assert (status, "carries on from there" in said, "Traceback" in said) == (130, True, False)

        counts = figures(site.run("import_archive", *files).stdout)
        assert (counts["Rows read"], counts["Skipped"], counts["Already here"] > 1000) == (5252, 0, True)
        with psycopg.connect(site.store("DATABASE_URL")) as database:
            [(stored, unindexed)] = database.execute(
                """
                SELECT count(*), count(*) FILTER (WHERE status = 'visible' AND entry.id IS NULL)
                FROM comments_comment LEFT JOIN search_commententry AS entry USING (id)
                """
            )
        assert (stored, unindexed) == (5002, 0)
        assert site.run("recount", "--check").returncode == 0
