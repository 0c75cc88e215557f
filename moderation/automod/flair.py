"""Flair as rules see it, and the row that stands for it."""

from typing import NamedTuple
from uuid import UUID, uuid5

from communities.flair import HOLD, flair_saying
from communities.models import About, Community, Flair, FlairKind, FlairTemplate
from core import sql
from core.text import tidy_line
from moderation.automod.language.rules import NewFlair


class Worn(NamedTuple):
    text: str = ""
    css_class: str = ""
    template_id: str = ""


def worn(about: About, flair_id: object) -> Worn:
    if listed := about.flair_with(flair_id):
        return Worn(listed.text, listed.css_class, listed.id_in_rules)
    if not flair_id or not (row := FlairTemplate.objects.filter(pk=str(flair_id)).first()):
        return Worn()
    plain = Worn(row.text, row.css_class)
    template = next((one for one in about.flair if _variant_id(one, plain) == row.pk), None)
    return plain._replace(template_id=template.id_in_rules) if template else plain


def resolved(about: About, kind: FlairKind, wanted: NewFlair) -> Worn | None:
    """None if it names only a template that the community does not have."""
    template = about.flair_in_rules(wanted.template_id)
    if template and template.kind == kind:
        text, css_class = wanted.text or template.text, wanted.css_class or template.css_class
        return Worn(tidy_line(text)[:64].rstrip(), tidy_line(css_class)[:100].rstrip(), template.id_in_rules)
    if wanted.template_id and not (wanted.text or wanted.css_class):
        return None
    return Worn(tidy_line(wanted.text)[:64].rstrip(), tidy_line(wanted.css_class)[:100].rstrip())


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


def _variant_id(template: Flair, flair: Worn) -> UUID:
    """A template under other words. Its id tells which template, for `flair_template_id` to match."""
    return uuid5(UUID(template.id), f"{flair.text}\n{flair.css_class}")
