"""A community's lists of flair, and the flair that its people wear."""

from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.selectors import find_user
from communities.events import FlairChanged
from communities.models import (
    Community,
    Flair,
    FlairKind,
    FlairTemplate,
    ModAction,
    ModLogEntry,
    UserFlair,
    community_tag,
)
from communities.selectors import find_community, find_moderated_community
from core import sql
from core.events import publish
from core.invalidation import invalidate
from core.ratelimits import throttle
from core.refusals import NotAllowed, NotFound
from core.text import checked, tidy_line

MAX_TEMPLATES = 100
# So that it is not deleted before what takes it has been committed.
HOLD = "SELECT 1 FROM communities_flairtemplate WHERE id = %s FOR KEY SHARE"


def on_offer(community: Community, kind: FlairKind) -> list[Flair]:
    """To the viewer that the community was found for."""
    return [f for f in community.about.flair_of(kind) if community.is_moderated or not f.moderators_only]


def checked_choice(community: Community, kind: FlairKind, flair_id: UUID | None) -> UUID | None:
    offered = {flair.id for flair in on_offer(community, kind)}
    if flair_id and not (str(flair_id) in offered and sql.rows(HOLD, [flair_id])):
        raise ValidationError({"flair_id": _("That flair is not one that you can choose in this community.")})
    if not flair_id and offered and kind == FlairKind.POST and community.flair_required:
        raise ValidationError({"flair_id": _("Posts in this community need a flair.")})
    return flair_id


@transaction.atomic
def save_template(*, actor: User, name: str, flair_id: UUID | None = None, **fields: Any) -> FlairTemplate:
    """Add one to the list or, with `flair_id`, change it."""
    community = _locked(actor, name)
    template = _template(community, flair_id) if flair_id else FlairTemplate(community=community)
    for field, value in fields.items():
        setattr(template, field, value)
    template.text = checked(tidy_line(template.text), field="text", limit=64, required=True)
    others = community.flair_templates.filter(kind=template.kind).exclude(pk=template.pk)
    if others.filter(text__iexact=template.text).exists():
        raise ValidationError({"text": _("The list already has that flair.")})
    if others.count() >= MAX_TEMPLATES:
        raise ValidationError({"text": _("A list can have up to {most} entries.").format(most=MAX_TEMPLATES)})
    template.save()
    _record(actor, community, f"{'changed' if flair_id else 'added'}: {template.text}")
    return template


@transaction.atomic
def delete_template(*, actor: User, name: str, flair_id: UUID) -> None:
    """Posts and people that had it are left without."""
    community = _locked(actor, name)
    sql.lock_for_many_posts()
    template = _template(community, flair_id)
    template.delete()
    _record(actor, community, f"deleted: {template.text}")


@transaction.atomic
def set_user_flair(*, actor: User, name: str, username: str, flair_id: UUID | None = None) -> None:
    community, user = find_community(actor, name), find_user(username)
    if user != actor and not community.is_moderated:
        raise NotAllowed(_("Only moderators can change another person's flair."))
    throttle("edit", actor.pk)
    if chosen := checked_choice(community, FlairKind.USER, flair_id):
        UserFlair.objects.update_or_create(community=community, user=user, defaults={"flair_id": chosen})
    else:
        UserFlair.objects.filter(community=community, user=user).delete()
    if user != actor:
        ModLogEntry.objects.create(
            community=community, actor=actor, action=ModAction.EDIT_FLAIR, target_user=user
        )
    user.forget_facts()
    publish(FlairChanged(community.pk, user.pk))


def _locked(actor: User, name: str) -> Community:
    community = find_moderated_community(actor, name)
    throttle("moderate", actor.pk)
    return Community.objects.select_for_update(no_key=True).get(pk=community.pk)


def _template(community: Community, flair_id: UUID) -> FlairTemplate:
    if template := community.flair_templates.select_for_update().filter(pk=flair_id).first():
        return template
    raise NotFound(_("There is no such flair."))


def _record(actor: User, community: Community, details: str) -> None:
    ModLogEntry.objects.create(community=community, actor=actor, action=ModAction.EDIT_FLAIR, details=details)
    invalidate(community_tag(community.name))
    publish(FlairChanged(community.pk))
