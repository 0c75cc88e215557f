"""What becomes of each row, whatever its year."""

from datetime import UTC, datetime

import pytest
from django.core.management import CommandError
from django.utils.http import int_to_base36

from communities.models import Community
from core.postgres import sql
from interop.archives import reader
from tests.archives.steps import TIME, comment, figures, outline, post
from tests.doors import work
from tests.search.steps import found

pytestmark = pytest.mark.django_db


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
        {"parent_id": float(int("c1", 36)), "title": None, "ups": 40, "downs": 39, "_meta": None},
        {"parent_id": str(int("c1", 36)).zfill(8)},
        {"replies": {}, "upthread": {"downs": 10**9, "access": []}},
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


def test_escaping_is_undone_once_unless_the_file_shows_that_it_has_none(load, visitor):
    escaped = [post(title="R&amp;D"), comment("c1", body="&gt; a &lt; b &amp;#x200B; &amp;lt;")]
    load(escaped, [comment("c2", body="`&amp;`"), comment("c3", body="> quoted")])
    assert visitor.read("posts/t3_p1")["title"] == "R&D"
    assert [body for _, _, body in outline()] == ["> quoted", "`&amp;`", "> a < b &#x200B; &lt;"]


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
        (comment("c9", "t3_p7", link_id="t3_p7", subreddit=None), "its post is neither"),
        (comment("c9", "t3_p7"), "different posts"),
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


def test_the_latest_copy_wins_in_any_order_of_files(load):
    fetched, edited = (
        comment("c1", body="Later", retrieved_on=TIME + 9),
        comment("c2", body="Later", edited=TIME + 9),
    )
    load([fetched, edited], [post(), comment("c1", retrieved_utc=TIME), comment("c2")])
    assert [body for _, _, body in outline()] == ["Later", "Later"]


def test_one_id_under_two_posts_in_the_same_files_is_reported(load):
    second = {"link_id": "t3_p2"}
    output = load(
        [
            post(),
            post(id="p2"),
            comment("c1"),
            comment("c1", None, **second),
            comment("c2", "t1_c1", **second),
        ]
    )
    assert "ndjson:4: skipped, because its id belongs to a comment on another post" in output
    assert "ndjson:5: skipped, because its parent_id belongs to a comment on another post" in output


def test_the_id_of_something_written_here_is_reported(load, post_id, visitor):
    output = load([post(), post(id=post_id[3:], subreddit="tea", selftext="[deleted]")], flags=["--merge"])
    assert "belongs to something that was written on this site: 1" in output
    assert visitor.read(f"posts/{post_id}")["body"] == "Too hot?"


def test_nobody_is_notified_and_no_rule_fires(load, tea, moderator, author):
    moderator.api("PUT", "communities/tea/automod", {"config": "body: kettle\naction: remove"})
    text = {"subreddit": "tea", "body": "A kettle for u/author", "selftext": "A kettle for u/author"}
    load([comment("c2", "t1_c1", **text)], flags=["--merge"])
    load([post(**text), comment("c1", **text)], flags=["--merge"])
    work()
    assert (author.notices(), moderator.read("communities/tea/queue")["items"]) == ([], [])
    assert found(author, "kettle") == ["t3_p1"]
    assert sorted(found(author, "kettle", type="comments")) == ["t1_c1", "t1_c2"]


@pytest.mark.parametrize(
    "flags", [["--community=r/KITES", "--community", " Tea "], ["--community=kites,/r/tea/"]]
)
def test_communities_are_picked_from_a_dump_of_the_whole_site(load, flags):
    other = {"subreddit": "Other", "link_id": "t3_p3", "parent_id": None}
    rows = [
        *(post(), post(id="p2", subreddit="tea", crosspost_parent_list=[{"subreddit": "Other"}])),
        post(id="p3", subreddit="Other", crosspost_parent_list=[{"subreddit": "Kites"}]),
        *(comment("c1", body="&gt;"), comment("c2", subreddit=None), comment("c3", **other, body="> raw")),
        *(comment("c4", **other | {"subreddit": None}), comment("c5", **other, created_utc="never")),
    ]
    assert (
        "Comments imported: 2\nAlready here: 0\nRepeated in the files: 0\nIn other communities: 4\nSkipped: 0"
        in load(rows, flags=flags)
    )
    assert sorted(Community.objects.values_list("name", flat=True)) == ["Kites", "tea"]
    assert ("t1_c1", 0, "&gt;") in outline(), "another community's row shows that the file is not escaped"


def test_a_community_that_is_not_in_the_files_is_named(load):
    with pytest.raises(CommandError, match="no posts or comments of r/kytes"):
        load([post()], flags=["--community=kytes"])
    with pytest.raises(CommandError, match="not a community's name"):
        load([post()], flags=["--community=a b"])


def test_a_dry_run_writes_nothing_and_reports_what_an_import_then_does(load, tea):
    load([post(), comment("c2", "t1_c1"), comment("c3")])
    rows = [
        post(),
        post(id="p2", subreddit="New", link_flair_text="News"),
        post(id="p3", subreddit="tea"),
        b"{",
    ]
    rows += [comment("c1", "t1_c0", author="Cy"), comment("c3", body="[deleted]"), comment("c4", "t1_c4")] * 2

    def writes():
        count = "SELECT sum(n_tup_ins + n_tup_upd + n_tup_del) FROM pg_stat_xact_user_tables"
        return sql.rows(f"{count} WHERE schemaname = 'public'")

    before = writes()
    rehearsal = load(rows, flags=["--dry-run"])
    assert writes() == before
    real = load(rows)
    assert writes() != before
    assert rehearsal.partition("Rows read")[2] == real.partition("Rows read")[2]
    assert list(figures(real).values()) == [10, 1, 1, 1, 3, 1, 3]


def test_a_private_community_does_not_become_public(load, visitor, staff):
    assert visitor.listed("communities/all/posts") == []
    load([post(), comment("c1", subreddit_type="private"), post(id="p2", subreddit="Open")])
    work()
    assert visitor.listed("communities/all/posts") == ["t3_p2"]
    visitor.read("posts/t3_p1", expect=404)
    assert staff.read("communities/kites")["access"] == "private"
    output = load([post(), post(id="p3", subreddit="Open", subreddit_type="private")])
    assert "it is private, and r/Open is open to read here" in output
