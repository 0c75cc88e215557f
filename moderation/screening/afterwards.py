"""Screening by a worker, a moment after the item has appeared."""

from collections.abc import Callable, Collection

from comments.events import Change, CommentChanged
from comments.selectors import BARE_ROWS
from comments.things.selectors import Thing, post_id_of
from communities.selectors import community_named
from core.postgres import sql
from moderation import acts, cases, intake
from moderation.cases import Finding
from moderation.models import Source
from moderation.profiles import is_owners
from moderation.robot import automoderator
from moderation.screening.models import Action, Screen, Sensitivity
from moderation.screening.selectors import is_exempt, settings_of
from moderation.screening.suspicions import Suspicion
from moderation.screening.writing import text_of
from posts.content import Status
from posts.events import PostsChanged
from posts.models import Post
from posts.selectors import post_numbered

# Every write publishes one of these anyway, so screening adds a row to that statement and no other.
Written = CommentChanged | PostsChanged
Judge = Callable[[str, Sensitivity], Suspicion | None]


def review(events: list[Written], screen: Screen, judge: Judge, *, actions: Collection[Action]) -> None:
    """In the communities that have set the screen to one of `actions`."""
    source, items = Source.TOXICITY if screen == Screen.TOXICITY else Source.SPAM, _items(events)
    chosen = {pk: settings_of(pk)[screen] for pk in {item.community_id for item in items}}
    suspects = [
        (item, setting.finding(suspicion, source))
        for item in items
        if (setting := chosen[item.community_id]).action in actions
        and (suspicion := judge(text_of(item), setting.sensitivity))
        and item.author
        and not is_exempt(item.author, item.community_id)
        and not (setting.holds(suspicion) and intake.is_excused(_with_community(item)))
    ]
    # Judging is slow, so no lock is taken until all of it is done.
    if suspects:
        sql.lock_for_many_posts()
    for item, finding in suspects:
        _act(item, finding)


def _items(events: list[Written]) -> list[Thing]:
    posts = {pk for event in events if isinstance(event, PostsChanged) for pk in event.ids}
    comments = {e.comment_id for e in events if isinstance(e, CommentChanged) and e.change != Change.REMOVE}
    items: list[Thing] = [*Post.objects.filter(pk__in=posts), *BARE_ROWS.many(comments).values()]
    return [item for item in items if item.status in {Status.VISIBLE, Status.HELD}]


def _with_community(item: Thing) -> Thing:
    post = post_numbered(post_id_of(item))
    post.community = community_named(post.community_name)
    if isinstance(item, Post):
        return post
    item.post = post
    return item


def _act(judged: Thing, finding: Finding) -> None:
    item = type(judged)._base_manager.select_for_update(no_key=True).get(pk=judged.pk)
    if _is_decided(item) or text_of(item) != text_of(judged):
        return
    if finding.holds:
        acts.hold(item, automoderator(), finding)
    else:
        cases.flag(item, finding)


def _is_decided(item: Thing) -> bool:
    """An approval stands until the text changes, and a change brings an event of its own."""
    case = cases.case_of(item)
    if not (case and case.decided_at and case.decided_at >= (item.edited_at or item.created_at)):
        return False
    # A profile's owner could otherwise approve their own words before the worker reads them.
    return not is_owners(item, case.community) or case.is_decided_by_staff
