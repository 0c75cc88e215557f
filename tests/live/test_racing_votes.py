import hashlib
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import psycopg

from tests.live.site import Site, eventually

VOTERS, REQUESTS_EACH, THREADS = 40, 42, 16


def add_voters(database):
    """Straight into the database, since signing up is slow on purpose."""
    for n in range(VOTERS):
        [(user_id,)] = database.execute(
            """INSERT INTO accounts_user (username, password, email, is_active, is_staff, is_superuser,
                is_imported, created_at, post_karma, comment_karma)
            VALUES (%s, '!', '', true, false, false, false, now(), 0, 0) RETURNING id""",
            [f"voter{n}"],
        )
        database.execute(
            "INSERT INTO accounts_apitoken (user_id, name, digest, created_at) VALUES (%s, '', %s, now())",
            [user_id, hashlib.sha256(f"token{n}".encode()).hexdigest()],
        )
    return [{"Authorization": f"Bearer token{n}"} for n in range(VOTERS)]


def kill_the_worker_inside_a_tally(site, database):
    """Holding the post's row stops the tally after it has taken its deltas and before it has added them."""
    with psycopg.connect(site.store("DATABASE_URL")) as holder:
        holder.execute("SELECT FROM posts_post FOR NO KEY UPDATE")
        blocked = "SELECT 1 FROM pg_stat_activity WHERE %s = ANY(pg_blocking_pids(pid))"
        eventually(lambda: database.execute(blocked, [holder.info.backend_pid]).fetchone())
        site.process("worker-fast").kill()


def test_thousands_of_racing_votes_with_a_worker_killed_midway_equal_a_recount(tmp_path):
    with Site(tmp_path, UPTHREAD_RATE_LIMITS="off") as site:
        site.start()
        author = site.sign_up("author")
        site.api("POST", "communities", author, name="tea")
        post_id = site.api("POST", "communities/tea/posts", author, title="Vote here")["postId"]
        comments = [site.api("POST", f"posts/{post_id}/comments", author, body="Or here") for _ in range(2)]
        routes = {post_id: "posts", **{comment["commentId"]: "comments" for comment in comments}}

        with psycopg.connect(site.store("DATABASE_URL"), autocommit=True) as database:
            rng, voters = random.Random(3), add_voters(database)
            # A voter's requests are neighbours in the list, so they race with each other.
            votes = [
                vote
                for voter in voters
                for _ in range(REQUESTS_EACH)
                for vote in [(voter, rng.choice(list(routes)), rng.choice([1, 1, 0, -1]))]
                * rng.choice([1, 1, 2])
            ]
            with ThreadPoolExecutor(THREADS) as pool:
                sent = [
                    pool.submit(site.api, "PUT", f"votes/{thing}", voter, dir=d) for voter, thing, d in votes
                ]
                sent[len(sent) // 3].result()
                kill_the_worker_inside_a_tally(site, database)
                assert [request.result() for request in sent] == [None] * len(votes)
            eventually(lambda: not database.execute("SELECT 1 FROM votes_delta").fetchone())

        assert len(votes) > 2000
        karma = 0
        for thing_id, route in routes.items():
            final = Counter(site.api("GET", f"{route}/{thing_id}", voter)["myVote"] for voter in voters)
            public = site.api("GET", f"{route}/{thing_id}")
            assert (public["ups"], public["downs"]) == (final[1] + 1, final[-1])
            karma += final[1] - final[-1]
        assert site.api("GET", "me", author)["karma"] == karma
        assert site.run("recount", "--check").returncode == 0
