"""What a back end is given, and what it has to do. It never decides what a reader sees: it only proposes."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum, StrEnum
from typing import NamedTuple, Protocol

from search.words import Phrase


class Subject(StrEnum):
    POSTS = "posts"
    COMMENTS = "comments"
    COMMUNITIES = "communities"


class Sort(StrEnum):
    RELEVANCE = "relevance"
    NEW = "new"
    TOP = "top"


class Bonus(IntEnum):
    """What a way of matching adds to relevance. Ten times the votes add one."""

    NAME = 100
    START_OF_NAME = 50
    PHRASE_IN_TITLE = 7
    TITLE = 5
    PHRASE = 4
    REPEATED = 1


class Label(NamedTuple):
    """A fact to filter by, such as an author's id."""

    field: str
    value: object

    def __str__(self) -> str:
        return f"{self.field}:{self.value}"


@dataclass(frozen=True)
class Document:
    pk: int
    community_id: int
    created_at: datetime
    score: int
    title: Phrase
    body: Phrase
    labels: Sequence[Label]
    names: Sequence[str] = ()  # of a community: its whole name first, then each part of it


@dataclass(frozen=True)
class Question:
    subject: Subject
    sort: Sort
    wanted: Sequence[Phrase]
    unwanted: Sequence[Phrase]
    filters: Sequence[Sequence[Label]]  # a match has one label of each group
    without: Sequence[Label]
    closed: frozenset[int]  # the communities that the reader cannot read
    since: datetime | None
    name: str = ""  # a community whose name starts so matches without the wanted words

    @property
    def stems(self) -> Phrase:
        return tuple(stem for phrase in self.wanted for stem in phrase)


class Hit(NamedTuple):
    """A match, with what its back end needs to continue after it."""

    value: float
    pk: int
    score: int


class Found(NamedTuple):
    hits: list[Hit]
    counted: list[int]


class SearchFailed(Exception):
    pass


class SearchIsDown(SearchFailed, ConnectionError):
    """The outbox takes this for an outage, which delays an event and never counts against it."""


class Backend(Protocol):
    address: str  # tells it from any other store of documents

    def is_prepared(self) -> bool: ...

    def prepare(self) -> None:
        """Make any index that is missing."""

    def write(self, subject: Subject, documents: Sequence[Document], *, gone: Sequence[int]) -> None:
        """Add or replace the documents, and remove those with the other ids."""

    def stored_ids(self, subject: Subject, *, after: int, most: int) -> list[int]:
        """The next ids in ascending order."""

    def find(self, question: Question, *, after: Hit | None, hits: int, counted: int) -> Found:
        """The next hits and, whatever `after` is, the ids of up to `counted` matches."""
