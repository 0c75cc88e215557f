"""How documents and questions are written as PostgreSQL's tsvector and tsquery.

Besides its words, a document has a lexeme for each thing that a question may need of it. The GIN index
then finds the rare phrase of common words, or the rare title with one, without reading the other matches.
"""

import zlib
from collections import Counter
from collections.abc import Iterable
from datetime import timedelta
from itertools import pairwise
from typing import NamedTuple, Self

from core.cursors import MICROSECOND, microseconds
from search.backends.interface import Bonus, Document, Label, Question
from search.words import Phrase

# Few enough to keep the index small. `Condition.checks` drop a pair that only shares its number.
PAIR_NUMBERS = 2**18
IN_TITLE, REPEATED, NAME, START_OF_NAME, IN_MONTH, SCORES_HIGH = "^", "*", "=", "~", "@", "%"
HIGH_SCORE = 16  # about one comment in twenty has it
MONTH = timedelta(days=30) // MICROSECOND


def lexemes_of(document: Document) -> list[str]:
    """An import spends much of its time here."""
    stems = document.title + document.body
    lexemes = list(set(stems))
    if len(lexemes) < len(stems):
        lexemes += [REPEATED + stem for stem, count in Counter(stems).items() if count > 1]
    lexemes += _pairs(document.body)
    lexemes += [f"{field}:{value}" for field, value in document.labels]
    lexemes.append(f"{IN_MONTH}{microseconds(document.created_at) // MONTH}")
    if document.score >= HIGH_SCORE:
        lexemes.append(SCORES_HIGH)
    if document.title:
        lexemes += [IN_TITLE + stem for stem in document.title] + _pairs(document.title)
    if names := document.names:
        lexemes.append(NAME + names[0])
        lexemes += [START_OF_NAME + name[: end + 1] for name in names for end in range(len(name))]
    return lexemes


def spaced(phrase: Phrase) -> str:
    return f" {' '.join(phrase)} "


class Condition(NamedTuple):
    """A tsquery, and SQL for what that cannot say exactly. The checks' places are filled by the values."""

    query: str = ""
    checks: tuple[str, ...] = ()
    values: tuple[object, ...] = ()

    @classmethod
    def all_of(cls, conditions: Iterable["Condition"]) -> Self:
        queries, checks, values = zip(cls(), *conditions, strict=True)
        return cls(_joined("&", queries), sum(checks, ()), sum(values, ()))

    @property
    def sql(self) -> str:
        return " AND ".join(["lexemes @@ %s::tsquery", *self.checks])

    @property
    def params(self) -> list[object]:
        return [self.query, *self.values]


def matching(question: Question) -> Condition:
    wanted = Condition.all_of(map(_phrase, question.wanted))
    if question.name:
        # A name that matches would fail the checks, so the words themselves stand in for those.
        by_words = _joined("&", [wanted.query, _marked("", question.stems).query])
        wanted = Condition(_joined("|", [by_words, _quoted(START_OF_NAME + question.name)]))
    closed = Condition(checks=("community_id <> ALL(%s::bigint[])",), values=(sorted(question.closed),))
    return Condition.all_of(
        [
            wanted,
            *(Condition(_any_label(group)) for group in question.filters),
            *([Condition(f"!({_any_label(question.without)})")] if question.without else []),
            *map(_no_phrase, question.unwanted),
            *([closed] if question.closed else []),
        ]
    )


def better_matches(question: Question) -> dict[Bonus, Condition]:
    """The best way first."""
    ways, stems = {}, question.stems
    if question.name:
        ways[Bonus.NAME] = _marked(NAME, [question.name])
        ways[Bonus.START_OF_NAME] = _marked(START_OF_NAME, [question.name])
    if stems:
        ways[Bonus.TITLE], ways[Bonus.REPEATED] = _marked(IN_TITLE, stems), _marked(REPEATED, stems)
    if len(stems) > 1:
        ways[Bonus.PHRASE] = phrase = _phrase(stems)
        in_title = Condition(phrase.query, ("strpos(title, %s) > 0",), (spaced(stems),))
        ways[Bonus.PHRASE_IN_TITLE] = Condition.all_of([ways[Bonus.TITLE], in_title])
    return dict(sorted(ways.items(), reverse=True))


def any_of(conditions: Iterable[Condition]) -> Condition:
    """It can match more than they do, as it leaves their checks out."""
    return Condition(_joined("|", (condition.query for condition in conditions)))


def in_months(months: range) -> Condition:
    return Condition(" | ".join(_quoted(f"{IN_MONTH}{month}") for month in months))


def scoring_high() -> Condition:
    return Condition(_quoted(SCORES_HIGH))


def _phrase(phrase: Phrase) -> Condition:
    if len(phrase) == 1:
        return _marked("", phrase)
    check = "(strpos(body, %s) > 0 OR strpos(title, %s) > 0)"
    return Condition(_marked("", _pairs(phrase)).query, (check,), (spaced(phrase),) * 2)


def _no_phrase(phrase: Phrase) -> Condition:
    query, checks, values = _phrase(phrase)
    return Condition("", (f"NOT {checks[0]}",), values) if checks else Condition(f"!{query}")


def _pairs(phrase: Phrase) -> list[str]:
    pairs = map(b" ".join, pairwise(" ".join(phrase).encode().split(b" ")))
    numbers = [checksum % PAIR_NUMBERS for checksum in map(zlib.crc32, pairs)]
    return ("+%x " * len(numbers) % tuple(numbers)).split()


def _marked(mark: str, stems: Iterable[str]) -> Condition:
    return Condition(_joined("&", (_quoted(mark + stem) for stem in stems)))


def _any_label(labels: Iterable[Label]) -> str:
    return " | ".join(_quoted(str(label)) for label in labels)


def _quoted(lexeme: str) -> str:
    return "'{}'".format(lexeme.replace("\\", "\\\\").replace("'", "''"))


def _joined(operator: str, queries: Iterable[str]) -> str:
    return f" {operator} ".join(f"({query})" for query in dict.fromkeys(queries) if query)
