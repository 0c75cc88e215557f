from typing import NamedTuple

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from accounts.models import Viewer
from communities.models import Community, FlairKind, Permission
from communities.selectors import find_moderated_community
from core.cursors import HIGHEST_ID, Page
from core.differences import Differences, differences
from core.refusals import NotFound
from moderation.automod.compiled import compiled
from moderation.automod.language.rules import Config, Target
from moderation.automod.models import Revision

MAX_WARNINGS = 200


class InForce(NamedTuple):
    config: str = ""
    rules: int = 0
    warnings: tuple[str, ...] = ()
    revision_id: int | None = None


def community_to_configure(viewer: Viewer, name: str) -> Community:
    return find_moderated_community(viewer, name, Permission.CONFIG)


def revisions_of(community: Community) -> QuerySet[Revision]:
    return Revision.objects.filter(community=community).select_related("author").order_by("-pk")


def in_force(viewer: Viewer, name: str) -> InForce:
    community = community_to_configure(viewer, name)
    if not (revision := revisions_of(community).first()):
        return InForce()
    warnings = warnings_about(compiled(revision.pk).config, community)
    return InForce(revision.config, revision.rule_count, tuple(warnings), revision.pk)


def history(viewer: Viewer, name: str, *, after: str | None, limit: int) -> Page[Revision]:
    revisions = revisions_of(community_to_configure(viewer, name)).defer("config")
    return HIGHEST_ID.page(revisions, after=after, limit=limit)


def find_revision(viewer: Viewer, name: str, revision_id: int) -> Revision:
    if revision := revisions_of(community_to_configure(viewer, name)).filter(pk=revision_id).first():
        return revision
    raise NotFound(_("There is no such revision."))


def changes_in(revision: Revision) -> Differences | None:
    """None for the first."""
    before = revisions_of(revision.community).filter(pk__lt=revision.pk).first()
    return differences(before.config, revision.config) if before else None


def warnings_about(config: Config, community: Community) -> list[str]:
    notes = list(config.warnings)
    for target, note in config.templates:
        template = community.about.flair_in_rules(note.message)
        if not template or (template.kind == FlairKind.POST) != (target == Target.POST):
            message = _(
                "This community has no such flair: {id}. Add it with that Reddit id. "
                "Until then the rule sets only its own text, if it has any."
            )
            notes.append(note._replace(message=message.format(id=note.message[:40])))
    warnings = [str(note) for note in sorted(set(notes))]
    if (rest := len(warnings) - MAX_WARNINGS) > 0:
        warnings[MAX_WARNINGS:] = [_("And {count} more.").format(count=rest)]
    return warnings
