from django.core.files.storage import default_storage

from communities.events import FlairChanged
from core.caches.invalidation import expire
from core.events import TryLater
from core.postgres import sql
from posts.events import FilesDiscarded
from posts.models import Post, post_tag

REDRAWN_AT_ONCE = 500  # older posts follow when their cached copies age
DELETING_FILES = "deleting files"  # the lock that deletions share, and that a backup takes for itself


def delete_files(events: list[FilesDiscarded]) -> None:
    if not sql.try_lock(DELETING_FILES, shared=True):
        raise TryLater("A backup is being taken, and may still need these files.")
    for event in events:
        for name in event.names:
            default_storage.delete(name)


def redraw_flair(events: list[FlairChanged]) -> None:
    for event in set(events):
        posts = Post.objects.filter(community=event.community_id).order_by("-pk")
        posts = posts.filter(author=event.user_id) if event.user_id else posts
        expire(*map(post_tag, posts.values_list("pk", flat=True)[:REDRAWN_AT_ONCE]))
