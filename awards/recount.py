from collections.abc import Iterator

from django.db.models import F

from accounts.models import User, user_tag
from comments.models import Comment
from core.caches.invalidation import expire
from core.ids import ThingId
from core.postgres import sql
from core.recount import Difference
from posts.models import Post

WRONG = """
    SELECT id, {counter}, coalesce(counted, 0) FROM {table} LEFT JOIN (
        SELECT {owner} AS id, {total} AS counted FROM awards_ledgerentry WHERE {only} GROUP BY 1
    ) AS ledger USING (id) WHERE {counter} <> coalesce(counted, 0)
"""


def balances(*, repair: bool) -> Iterator[Difference]:
    for counter, owner, total in (
        ("coins", "user_id", "sum(coins)"),
        ("award_karma", "recipient_id", "sum(karma)"),
    ):
        query = WRONG.format(
            counter=counter, table=User._meta.db_table, owner=owner, total=total, only="true"
        )
        for pk, stored, counted in sql.rows(query):
            yield Difference(f"u/{User.objects.get(pk=pk)}", counter, stored, counted)
            if repair:
                User.objects.filter(pk=pk).update(**{counter: F(counter) + counted - stored})
                expire(user_tag(pk))


def award_counts(*, repair: bool) -> Iterator[Difference]:
    for model in (Post, Comment):
        kind, table = model.thing_kind, model._meta.db_table
        query = WRONG.format(
            counter="award_count", table=table, owner="thing_id", total="count(*)", only=f"kind = {kind}"
        )
        for pk, stored, counted in sql.rows(query):
            yield Difference(str(ThingId(kind, pk)), "awards", stored, counted)
            if repair:
                model._base_manager.filter(pk=pk).update(award_count=F("award_count") + counted - stored)
