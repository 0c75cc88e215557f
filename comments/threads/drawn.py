"""A part of a thread drawn as one text, into which a reader's own drawings of a few comments are spliced."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from comments.shown import More, ShownComment
from comments.threads.tree import Part, Tree
from posts.overlay import Own

Piece = bytes | memoryview


class Notation(NamedTuple):
    """A comment's replies stand between its opening and its closing. Only the opening differs by reader."""

    name: str
    opening: Callable[[ShownComment, Part], bytes]
    closing: Callable[[ShownComment, Part], bytes]
    between_siblings: bytes = b""

    def around(self, replies: bytes, comment: ShownComment, part: Part) -> bytes:
        return self.opening(comment, part) + replies + self.closing(comment, part)


class Splice(NamedTuple):
    start: int
    end: int
    text: bytes


@dataclass(frozen=True)
class DrawnTree:
    """The keys are comment ids."""

    text: bytes
    comments: dict[int, ShownComment]  # in reading order
    openings: dict[int, tuple[int, int]]  # where each starts and ends in the text
    by_author: dict[int, list[int]]
    cut_short: list[str]  # the comments that have more replies than are drawn
    more: More | None
    position: str  # in the thread's live history; whatever is not drawn here comes after it
    as_of: str  # an ISO time; every comment written before it was there to be drawn
    # Filled by each process as it goes: everyone who upvoted a comment sees the same drawing of it.
    variants: dict[tuple[int, Own], Splice] = field(default_factory=dict)

    @classmethod
    def of(cls, tree: Tree, part: Part, notation: Notation, position: str, as_of: str) -> Self:
        text, openings, by_author = bytearray(), {}, defaultdict(list)
        closings: list[bytes] = []
        for comment in tree.comments:
            if len(closings) >= comment.level:
                while len(closings) >= comment.level:
                    text += closings.pop()
                text += notation.between_siblings
            start = len(text)
            text += notation.opening(comment, part)
            openings[comment.thing_id.pk] = start, len(text)
            closings.append(notation.closing(comment, part))
            if comment.author:
                by_author[comment.author.pk].append(comment.thing_id.pk)
        return cls(
            text=b"".join([text, *reversed(closings)]),
            comments={comment.thing_id.pk: comment for comment in tree.comments},
            openings=openings,
            by_author=dict(by_author),
            cut_short=[str(comment.thing_id) for comment in tree.comments if comment.more],
            more=tree.more,
            position=position,
            as_of=as_of,
        )

    def variant(self, pk: int, own: Own, part: Part, notation: Notation) -> Splice:
        if (pk, own) not in self.variants:
            opening = notation.opening(own.laid_over(self.comments[pk]), part)
            self.variants[pk, own] = Splice(*self.openings[pk], opening)
        return self.variants[pk, own]

    def first_reply(self, parent_id: int | None, text: bytes) -> Splice:
        place = self.openings[parent_id][1] if parent_id else 0
        return Splice(place, place, text)

    def spliced(self, splices: Iterable[Splice]) -> list[Piece]:
        whole, place = memoryview(self.text), 0
        pieces: list[Piece] = []
        for splice in sorted(splices):
            pieces += whole[place : splice.start], splice.text
            place = splice.end
        return [*pieces, whole[place:]]
