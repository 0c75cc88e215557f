import pytest
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from accounts.models import User
from awards.models import Award
from tests.doors import Caller, wrong_counters

FIRST = {
    "awards": None,
    "posts": "0001_initial",
    "comments": "0001_initial",
    "votes": "0002_own_vote_indexes",
    "communities": "0002_closed_index",
    "accounts": "0001_initial",
}


@pytest.mark.slow
@pytest.mark.django_db(transaction=True)
def test_a_site_from_before_awards_and_galleries_opens_whole():
    Award.objects.all().delete()
    executor = MigrationExecutor(connection)
    try:
        executor.migrate(list(FIRST.items()))
        old = executor.loader.project_state([node for node in FIRST.items() if node[1]]).apps.get_model
        mira = old("accounts", "User").objects.create(username="mira")
        tea = old("communities", "Community").objects.create(name="tea")
        posts = old("posts", "Post").objects
        posts.create(community=tea, author=mira, kind="link", title="Link", url="https://www.example.org/a/")
        picture = posts.create(community=tea, author=mira, kind="image", title="Picture")
        old("posts", "Media").objects.create(
            owner=mira, post=picture, file="a.png", thumbnail="b.webp", width=4, height=3
        )
    finally:
        call_command("migrate", verbosity=0)
    visitor = Caller()
    [media] = visitor.read("communities/tea/posts", sort="new")["posts"][0]["media"]
    assert (media["kind"], media["state"], media["width"]) == ("image", "ready", 4)
    assert len(visitor.listed("communities/tea/duplicates", url="example.org/a")) == 1

    assert User.objects.get().coins == visitor.read("awards")["awards"][0]["cost"]
    assert wrong_counters() == []
