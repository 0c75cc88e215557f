"""Holds the database to what the site acknowledged."""

import subprocess
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

from benchmarks.drill.ledger import Request
from benchmarks.drill.rig import LAUNCHER, Rig

Ask = Callable[[str], Iterable[tuple[Any, ...]]]

VOTES = "SELECT username, kind, thing_id, dir FROM votes_vote JOIN accounts_user ON id = user_id"
# Each comment tells the author of what it answers, unless that is its own.
WRONG_NOTICES = """
    SELECT count(*) FROM comments_comment AS comment
    JOIN posts_post AS post ON post.id = comment.post_id
    LEFT JOIN comments_comment AS parent ON parent.id = comment.parent_id
    LEFT JOIN (SELECT comment_id, count(*) AS told FROM inbox_notice GROUP BY 1) AS notices
        ON notices.comment_id = comment.id
    WHERE coalesce(told, 0) <> (coalesce(parent.author_id, post.author_id) <> comment.author_id)::int
"""


def not_stored_once(acknowledged: Iterable[Request], ask: Ask) -> int:
    texts = Counter(text for (text,) in ask("SELECT body FROM comments_comment"))
    texts.update(text for (text,) in ask("SELECT title FROM posts_post"))
    votes = {(name, f"t{kind}", pk): direction for name, kind, pk, direction in ask(VOTES)}
    removed = {pk for (pk,) in ask("SELECT id FROM posts_post WHERE status = 'removed'")}

    def is_stored(request: Request) -> bool:
        body, (kind, _, number) = request.body or {}, request.path.rpartition("/")[2].partition("_")
        if request.kind == "vote":
            return bool(votes.get((request.who, kind, int(number, 36))) == body["dir"])
        if request.kind == "removal":
            return int(number, 36) in removed
        return texts[body.get("body") or body["title"]] == 1

    return sum(not is_stored(request) for request in acknowledged)


def wrong_notices(ask: Ask) -> int:
    return int(next(iter(ask(WRONG_NOTICES)))[0])


def recount_passes(rig: Rig) -> bool:
    command = [*LAUNCHER, "recount", "--check", f"--data-dir={rig.data}"]
    return subprocess.run(command, capture_output=True, check=False).returncode == 0
