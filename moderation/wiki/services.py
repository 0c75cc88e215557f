"""`origin` is the address at which the request reached the site, which AutoModerator's rules need."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from accounts.models import User
from communities.log import record
from communities.models import Community, ModAction, Permission
from communities.selectors import find_moderated_community
from core.postgres import sql
from core.ratelimits import throttle
from core.refusals import Conflict, NotAllowed
from core.text import checked, tidy_line
from core.validation import Problems
from moderation.automod.models import automod_tag
from moderation.automod.services import save_config
from moderation.wiki import texts
from moderation.wiki.models import ConfigNote, WikiPage
from moderation.wiki.names import AUTOMOD, checked_name, plain_name, sounds_confidential
from moderation.wiki.selectors import Version, find_version, latest

MAX_PAGES = 5000
MAX_REASON = 256
NO_PAGE = 0  # as `previous`: the writer believes that the page is new


class StaleEdit(Conflict):
    def __init__(self, current: Version) -> None:
        message = _("u/{name} has saved this page since you began, so your text has not been saved.")
        super().__init__(message.format(name=current.author.display_name), revisionId=str(current.pk))
        self.current = current


class BadRules(ValidationError):
    """AutoModerator cannot follow them."""


def community_to_edit(actor: User, name: str) -> Community:
    return find_moderated_community(actor, name, Permission.CONFIG)


def save_page(
    *,
    actor: User,
    name: str,
    page: str,
    body: str,
    reason: str = "",
    previous: int | None = None,
    moderators_only: bool | None = None,
    origin: str,
) -> Version:
    """`previous` is the revision that was edited. Saving the text that is there adds no revision."""
    community, problems = community_to_edit(actor, name), Problems()
    with problems.of("page"):
        page = checked_name(page)
    with problems.of("body"):
        texts.check_text(body)
    with problems.of("reason"):
        reason = checked(tidy_line(reason), field="reason", limit=MAX_REASON)
    problems.raise_if_any()
    throttle("edit", actor.pk)
    body_html = texts.rendered(actor, page, body)
    with transaction.atomic():
        _take_turn(community, page)
        current = latest(community, page)
        if not current or current.body != body:
            if current and previous not in (None, current.pk):
                raise StaleEdit(current)
            if page == AUTOMOD:
                _save_rules(actor, community, current, body=body, reason=reason, origin=origin)
            else:
                row = current.page if current else _create_page(community, page, body, moderators_only)
                row.revisions.create(author=actor, body=body, body_html=body_html, reason=reason)
                details = f"{page}: {reason}" if reason else page
                record(actor, community.pk, ModAction.EDIT_WIKI, details=details)
        return _arrange(actor, community, page, moderators_only=moderators_only)


def revert_page(*, actor: User, name: str, page: str, revision_id: int, origin: str) -> Version:
    """Its text becomes a new revision, so that going back can be undone too."""
    old = find_version(community_to_edit(actor, name), page, revision_id)
    reason = _("Back to revision {id}").format(id=old.pk)
    return save_page(actor=actor, name=name, page=page, body=old.body, reason=reason, origin=origin)


@transaction.atomic
def arrange_page(
    *, actor: User, name: str, page: str, moderators_only: bool | None = None, listed: bool | None = None
) -> Version:
    community, page = community_to_edit(actor, name), plain_name(page)
    throttle("edit", actor.pk)
    _take_turn(community, page)
    return _arrange(actor, community, page, moderators_only=moderators_only, listed=listed)


def preview(*, actor: User, name: str, page: str, body: str) -> SafeString:
    community_to_edit(actor, name)
    texts.check_text(body)
    throttle("edit", actor.pk)
    return texts.shown(body, texts.rendered(actor, plain_name(page), body))


def _take_turn(community: Community, page: str) -> None:
    sql.lock(automod_tag(community.pk) if page == AUTOMOD else f"wiki:{community.pk}")


def _create_page(community: Community, page: str, body: str, moderators_only: bool | None) -> WikiPage:
    if WikiPage.objects.filter(community=community).count() >= MAX_PAGES:
        raise NotAllowed(_("A wiki can have up to {most:,} pages.").format(most=MAX_PAGES))
    if moderators_only is None:
        moderators_only = sounds_confidential(page) or texts.is_data(page, body)
    return WikiPage.objects.create(community=community, name=page, moderators_only=moderators_only)


def _save_rules(
    actor: User, community: Community, current: Version | None, *, body: str, reason: str, origin: str
) -> None:
    try:
        save_config(actor=actor, name=community.name, config=body, origin=origin)
    except ValidationError as error:
        raise BadRules({"body": error.messages}) from error
    saved = find_version(community, AUTOMOD)
    if reason and not (current and current.pk == saved.pk):
        ConfigNote.objects.create(revision_id=saved.pk, reason=reason)


def _arrange(
    actor: User, community: Community, page: str, *, moderators_only: bool | None, listed: bool | None = None
) -> Version:
    current, changes = find_version(community, page), []
    row = current.page
    if page == AUTOMOD:
        if moderators_only is False:
            raise ValidationError({"moderators_only": _("AutoModerator's rules are for moderators only.")})
        return current
    if moderators_only not in (None, row.moderators_only):
        row.moderators_only, row.public_from = bool(moderators_only), current.pk
        changes.append(_("for moderators only") if moderators_only else _("for all readers"))
    if listed not in (None, row.listed):
        row.listed = bool(listed)
        changes.append(_("listed") if listed else _("unlisted"))
    if changes:
        row.save()
        record(actor, community.pk, ModAction.EDIT_WIKI, details=f"{page}: {', '.join(changes)}")
    return current
