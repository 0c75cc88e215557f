"""Real files, where they are on this machine."""

import json
import re

import pytest

from tests.archives.steps import figures, run

pytestmark = pytest.mark.django_db


@pytest.mark.slow
def test_the_real_thread(samples, visitor):
    files = sorted(samples.glob("2011_announcements_derived_*.ndjson"))
    assert "Posts imported: 1\nComments imported: 1,428" in run(*files)
    rows = [json.loads(line) for line in files[0].read_bytes().splitlines()]
    live = [(row["name"], row["parent_id"], row["score"]) for row in rows if row["body"] != "[deleted]"]
    reached = [c for c in visitor.every_comment("t3_n49rw") if c["status"] == "visible"]
    assert sorted((c["commentId"], c["parentId"] or c["postId"], c["score"]) for c in reached) == sorted(live)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("pattern", "posts", "comments", "repeated", "note"),
    [
        ("2005-2024_mixed_*", 22, 17, 0, "missing posts: 17"),
        ("2015_funny_thread.json", 1, 476, 0, "saved threads leave out: 61"),
        ("2020_poll_thread.json", 1, 492, 0, "saved threads leave out: 3,748"),
        ("2021_pushshift_api_*", 100, 200, 100, "missing comments"),
    ],
)
def test_every_row_of_a_sample_is_accounted_for(samples, visitor, pattern, posts, comments, repeated, note):
    output = run(*(files := sorted(samples.glob(pattern))))
    assert list(figures(output).values())[1:] == [posts, comments, 0, repeated, 0]
    assert note in output
    assert figures(run(*files))["Already here"] == posts + comments
    for permalink in re.findall(r'"permalink": ?("[^"]+")', files[0].read_text())[:20]:
        visitor.page(json.loads(permalink))


def test_no_sample_is_left_out_above(samples):
    assert figures(run(*samples.glob("*json"), "--dry-run"))["Rows read"] == 39 + 1429 + 477 + 493 + 400
