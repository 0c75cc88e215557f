"""A community's rules, which are its removal reasons too."""

import json

from communities.models import Permission, Rule
from communities.selectors import find_community, find_moderated_community
from communities.services import change_rule
from interop.reddit_api.calls import Call
from interop.reddit_api.routes import IN_COMMUNITY, Routes
from interop.reddit_api.shapes import Json, form_data, markup, seconds
from interop.setup.documents import RULE_KINDS

routes = Routes()


@routes.get(f"{IN_COMMUNITY}/about/rules", scope="read")
def rules(call: Call, name: str) -> Json:
    return {"rules": [*map(_rule, find_community(call.viewer, name).rules.all())], "site_rules": []}


@routes.post("api/add_subreddit_rule", scope="modconfig", old=None)
@routes.post("api/update_subreddit_rule", scope="modconfig", old="old_short_name")
def save(call: Call, old: str | None) -> Json:
    rule = {
        "title": call.line("short_name"),
        "description": call.text("description"),
        "kind": call.choice("kind", RULE_KINDS, "all"),
        "violation": call.text("violation_reason"),
    }
    change_rule(actor=call.actor, name=call.line("r"), title=old and call.line(old), rule=rule)
    saved = find_community(call.actor, call.line("r")).rules.filter(title=rule["title"])
    return form_data({"rules": json.dumps([*map(_rule, saved)])})


@routes.post("api/remove_subreddit_rule", scope="modconfig")
def remove(call: Call) -> Json:
    change_rule(actor=call.actor, name=call.line("r"), title=call.line("short_name"), rule=None)
    return form_data({"rules": "[]"})


@routes.get("api/v1/<name:name>/removal_reasons", scope="modposts")
def removal_reasons(call: Call, name: str) -> Json:
    reasons = {
        str(rule.pk): {"id": str(rule.pk), "title": rule.title, "message": rule.description or rule.title}
        for rule in find_moderated_community(call.actor, name, Permission.POSTS).rules.all()
    }
    return {"data": reasons, "order": [*reasons]}


def _rule(rule: Rule) -> Json:
    return {
        "kind": next(name for name, kind in RULE_KINDS.items() if kind == rule.kind),
        "short_name": rule.title,
        "violation_reason": rule.violation or rule.title,
        "description": rule.description,
        "description_html": markup(rule.description_html),
        "priority": rule.position,
        "created_utc": seconds(rule.created_at),
    }
