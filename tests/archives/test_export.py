"""A community goes out, and comes back the same on an empty site."""

import io
import json

import pytest
import zstandard
from django.core.management import CommandError, call_command
from django.db import transaction

from comments.models import Comment
from communities.models import Community
from posts.models import Post
from tests.archives.steps import comment, figures, post, run
from tests.doors import Caller, work
from tests.factories import image_file

pytestmark = pytest.mark.django_db


TEXT = "R&D: `Vec<T>` &amp; &lt;b&gt; \\ 茶\n\n> quoted"
# What an import does not carry, or gives anew.
LOCAL = {"authorImported", "flairId", "optionId", "closesAt", "lastEventId"}


def export(*arguments):
    call_command("export_archive", *arguments, stdout=(output := io.StringIO()), stderr=output)
    return output.getvalue()


def threads(reader):
    def portable(value):
        if isinstance(value, dict):
            return {key: portable(inner) for key, inner in value.items() if key not in LOCAL}
        return [*map(portable, value)] if isinstance(value, list) else value

    work()
    ids = [str(one.thing_id) for one in Post.objects.order_by("pk")]
    shown = [(reader.read(f"posts/{id}") | reader.read(f"posts/{id}/comments")) for id in ids]
    return json.dumps(portable(shown), indent=1).splitlines()


@pytest.fixture
def empty_the_site(db, redis):
    """Back to before the fixtures that follow this one."""
    savepoint = transaction.savepoint()

    def empty_the_site():
        transaction.savepoint_rollback(savepoint)
        redis.flushdb()
        work()
        assert not Community.objects.exists()

    return empty_the_site


def test_the_threads_are_the_same_and_nothing_hidden_is_in_the_file(
    empty_the_site, no_rate_limits, tea, author, moderator, stranger, visitor, load, tmp_path
):
    flair = moderator.api("POST", "communities/tea/flair", {"text": "Q&A <3"})["flairId"]
    first = author.submit(title="a < b &amp; c", body=TEXT, flairId=flair, spoiler=True)["postId"]
    author.submit(url="https://example.org/?a=1&amp;b=2&c=3")
    author.submit(title="[ Removed by Reddit ]", body="[removed]")
    poll = author.submit(poll={"options": ["<a>", "&amp;"]})
    stranger.api(
        "PUT", f"posts/{poll['postId']}/poll-vote", {"optionId": poll["poll"]["options"][0]["optionId"]}
    )
    parent = None
    for body in (TEXT, "secret", "[deleted]", "secret", "Last"):
        parent = author.comment(first, body, parent)["commentId"]
        stranger.vote(parent, -1)
    author.api("PUT", f"comments/{parent}", {"body": "Edited"})
    removed, deleted = Comment.objects.filter(body="secret")
    hidden = author.submit(title="secret", url="secret.example", flairId=flair)["postId"]
    stranger.comment(hidden, "Still here")
    for thing_id in (hidden, removed.thing_id):
        moderator.api("PUT", f"removals/{thing_id}", {"reason": "secret"})
    author.api("DELETE", f"comments/{deleted.thing_id}")
    moderator.api("PUT", "communities/tea/automod", {"config": "body: secret\naction: filter"})
    assert author.comment(first, "secret")["status"] == "held"
    imported = [
        post(stickied=True, locked=True, author_flair_text="Pilot"),
        comment("c2", "t1_c1", body="&amp;amp;"),
    ]
    imported += [comment("c3", stickied=True, distinguished="admin"), comment("c4", None, link_id="t3_p2")]
    load([row | {"subreddit": "tea"} for row in imported], flags=["--merge"])
    before = threads(visitor)

    path = tmp_path / "tea.ZST"
    assert "Posts exported: 6\nComments exported: 10" in export("r/TEA", path)
    with zstandard.open(path) as file:
        assert b"secret" not in file.read()
    assert figures(run(path, "--merge"))["Already here"] == 16
    assert Comment.objects.filter(body="secret").count() == 2, "the site's own copies are left alone"
    empty_the_site()
    run(path)
    assert threads(visitor) == before
    assert "Earlier placeholders filled: 1" in load([comment("c1", subreddit="tea")])


@pytest.mark.parametrize(
    ("access", "suffix"), [("private", ".gz"), ("restricted", ".bz2"), ("public", ".xz")]
)
def test_a_community_keeps_who_may_read_it(empty_the_site, post_id, moderator, tmp_path, access, suffix):
    moderator.api("PATCH", "communities/tea", {"access": access})
    export("tea", path := tmp_path / f"tea{suffix}")
    assert bool(path.stat().st_mode & 0o044) == (access != "private")
    empty_the_site()
    run(path)
    assert Community.objects.get().access == access
    Caller().read(f"posts/{post_id}", expect=404 if access == "private" else 200)


def test_images_and_crossposts_become_links_to_this_site(post_id, author, moderator, tmp_path, settings):
    settings.SITE_URL = "https://forum.example"
    moderator.api("POST", "communities", {"name": "coffee"})
    media = author.upload(image_file()).json()
    author.submit("coffee", mediaId=media["mediaId"])
    author.submit("coffee", crosspostOf=post_id)
    path = tmp_path / "out"
    assert "are not included: 1" in export("coffee", path)
    image, crosspost = map(json.loads, path.read_text().splitlines())
    assert image["url"] == f"https://forum.example/media/{media['mediaId']}"
    assert (crosspost["crosspost_parent"], post_id[3:] in crosspost["url"]) == (post_id, True)


def test_a_failure_names_its_cause_and_leaves_the_earlier_file(post_id, tmp_path, monkeypatch):
    def fill_the_disk(descriptor):
        raise OSError(28, "No space left on device")

    (folder := tmp_path / "out").mkdir()
    (path := folder / "tea.gz").write_text("Earlier")
    monkeypatch.setattr("os.fsync", fill_the_disk)
    for arguments, reason in [
        (("tee", path), "no community named 'tee'"),
        (("tea", folder), "not an ordinary file"),
        (("tea", folder / "absent/tea.gz"), "No such file"),
        (("tea", folder / "tea.zip"), "can be plain"),
        (("tea", path), "No space left"),
    ]:
        with pytest.raises(CommandError, match=reason):
            export(*arguments)
    assert ([*folder.iterdir()], path.read_text()) == ([path], "Earlier")


def test_a_sites_own_export_erases_nothing_that_was_restored_since(load, staff, tmp_path):
    load([post(), comment("c1")])
    for method in ("PUT", "DELETE"):
        for thing_id in ("t3_p1", "t1_c1"):
            staff.api(method, f"removals/{thing_id}")
        if method == "PUT":
            export("Kites", tmp_path / "kites.ndjson")
    assert figures(run(tmp_path / "kites.ndjson"))["Already here"] == 2
    assert (staff.read("posts/t3_p1")["body"], staff.read("comments/t1_c1")["body"]) == (
        "It flew.",
        "Comment c1",
    )
