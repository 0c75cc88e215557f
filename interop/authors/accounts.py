"""Whose account an imported row goes to."""

from collections.abc import Iterable

from django.contrib.auth.hashers import make_password
from django.db import transaction

from accounts.models import ERASED_PREFIX, IMPORTED_PREFIX, erased_name
from core.postgres import sql
from interop.models import RetiredAuthor

LOCK = "imported authors"
# By key for each name. Given them all at once, PostgreSQL would often read the whole table.
NAMED = """
    SELECT name, (SELECT id FROM accounts_user WHERE upper(username) = upper(name))
    FROM unnest(string_to_array(%s, ' ')) AS name
"""
HEIRS = """
    SELECT author_id, (SELECT id FROM accounts_user WHERE id = heir_id AND NOT starts_with(username, %s))
    FROM interop_retiredauthor WHERE author_id = ANY(%s::bigint[])
"""
CREATE = """
    INSERT INTO accounts_user (
        username, password, is_imported, is_active, is_staff, is_superuser, email, created_at,
        post_karma, comment_karma
    )
    SELECT name, %s, true, true, false, false, '', now(), 0, 0
    FROM unnest(string_to_array(%s, ' ')) WITH ORDINALITY AS new (name, place)
    ORDER BY upper(name), place ON CONFLICT DO NOTHING
"""


def placeholders_for(names: Iterable[str]) -> dict[str, int]:
    """The account for each of these Reddit names, made where missing. Call it outside a transaction."""
    usernames = {IMPORTED_PREFIX + name: name for name in names}
    found = _named(usernames)
    if missing := usernames.keys() - found.keys():
        with transaction.atomic():
            sql.lock(LOCK, shared=True)
            if RetiredAuthor.objects.exists():
                hashed = {erased_name(username): username for username in missing}
                found |= {hashed[name]: pk for name, pk in _named(hashed).items()}
                missing -= found.keys()
            sql.rows(CREATE, [make_password(None), " ".join(filter(missing.__contains__, usernames))])
            found |= _named(missing)
    return {name: found[username] for username, name in usernames.items()}


def current_owners(placeholders: Iterable[int]) -> dict[int, int | None]:
    """Of those that are retired: the heir, or None if their text is to stay away.

    The answer holds until the transaction ends.
    """
    sql.lock(LOCK, shared=True)
    return dict(sql.rows(HEIRS, [ERASED_PREFIX, sql.id_array(placeholders)]))


def _named(usernames: Iterable[str]) -> dict[str, int]:
    return {name: pk for name, pk in sql.rows(NAMED, [" ".join(usernames)]) if pk}
