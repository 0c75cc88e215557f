"""Finds the true best matches of a common word in PostgreSQL, without ranking them all.

It first walks the documents with the highest scores. Whatever it has not met scores less, and so can only
beat the hits by matching in a better way. If such a way were common, the walk would have met enough of it.
So the GIN index is asked for the rare ways alone, and all that it returns is ranked. Where the walk meets too
few, the matches that are marked as scoring high take its place.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, NamedTuple

from django.db import OperationalError, transaction
from psycopg.errors import QueryCanceled

from core.cursors import microseconds
from core.postgres import sql
from core.postgres.replicas import read_alias
from search.backends.interface import Found, Hit, Question, SearchIsDown, Sort
from search.backends.lexemes import (
    HIGH_SCORE,
    MONTH,
    Condition,
    any_of,
    better_matches,
    in_months,
    matching,
    scoring_high,
)

# Among a million documents, a walk of this length costs what ranking a word that is too rare for it does.
SHORTEST_WALK, WALK_FOR_EACH_HIT, LONGEST_WALK = 8000, 200, 25_000
RECENT_MONTHS = (2, 4, 8, 16)  # tried in turn for the newest matches
COUNTED_MONTHS = 3
PATIENCE = "10s"
# The planner guesses the number of matches badly, and would often read the table to find the first few.
SETTINGS = """
    SELECT set_config('enable_seqscan', 'off', true), set_config('statement_timeout', %s, true),
           set_config('max_parallel_workers_per_gather', '0', true), set_config('work_mem', '32MB', true)
"""


class Match(NamedTuple):
    bonus: int
    base: float  # the sort's value without the bonus, which falls along the walk
    pk: int
    score: int

    @property
    def hit(self) -> Hit:
        return Hit(self.bonus + self.base, self.pk, self.score)


class Search:
    def __init__(self, question: Question, after: Hit | None, count: int, *, table: str) -> None:
        self.after, self.count, self.table = after, count, table
        self.matching = self.at_any_time = matching(question)
        self.recent_months = list(RECENT_MONTHS) if question.sort == Sort.NEW else []
        self.counted_months = COUNTED_MONTHS
        # Under this many in the walk, one ranking of every match beats three passes over the GIN index,
        # each of which costs more for several words.
        self.too_few = count if len(question.wanted) > 1 else count / 3
        self.by_relevance = question.sort == Sort.RELEVANCE
        self.column = "created" if question.sort == Sort.NEW else "score"
        self.base = f"asinh(score) / {math.log(10)}::float8" if self.by_relevance else self.column
        self.high_base = math.asinh(HIGH_SCORE) / math.log(10) if self.by_relevance else HIGH_SCORE
        self.ways = better_matches(question) if self.by_relevance else {}
        self.window = self.window_check = "true"
        if question.since:
            since = microseconds(question.since)
            self.window = self.window_check = f"created > {since}"
            months = range(since // MONTH, self.latest_month + 1)
            if 0 < len(months) <= RECENT_MONTHS[-1]:  # an archive's dates can lie far in the future
                self.recent_months = [count for count in self.recent_months if count < len(months)]
                self.counted_months = min(COUNTED_MONTHS, len(months))
                self.matching = Condition.all_of([self.matching, in_months(months)])
                self.window_check = f"created + 0 > {since}"  # or the index of dates is read as well

    @cached_property
    def latest_month(self) -> int:
        return int(_read(f"SELECT coalesce(max(created), 0) FROM {self.table}")[0][0]) // MONTH

    def run(self, counted: int) -> Found:
        most = max(counted, self.count)
        met = self._walk(most)
        if len(met) < self.too_few:
            some = self._top_matches(most)
            best = self._best_of(some)
            if len(best) < self.count and len(some) == most:
                best = self._best_of(self._top_matches(self.count, self.after))
        else:
            some = met if len(met) >= counted else self._any_matches(met, counted)
            best = self._best_of(some) if len(some) < counted else self._best_from(met)
        return Found(best, [match.pk for match in some[:counted]])

    def _walk(self, most: int, start: Hit | None = None) -> list[Match]:
        """The first matches among the highest scores, or among the newest."""
        length = min(max(SHORTEST_WALK, WALK_FOR_EACH_HIT * self.count), LONGEST_WALK)
        onward = f"({self.column}, id) < ({int(start.value)}, {start.pk})" if start else "true"
        order = f"ORDER BY {self.column} DESC, id DESC"
        head = f"(SELECT * FROM {self.table} WHERE {self.window} AND {onward} {order} LIMIT {length}) AS head"
        return self._rows(head, self.matching, f"{order} LIMIT {most}")

    def _any_matches(self, met: list[Match], most: int) -> list[Match]:
        """GIN finds every match before it gives the first, so of a common word it is asked for the latest."""
        ending = f"AND {self.window_check} LIMIT {most}"
        if len(met) >= most / 5:
            latest = self._rows(self.table, self._in_last_months(self.counted_months), ending)
            if len(some := {match.pk: match for match in met + latest}) >= most:
                return [*some.values()]
        return self._rows(self.table, self.matching, ending)

    def _best_of(self, matches: list[Match]) -> list[Hit]:
        hits = {match.pk: match.hit for match in matches}.values()
        onward = (hit for hit in hits if not self.after or hit[:2] < self.after[:2])
        return sorted(onward, reverse=True)[: self.count]

    def _best_from(self, met: list[Match]) -> list[Hit]:
        # Relevance is not the walk's order, so its later pages are walked from the top too.
        if self.after and not self.by_relevance:
            met = self._walk(self.count, self.after)
        best = self._settled(met, met[-1].base, met[-1].pk) if met else None
        if not best and self.column == "score":
            high = self._rank_all(Condition.all_of([self.matching, scoring_high()]), self.count, self.after)
            best = self._settled(high, self.high_base, 0)
        return best or self._best_of(self._top_matches(self.count, self.after))

    def _settled(self, met: list[Match], base: float, pk: int) -> list[Hit] | None:
        """`met` has the best of the matches down to that place. None if a plain one below it could win."""
        best = self._best_of(met)
        if len(best) < self.count or (base, pk) > best[-1][:2]:
            return None
        if rare := [way for bonus, way in self.ways.items() if (bonus + base, pk) > best[-1][:2]]:
            better = Condition.all_of([self.matching, any_of(rare)])
            return self._best_of(met + self._rank_all(better, self.count, self.after))
        return best

    def _top_matches(self, most: int, after: Hit | None = None) -> list[Match]:
        """For the newest, a word that was once common is not read back to its beginning."""
        for count in self.recent_months:
            if len(found := self._rank_all(self._in_last_months(count, after), most, after)) == most:
                return found
        return self._rank_all(self.matching, most, after)

    def _in_last_months(self, count: int, before: Hit | None = None) -> Condition:
        end = (int(before.value) // MONTH if before else self.latest_month) + 1
        return Condition.all_of([self.at_any_time, in_months(range(end - count, end))])

    def _rank_all(self, condition: Condition, most: int, after: Hit | None = None) -> list[Match]:
        # The OFFSET keeps the planner from following the order's index to its end.
        select, params = self._select(self.table, condition)
        statement = f"""
            SELECT * FROM ({select} AND {self.window_check} OFFSET 0) AS found
            WHERE (bonus + base, id) < (%s::float8, %s) ORDER BY bonus + base DESC, id DESC LIMIT {most}
        """
        return [*map(Match._make, _read(statement, [*params, *(after[:2] if after else (math.inf, 0))]))]

    def _rows(self, source: str, condition: Condition, ending: str) -> list[Match]:
        select, params = self._select(source, condition)
        return [*map(Match._make, _read(f"{select} {ending}", params))]

    def _select(self, source: str, condition: Condition) -> tuple[str, list[object]]:
        cases = " ".join(f"WHEN {way.sql} THEN {bonus}" for bonus, way in self.ways.items())
        columns = f"{f'CASE {cases} ELSE 0 END' if cases else 0} AS bonus, {self.base} AS base, id, score"
        params = [value for one in (*self.ways.values(), condition) for value in one.params]
        return f"SELECT {columns} FROM {source} WHERE {condition.sql}", params


@contextmanager
def searching() -> Iterator[None]:
    try:
        with transaction.atomic(alias := read_alias()):
            _read(SETTINGS, [PATIENCE])
            yield
            # Or the settings would outlast it, in a caller's transaction.
            transaction.set_rollback(True, alias)
    except OperationalError as error:
        if isinstance(error.__cause__, QueryCanceled):
            raise SearchIsDown(f"A search took more than {PATIENCE}.") from error
        raise


def _read(statement: str, params: sql.Params | None = None) -> list[tuple[Any, ...]]:
    return sql.rows(statement, params, using=read_alias())
