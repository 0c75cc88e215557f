import re
from collections.abc import Mapping, Sequence

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.site import current_site
from communities.events import CommunityAccessChanged, CommunityChanged
from communities.log import record
from communities.models import (
    ACCESS_TAG,
    OPEN_TO_READ,
    SITE_LISTINGS,
    Access,
    Community,
    Membership,
    ModAction,
    Permission,
    Role,
    Subscription,
    community_tag,
)
from communities.profiles import PROFILE_PREFIX
from communities.restrictions import require_unbanned
from communities.rules import Wording, replace_rules, rules_with
from communities.selectors import (
    bare_community_name,
    find_community,
    find_moderated_community,
    require_unclosed,
)
from core.caches.invalidation import invalidate
from core.events import publish
from core.hooks import hooks
from core.markdown import render_markdown
from core.ratelimits import throttle
from core.refusals import NotAllowed
from core.text import checked, tidy_line, tidy_markdown

NAME = re.compile("[A-Za-z0-9][A-Za-z0-9_]{2,20}")
RESERVED_NAMES = {*SITE_LISTINGS, "mod", "friends", "random"}


def require_may_create(actor: User) -> None:
    require_unbanned(actor)
    if not current_site().lets_create_communities(actor):
        raise NotAllowed(_("On this site, only staff can create a community."))


@transaction.atomic
def create_community(
    *, actor: User, name: str, title: str = "", description: str = "", access: str = Access.PUBLIC
) -> Community:
    require_may_create(actor)
    name = bare_community_name(name)
    if not NAME.fullmatch(name):
        raise ValidationError(
            {"name": _("Use 3 to 21 letters, digits or underscores, and no underscore first.")}
        )
    if name.lower() in RESERVED_NAMES or name.lower().startswith(PROFILE_PREFIX):
        raise ValidationError({"name": _("That name is reserved.")})
    community = Community(name=name, access=access, subscriber_count=1)
    throttle("edit", actor.pk)
    _describe(community, title=title, description=description)
    try:
        with transaction.atomic():
            community.save()
    except IntegrityError as error:
        taken = ValidationError(_("There is already a community with that name."), "taken")
        raise ValidationError({"name": taken}) from error
    throttle("community", actor.pk)
    Membership.objects.create(community=community, user=actor, role=Role.MODERATOR)
    Subscription.objects.create(community=community, user=actor)
    publish(CommunityChanged(community.pk))
    actor.forget_facts()
    if access not in OPEN_TO_READ:
        invalidate(ACCESS_TAG)
    return find_community(actor, name)


@transaction.atomic
def update_community(
    *,
    actor: User,
    name: str,
    title: str | None = None,
    summary: str | None = None,
    description: str | None = None,
    access: str | None = None,
    post_kinds: str | None = None,
    nsfw: bool | None = None,
    flair_required: bool | None = None,
    public_log: bool | None = None,
    rules: Sequence[Mapping[str, str]] | None = None,
) -> Community:
    community = find_moderated_community(actor, name, Permission.CONFIG)
    throttle("moderate", actor.pk)
    community.refresh_from_db(from_queryset=Community.objects.select_for_update(no_key=True))
    require_unclosed(community)
    chosen = {
        "summary": summary and checked(tidy_line(summary), field="summary", limit=500),
        "access": access or None,
        "post_kinds": post_kinds or None,
        "nsfw": nsfw,
        "flair_required": flair_required,
        "public_log": public_log,
    }
    before = {field: getattr(community, field) for field in ("title", "description", *chosen)}
    _describe(community, title=title, description=description)
    vars(community).update({field: value for field, value in chosen.items() if value is not None})
    community.save(update_fields=[*before, "description_html"])
    changed = [field for field, value in before.items() if getattr(community, field) != value]
    if rules is not None and replace_rules(community, rules):
        changed.append("rules")
    if "access" in changed:
        announce_access(community)
    if changed:
        publish(CommunityChanged(community.pk))
        invalidate(community_tag(community.name))
        details = ", ".join(f"access: {access}" if field == "access" else field for field in changed)
        record(actor, community.pk, ModAction.EDIT_SETTINGS, details=details)
    return community


@transaction.atomic
def change_rule(*, actor: User, name: str, title: str | None, rule: Mapping[str, str] | None) -> None:
    """Put `rule` in place of the one with that title. With no title it is added, and with no rule dropped."""
    update_community(actor=actor, name=name, rules=rules_with(_locked_for_rules(actor, name), title, rule))


@transaction.atomic
def merge_rules(*, actor: User, name: str, rules: Sequence[Mapping[str, str]]) -> None:
    """They lead the list, and the rules with other titles follow."""
    titles = {tidy_line(rule["title"]).casefold() for rule in rules}
    stored = _locked_for_rules(actor, name).rules.all()
    others = [Wording.of(rule)._asdict() for rule in stored if rule.title.casefold() not in titles]
    update_community(actor=actor, name=name, rules=[*rules, *others])


def announce_access(community: Community) -> None:
    publish(CommunityAccessChanged(community.pk))
    invalidate(ACCESS_TAG, community_tag(community.name))
    for follow in hooks("ACCESS_FOLLOWERS"):
        follow(community)


@transaction.atomic
def imported_community(name: str, access: str | None = None) -> Community:
    """The community of this name, made as an imported one if there is none."""
    defaults = {"name": name, "is_imported": True, "access": access or Access.PUBLIC}
    community, is_new = Community.objects.get_or_create(name__iexact=name, defaults=defaults)
    if is_new:
        publish(CommunityChanged(community.pk))
        if community.access not in OPEN_TO_READ:
            invalidate(ACCESS_TAG)
    return community


def _locked_for_rules(actor: User, name: str) -> Community:
    community = find_moderated_community(actor, name, Permission.CONFIG)
    return Community.objects.select_for_update(no_key=True).get(pk=community.pk)


def _describe(community: Community, *, title: str | None, description: str | None) -> None:
    if title is not None:
        community.title = checked(tidy_line(title), field="title", limit=100)
    if description is not None:
        community.description = checked(tidy_markdown(description), field="description", limit=10_000)
        community.description_html = render_markdown(community.description)
