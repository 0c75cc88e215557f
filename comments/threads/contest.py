"""Contest mode: readers get the top-level comments shuffled, with their replies folded and no scores."""

from django.db.models import Exists, OuterRef, Q

from comments.threads.walk import SORTS
from communities.standing import Standing
from core.cursors import Order
from posts.models import Post

# Each reader keeps one order, so that paging works. There are few, so that readers still share drawings.
SHUFFLES = 16


class Shuffled(Order):
    """No index holds it, so it is read one level at a time."""


def shuffle_for(post: Post, standing: Standing) -> int | None:
    """None unless the thread is a contest for this reader. Moderators see it as usual."""
    is_contest = post.contest_mode and not standing.moderates(post.community_id)
    return (standing.user_id or 0) % SHUFFLES if is_contest else None


def outside_contests(standing: Standing) -> Q:
    """A filter for comments, in a list whose order would tell the reader their scores."""
    contests = Post.objects.filter(pk=OuterRef("post"), contest_mode=True)
    return ~Q(Exists(contests)) | standing.moderatable("community__")


def order_of(sort: str, shuffle: int | None, *, at_the_top: bool) -> Order:
    if shuffle is None:
        return SORTS[sort]
    return Shuffled(f"hashint8extended(id, {shuffle})", int) if at_the_top else SORTS["old"]
