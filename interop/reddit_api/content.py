"""Writing posts and comments, and what any reader can do to one."""

from typing import Any

from django.utils.http import int_to_base36
from django.utils.translation import gettext as _

from comments.services import create_comment
from comments.things import services as things
from comments.things.selectors import find_thing, post_id_of
from communities.flair.worn import Worn
from core.ids import Kind
from core.ratelimits import as_one
from core.refusals import NotFound
from interop.reddit_api import inbox
from interop.reddit_api.calls import Call
from interop.reddit_api.errors import invalid, not_offered, refused_as
from interop.reddit_api.objects.things import drawn_by_id
from interop.reddit_api.routes import Routes
from interop.reddit_api.shapes import MESSAGE, OK, Json, form_data, form_things, number_in
from moderation import reports
from posts.selectors import earlier_posts_of
from posts.submission.services import community_to_post_in, create_post
from votes.models import Shelf

routes = Routes()


@routes.post("api/submit", scope="submit")
def submit(call: Call) -> Json:
    with refused_as("SUBREDDIT_NOTALLOWED", "sr", "banned", "private", "restricted"):
        community = community_to_post_in(call.actor, call.line("sr"))
    if any(map(call.line, ["collection_id", "draft_id", "discussion_type", "richtext_json"])):
        raise not_offered()
    subject: dict[str, Any] = {}
    if (kind := call.word("kind", ["self", "link", "crosspost"], "link")) == "crosspost":
        subject["crosspost_of"] = call.thing_id("crosspost_fullname")
    elif kind == "link":
        subject["url"] = url = call.line("url")
        if not url:
            raise invalid("NO_URL", _("This cannot be empty."), "url")
        if not call.flag("resubmit") and earlier_posts_of(url, community, call.actor):
            raise invalid("ALREADY_SUB", _("That link has already been posted here."), "url")
    flair = Worn(call.text("flair_text"), template_id=call.line("flair_id"))
    post = create_post(
        actor=call.actor,
        community=community.name,
        title=call.text("title"),
        body=call.text("text"),
        flair_words=flair if flair.template_id else None,  # Reddit too ignores a text with no template
        nsfw=call.flag("nsfw"),
        spoiler=call.flag("spoiler"),
        **subject,
    )
    if not call.flag("sendreplies", True):
        things.bookmark(actor=call.actor, thing_id=post.thing_id, shelf=Shelf.MUTED, marked=True)
    url = call.absolute(post.get_absolute_url())
    return form_data({"url": url, "id": int_to_base36(post.pk), "name": str(post.thing_id)})


@routes.post("api/comment", scope=None)
def reply(call: Call) -> Json:
    name = "parent" if call.has("parent") else "thing_id"
    if number_in(call.line(name), MESSAGE):
        call.require("privatemessages")
        return form_things([inbox.answer(call, call.line(name))])
    call.require("submit")
    parent = find_thing(call.actor, call.thing_id(name))
    post_id = post_id_of(parent)
    comment = create_comment(
        actor=call.actor, post_id=post_id, parent_id=parent.thing_id, body=call.text("text")
    )
    return form_things(drawn_by_id(call, [comment.thing_id]))


@routes.post("api/editusertext", scope="edit")
def edit(call: Call) -> Json:
    thing_id = call.thing_id("thing_id")
    if not call.has("text"):  # which would otherwise empty a post
        raise invalid("NO_TEXT", _("Send the new text as Markdown."), "text")
    with refused_as("NOT_AUTHOR", "thing_id", "not_author"):
        things.edit(actor=call.actor, thing_id=thing_id, body=call.text("text"))
    return form_things(drawn_by_id(call, [thing_id]))


@routes.post("api/del", scope="edit")
def delete(call: Call) -> Json:
    with refused_as("NOT_AUTHOR", "id", "not_author"):
        things.delete(actor=call.actor, thing_id=call.thing_id())
    return {}


@routes.post("api/vote", scope="vote")
def vote(call: Call) -> Json:
    direction = int(call.word("dir", ["1", "0", "-1"]))
    things.vote(actor=call.actor, thing_id=call.thing_id(), direction=direction)
    return {}


@routes.post("api/save", scope="save", marked=True)
@routes.post("api/unsave", scope="save", marked=False)
def save(call: Call, marked: bool) -> Json:
    things.bookmark(actor=call.actor, thing_id=call.thing_id(), shelf=Shelf.SAVED, marked=marked)
    return {}


@routes.post("api/hide", scope="report", marked=True)
@routes.post("api/unhide", scope="report", marked=False)
def hide(call: Call, marked: bool) -> Json:
    with as_one("edit", call.actor.pk):
        for thing_id in call.thing_ids("id", most=50):
            if thing_id.kind != Kind.POST:
                raise NotFound(_("There is no such post."))
            things.bookmark(actor=call.actor, thing_id=thing_id, shelf=Shelf.HIDDEN, marked=marked)
    return {}


@routes.post("api/sendreplies", scope="edit")
def send_replies(call: Call) -> Json:
    marked = not call.flag("state", True)
    things.bookmark(actor=call.actor, thing_id=call.thing_id(), shelf=Shelf.MUTED, marked=marked)
    return {}


@routes.post("api/report", scope="report")
def report(call: Call) -> Json:
    thing_id = call.thing_id("thing_id" if call.has("thing_id") else "id")
    reports.report(actor=call.actor, thing_id=thing_id, reason=call.text("reason"))
    return OK
