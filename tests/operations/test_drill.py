"""The drill itself measures time, so it is not run here. Its audit has to be able to fail."""

from django.db import connection

from benchmarks.drill import audit
from benchmarks.drill.ledger import Request
from inbox.models import Notice
from tests.doors import work


def ask(statement):
    with connection.cursor() as cursor:
        return cursor.execute(statement).fetchall()


def test_the_audit_finds_writes_that_are_lost_or_doubled(post_id, stranger, moderator):
    def wrong(kind, path="", **body):
        return audit.not_stored_once([Request(kind, path, body=body, who="stranger")], ask)

    for text in ("Once", "Twice", "Twice"):
        stranger.comment(post_id, text)
    stranger.vote(post_id, 1)
    assert [wrong("comment", body=text) for text in ("Once", "Twice", "Never")] == [0, 1, 1]
    assert [wrong("post", title=text) for text in ("Oolong at 90 degrees", "Never")] == [0, 1]
    assert [wrong("vote", f"/v1/votes/{post_id}", dir=way) for way in (1, -1)] == [0, 1]
    assert wrong("removal", f"/v1/removals/{post_id}") == 1
    moderator.api("PUT", f"removals/{post_id}")
    assert wrong("removal", f"/v1/removals/{post_id}") == 0


def test_the_audit_finds_a_missing_notice(post_id, author, stranger):
    author.comment(post_id)
    stranger.comment(post_id)
    work()
    assert audit.wrong_notices(ask) == 0
    Notice.objects.all().delete()
    assert audit.wrong_notices(ask) == 1
