import io

import pytest
from django.core.management import call_command

from accounts.models import User
from comments.models import Comment
from posts.models import Post, PostKind
from tests.doors import Caller, wrong_counters

pytestmark = pytest.mark.django_db


def prepare():
    call_command("prepare_site", "--demo", stdout=io.StringIO(), stderr=(notes := io.StringIO()))
    return notes.getvalue()


@pytest.mark.slow
def test_the_demo_fills_an_empty_site_once_and_nobody_can_log_in_as_its_people(visitor, first_awards):
    assert prepare() == ""
    posts = visitor.read("feed")["posts"]
    assert {post["kind"] for post in posts} == set(PostKind.values)
    assert all(any(post[extra] for post in posts) for extra in ("awards", "flair", "preview", "spoiler"))
    assert all(post["score"] > 1 and post["commentCount"] for post in posts)
    assert Comment.objects.filter(depth__gt=3).exists()
    assert wrong_counters() == []
    assert not any(user.has_usable_password() for user in User.objects.all())
    assert len(Caller.new(is_staff=True).read("queue")["items"]) == 2
    assert "was not added" in prepare()
    assert Post.objects.count() == len(posts)
