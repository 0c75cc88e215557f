from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import User
from communities.flair.services import save_template
from communities.models import Community, FlairKind, Permission
from communities.selectors import find_moderated_community
from communities.services import merge_rules
from core.ratelimits import as_one
from core.validation import Problems
from interop.setup.documents import Template, rules_in, templates_in


class Loaded(NamedTuple):
    rules: int
    post_flair: int
    user_flair: int
    skipped: list[str]  # each says which template, and why


@transaction.atomic
def load(
    *, actor: User, name: str, rules: Any = None, post_flair: Any = None, user_flair: Any = None
) -> Loaded:
    """Each is a JSON document. What is here already stays, or is brought up to date, so a repeat is safe."""
    community, problems = find_moderated_community(actor, name), Problems()
    if (rules, post_flair, user_flair) == (None, None, None):
        raise ValidationError(_("Give the rules, the post flair or the user flair."))
    counts, skipped = dict.fromkeys(["rules", "post_flair", "user_flair"], 0), []
    if rules is not None:
        with problems.of("rules"):
            merge_rules(actor=actor, name=name, rules=(found := rules_in(rules, community.name)))
            counts["rules"] = len(found)
    lists = {"post_flair": (FlairKind.POST, post_flair), "user_flair": (FlairKind.USER, user_flair)}
    for field, (kind, document) in lists.items():
        if document is not None:
            find_moderated_community(actor, name, Permission.FLAIR)
            with problems.of(field), as_one("moderate", actor.pk):
                for template in templates_in(document):
                    if reason := _refusal_of(template, actor, community, kind):
                        skipped.append(f"{template.text[:64]} ({template.reddit_id}): {reason}")
                    else:
                        counts[field] += 1
    problems.raise_if_any()
    return Loaded(**counts, skipped=skipped)


def _refusal_of(template: Template, actor: User, community: Community, kind: FlairKind) -> str:
    """Saves it, or says why not. One that was made here with the same words takes the id."""
    listed = community.flair_templates.filter(kind=kind, listed=True)
    same = listed.filter(reddit_id=template.reddit_id).first() or listed.filter(pk=template.reddit_id).first()
    same = same or listed.filter(reddit_id=None, text__iexact=template.text).first()
    fields = template._asdict() | {"kind": kind}
    try:
        if not same or any(getattr(same, field) != value for field, value in fields.items()):
            save_template(actor=actor, name=community.name, flair_id=same.pk if same else None, **fields)
    except ValidationError as error:
        return " ".join(error.messages)
    return ""
