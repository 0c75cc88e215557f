from collections import defaultdict

from comments.events import Change, CommentChanged
from comments.live import history
from comments.live.history import Note
from comments.models import Comment
from core.events import Event
from core.ids import Kind, ThingId
from posts.events import PostRevised
from votes.events import TotalsChanged


def note_changes(events: list[Event]) -> None:
    notes, voted_comments = [], set[int]()
    scored: defaultdict[int, set[ThingId]] = defaultdict(set)
    for event in events:
        match event:
            case CommentChanged(post_id, comment_id, change, token):
                notes.append(Note(post_id, Change(change), [ThingId(Kind.COMMENT, comment_id)], token))
            case PostRevised(post_id, is_gone, token):
                what = Change.REMOVE if is_gone else Change.EDIT
                notes.append(Note(post_id, what, [ThingId(Kind.POST, post_id)], token))
            case TotalsChanged(Kind.COMMENT, _, voted):
                voted_comments.update(voted)
            case TotalsChanged(Kind.POST, ids, voted):
                # With no score in it, an entry still brings pages the new count of comments.
                for pk in ids:
                    scored[pk].update([ThingId(Kind.POST, pk)] if pk in voted else [])
    for pk, post_id in Comment.objects.filter(pk__in=voted_comments).order_by().values_list("pk", "post"):
        scored[post_id].add(ThingId(Kind.COMMENT, pk))
    history.append([*notes, *(Note(pk, Change.SCORE, sorted(things)) for pk, things in scored.items())])
