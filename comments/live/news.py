"""Entries of a thread's history as server-sent events, from the rows as they are now."""

import json
from collections.abc import Hashable, Iterator
from dataclasses import replace
from typing import Any

from django.utils.safestring import SafeString

from comments import serializers
from comments.events import Change
from comments.live.history import Entry
from comments.live.watchers import Watcher
from comments.models import Audience, Comment
from comments.selectors import COMMENT_ROWS
from comments.shown import Context, ShownComment, show_comment
from comments.threads.markup import HTML
from comments.threads.tree import Part
from communities.models import Permission
from communities.standing import VISITOR, Standing
from core.cursors import NEWEST
from core.ids import Kind, ThingId
from core.web.display import abbreviated
from core.web.jinja import macros
from posts.cards import head_of_thread
from posts.content import Status
from posts.overlay import Own
from posts.selectors import post_numbered, with_facts
from posts.shown import show_post
from posts.visibility import is_whole

ITS_AUTHORS_UPVOTE = (0, 1)  # as `Own.totals`: on no shelf, and voted up


def event(name: str, data: object, position: str) -> bytes:
    # All ASCII: some clients would take a U+2028 in a comment for the end of a line.
    return f"id: {position}\nevent: {name}\ndata: {json.dumps(data, separators=(',', ':'))}\n\n".encode()


def bookmark(position: str) -> bytes:
    """Moves a client's `Last-Event-ID` without an event."""
    return f"id: {position}\n\n".encode()


def opening(position: str) -> bytes:
    return b"retry: 2000\n" + bookmark(position)


class News:
    """Of one thread, loaded and drawn once for all of its watchers."""

    def __init__(self, post_id: int, entries: list[Entry]) -> None:
        self.post = post_numbered(post_id)
        self.context = Context.of(self.post)
        changed, scored = set[int](), set[int]()
        for entry in entries:
            ids = (thing.pk for thing in entry.things if thing.kind == Kind.COMMENT)
            (scored if entry.change == Change.SCORE else changed).update(ids)
        rows = COMMENT_ROWS.many(changed) if changed else {}
        self.rows = {row.pk: row for row in with_facts(rows[pk] for pk in changed)}
        self.authors = frozenset(row.author_id for row in (self.post, *self.rows.values()))
        if self.post.contest_mode:
            scored.clear()
        visible = Comment.objects.filter(pk__in=scored, status=Status.VISIBLE).order_by()
        self.scores = {ThingId(Kind.COMMENT, pk): score for pk, score in visible.values_list("pk", "score")}
        self.scores[self.post.thing_id] = self.post.ups - self.post.downs
        self.texts: dict[Hashable, bytes] = {}

    def text_for(self, watcher: Watcher, entries: list[Entry]) -> bytes:
        """Watchers to whom it looks the same share one copy."""
        standing = watcher.standing
        key = (
            watcher.place.position,
            watcher.is_page,
            standing.is_staff,
            watcher.community_id in standing.moderated,
            standing.may(Permission.POSTS, watcher.community_id),
            standing.user_id in self.authors and standing.user_id,
            standing.blocked and standing.blocked & self.authors,
        )
        if key not in self.texts:
            text = b"".join(self._events(entries, standing, watcher.is_page))
            self.texts[key] = text + bookmark(entries[-1].position)
        return self.texts[key]

    def _events(self, entries: list[Entry], standing: Standing, is_page: bool) -> Iterator[bytes]:
        scores, told = [entry for entry in entries if entry.change == Change.SCORE], set()
        for entry in entries:
            if entry.change == Change.SCORE:
                # All at the first, so that a client that is cut off part way has missed none.
                if entry is scores[0]:
                    yield from self._scores(scores, is_page)
                continue
            [thing] = entry.things
            if thing.kind == Kind.POST:
                yield self._post(entry, standing, is_page)
            elif entry.change != Change.COMMENT or thing not in told:
                if entry.change == Change.COMMENT:
                    told.add(thing)  # a restoring adds nothing to it
                yield self._comment(entry, self.rows[thing.pk], standing, is_page)

    def _scores(self, entries: list[Entry], is_page: bool) -> Iterator[bytes]:
        things, position = {thing for entry in entries for thing in entry.things}, entries[0].position
        scores = {str(thing): self.scores[thing] for thing in sorted(things & self.scores.keys())}
        if scores:
            shown = {thing: abbreviated(score) for thing, score in scores.items()} if is_page else scores
            yield event(Change.SCORE, shown, position)
        if is_page:
            yield event("count", macros("posts/_macros.html").comment_count(self.post), position)

    def _post(self, entry: Entry, standing: Standing, is_page: bool) -> bytes:
        is_visible = self.post.status == Status.VISIBLE
        if is_page and is_whole(self.post, standing):
            is_shown = is_visible and not standing.blocks(self.post.author_id or 0, self.post.community_id)
            text = {"html": self.post.body_html} if is_shown else {}
            return event("post", {"status": self.post.status, **text}, entry.position)
        if is_visible or entry.change != Change.REMOVE:
            return b""
        markup = {"html": head_of_thread(show_post(self.post, VISITOR), shareable=False)} if is_page else {}
        return event(Change.REMOVE, {"thingId": str(self.post.thing_id), **markup}, entry.position)

    def _comment(self, entry: Entry, row: Comment, standing: Standing, is_page: bool) -> bytes:
        """An entry that a later change has overtaken is left out."""
        is_visible = row.status == Status.VISIBLE
        holds_replies = entry.change == Change.COMMENT and row.audience == Audience.EVERYONE
        if is_visible == (entry.change == Change.REMOVE) and not holds_replies:
            return b""
        mine = row.author_id is not None and row.author_id == standing.user_id
        blocked = is_visible and standing.blocks(row.author_id or 0, row.community_id)
        totals = ITS_AUTHORS_UPVOTE if mine and is_page and row.ups else ()
        own = Own(mine, standing.may(Permission.POSTS, row.community_id), totals, blocked)
        if (key := (entry.position, is_page, own, standing.moderates(row.community_id))) not in self.texts:
            data: dict[str, Any] = {"thingId": str(row.thing_id)}
            if is_page:
                data |= self._markup(row, own.laid_over(show_comment(row, standing, self.context)))
            elif entry.change != Change.REMOVE:
                data = serializers.Comment.of(own.laid_over(show_comment(row, VISITOR, self.context)))
            self.texts[key] = event(entry.change, data, entry.position)
        return self.texts[key]

    def _markup(self, row: Comment, shown: ShownComment) -> dict[str, Any]:
        # Its author and the moderators keep the text that they have, and get the byline that says so.
        shown = replace(shown, body_html=SafeString()) if shown.hidden else shown
        return {
            "html": HTML.around(b"", shown, Part()).decode(),
            "parentId": shown.parent_id and str(shown.parent_id),
            "after": NEWEST.encode(NEWEST.position_of(row)),
        }
