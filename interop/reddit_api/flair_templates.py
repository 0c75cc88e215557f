"""A community's lists of flair. A template that came from Reddit goes by the id that it had there."""

from typing import Any
from uuid import UUID

from communities.flair.services import delete_template, on_offer, save_template
from communities.flair.worn import listed_template
from communities.models import Flair, FlairKind, Permission
from communities.selectors import find_community, find_moderated_community
from interop.colours import VALUES, nearest_colour
from interop.reddit_api.calls import Call
from interop.reddit_api.routes import IN_COMMUNITY, Routes
from interop.reddit_api.shapes import OK, Json

routes = Routes()

KINDS = {"link_flair": FlairKind.POST, "user_flair": FlairKind.USER}


@routes.get(f"{IN_COMMUNITY}/api/link_flair_v2", scope="flair", kind=FlairKind.POST)
@routes.get(f"{IN_COMMUNITY}/api/user_flair_v2", scope="flair", kind=FlairKind.USER)
def templates(call: Call, name: str, kind: FlairKind) -> list[Json]:
    return [*map(_template, on_offer(find_community(call.viewer, name), kind))]


@routes.post(f"{IN_COMMUNITY}/api/flairtemplate_v2", scope="modflair")
def save(call: Call, name: str) -> Json:
    fields: dict[str, Any] = {name: call.text(name) for name in ("text", "css_class") if call.has(name)}
    flags = {"mod_only": "moderators_only", "text_editable": "editable"}
    fields |= {ours: call.flag(theirs) for theirs, ours in flags.items() if call.has(theirs)}
    if call.has("background_color"):
        fields["colour"] = nearest_colour(call.text("background_color"))
    if call.line("flair_template_id"):
        fields["flair_id"] = _chosen(call, name)
    else:
        fields["kind"] = call.choice("flair_type", KINDS, "user_flair")
    saved = save_template(actor=call.actor, name=name, **fields)
    return _template(Flair._make(getattr(saved, field) for field in Flair._fields))


@routes.post(f"{IN_COMMUNITY}/api/deleteflairtemplate", scope="modflair")
def delete(call: Call, name: str) -> Json:
    delete_template(actor=call.actor, name=name, flair_id=_chosen(call, name))
    return OK


def _chosen(call: Call, name: str) -> UUID:
    community = find_moderated_community(call.actor, name, Permission.FLAIR)
    return UUID(listed_template(community, call.line("flair_template_id")).id)


def _template(flair: Flair) -> Json:
    return {
        "id": flair.id_in_rules,
        "text": flair.text,
        "css_class": flair.css_class,
        "text_editable": flair.editable,
        "mod_only": flair.moderators_only,
        "background_color": VALUES[flair.colour],
        "text_color": "dark",
        "type": "text",
        "richtext": [],
    }
