"""A moderator's acts on one post or comment."""

from collections.abc import Callable

from django.http import HttpResponse
from django.utils.translation import gettext as _

from comments.things.selectors import find_thing
from core.ids import Kind, ThingId
from core.refusals import NotAllowed
from interop.reddit_api.calls import Call
from interop.reddit_api.errors import invalid, not_offered, status_error
from interop.reddit_api.objects.things import drawn_by_id
from interop.reddit_api.routes import Routes
from interop.reddit_api.shapes import OK, Json, form_things
from interop.reddit_api.threads import COMMENT_SORTS
from moderation import explaining, services
from moderation.acts import PIN_SLOTS
from posts.services import edit_post

routes = Routes()

SCOPE = "modposts"
MESSAGE_TYPES = ["public", "public_as_subreddit", "private", "private_exposed"]


@routes.post("api/approve", scope=SCOPE)
def approve(call: Call) -> Json:
    services.approve(actor=call.actor, thing_id=call.thing_id())
    return {}


@routes.post("api/remove", scope=SCOPE)
def remove(call: Call) -> Json:
    services.remove(actor=call.actor, thing_id=call.thing_id(), spam=call.flag("spam"))
    return {}


@routes.post("api/lock", scope=SCOPE, service=services.set_locked, on=True)
@routes.post("api/unlock", scope=SCOPE, service=services.set_locked, on=False)
@routes.post("api/ignore_reports", scope=SCOPE, service=services.set_reports_ignored, on=True)
@routes.post("api/unignore_reports", scope=SCOPE, service=services.set_reports_ignored, on=False)
def switch(call: Call, service: Callable[..., bool], on: bool) -> Json:
    service(actor=call.actor, thing_id=call.thing_id(), on=on)
    return {}


@routes.post("api/marknsfw", scope=SCOPE, nsfw=True)
@routes.post("api/unmarknsfw", scope=SCOPE, nsfw=False)
@routes.post("api/spoiler", scope=SCOPE, spoiler=True)
@routes.post("api/unspoiler", scope=SCOPE, spoiler=False)
def mark(call: Call, **marks: bool) -> Json:
    edit_post(actor=call.actor, post_id=call.post_id(), body=None, **marks)
    return {}


@routes.post("api/distinguish", scope=SCOPE)
def distinguish(call: Call) -> Json:
    """The site has one distinction, which its staff use too."""
    actor, thing_id, how = call.actor, call.thing_id(), call.word("how", ["yes", "no", "admin"], "yes")
    if how == "admin" and not actor.is_staff:
        raise NotAllowed(_("Only site staff can do that."))
    if thing_id.kind == Kind.COMMENT and (how == "no" or call.flag("sticky")):
        services.set_pinned(actor=actor, thing_id=thing_id, on=how != "no")  # first, for the post's lock
    services.set_distinguished(actor=actor, thing_id=thing_id, on=how != "no")
    return form_things(drawn_by_id(call, [thing_id]))


@routes.post("api/set_subreddit_sticky", scope=SCOPE)
def pin(call: Call) -> Json | HttpResponse:
    if call.flag("to_profile"):
        raise not_offered()
    into = call.choice("num", {"": PIN_SLOTS, **{str(slot): (slot,) for slot in PIN_SLOTS}}, "")
    thing_id, on = ThingId(Kind.POST, call.post_id()), call.flag("state")
    if not services.set_pinned(actor=call.actor, thing_id=thing_id, on=on, into=into) and on:
        return status_error(409, _("That is pinned already."))
    return OK


@routes.post("api/set_suggested_sort", scope=SCOPE)
def suggest_sort(call: Call) -> Json:
    sorts = {name: sort for name, sort in COMMENT_SORTS.items() if name != "qa"} | {"blank": ""}
    sort = call.choice("sort", sorts, "blank")
    services.suggest_sort(actor=call.actor, post_id=call.post_id(), sort=sort)
    return OK


@routes.post("api/set_contest_mode", scope=SCOPE)
def contest_mode(call: Call) -> Json:
    services.set_contest_mode(actor=call.actor, thing_id=call.thing_id(), on=call.flag("state"))
    return OK


@routes.post("api/v1/modactions/removal_reasons", scope=SCOPE)
def explain(call: Call) -> HttpResponse:
    given = call.embedded("json")
    for thing_id in sorted(given.thing_ids("item_ids", most=100)):
        rules = services.community_of(find_thing(call.actor, thing_id)).rules.all()
        titles = {"": ""} | {str(rule.pk): rule.title for rule in rules}
        if (rule := titles.get(given.line("reason_id"))) is None:
            raise invalid("INVALID_ID", _("There is no such removal reason."), "reason_id")
        explaining.explain_removal(
            actor=call.actor, thing_id=thing_id, rule=rule, note=given.text("mod_note")
        )
    return HttpResponse(content_type="application/json", headers={"Content-Length": "0"})


@routes.post(
    "api/v1/modactions/removal_link_message", "api/v1/modactions/removal_comment_message", scope=SCOPE
)
def tell_author(call: Call) -> Json:
    given, actor = call.embedded("json"), call.actor
    [thing_id], body = given.thing_ids("item_id", most=1), given.text("message")
    if (how := given.word("type", MESSAGE_TYPES, "public")).startswith("public"):
        reply = explaining.answer_publicly(actor=actor, thing_id=thing_id, body=body, as_team=how != "public")
        data: Json = drawn_by_id(call, [reply.thing_id])[0]["data"]
        return data
    explaining.answer_privately(actor=actor, thing_id=thing_id, subject=given.text("title"), body=body)
    return {}
