from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from articles.drafts.changes import Change, applied, between, extent, packed
from articles.drafts.selectors import find_draft, published_from, text_of
from articles.models import MOST_CHARACTERS, Draft, Version
from core.api.idempotency import forget_answer
from core.postgres import sql
from core.ratelimits import throttle
from core.refusals import Conflict, NotAllowed
from core.text import checked
from posts.models import Post
from posts.submission.services import checked_title

COPY_EVERY = 100
MANY_CHANGES = 20  # a save with more gets a copy too, so that no version is slow to rebuild

# It matches no row unless the draft is the caller's, is still at the base, and has room for the changes.
SAVE = f"""
    WITH saved AS (
        UPDATE articles_draft
        SET version = version + 1, length = length + %(growth)s::bigint, updated_at = %(now)s,
            title = coalesce(%(title)s::text, title)
        WHERE id = %(draft)s AND owner_id = %(owner)s AND version = %(base)s::bigint
            AND length >= %(needed)s::bigint AND length + %(growth)s::bigint <= {MOST_CHARACTERS}
        RETURNING id, version, title, length, updated_at
    )
    INSERT INTO articles_version (draft_id, number, title, length, created_at, deleted, changes, copy)
    SELECT *, %(deleted)s::bigint, %(changes)s::bytea, %(copy)s::bytea FROM saved RETURNING number
"""


@transaction.atomic
def create_draft(*, actor: User, title: str = "", body: str = "") -> Draft:
    title = checked_title(title, required=False)
    checked(body, field="body", limit=MOST_CHARACTERS)
    throttle("draft", actor.pk)
    draft = Draft.objects.create(owner=actor, title=title, length=len(body))
    draft.versions.create(number=1, title=title, length=len(body), changes=packed([]), copy=body.encode())
    return draft


def blank_draft(*, actor: User) -> Draft:
    """One that was never written in, or else a new one."""
    untouched = Draft.objects.filter(owner=actor, version=1, title="", length=0)
    return untouched.last() or create_draft(actor=actor)


def save(
    *, actor: User, draft_id: int, base: int, changes: Sequence[Change] = (), title: str | None = None
) -> int:
    """The new version's number. Most saves are one statement, and read none of the text."""
    if not changes and title is None:
        raise ValidationError({"change": _("Give a change, or a new title.")})
    title = None if title is None else checked_title(title, required=False)
    (needed, growth), stored, copy = extent(changes), packed(changes), None
    throttle("autosave", actor.pk)
    if len(changes) > MANY_CHANGES or len(stored) > 4 * Post.body_limit:
        throttle("long_save", actor.pk)
    if base % COPY_EVERY == 0 or len(changes) > MANY_CHANGES:
        if (draft := find_draft(actor, draft_id)).version != base:
            return _repeated(draft, base, stored, title)
        _require_fit(draft.length, needed, growth)
        copy = applied(text_of(draft).body, changes).encode()
    row = {"draft": draft_id, "owner": actor.pk, "title": title, "changes": stored, "copy": copy}
    bounds = {"base": base, "needed": needed, "growth": growth}
    row["deleted"] = min(sum(change.delete for change in changes), MOST_CHARACTERS)
    if saved := sql.prepared_rows(SAVE, {**row, **bounds, "now": timezone.now()}):
        return int(saved[0][0])
    if (draft := find_draft(actor, draft_id)).version == base:
        _require_fit(draft.length, needed, growth)
    return _repeated(draft, base, stored, title)


def replace_text(*, actor: User, draft_id: int, base: int, title: str, body: str) -> int:
    """For a caller that has the whole text. If that is the latest already, nothing is added."""
    latest = text_of(find_draft(actor, draft_id))
    checked(body, field="body", limit=MOST_CHARACTERS)
    if (latest.title, latest.body) == (checked_title(title, required=False), body):
        return latest.version
    if latest.version != base:
        raise outdated(latest.version)
    return save(actor=actor, draft_id=draft_id, base=base, changes=[between(latest.body, body)], title=title)


def restore(*, actor: User, draft_id: int, version: int) -> int:
    """It comes back as a new version, so what it replaces stays in the history."""
    old = text_of(draft := find_draft(actor, draft_id), version)
    return replace_text(actor=actor, draft_id=draft_id, base=draft.version, title=old.title, body=old.body)


@transaction.atomic
def delete_draft(*, actor: User, draft_id: int) -> None:
    draft = take_turn(actor, draft_id)
    if published_from(draft):
        raise NotAllowed(_("This draft is published. Unpublish it first."))
    throttle("edit", actor.pk)
    # Locked first, or a racing save could add a version after those had been deleted.
    list(Draft.objects.filter(pk=draft_id).select_for_update())
    draft.delete()
    forget_answer(caller=actor.pk, created=f"drafts/{draft_id}")


def take_turn(actor: User, draft_id: int) -> Draft:
    """Publishing, unpublishing and deleting wait for each other. Saves go on meanwhile."""
    sql.lock(f"draft {draft_id} of {actor.pk}")
    return find_draft(actor, draft_id)


def outdated(latest: int) -> Conflict:
    message = _("This draft has been saved from somewhere else, and is now at version {latest}.")
    return Conflict(message.format(latest=latest), version=latest)


def _repeated(draft: Draft, base: int, stored: bytes, title: str | None) -> int:
    """A save that does not build on the latest version is welcome only if it is what made that version."""
    same = Version.objects.filter(draft=draft, number=draft.version, changes=stored)
    if draft.version == base + 1 and title in (None, draft.title) and same.exists():
        return draft.version
    raise outdated(draft.version)


def _require_fit(length: int, needed: int, growth: int) -> None:
    if needed > length:
        message = _("That reaches past the end of the text, which has {length:,} code points.")
        raise ValidationError({"change": message.format(length=length)})
    if length + growth > MOST_CHARACTERS:
        message = _("The limit is {most:,} characters, and this has {length:,}.")
        raise ValidationError({"change": message.format(most=MOST_CHARACTERS, length=length + growth)})
