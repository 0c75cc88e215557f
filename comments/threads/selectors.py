"""A part of a thread for one reader: the drawing that everyone shares, with their own laid over it."""

from dataclasses import replace
from datetime import timedelta
from itertools import starmap
from typing import NamedTuple

from django.utils import timezone

from comments.live import history
from comments.models import Audience, thread_tag
from comments.threads.contest import shuffle_for
from comments.threads.drawn import DrawnTree, Notation, Piece
from comments.threads.own import OwnComments, own_comments
from comments.threads.recent import drawn_by_parent, recent_comments, recent_levels
from comments.threads.tree import Part, build_tree
from comments.threads.walk import InTree
from communities.standing import VISITOR, Standing
from core.breakers import breaker
from core.caches.caching import GRACE, Cache
from core.ids import Kind
from posts.models import Post
from posts.overlay import Overlay

THREADS: Cache[DrawnTree] = Cache("thread", seconds=2, shared=True)
SLOWEST_COMMIT = timedelta(seconds=3)
OLDEST_COPY = timedelta(seconds=THREADS.seconds + GRACE) + SLOWEST_COMMIT


class Thread(NamedTuple):
    shared: DrawnTree
    pieces: list[Piece]  # of the text as this reader has it
    overlay: Overlay  # covers the post too


def in_tree_of(post: Post, standing: Standing, own: OwnComments) -> InTree:
    if standing.moderates(post.community_id):
        return InTree(Audience.MODERATORS, [])
    return InTree(Audience.EVERYONE, own.hidden)


def read_thread(
    post: Post, part: Part, standing: Standing, notation: Notation, *, own_first: bool = False
) -> Thread:
    """With `own_first`, the reader's recent comments lead their siblings if the sort leaves them out."""
    own, moderates = own_comments(standing.user_id, post.pk), standing.moderates(post.community_id)
    in_tree = in_tree_of(post, standing, own)
    builder = Standing(moderated=frozenset([post.community_id])) if moderates else VISITOR
    if post.contest_mode:
        part = replace(part, shuffle=shuffle_for(post, standing))
    # Readers share a copy unless they are owed more: hidden comments of theirs, or one newer than it may be.
    just_written = [
        one.pk for one in own.recent if not own_first and one.created_at > timezone.now() - OLDEST_COPY
    ]
    if in_tree.own or just_written:
        builder = standing

    readers = (int(in_tree.audience), builder.user_id, max(just_written, default=0))
    state = (post.status, post.slug, post.is_archived, post.locked, post.pinned_comment_id)
    key = (post.pk, *state, notation.name, *vars(part).values(), *readers)

    def draw() -> DrawnTree:
        position = breaker.attempt(history.present_position, post.pk) or history.LOST
        as_of = (timezone.now() - SLOWEST_COMMIT).isoformat("T", "seconds")
        return DrawnTree.of(build_tree(post, part, in_tree, builder), part, notation, position, as_of)

    tree = THREADS.get(key, draw, tag=thread_tag(post.pk))
    leading = recent_levels(tree, own.recent, part) if own_first else {}
    ids = {Kind.POST: [post.pk], Kind.COMMENT: [*tree.comments, *leading]}
    overlay = Overlay(standing, ids, polls=[post.pk] if post.shown_poll else [])
    with_controls = tree.comments if moderates else tree.by_author.get(standing.user_id or 0, ())
    blocked = [pk for author in standing.blocked & tree.by_author.keys() for pk in tree.by_author[author]]
    splices = [
        tree.variant(pk, difference, part, notation)
        for pk in {*with_controls, *blocked, *overlay.changed(Kind.COMMENT)}
        if pk not in leading and (difference := overlay.own(tree.comments[pk]))
    ]
    if leading:
        comments = map(overlay.laid_over, recent_comments(leading, post, in_tree))
        splices += starmap(tree.first_reply, drawn_by_parent(comments, part, notation).items())
    return Thread(tree, tree.spliced(splices), overlay)
