"""Parts of a thread for a reader who asks for what was left out by id, and not by position."""

from dataclasses import replace
from typing import NamedTuple

from comments.selectors import COMMENT_ROWS
from comments.shown import Context, ShownComment, show_comment
from comments.threads.contest import order_of, shuffle_for
from comments.threads.own import own_comments
from comments.threads.selectors import in_tree_of
from comments.threads.tree import MAX_LEVELS, MAX_LIMIT, Part, build_tree
from comments.threads.walk import InTree, reply_ids
from communities.standing import Standing
from posts.models import Post
from posts.overlay import personalised
from posts.selectors import with_facts

MOST_ASKED = 200  # of the ids in one request; the rest of the page is for their replies


class Branches(NamedTuple):
    comments: list[ShownComment]  # each after its parent
    left_out: dict[int | None, list[int]]  # the other direct replies, by parent


def part_of_thread(post: Post, part: Part, standing: Standing) -> Branches:
    """Nothing is listed as left out below the last level."""
    part, in_tree = replace(part, shuffle=shuffle_for(post, standing)), _in_tree(post, standing)
    tree = build_tree(post, part, in_tree, standing)
    cut_short = [one.thing_id.pk for one in tree.comments if one.more and one.level < part.depth]
    below = reply_ids(cut_short, in_tree, order_of(part.sort, part.shuffle, at_the_top=False))
    replies: dict[int | None, list[int]] = {pk: below[pk] for pk in cut_short}
    if tree.more:
        order = order_of(part.sort, part.shuffle, at_the_top=True)
        replies[None] = reply_ids([-post.pk], in_tree, order)[-post.pk]
    shown = {comment.thing_id.pk for comment in tree.comments}
    left_out = {
        parent: rest for parent, ids in replies.items() if (rest := [i for i in ids if i not in shown])
    }
    return Branches(personalised(tree.comments, standing), left_out)


def branches_from(post: Post, ids: list[int], sort: str, standing: Standing) -> Branches:
    """Those comments and what fits of their replies. The ids that do not fit are siblings of the last."""
    ids, in_tree = list(dict.fromkeys(ids)), _in_tree(post, standing)
    order = order_of(sort, shuffle_for(post, standing), at_the_top=False)
    rows = COMMENT_ROWS.many(ids[: MOST_ASKED + 1])
    rows = {pk: row for pk, row in rows.items() if row.post_id == post.pk}
    left_out: dict[int | None, list[int]] = {}
    if rest := ids[MOST_ASKED:]:
        left_out[next((rows[pk].parent_id for pk in ids[MOST_ASKED::-1] if pk in rows), None)] = rest
    chosen = [pk for pk in ids[:MOST_ASKED] if pk in rows and in_tree.holds(pk, rows[pk].audience)]
    asked, done = set(ids), 0
    for level in range(1, MAX_LEVELS + 1):
        parents, done = chosen[done:], len(chosen)
        for parent, replies in reply_ids(parents, in_tree, order).items():
            replies = [pk for pk in replies if pk not in asked]
            room = MAX_LIMIT - len(chosen) if level < MAX_LEVELS else 0
            chosen += replies[:room]
            if replies[room:]:
                left_out.setdefault(parent, []).extend(replies[room:])
    rows |= COMMENT_ROWS.many(pk for pk in chosen if pk not in rows)
    context = Context.of(post)
    in_order = sorted(with_facts(rows[pk] for pk in chosen), key=lambda row: row.depth)
    return Branches(
        personalised([show_comment(row, standing, context) for row in in_order], standing), left_out
    )


def _in_tree(post: Post, standing: Standing) -> InTree:
    return in_tree_of(post, standing, own_comments(standing.user_id, post.pk))
