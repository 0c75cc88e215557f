"""Giving flair to posts and people."""

import csv
import io

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from accounts.selectors import bare_username, find_user
from communities.flair.services import on_offer
from communities.flair.worn import Worn, set_user_flair_in_words, wearers_in, worn_by_id
from communities.models import FlairKind, Permission
from communities.selectors import find_community, find_moderated_community
from core.cursors import HIGHEST_ID
from core.ratelimits import as_one
from core.refusals import NotAllowed, NotFound
from interop.reddit_api import paging
from interop.reddit_api.calls import Call
from interop.reddit_api.errors import invalid
from interop.reddit_api.objects.accounts import names_of
from interop.reddit_api.routes import IN_COMMUNITY, Routes
from interop.reddit_api.shapes import ACCOUNT, OK, Json
from listings.details import Details
from posts.selectors import shown_post
from posts.services import set_flair_in_words

routes = Routes()

MOST_LINES = 100


@routes.post(f"{IN_COMMUNITY}/api/flair", f"{IN_COMMUNITY}/api/deleteflair", scope="modflair")
@routes.post(f"{IN_COMMUNITY}/api/selectflair", scope="flair")
def give(call: Call, name: str) -> Json:
    """With no words and no template, it takes the flair off."""
    wanted = Worn(call.text("text"), call.text("css_class"), call.line("flair_template_id"))
    if call.line("link"):
        if not shown_post(call.actor, post_id := call.post_id("link")).mine:
            call.require("modflair")
        set_flair_in_words(actor=call.actor, post_id=post_id, wanted=wanted)
    else:
        if find_user(username := call.line("name") or call.actor.username) != call.actor:
            call.require("modflair")
        set_user_flair_in_words(actor=call.actor, name=name, username=username, wanted=wanted)
    return OK


@routes.post(f"{IN_COMMUNITY}/api/flairselector", scope="flair")
def choices(call: Call, name: str) -> Json:
    community, kind, current = find_community(call.actor, name), FlairKind.POST, Worn()
    if call.line("link"):
        post = shown_post(call.actor, call.post_id("link"))
        current = Details([post]).post_flair(post)
    elif not call.flag("is_newlink"):
        kind, user = FlairKind.USER, find_user(call.line("name") or call.actor.username)
        flair_ids = [vars(one)["flair_id"] for one in wearers_in(community).filter(pk=user.pk)]
        current = next(iter(worn_by_id(flair_ids).values()), current)
    offered = [
        _choice(Worn(one.text, one.css_class, one.id_in_rules)) | {"flair_text_editable": one.editable}
        for one in on_offer(community, kind)
    ]
    return {"current": {key: value or None for key, value in _choice(current).items()}, "choices": offered}


@routes.get(f"{IN_COMMUNITY}/api/flairlist", scope="modflair")
def wearers(call: Call, name: str) -> Json:
    users = wearers_in(find_moderated_community(call.actor, name, Permission.FLAIR))
    if call.line("name"):
        # Bots read the first entry, so someone with no flair has one too.
        user = find_user(call.line("name"))
        found, after = list(users.filter(pk=user.pk)) or [user], None
    else:
        page = paging.rows_in_window(call, users, HIGHEST_ID, paging.Naming.by_fullname(ACCOUNT))
        found, after = page.items, page.after
    names, flair_ids = names_of(found), {user.pk: vars(user).get("flair_id") for user in found}
    worn = worn_by_id(flair_ids.values())
    entries = [
        {"user": names[pk], "flair_text": flair.text or None, "flair_css_class": flair.css_class or None}
        for pk, flair_id in flair_ids.items()
        for flair in [worn.get(flair_id, Worn()) if flair_id else Worn()]
    ]
    return {"users": entries, "next": after}


@routes.post(f"{IN_COMMUNITY}/api/flaircsv", scope="modflair")
def give_in_bulk(call: Call, name: str) -> list[Json]:
    """Each line succeeds or fails alone."""
    find_moderated_community(call.actor, name, Permission.FLAIR)
    text = io.StringIO(call.text("flair_csv").removeprefix("\ufeff"), newline=None)
    try:
        lines = [line for line in csv.reader(text, skipinitialspace=True) if "".join(line).strip()]
    except csv.Error as error:
        raise invalid("INVALID_OPTION", str(error), "flair_csv") from error
    if len(lines) > MOST_LINES:
        raise ValidationError({"flair_csv": _("Give up to {most:,} at a time.").format(most=MOST_LINES)})
    in_lock_order = sorted(enumerate(lines), key=lambda numbered: bare_username(numbered[1][0]).lower())
    with as_one("moderate", call.actor.pk):
        results = {number: _give_line(call, name, line) for number, line in in_lock_order}
    return [results[number] for number in range(len(lines))]


def _give_line(call: Call, name: str, line: list[str]) -> Json:
    username, text, css_class, *extra = [*line, "", ""]
    errors: Json = {}
    try:
        if "".join(extra).strip():
            raise ValidationError({"row": _("A line has a user, a text and a class, and no more.")})
        set_user_flair_in_words(actor=call.actor, name=name, username=username, wanted=Worn(text, css_class))
    except (NotAllowed, NotFound) as refusal:
        errors = {"user" if isinstance(refusal, NotFound) else "row": refusal.message}
    except ValidationError as error:
        errors = {field: " ".join(messages) for field, messages in error.message_dict.items()}
    done = f"{'added' if (text + css_class).strip() else 'removed'} flair for user {username.strip()}"
    return {"ok": not errors, "status": "skipped" if errors else done, "errors": errors, "warnings": {}}


def _choice(flair: Worn) -> Json:
    return {
        "flair_template_id": flair.template_id,
        "flair_text": flair.text,
        "flair_css_class": flair.css_class,
    }
