from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.selectors import find_user
from communities.events import FlairChanged
from communities.log import record
from communities.models import (
    Colour,
    Community,
    Flair,
    FlairKind,
    FlairTemplate,
    ModAction,
    Permission,
    UserFlair,
    community_tag,
)
from communities.restrictions import require_unbanned
from communities.selectors import find_community, find_moderated_community
from core.caches.invalidation import invalidate
from core.events import publish
from core.postgres import sql
from core.ratelimits import throttle
from core.refusals import NotAllowed, NotFound
from core.text import checked, tidy_line

MAX_TEMPLATES = 350
MAX_TEXT, MAX_CLASS = 64, 100
# So that it is not deleted before what takes it has been committed.
HOLD = "SELECT 1 FROM communities_flairtemplate WHERE id = %s FOR KEY SHARE"


def on_offer(community: Community, kind: FlairKind) -> list[Flair]:
    """To the viewer that the community was found for."""
    gives_any = Permission.FLAIR in community.permissions
    return [flair for flair in community.about.flair_of(kind) if gives_any or not flair.moderators_only]


def checked_choice(community: Community, kind: FlairKind, flair_id: UUID | None) -> UUID | None:
    offered = {flair.id for flair in on_offer(community, kind)}
    if flair_id and not (str(flair_id) in offered and sql.rows(HOLD, [flair_id])):
        raise ValidationError({"flair_id": _("That flair is not one that you can choose in this community.")})
    if not flair_id and offered and kind == FlairKind.POST and community.flair_required:
        raise ValidationError(
            {"flair_id": ValidationError(_("Posts in this community need a flair."), "empty")}
        )
    return flair_id


@transaction.atomic
def save_template(*, actor: User, name: str, flair_id: UUID | None = None, **fields: Any) -> FlairTemplate:
    """Add one to the list or, with `flair_id`, change it."""
    community = _locked(actor, name)
    template = _template(community, flair_id) if flair_id else FlairTemplate(community=community)
    for field, value in fields.items():
        setattr(template, field, value)
    template.text = checked(tidy_line(template.text), field="text", limit=MAX_TEXT, required=True)
    template.css_class = checked(tidy_line(template.css_class), field="css_class", limit=MAX_CLASS)
    others = community.flair_templates.filter(kind=template.kind, listed=True).exclude(pk=template.pk)
    if others.filter(text__iexact=template.text, css_class=template.css_class).exists():
        raise ValidationError({"text": _("The list already has that flair.")})
    if template.reddit_id:
        _take_reddit_id(template, community)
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
    community, user = find_wearer(actor, name, username)
    wear_and_log(actor, user, community, checked_choice(community, FlairKind.USER, flair_id))


def find_wearer(actor: User, name: str, username: str) -> tuple[Community, User]:
    """If the actor may change their flair."""
    community, user = find_community(actor, name), find_user(username)
    require_unbanned(actor, community.pk)
    if user != actor and Permission.FLAIR not in community.permissions:
        raise NotAllowed(_("Only moderators can change another person's flair."))
    throttle("edit" if user == actor else "moderate", actor.pk)
    return community, user


def wear_and_log(actor: User, user: User, community: Community, flair_id: UUID | None) -> None:
    wear(user, community.pk, flair_id)
    if user != actor:
        record(actor, community.pk, ModAction.EDIT_FLAIR, user_id=user.pk)


def wear(user: User, community_id: int, flair_id: UUID | None) -> None:
    """The caller has checked who is asking."""
    whose: dict[str, Any] = {"community_id": community_id, "user": user}
    if flair_id:
        UserFlair.objects.update_or_create({"flair_id": flair_id}, **whose)
    else:
        UserFlair.objects.filter(**whose).delete()
    user.forget_facts()
    publish(FlairChanged(community_id, user.pk))


def flair_saying(community_id: int, kind: FlairKind, text: str, css_class: str = "") -> FlairTemplate:
    """The listed flair with these words and class, or else one that is made for them and stays unlisted."""
    words = {"community_id": community_id, "kind": kind, "text": text}
    alike = FlairTemplate.objects.filter(**words).order_by("-listed")
    found = alike.filter(Q(css_class=css_class) if css_class else Q(css_class="") | Q(listed=True)).first()
    if found and sql.rows(HOLD, [found.pk]):
        return found
    colour = alike.filter(listed=True).values_list("colour", flat=True).first() or Colour.GREY
    return FlairTemplate.objects.create(**words, css_class=css_class, colour=colour, listed=False)


def _locked(actor: User, name: str) -> Community:
    community = find_moderated_community(actor, name, Permission.FLAIR)
    throttle("moderate", actor.pk)
    return Community.objects.select_for_update(no_key=True).get(pk=community.pk)


def _template(community: Community, flair_id: UUID) -> FlairTemplate:
    if template := community.flair_templates.select_for_update().filter(pk=flair_id, listed=True).first():
        return template
    raise NotFound(_("There is no such flair."))


def _take_reddit_id(template: FlairTemplate, community: Community) -> None:
    """An archive's posts may have brought it. With the same words, their flair becomes the listed one."""
    holder = community.flair_templates.filter(reddit_id=template.reddit_id).exclude(pk=template.pk).first()
    if holder and holder.listed:
        raise ValidationError({"reddit_id": _("Another flair here has that id.")})
    if holder and template._state.adding and (holder.kind, holder.text) == (template.kind, template.text):
        template.pk, template._state.adding = holder.pk, False
    elif holder:
        FlairTemplate.objects.filter(pk=holder.pk).update(reddit_id=None)


def _record(actor: User, community: Community, details: str) -> None:
    record(actor, community.pk, ModAction.EDIT_FLAIR, details=details)
    invalidate(community_tag(community.name))
    publish(FlairChanged(community.pk))
