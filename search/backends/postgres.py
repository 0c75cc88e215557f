"""The PostgreSQL back end: its tables of entries, which `best_matches` searches."""

from collections.abc import Sequence

import orjson
from django.db import transaction

from core.cursors import microseconds
from core.postgres import sql
from search.backends.best_matches import Search, searching
from search.backends.interface import Document, Found, Hit, Question, Subject
from search.backends.lexemes import lexemes_of, spaced
from search.models import CommentEntry, CommunityEntry, Entry, PostEntry

MODELS: dict[Subject, type[Entry]] = {
    Subject.POSTS: PostEntry,
    Subject.COMMENTS: CommentEntry,
    Subject.COMMUNITIES: CommunityEntry,
}

ADD = """
    INSERT INTO {table} AS entry (id, community_id, created, score, title, body, lexemes)
    SELECT id, community_id, created, score, title, body, array_to_tsvector(string_to_array(lexemes, ' '))
    FROM json_to_recordset(%s::json) AS new (
        id bigint, community_id bigint, created bigint, score int, title text, body text, lexemes text
    )
"""
WRITE = (
    ADD
    + """
    ON CONFLICT (id) DO UPDATE SET (community_id, created, score, title, body, lexemes) = ({new})
    WHERE ({old}) IS DISTINCT FROM ({new})
"""
)
# Every search reads the GIN index's whole pending list, so it is kept short. But a merge costs about as much
# for each distinct lexeme as for each entry, so an import is far quicker for merging seldom.
USUAL_PENDING, BULK_PENDING = "2MB", "256MB"
SET_PENDING_LIMIT = "SELECT set_config('gin_pending_list_limit', %s, true)"
WRITTEN = ("community_id", "created", "score", "title", "body", "lexemes")


class PostgresBackend:
    address = "postgresql"

    def is_prepared(self) -> bool:
        return True

    def prepare(self) -> None:
        """Migrations make the tables."""

    def write(self, subject: Subject, documents: Sequence[Document], *, gone: Sequence[int]) -> None:
        model = MODELS[subject]
        model._default_manager.filter(pk__in=gone).delete()
        if documents:
            old, new = (", ".join(f"{row}.{column}" for column in WRITTEN) for row in ("entry", "excluded"))
            statement = WRITE.format(table=model._meta.db_table, old=old, new=new)
            sql.rows(SET_PENDING_LIMIT, [USUAL_PENDING])
            sql.prepared_rows(statement, [orjson.dumps([*map(_entry, documents)]).decode()])

    def add_in_bulk(self, subject: Subject, documents: Sequence[Document]) -> None:
        """Of new rows. They stay in the GIN index's pending list, for `settle` to merge many at once."""
        sql.rows(SET_PENDING_LIMIT, [BULK_PENDING])
        statement = ADD.format(table=MODELS[subject]._meta.db_table)
        sql.prepared_rows(statement, [orjson.dumps([*map(_entry, documents)]).decode()])

    def settle(self, *, while_adding: bool) -> None:
        for model in MODELS.values():
            if not while_adding:
                sql.rows("SELECT gin_clean_pending_list(%s)", [f"{model._meta.model_name}_lexemes"])
                continue
            # That function would chase the writers with ever smaller merges. The one that an insert sets
            # off takes only what is waiting, and outlasts the insert's rollback.
            with transaction.atomic():
                sql.rows(
                    f"SET LOCAL gin_pending_list_limit = '{USUAL_PENDING}'; SET LOCAL work_mem = '128MB'"
                )
                model._default_manager.create(id=0, community_id=0, created=0, score=0, lexemes="x")
                transaction.set_rollback(True)

    def stored_ids(self, subject: Subject, *, after: int, most: int) -> list[int]:
        later = MODELS[subject]._default_manager.filter(pk__gt=after)
        return list(later.order_by("pk").values_list("pk", flat=True)[:most])

    def find(self, question: Question, *, after: Hit | None, hits: int, counted: int) -> Found:
        with searching():
            return Search(question, after, hits, table=MODELS[question.subject]._meta.db_table).run(counted)


def _entry(document: Document) -> dict[str, object]:
    return {
        "id": document.pk,
        "community_id": document.community_id,
        "created": microseconds(document.created_at),
        "score": document.score,
        "title": spaced(document.title),
        "body": spaced(document.body),
        "lexemes": " ".join(lexemes_of(document)),
    }
