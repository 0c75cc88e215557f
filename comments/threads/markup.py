"""Comments as nested HTML."""

from comments.shown import ShownComment
from comments.threads.drawn import Notation
from comments.threads.tree import Part
from core.web.jinja import macros


def _opening(comment: ShownComment, part: Part) -> bytes:
    return str.encode(macros("comments/_macros.html").opening(comment, comment.thing_id.pk == part.focus_id))


def _closing(comment: ShownComment, part: Part) -> bytes:
    draw = macros("comments/_macros.html").closing
    return str.encode(draw(comment, part.sort, comment.level >= part.depth))


HTML = Notation("html", _opening, _closing)
