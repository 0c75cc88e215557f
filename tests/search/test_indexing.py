"""The contract of both back ends: the index follows the database, and can be made again."""

import pytest

from comments.importing import graft_comments
from core.events import drain
from core.models import OutboxEvent
from posts.models import Post
from search import rebuilding
from search.backends import backend
from search.backends.interface import Subject
from search.tasks import index_backlog, index_changes
from tests.doors import work
from tests.factories import PostFactory
from tests.search.steps import found, reindex

pytestmark = pytest.mark.usefixtures("each_backend")


def stored(subject=Subject.POSTS):
    return backend().stored_ids(subject, after=0, most=100)


def test_one_turn_of_the_worker_is_enough(post_id, author, visitor):
    comment_id = author.comment(post_id, "Oolong")["commentId"]
    assert found(visitor, "oolong") == []
    index_changes()
    assert (found(visitor, "oolong"), found(visitor, "oolong", type="comments")) == ([post_id], [comment_id])


def test_an_import_does_not_outrun_the_index(import_rows, visitor, monkeypatch):
    def look_then_store(comments, **options):
        seen.append(len(found(visitor, "kettle", type="comments")))
        graft_comments(comments, **options)

    seen = []
    monkeypatch.setattr("interop.archives.loader.BATCH_SIZE", 1)
    monkeypatch.setattr("interop.archives.storing.graft_comments", look_then_store)
    import_rows({"id": "p", "title": "Holder"}, *({"id": f"c{n}", "body": "Kettle"} for n in range(7)))
    assert [*seen, len(found(visitor, "kettle", type="comments"))] == [0, 1, 3, 5, 7]
    assert rebuilding.unfinished() == {}, "a new site's first import is not indexed a second time"


def test_a_turn_at_the_index_is_short_and_the_rest_follows(tea, author, visitor, monkeypatch):
    monkeypatch.setattr("search.batches.MOST_BYTES", 1000)
    for _ in range(5):
        author.submit(body="kettle " * 100)
    drain("search")
    assert len(found(visitor, "kettle")) == 2
    work()
    assert len(found(visitor, "kettle")) == 5


def test_deleted_words_leave_the_index(tea, author, moderator):
    moderator.api("POST", "communities", {"name": "coffee"})
    original = author.submit(title="samovar")["postId"]
    author.submit("coffee", title="samovar", crosspostOf=original)
    work()
    author.api("DELETE", f"posts/{original}")
    work()
    assert len(stored()) == 1
    # Were its title allowed again, the crosspost would be found by whatever the index still held.
    Post.objects.update(borrows_title=False)
    assert found(author, "samovar") == []


def test_reindex_mends_the_index_and_answers_all_the_while(tea, author, visitor, monkeypatch):
    kept = [author.submit(title="Kettle")["postId"] for _ in range(3)]
    work()
    lost = PostFactory(community=tea, title="Kettle")
    stray = PostFactory(community=tea, title="Kettle")
    reindex()
    stray.delete()
    backend().write(Subject.POSTS, [], gone=[lost.pk])

    def look_then_advance(advance=rebuilding.advance):
        seen.append(set(kept) <= set(found(visitor, "kettle")))
        return advance()

    seen = []
    monkeypatch.setattr("search.batches.MOST_ITEMS", 1)
    monkeypatch.setattr(rebuilding, "advance", look_then_advance)
    output = reindex()
    assert (len(seen) > 5, all(seen)) == (True, True)
    assert "Posts: 2 of 4" in output
    assert output.endswith("The search index is rebuilt (communities: 1, posts: 4, comments: 0).\n")
    assert stored() == sorted(Post.objects.values_list("pk", flat=True))


def test_a_site_from_before_search_or_with_an_older_format_builds_its_index(post_id, visitor, monkeypatch):
    index_backlog()
    OutboxEvent.objects.all().delete()
    later = PostFactory(title="Oolong")
    index_backlog()
    assert str(later.thing_id) not in found(visitor, "oolong")
    monkeypatch.setattr(rebuilding, "FORMAT", rebuilding.FORMAT + 1)
    index_backlog()
    while rebuilding.unfinished():
        index_backlog()
    assert set(found(visitor, "oolong")) == {post_id, str(later.thing_id)}
