"""Flair as Reddit's rules and bots see it: a text, a class and a template. And the row that stands for it."""

from collections.abc import Iterable
from typing import NamedTuple
from uuid import UUID, uuid5

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F, OuterRef, QuerySet, Subquery
from django.utils.translation import gettext as _

from accounts.models import User
from communities.flair.services import (
    HOLD,
    MAX_CLASS,
    MAX_TEXT,
    checked_choice,
    find_wearer,
    flair_saying,
    wear_and_log,
)
from communities.models import About, Community, Flair, FlairKind, FlairTemplate, Permission, UserFlair
from communities.selectors import community_named
from core.postgres import sql
from core.refusals import NotAllowed
from core.text import checked, tidy_line


class Worn(NamedTuple):
    text: str = ""
    css_class: str = ""
    template_id: str = ""

    def cut_to_fit(self) -> "Worn":
        text, css_class = tidy_line(self.text)[:MAX_TEXT], tidy_line(self.css_class)[:MAX_CLASS]
        return Worn(text.rstrip(), css_class.rstrip(), self.template_id)


def worn(about: About, flair_id: object) -> Worn:
    if listed := about.flair_with(flair_id):
        return Worn(listed.text, listed.css_class, listed.id_in_rules)
    if not flair_id or not (row := FlairTemplate.objects.filter(pk=str(flair_id)).first()):
        return Worn()
    return worn_as(about, row)


def worn_as(about: About, row: FlairTemplate) -> Worn:
    if row.listed or row.reddit_id:
        return Worn(row.text, row.css_class, str(row.reddit_id or row.pk))
    plain = Worn(row.text, row.css_class)
    template = next((one for one in about.flair if _variant_id(one, plain) == row.pk), None)
    return plain._replace(template_id=template.id_in_rules) if template else plain


def resolved(about: About, kind: FlairKind, wanted: Worn) -> Worn | None:
    """None if it names only a template that the community does not have."""
    template = about.flair_in_rules(wanted.template_id)
    if template and template.kind == kind:
        text, css_class = wanted.text or template.text, wanted.css_class or template.css_class
        return Worn(text, css_class, template.id_in_rules).cut_to_fit()
    if wanted.template_id and not (wanted.text or wanted.css_class):
        return None
    return Worn(wanted.text, wanted.css_class).cut_to_fit()


def row_for(community: Community, kind: FlairKind, flair: Worn) -> UUID | None:
    if not (template := community.about.flair_in_rules(flair.template_id)):
        return flair_saying(community.pk, kind, flair.text, flair.css_class).pk if any(flair) else None
    if (template.text, template.css_class) == flair[:2] and sql.rows(HOLD, [template.id]):
        return UUID(template.id)
    looks = {"text": flair.text, "css_class": flair.css_class, "colour": template.colour}
    variant = FlairTemplate(
        pk=_variant_id(template, flair), community=community, kind=kind, listed=False, **looks
    )
    FlairTemplate.objects.bulk_create([variant], ignore_conflicts=True)
    return variant.pk


def checked_words(community: Community, kind: FlairKind, wanted: Worn) -> UUID | None:
    """The row for it, if the viewer that the community was found for may give it."""
    text = checked(tidy_line(wanted.text), field="text", limit=MAX_TEXT)
    css_class = checked(tidy_line(wanted.css_class), field="css_class", limit=MAX_CLASS)
    gives_any = Permission.FLAIR in community.permissions
    if not wanted.template_id.strip():
        if not (text or css_class):
            return checked_choice(community, kind, None)
        if not gives_any:
            raise NotAllowed(_("Only moderators can give flair that is not on the list."))
        return row_for(community, kind, Worn(text, css_class))
    template = listed_template(community, wanted.template_id)
    checked_choice(community, kind, UUID(template.id))
    given = Worn(text or template.text, css_class or template.css_class, template.id)
    is_offered = given.css_class == template.css_class and (template.editable or given.text == template.text)
    if not (gives_any or is_offered):
        raise ValidationError({"text": _("That flair cannot be reworded.")})
    return row_for(community, kind, given)


def listed_template(community: Community, template_id: str) -> Flair:
    """By its id here, or by the one that it had on Reddit."""
    if template := community.about.flair_in_rules(template_id.strip().lower()):
        return template
    raise ValidationError({"flair_id": _("There is no such flair.")})


@transaction.atomic
def set_user_flair_in_words(*, actor: User, name: str, username: str, wanted: Worn) -> None:
    community, user = find_wearer(actor, name, username)
    wear_and_log(actor, user, community, checked_words(community, FlairKind.USER, wanted))


def _variant_id(template: Flair, flair: Worn) -> UUID:
    """A template under other words. Its id tells which template, for `flair_template_id` to match."""
    return uuid5(UUID(template.id), f"{flair.text}\n{flair.css_class}")


def wearers_in(community: Community) -> QuerySet[User]:
    """Each has `flair_id`."""
    worn_here = UserFlair.objects.filter(community=community)
    own = worn_here.filter(user=OuterRef("pk")).values("flair")
    return User.objects.filter(pk__in=worn_here.values("user")).annotate(flair_id=Subquery(own))


def worn_by_id(flair_ids: Iterable[UUID | None]) -> dict[UUID, Worn]:
    rows = FlairTemplate.objects.filter(pk__in=set(filter(None, flair_ids)))
    named = rows.annotate(community_name=F("community__name"))
    return {row.pk: worn_as(community_named(row.community_name).about, row) for row in named}
