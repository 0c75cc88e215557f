import io
import json
from datetime import UTC, datetime

import pytest
from django.core.management import CommandError, call_command
from django.utils.http import int_to_base36

from comments.models import Comment
from interop.archives import loader, reader
from posts.models import Post
from tests.doors import Caller, flatten, work, wrong_counters
from tests.factories import PASSWORD

pytestmark = pytest.mark.django_db

TIME = 1_400_000_000


def post(**fields):
    row = {
        "id": "p1",
        "subreddit": "Kites",
        "author": "Ada",
        "created_utc": TIME,
        "score": 12,
        "is_self": True,
    }
    return row | {"title": "First flight", "selftext": "It flew."} | fields


def comment(id, parent="t3_p1", **fields):
    row = {"id": id, "link_id": "t3_p1", "parent_id": parent, "subreddit": "Kites", "author": "Bo"}
    return row | {"created_utc": TIME + 60, "score": 1, "body": f"Comment {id}"} | fields


def run(*arguments):
    call_command("import_archive", *arguments, stdout=(output := io.StringIO()), stderr=output)
    assert Comment.objects.find_problems() == ([], [], [], [], [])
    assert wrong_counters() == []
    return output.getvalue()


@pytest.fixture
def load(tmp_path):
    def load(*files, flags=()):
        paths = [tmp_path / f"dump{n}.ndjson" for n in range(len(files))]
        for path, rows in zip(paths, files, strict=True):
            lines = (row if isinstance(row, bytes) else json.dumps(row).encode() for row in rows)
            path.write_bytes(b"\n".join(lines))
        return run(*paths, *flags)

    return load


def outline():
    return [
        (c["commentId"], c["depth"], c["body"])
        for c in flatten(Caller().read("posts/t3_p1/comments")["tree"])
    ]


def test_ids_times_scores_and_shape_survive_any_order_of_files_and_rows(load, visitor):
    comments = [
        comment("c3", "t1_c2", score=-4),
        comment("c2", "t1_c1"),
        comment("c1", score=7),
        comment("c4"),
    ]
    assert "Comments imported: 4" in load(comments, [post(edited=True)])
    imported = visitor.read("posts/t3_p1")
    assert imported["permalink"] == "/r/Kites/comments/p1/first_flight/"
    assert datetime.fromisoformat(imported["createdAt"]) == datetime.fromtimestamp(TIME, UTC)
    assert (imported["score"], imported["commentCount"], imported["edited"]) == (12, 4, True)
    assert [(id, depth) for id, depth, _ in outline()] == [
        ("t1_c1", 0),
        ("t1_c2", 1),
        ("t1_c3", 2),
        ("t1_c4", 0),
    ]
    assert [visitor.read("comments/t1_c3")[key] for key in ("score", "ups", "downs")] == [-4, 0, 4]


def test_imported_posts_join_warm_listings_and_take_replies_and_votes(load, visitor, author):
    assert visitor.listed("communities/all/posts") == []
    load([post(archived=True), comment("c1")])
    work()
    assert visitor.listed("communities/all/posts") == ["t3_p1"]
    author.comment("t3_p1", "Years later", "t1_c1")
    author.vote("t3_p1", 1)
    work()
    assert visitor.read("posts/t3_p1")["score"] == 13
    load([comment("c2", "t1_c1", score=0)])
    assert [body for _, _, body in outline()] == ["Comment c1", "Years later", "Comment c2"]


def test_an_imported_author_is_a_placeholder_that_nobody_becomes(load, visitor):
    load([post(), comment("c1", author="ADA")])
    assert [visitor.read("comments/t1_c1")[key] for key in ("author", "authorImported")] == ["Ada", True]
    assert visitor.read("users/ada")["karma"] == 13
    for name in ("Ada", "reddit:Ada"):
        for password in ("", "!", PASSWORD):
            visitor.api("POST", "tokens", {"username": name, "password": password}, expect=401)
    visitor.api("POST", "accounts", {"username": "ada", "password": PASSWORD}, expect=201)
    assert visitor.listed("users/ada/posts") == []
    assert "First flight" in visitor.page("/u/reddit:Ada/")


def test_repeats_change_nothing_and_every_row_is_accounted_for(load):
    rows = [post(), comment("p1"), comment("c1"), comment("c1", body="Edited later")]
    assert (
        "Rows read: 4\nPosts imported: 1\nComments imported: 2\nAlready here: 0\nRepeated in the files: 1"
        in load(rows)
    )
    before = outline()
    assert "Posts imported: 0\nComments imported: 0\nAlready here: 3\nRepeated in the files: 1" in load(rows)
    assert outline() == before == [("t1_p1", 0, "Comment p1"), ("t1_c1", 0, "Edited later")]


@pytest.mark.parametrize(
    "drift",
    [
        {"created_utc": str(TIME + 60), "score": "1"},
        {"created_utc": TIME + 60.0, "created": 5, "edited": float("nan")},
        {"parent_id": int("c1", 36)},
        {"id": "C2", "link_id": "p1", "subreddit": None},
        {"body": "\r\nComment\x00 c2\ud83d\r\n"},
    ],
)
def test_drifting_types_give_the_same_comment(load, visitor, drift):
    load([post(), comment("c1", None, score=None), comment("c2", "t1_c1") | drift])
    assert outline() == [("t1_c1", 0, "Comment c1"), ("t1_c2", 1, "Comment c2")]
    assert [visitor.read("comments/t1_c2")[key] for key in ("score", "createdAt")] == [
        1,
        "2014-05-13T16:54:20Z",
    ]


def test_a_bom_crlf_and_empty_lines_make_no_difference(load):
    rows = [
        b"\xef\xbb\xbf" + json.dumps(post()).encode() + b"\r",
        b"\r",
        b"  ",
        json.dumps(comment("c1")).encode(),
    ]
    assert "Rows read: 2\nPosts imported: 1\nComments imported: 1" in load([*rows, b"", b""])


def test_escaping_is_undone_once_unless_the_file_shows_that_it_has_none(load, visitor):
    escaped = [post(title="R&amp;D"), comment("c1", body="&gt; a &lt; b &amp;#x200B; &amp;lt;")]
    load(escaped, [comment("c2", body="`&amp;`"), comment("c3", body="> quoted")])
    assert visitor.read("posts/t3_p1")["title"] == "R&D"
    assert [body for _, _, body in outline()] == ["> quoted", "`&amp;`", "> a < b &#x200B; &lt;"]


def test_what_was_taken_down_is_not_republished(load, staff):
    load(
        [
            post(),
            post(id="p2", title="Regret", removed_by_category="moderator"),
            comment("c1", author="[deleted]", body="[deleted]"),
            comment("c2", "t1_c1", author="[deleted]"),
            comment("c3", body="[removed]"),
            comment("c4", body="Regret", _meta={"was_deleted_later": True}),
            comment("c5", body="[deleted]"),
            comment("c5", body="Regret"),
        ]
    )
    assert outline() == [("t1_c1", 0, None), ("t1_c2", 1, "Comment c2")]
    assert "Regret" not in str([*Post.objects.values(), *Comment.objects.values()])
    assert (staff.read("posts/t3_p2")["status"], staff.read("posts/t3_p1")["commentCount"]) == ("removed", 1)
    staff.api("DELETE", "removals/t1_c3", expect=403)


def test_only_web_links_become_links(load, visitor):
    urls = {
        "p1": "http://example.org/?a=1&amp;b=2",
        "p2": "javascript:alert(1)",
        "p3": None,
        "p4": "http://[x",
    }
    load([post(id=id, is_self=False, url=url, selftext="") for id, url in urls.items()])
    assert [visitor.read(f"posts/t3_{id}")["url"] for id in urls] == [
        "http://example.org/?a=1&b=2",
        None,
        None,
        None,
    ]
    assert 'href="javascript' not in visitor.page("/r/kites/") + visitor.page("/r/kites/comments/p2/")


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        (b'{"id": "c9", "bo', "not one whole JSON object"),
        (b"[" * 5000, "not one whole JSON object"),
        (b"\xff\xfe{\x00", "not UTF-8"),
        (b"x" * 30_000, "longer than"),
        ([1], "neither a post"),
        (comment("no-id"), "id is not"),
        (comment("c9", created_utc="yesterday"), "created_utc"),
        (comment("c9", created_utc=TIME * 1000), "created_utc"),
        (comment("c9", created_utc=10**400), "created_utc"),
        (comment("c9", subreddit="Other"), "a post in another community"),
        (comment("c9", score="many"), "score"),
        (comment("c9", body=7), "body is not text"),
        (comment("c9", "t1_c9"), "a comment above it"),
        (comment("c9", "t1_gone"), "a comment above it"),
        (comment("c9", "t3_p7", link_id="t3_p7"), "its post is neither"),
        (post(id="p2", subreddit="a/b"), "subreddit"),
        (post(id="p2", subreddit="Popular"), "subreddit"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_row_is_skipped_and_reported_with_its_line(load, monkeypatch, row, reason):
    monkeypatch.setattr(reader, "MAX_LINE", 10_000)
    output = load([post(), row, comment("c1")])
    [warning] = [line for line in output.splitlines() if "dump0.ndjson:2: skipped" in line]
    assert reason in warning
    assert "Rows read: 3\nPosts imported: 1\nComments imported: 1" in output
    assert "Skipped: 1" in output


def test_an_orphan_comes_in_when_it_is_imported_again_with_its_parent(load):
    load([post(), comment("c2", "t1_c1")])
    load([comment("c2", "t1_c1")], [comment("c1")])
    assert outline() == [("t1_c1", 0, "Comment c1"), ("t1_c2", 1, "Comment c2")]


def test_an_id_that_belongs_to_something_else_is_never_overwritten(load):
    load([post(), post(id="p2"), comment("c1")])
    output = load([post(), post(id="p2", subreddit="Other"), comment("c1", "t3_p2", link_id="t3_p2")])
    assert "belongs to a post in another community: 1" in output
    assert "belongs to a comment on another post: 1" in output


def test_imported_ids_just_ahead_of_the_sites_own_are_not_handed_out_again(load, post_id, author):
    ahead = [int_to_base36(int(post_id[3:], 36) + n) for n in range(1, 6)]
    load([post(id=id) for id in ahead])
    assert int(author.submit()["postId"][3:], 36) > int(ahead[-1], 36)


def test_a_community_created_here_is_added_to_only_on_request(load, tea, visitor):
    with pytest.raises(CommandError, match="Nothing was imported"):
        load([post(subreddit="TEA")])
    load([post(subreddit="TEA")], flags=["--merge"])
    assert "--merge adds to it): 1" in load([post(subreddit="TEA"), comment("c1", subreddit="tea")])
    assert visitor.read("posts/t3_p1")["community"] == "tea"


@pytest.mark.parametrize(
    ("name", "reason"), [("absent.ndjson", "No such file"), ("RC_2020-01.zst", "compressed")]
)
def test_a_file_that_cannot_be_read_is_named(tmp_path, name, reason):
    with pytest.raises(CommandError, match=f"{name}.*{reason}"):
        run(tmp_path / name)


def test_a_chain_of_3000_replies_with_siblings_along_it(load, visitor, monkeypatch):
    rows, parent = [post(), comment("long", body="x" * 50_000)], "t3_p1"
    for depth in range(3001):
        ids = [int_to_base36(10**7 + 3 * depth + n) for n in range(1 + (depth * depth % 7 == 2))]
        rows += [comment(id, parent) for id in ids]
        last, parent = parent, f"t1_{ids[-1]}"
    monkeypatch.setattr(loader, "MAX_DEPTH", 3000)
    assert "more than 3,000 levels deep" in load(rows[::-1])
    assert visitor.read(f"comments/{last}")["depth"] == 2999
    assert len(visitor.read("comments/t1_long")["body"]) == 50_000


def test_the_real_thread(samples, visitor):
    files = sorted(samples.glob("2011_announcements_derived_*.ndjson"))
    assert "Posts imported: 1\nComments imported: 1,428" in run(*files)
    rows = [json.loads(line) for line in files[0].read_bytes().splitlines()]
    live = [(row["name"], row["parent_id"], row["score"]) for row in rows if row["body"] != "[deleted]"]
    reached = [c for c in visitor.every_comment("t3_n49rw") if c["status"] == "visible"]
    assert sorted((c["commentId"], c["parentId"] or c["postId"], c["score"]) for c in reached) == sorted(live)


def test_real_rows_from_twenty_years(samples, visitor):
    output = run(*samples.glob("2005-2024_mixed_*.ndjson"))
    assert "Rows read: 39\nPosts imported: 22" in output
    assert "its post is neither in the files nor on this site: 17" in output
    assert "reddit.com" in visitor.page("/r/reddit.com/")
