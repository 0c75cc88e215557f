"""Comments whose post or parent is missing, or comes in a later import."""

from random import Random

import pytest
from django.utils.http import int_to_base36

from comments.models import Comment
from interop.archives import loader, planning
from interop.models import Gap
from tests.archives.steps import comment, figures, outline, post
from tests.doors import in_threads, work
from tests.search.steps import found

pytestmark = pytest.mark.django_db


@pytest.mark.slow
def test_a_chain_of_3000_replies_with_siblings_along_it(load, visitor, monkeypatch):
    rows, parent = [post(), comment("long", body="x" * 50_000)], "t3_p1"
    for depth in range(3001):
        ids = [int_to_base36(10**7 + 3 * depth + n) for n in range(1 + (depth * depth % 7 == 2))]
        rows += [comment(id, parent) for id in ids]
        last, parent = parent, f"t1_{ids[-1]}"
    monkeypatch.setattr(planning, "MAX_DEPTH", 3000)
    assert "levels deep" in load(rows[::-1])
    assert visitor.read(f"comments/{last}")["depth"] == 2999
    assert len(visitor.read("comments/t1_long")["body"]) == 50_000


def test_an_orphan_hangs_under_a_placeholder_until_its_parent_arrives(load, visitor, author):
    output = load([post(), comment("c3", "t1_c2"), comment("c4", "t1_c3")])
    assert "Placeholders made for missing comments: 1" in output
    assert outline() == [("t1_c2", 0, None), ("t1_c3", 1, "Comment c3"), ("t1_c4", 2, "Comment c4")]
    reply = author.comment("t3_p1", "Meanwhile", "t1_c4")["commentId"]
    work()
    outline()
    assert "Earlier placeholders filled: 1" in load([comment("c2", "t1_c1", body="Samovar", score=9)])
    assert outline()[:2] == [("t1_c1", 0, None), ("t1_c2", 1, "Samovar")]
    load([comment("c1")])
    assert [(id, depth) for id, depth, _ in outline()] == [
        *((f"t1_c{n + 1}", n) for n in range(4)),
        (reply, 4),
    ]
    assert (visitor.read("posts/t3_p1")["commentCount"], visitor.read("users/bo")["karma"]) == (5, 12)
    assert found(visitor, "samovar", type="comments") == ["t1_c2"]
    assert not Gap.objects.exists()


def test_comments_wait_under_a_placeholder_for_their_post(load, visitor):
    assert "Placeholders made for missing posts: 1" in load(
        [comment("c1", stickied=True), comment("c2", score=5)]
    )
    work()
    assert (visitor.read("posts/t3_p1")["title"], visitor.listed("communities/kites/posts")) == (None, [])
    assert "Comment c1" in visitor.page("/r/Kites/comments/p1/first_flight/c1/")
    poll = {"options": [{"text": "Yes"}, {"text": "No"}]}
    load([post(link_flair_text="News", stickied=True, poll_data=poll), post(id="p2")])
    work()
    filled = visitor.read("posts/t3_p1")
    assert [filled[key] for key in ("title", "score", "commentCount", "pinned")] == [
        "First flight",
        12,
        2,
        True,
    ]
    assert (filled["flair"]["text"], len(filled["poll"]["options"])) == ("News", 2)
    assert (
        sorted(visitor.listed("communities/all/posts"))
        == sorted(found(visitor, "flight"))
        == ["t3_p1", "t3_p2"]
    )
    assert outline()[0][0] == "t1_c1"


def test_a_parent_that_arrives_deleted_stays_so(load):
    load([post(), comment("c1", body="[deleted]"), comment("c3", "t1_c2")])
    load([comment("c2", "t1_c1", body="[deleted]")])
    load([comment("c2", "t1_c1")])
    assert outline() == [("t1_c1", 0, None), ("t1_c2", 1, None), ("t1_c3", 2, "Comment c3")]


def test_a_loop_is_refused_within_one_import_and_across_two(load):
    output = load([post(), comment("a1", "t1_a2"), comment("a2", "t1_a1"), comment("c2", "t1_c1")])
    assert "its own ancestor: 2" in output
    assert "its own ancestor: 2" in load([post(), comment("c1", "t1_c3"), comment("c3", "t1_c2")])
    assert outline() == [("t1_c1", 0, None), ("t1_c2", 1, "Comment c2")]


def test_a_placeholder_stays_where_its_replies_would_end_too_deep(load, monkeypatch):
    monkeypatch.setattr(planning, "MAX_DEPTH", 4)
    load([post(), comment("a1"), comment("a2", "t1_a1"), comment("c2", "t1_c1"), comment("c3", "t1_c2")])
    assert "levels deep: 1" in load([post(), comment("c1", "t1_a2")])
    assert "levels deep: 1" in load([comment("c1", "t1_a1"), comment("c4", "t1_c3")])
    assert ("t1_c3", 3, "Comment c3") in outline()


@pytest.mark.parametrize("seed", range(3))
def test_any_split_of_a_thread_over_imports_and_batches_gives_the_same_tree(load, visitor, monkeypatch, seed):
    monkeypatch.setattr(loader, "BATCH_SIZE", 4)
    random, rows = Random(seed), [post()]
    numbers = random.sample(range(1, 1000), 40)
    for number in numbers if seed else sorted(numbers):
        above = random.choice(rows[-6:])
        parent = f"t1_{above['id']}" if "body" in above else "t3_p1"
        rows.append(
            comment(
                int_to_base36(number), parent, body=random.choice(["Yes", "No", "[deleted]", "[removed]"])
            )
        )
    random.shuffle(rows)
    for part in (rows[:14], rows[14:28], rows[28:]):
        assert figures(load(part))["Skipped"] == 0
    comments = [row for row in rows if "body" in row]
    stored = {str(one.thing_id): str(one.answers) for one in Comment.objects.all()}
    assert stored == {f"t1_{row['id']}": row["parent_id"] for row in comments}
    shown = {one["commentId"] for one in visitor.every_comment("t3_p1") if one["body"]}
    assert shown == {f"t1_{row['id']}" for row in comments if row["body"] in ("Yes", "No")}


@pytest.mark.django_db(transaction=True)
def test_a_reply_that_lands_just_before_the_move_goes_along(load, author, monkeypatch):
    def reply_then_lock(*arguments, **options):
        monkeypatch.setattr(Comment.objects, "lock_lines", lock)
        in_threads(lambda parent: author.comment("t3_p1", "Meanwhile", parent), ["t1_c3"])
        lock(*arguments, **options)

    load([post(), comment("c1"), comment("c3", "t1_c2")], flags=["--jobs=1"])
    lock = Comment.objects.lock_lines
    monkeypatch.setattr(Comment.objects, "lock_lines", reply_then_lock)
    load([comment("c2", "t1_c1")], flags=["--jobs=1"])
    assert outline()[-1][1:] == (3, "Meanwhile")
