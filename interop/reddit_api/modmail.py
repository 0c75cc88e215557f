"""Modmail conversations, as the team has them."""

from django.db.models import Max, Q, QuerySet
from django.utils.http import int_to_base36
from django.utils.translation import gettext as _

from communities.models import Permission, Sanction
from core.cursors import MAX_PAGE_SIZE
from core.ratelimits import throttle
from core.refusals import NotFound
from interop.reddit_api import paging
from interop.reddit_api.calls import Call
from interop.reddit_api.errors import invalid
from interop.reddit_api.naming import MINE, MOST_NAMED, moderated
from interop.reddit_api.objects import conversations as objects
from interop.reddit_api.routes import Routes
from interop.reddit_api.shapes import COMMUNITY, Json, fullname, number_in
from moderation.modmail import folders, selectors, services
from moderation.modmail.models import Thread
from moderation.people import sanctions

routes = Routes()

SCOPE = "modmail"
ALL = "api/mod/conversations"
ONE = f"{ALL}/<base36:thread_id>"
# Requests to join are not modmail here, and nothing is filtered.
STATES = (
    folders.FOLDERS
    | {"default": folders.FOLDERS["all"]}
    | dict.fromkeys(["join_requests", "filtered"], Q(pk=0))
)
THREADS = paging.Naming(int_to_base36, lambda name: number_in(f"m_{name}", "m"))


@routes.get(ALL, scope=SCOPE)
def conversations(call: Call) -> Json:
    threads = folders.with_activity(_of_entities(call), call.actor).select_related("community", "user")
    order = call.choice("sort", folders.ORDERS, "recent")
    found = paging.rows_in_window(
        call, threads.filter(call.choice("state", STATES, "all")), order, THREADS
    ).items
    if found:  # PRAW asks for what follows any page
        paging.remember(call, THREADS.name(found[-1].pk), order.position_of(found[-1]))
    latest = selectors.latest_mails(found, for_team=True)
    messages: Json = {}
    for thread in found:
        messages |= objects.messages(thread, [latest[thread.pk]])
    drawn = {THREADS.name(thread.pk): objects.conversation(thread, [latest[thread.pk]]) for thread in found}
    viewer = fullname("t2", call.actor.pk)
    return {"conversations": drawn, "conversationIds": [*drawn], "messages": messages, "viewerId": viewer}


@routes.post(ALL, scope=SCOPE)
def create(call: Call) -> Json:
    said = {"subject": call.text("subject"), "body": call.text("body"), "to": call.line("to")}
    return _whole(call, services.write_as_team(actor=call.actor, name=call.line("srName"), **said).pk)


@routes.get(f"{ALL}/subreddits", scope=SCOPE)
def subreddits(call: Call) -> Json:
    threads = selectors.team_threads(call.actor)
    updated = dict(threads.values_list("community").annotate(Max("updated_at")))
    found = {
        fullname(COMMUNITY, one.pk): {"display_name": one.name, "lastUpdated": updated.get(one.pk)}
        for one in moderated(call, MINE, Permission.MAIL)
    }
    return {"subreddits": found}


@routes.get(f"{ALL}/unread/count", scope=SCOPE)
def unread_count(call: Call) -> Json:
    counts = folders.unread_counts(_of_entities(call), call.actor)
    return {state: counts.get(state, 0) for state in STATES if state not in {"all", "default", "inbox"}}


@routes.post(f"{ALL}/read", scope=SCOPE, read=True)
@routes.post(f"{ALL}/unread", scope=SCOPE, read=False)
def mark(call: Call, read: bool) -> Json:
    ids = {THREADS.number(name) or 0 for name in call.items("conversationIds", most=MAX_PAGE_SIZE)}
    threads = selectors.team_threads(call.actor).filter(pk__in=ids)
    if not ids or threads.count() < len(ids):
        raise NotFound(_("There is no such conversation."))
    throttle("read", call.actor.pk)
    services.set_read(actor=call.actor, threads=threads, read=read)
    return {}


@routes.post(f"{ALL}/bulk/read", scope=SCOPE)
def mark_all(call: Call) -> Json:
    unread = folders.unread_among(_of_entities(call).filter(call.choice("state", STATES, "all")), call.actor)
    ids = list(unread.values_list("pk", flat=True))
    throttle("read", call.actor.pk)
    services.set_read(actor=call.actor, threads=unread, read=True)
    return {"conversation_ids": [*map(THREADS.name, ids)]}


@routes.get(ONE, scope=SCOPE)
def conversation(call: Call, thread_id: int) -> Json:
    if call.flag("markRead"):
        services.set_read(actor=call.actor, threads=Thread.objects.filter(pk=thread_id), read=True)
    return _whole(call, thread_id)


@routes.post(ONE, scope=SCOPE)
def reply(call: Call, thread_id: int) -> Json:
    services.answer(
        actor=call.actor, thread_id=thread_id, body=call.text("body"), note=call.flag("isInternal")
    )
    return _whole(call, thread_id)


@routes.post(f"{ONE}/archive", scope=SCOPE, on=True)
@routes.post(f"{ONE}/unarchive", scope=SCOPE, on=False)
def archive(call: Call, thread_id: int, on: bool) -> Json:
    services.set_archived(actor=call.actor, thread_id=thread_id, archived=on)
    return _whole(call, thread_id)


@routes.post(f"{ONE}/highlight", scope=SCOPE, on=True)
@routes.add("DELETE", f"{ONE}/highlight", scope=SCOPE, on=False)
def highlight(call: Call, thread_id: int, on: bool) -> Json:
    services.set_highlighted(actor=call.actor, thread_id=thread_id, on=on)
    return _whole(call, thread_id)


@routes.post(f"{ONE}/mute", scope=SCOPE, on=True)
@routes.post(f"{ONE}/unmute", scope=SCOPE, on=False)
def mute(call: Call, thread_id: int, on: bool) -> Json:
    actor = call.actor
    if not (thread := selectors.find_thread(actor, thread_id, selectors.team_threads(actor))).user:
        raise invalid("INVALID_OPTION", _("That conversation is among the moderators."), "conversation_id")
    name, username = thread.community.name, thread.user.username
    if on:
        days = -(-(call.number("num_hours") or 72) // 24)
        sanctions.impose(actor=actor, name=name, username=username, kind=Sanction.MUTE, days=days)
    else:
        sanctions.lift(actor=actor, name=name, username=username, kind=Sanction.MUTE)
    return _whole(call, thread_id)


def _of_entities(call: Call) -> QuerySet[Thread]:
    names = "+".join(call.items("entity", most=MOST_NAMED)) or MINE
    return selectors.team_threads(call.actor).filter(community__in=moderated(call, names, Permission.MAIL))


def _whole(call: Call, thread_id: int) -> Json:
    threads = folders.with_activity(selectors.team_threads(call.actor), call.actor)
    thread = selectors.find_thread(call.actor, thread_id, threads)
    mails = selectors.last_page_of(thread)
    return {
        "conversation": objects.conversation(thread, mails),
        "messages": objects.messages(thread, mails),
        "modActions": {},
        "user": objects.person(thread),
    }
