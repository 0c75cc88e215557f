from itertools import islice

from django.apps.registry import Apps
from django.db import migrations

from posts.links import link_key


def add_keys(apps: Apps, editor: object) -> None:
    posts = apps.get_model("posts", "Post").objects
    links = posts.exclude(url="").only("url").iterator()
    while batch := list(islice(links, 1000)):
        for post in batch:
            post.link_key = link_key(post.url)
        posts.bulk_update(batch, ["link_key"])


class Migration(migrations.Migration):
    dependencies = [("posts", "0002_kinds_of_post")]
    operations = [migrations.RunPython(add_keys, migrations.RunPython.noop)]
