from accounts.models import User, Viewer
from comments.models import Comment
from comments.selectors import find_comment, shown_comment
from comments.shown import ShownComment
from core.ids import Kind, ThingId
from posts.models import Post
from posts.selectors import find_post, shown_post
from posts.shown import ShownPost

Thing = Post | Comment


def shown_thing(viewer: Viewer, thing_id: ThingId) -> ShownPost | ShownComment:
    return (shown_post if thing_id.kind == Kind.POST else shown_comment)(viewer, thing_id.pk)


def find_thing(actor: User, thing_id: ThingId, *, lock: bool = False) -> Thing:
    return (find_post if thing_id.kind == Kind.POST else find_comment)(actor, thing_id.pk, lock=lock)


def post_of(thing: Thing) -> Post:
    return thing.post if isinstance(thing, Comment) else thing


def post_id_of(thing: Thing) -> int:
    """Without loading the post."""
    return thing.post_id if isinstance(thing, Comment) else thing.pk
