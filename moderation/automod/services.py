"""`origin` is the address at which the request reached the site."""

from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import User
from communities.log import record
from communities.models import ModAction
from core.caches.invalidation import invalidate
from core.postgres import sql
from core.ratelimits import throttle
from core.text import UNSTORABLE
from moderation.automod import dry_run
from moderation.automod.compiled import keep
from moderation.automod.language.compiler import compile_config
from moderation.automod.models import Revision, automod_tag
from moderation.automod.selectors import community_to_configure, find_revision, revisions_of, warnings_about


def save_config(*, actor: User, name: str, config: str, origin: str) -> None:
    """Saving the text that is in force adds no revision."""
    community, text = community_to_configure(actor, name), UNSTORABLE.sub("", config)
    throttle("automod", actor.pk)
    compiled = compile_config(text)
    with transaction.atomic():
        # So that the revision with the highest id is also the last to be committed.
        sql.lock(automod_tag(community.pk))
        if (latest := revisions_of(community).first()) and (latest.config, latest.origin) == (text, origin):
            return
        revision = Revision.objects.create(
            community=community, author=actor, config=text, rule_count=len(compiled.rules), origin=origin
        )
        details = _("revision {id}, rules: {count}").format(id=revision.pk, count=revision.rule_count)
        record(actor, community.pk, ModAction.EDIT_AUTOMOD, details=details)
        invalidate(automod_tag(community.pk))
    keep(revision, compiled)


def restore_revision(*, actor: User, name: str, revision_id: int, origin: str) -> None:
    """Its text becomes a new revision, so that going back can be undone too."""
    save_config(actor=actor, name=name, config=find_revision(actor, name, revision_id).config, origin=origin)


def try_config(*, actor: User, name: str, config: str, origin: str) -> dry_run.DryRun:
    community = community_to_configure(actor, name)
    throttle("automod", actor.pk)
    draft = compile_config(UNSTORABLE.sub("", config))
    return dry_run.run(draft, community, origin=origin, warnings=warnings_about(draft, community))
