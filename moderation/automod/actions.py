"""Does what one rule says."""

from collections.abc import Callable, Iterator
from functools import partial

from django.utils.translation import gettext as _

from accounts.models import User
from comments.things.selectors import Thing
from communities.flair.services import wear
from communities.flair.worn import row_for
from communities.models import FlairKind
from core.markdown import render_markdown
from inbox.letters import send_letter
from moderation import acts, cases
from moderation.automod.authors import AuthorFacts
from moderation.automod.evaluation import ITEM, Fired, groups_of
from moderation.automod.items import ItemFacts
from moderation.automod.language.rules import REMOVALS, VERDICTS, Group
from moderation.automod.placeholders import LONGEST
from moderation.cases import Finding
from moderation.models import Source
from moderation.modmail.services import notify_team
from moderation.profiles import is_owners
from posts.content import Status
from posts.models import Post
from posts.services import inherited_marks

Step = Callable[[], object]


def steps(fired: Fired, facts: ItemFacts, parent: Post | None, robot: User) -> Iterator[Step]:
    """Each can fail without the others. `parent` is the comment's post, locked."""
    for name, group, subject in groups_of(fired.rule, facts):
        if isinstance(subject, AuthorFacts):
            if name in fired.flair:
                yield partial(_dress, fired, name, subject)
        elif group.actions and (thing := facts.item if name == ITEM else parent):
            yield from _steps_on(thing, fired, name, group, robot)
    for key, speak in (("comment", _reply), ("message", _message), ("modmail", _modmail)):
        if key in fired.rule.item.actions:
            yield partial(speak, fired, facts.item, robot)


def _steps_on(thing: Thing, fired: Fired, name: str, group: Group, robot: User) -> Iterator[Step]:
    wanted = group.actions
    if "action" in wanted:
        yield partial(_decide, thing, fired, name, group, robot)
    if "set_locked" in wanted:
        yield partial(acts.set_locked, thing, robot, wanted["set_locked"])
    if not isinstance(thing, Post):
        return
    if name in fired.flair:
        community = fired.words.facts.scene.community
        yield lambda: acts.mark(thing, robot, flair_id=row_for(community, FlairKind.POST, fired.flair[name]))
    if marks := {mark: wanted[f"set_{mark}"] for mark in ("nsfw", "spoiler") if f"set_{mark}" in wanted}:
        yield partial(_mark, thing, robot, marks)
    if (sort := wanted.get("set_suggested_sort", "blank")) != "blank" and not thing.suggested_sort:
        yield partial(acts.suggest_sort, thing, robot, "best" if sort == "confidence" else sort)
    if "set_contest_mode" in wanted:
        yield partial(acts.set_contest_mode, thing, robot, wanted["set_contest_mode"])
    if "set_sticky" in wanted:
        yield partial(_pin, thing, robot, wanted["set_sticky"])


def _decide(thing: Thing, fired: Fired, name: str, group: Group, robot: User) -> None:
    action, rule = group.actions["action"], fired.rule
    if name != ITEM and action in REMOVALS and not _may_hide_parent(thing, fired):
        return
    if action in VERDICTS and is_owners(thing, fired.words.facts.scene.community):
        return
    reason = fired.words.as_line(group.options.get("action_reason", ""), 1000)
    reason = reason or _("Rule {rule}, line {line}").format(rule=rule.number, line=rule.line)
    if action == "filter":
        acts.hold(thing, robot, Finding(Source.AUTOMOD, reason, weight=1))
    elif action == "report":
        cases.flag(thing, Finding(Source.AUTOMOD, reason, weight=1))
    elif action != "approve":
        acts.remove(thing, robot, note=reason, spam=action == "spam")
    elif name in fired.approves:
        acts.excuse(thing, robot, note=reason)


def _may_hide_parent(post: Thing, fired: Fired) -> bool:
    """A person's removal stands, and only a moderator's command overrules a person's approval."""
    by_moderator = (author := fired.words.facts.author) and author.is_moderator
    return post.status != Status.REMOVED and (by_moderator or not cases.is_approved_by_a_person(post))


def _mark(post: Post, robot: User, marks: dict[str, bool]) -> None:
    acts.mark(
        post, robot, **{mark: on for mark, on in marks.items() if on or mark not in inherited_marks(post)}
    )


def _pin(post: Post, robot: User, slot: bool | int) -> None:
    if slot is True:
        slot = post.pin_slot or acts.free_pin_slot(post.community_id) or acts.PIN_SLOTS[-1]
    acts.pin_post(post, robot, slot or None)


def _dress(fired: Fired, name: str, author: AuthorFacts) -> None:
    account = author.account
    if not account.user.is_erased:
        wear(
            account.user, account.community.pk, row_for(account.community, FlairKind.USER, fired.flair[name])
        )


def _reply(fired: Fired, item: Thing, robot: User) -> None:
    options = fired.rule.item.options
    if not isinstance(item, Post):
        item.refresh_from_db(fields=["audience"])  # a removal has just narrowed it
    reply = acts.reply(item, robot, _signed(fired, "comment"), locked=options.get("comment_locked", False))
    if reply and isinstance(item, Post) and options.get("comment_stickied"):
        acts.pin_comment(item, reply, robot)


def _message(fired: Fired, item: Thing, robot: User) -> None:
    body, subject = _signed(fired, "message"), _subject(fired, "message")
    html, address = render_markdown(body), item.get_absolute_url()
    send_letter(item.author_id, item.community_id, subject=subject, body=body, html=html, address=address)


def _modmail(fired: Fired, item: Thing, robot: User) -> None:
    notify_team(item.community_id, robot, subject=_subject(fired, "modmail"), body=_body(fired, "modmail"))


def _subject(fired: Fired, key: str) -> str:
    typed = fired.rule.item.options.get(f"{key}_subject", "")
    return fired.words.as_line(typed, 100) or _("AutoModerator notification")


def _body(fired: Fired, key: str, limit: int = LONGEST) -> str:
    template = fired.rule.item.actions[key]
    if key != "comment" and "{{permalink}}" not in template:
        template = "{{permalink}}\n\n" + template
    return fired.words.as_markdown(template, limit)


def _signed(fired: Fired, key: str) -> str:
    words = _("I am a bot, and did this automatically. With any questions, ask the moderators of r/{name}.")
    footer = f"\n\n*{words.format(name=fired.words.facts.subreddit.name)}*"
    return _body(fired, key, LONGEST - len(footer)) + footer
