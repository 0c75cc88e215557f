"""Comments as nested HTML."""

from comments.shown import ShownComment
from comments.thread import Thread
from comments.tree import Part
from core.jinja import macros

Halves = tuple[bytes, bytes]  # what stands before a comment's replies, and what after


def halves(comment: ShownComment, part: Part) -> Halves:
    draw = macros("comments/_macros.html")
    opening = draw.opening(comment, comment.thing_id.pk == part.focus_id)
    return str.encode(opening), str.encode(draw.closing(comment, part.sort, comment.level >= part.depth))


def nested(thread: Thread[Halves]) -> list[bytes]:
    pieces: list[bytes] = []
    closings: list[bytes] = []
    for comment, (opening, closing) in zip(thread.comments, thread.drawn, strict=True):
        while len(closings) >= comment.level:
            pieces.append(closings.pop())
        pieces.append(opening)
        closings.append(closing)
    return pieces + closings[::-1]
