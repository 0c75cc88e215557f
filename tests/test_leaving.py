"""Downloading one's data, and deleting one's account."""

import io
import json
import zipfile

import pytest
from django.core.files.storage import default_storage

from accounts.models import User
from comments import personal_data
from posts.models import Media
from tests.clips import clip
from tests.doors import Caller, flatten, work, wrong_counters
from tests.factories import PASSWORD, image_file

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("no_rate_limits")]


@pytest.fixture
def leaver(post_id, author, moderator, staff):
    leaver = Caller.new(username="Leaver", email="leaver@example.org", about="Fond of leaves")
    leaver.api("POST", "communities", {"name": "coffee"})
    leaver.uploads = [leaver.upload(file).json() for file in (image_file(), image_file("JPEG"), clip())]
    leaver.picture = leaver.submit(title="A picture", mediaId=leaver.uploads[0]["mediaId"])
    leaver.poll = leaver.submit(title="A poll", poll={"options": ["Yes", "No"]})
    leaver.remark = leaver.comment(post_id, "A remark", headers={"Idempotency-Key": "k"})
    author.comment(post_id, "An answer", leaver.remark["commentId"])
    author.vote(leaver.remark["commentId"], 1)
    leaver.vote(post_id, 1)
    for route in (
        "communities/tea/subscription",
        f"saves/{post_id}",
        "users/staff/block",
        "communities/tea/mute",
    ):
        leaver.api("PUT", route)
    option = leaver.poll["poll"]["options"][0]
    leaver.api("PUT", f"posts/{leaver.poll['postId']}/poll-vote", option)
    staff.api("POST", "users/leaver/coins", {"coins": 5})
    work()
    return leaver


def test_the_download_holds_all_that_is_theirs_and_nobody_elses(leaver, post_id, moderator, visitor):
    moderator.api("PATCH", "communities/tea", {"access": "private"})
    visitor.read("me/export", expect=401)
    for response in (leaver.get("/v1/me/export"), leaver.post("/accounts/export/")):
        assert response["Content-Disposition"] == 'attachment; filename="Leaver.zip"'
        archive = zipfile.ZipFile(io.BytesIO(response.getvalue()))
        data = {
            name[:-5]: json.loads(archive.read(name)) for name in archive.namelist() if name.endswith(".json")
        }
        assert data["account"]["email"] == "leaver@example.org"
        assert [(post["title"], post["pollOptions"]) for post in data["posts"]] == [
            ("A picture", None),
            ("A poll", ["Yes", "No"]),
        ]
        assert [comment["body"] for comment in data["comments"]] == ["A remark"]
        assert post_id in {vote["thingId"] for vote in data["votes"]}
        sizes = {"saved": 1, "hidden": 0, "blocks": 1, "mutes": 1, "subscriptions": 2, "roles": 1, "coins": 1}
        assert {name: len(data[name]) for name in [*sizes, "poll-votes"]} == sizes | {"poll-votes": 1}
        files = {archive.read(upload["file"]) for upload in data["uploads"]}
        assert len(files) == 3
        assert leaver.get(leaver.uploads[2]["url"]).getvalue() in files
        assert not any(word in json.dumps(data) for word in ("An answer", "md5", "password"))


def test_deleting_takes_the_name_and_the_uploads_and_leaves_the_discussion(leaver, post_id, staff, visitor):
    names = [name for media in Media.objects.all() for name in media.stored_names]
    token = visitor.api("POST", "tokens", {"username": "leaver", "password": PASSWORD})["token"]
    paths = [
        leaver.remark["permalink"],
        "/r/tea/new/",
        "/r/coffee/",
        "/r/tea/.rss",
        f"/v1/posts/{post_id}/comments",
    ]
    assert all("Leaver" in visitor.page(path) for path in paths)
    leaver.api("PATCH", "communities/coffee", {"title": "Beans"})
    leaver.api("DELETE", "me", {"password": "wrong"}, expect=400)
    assert leaver.post("/accounts/delete/", {"password": PASSWORD}).url == "/"

    assert not any(
        "leaver" in visitor.page(path).lower() or "deleted:" in visitor.page(path) for path in paths
    )
    tree = flatten(visitor.read(f"posts/{post_id}/comments")["tree"])
    assert [(comment["author"], comment["body"]) for comment in tree] == [
        (None, "A remark"),
        ("author", "An answer"),
    ]
    assert visitor.listed("communities/tea/posts", sort="new") == [leaver.poll["postId"], post_id]
    assert staff.read("communities/coffee/log")["items"][0]["moderator"] == "[deleted]"
    row = User.objects.get(pk=leaver.user.pk)
    assert "leave" not in str(vars(row)).lower()
    for name in ("leaver", row.username):
        visitor.page(f"/u/{name}/", expect=404)
    visitor.api("GET", "me", headers={"Authorization": f"Bearer {token}"}, expect=401)
    visitor.api("POST", "accounts", {"username": "LEAVER", "password": PASSWORD}, expect=400)
    visitor.api(
        "POST", "accounts", {"username": "again", "password": PASSWORD, "email": "leaver@example.org"}
    )
    work()
    assert (len(names), [name for name in names if default_storage.exists(name)]) == (9, [])
    assert not Media.objects.exists()
    assert (visitor.read(f"posts/{post_id}")["score"], visitor.read("communities/tea")["subscribers"]) == (
        2,
        1,
    )
    assert wrong_counters() == []


def test_the_writing_can_be_erased_too(leaver, post_id, visitor, monkeypatch):
    monkeypatch.setattr(personal_data, "BATCH_SIZE", 2)
    for _ in range(4):
        leaver.comment(post_id, "A remark")
    leaver.api("DELETE", "me", {"password": PASSWORD, "eraseWriting": True})
    for _ in range(2):
        work()
    assert [comment["body"] for comment in flatten(visitor.read(f"posts/{post_id}/comments")["tree"])] == [
        None,
        "An answer",
    ]
    assert visitor.listed("communities/tea/posts") == [post_id]
    assert wrong_counters() == []


def test_the_last_administrator_stays(db):
    first, second = (Caller.new(is_staff=True, is_superuser=True) for _ in range(2))
    first.api("DELETE", "me", {"password": PASSWORD}, expect=204)
    second.api("DELETE", "me", {"password": PASSWORD}, expect=403)
    action = {"action": "activate", "_selected_action": first.user.pk}
    assert "Done for 0 of 1" in second.post("/admin/accounts/user/", action, follow=True).text
