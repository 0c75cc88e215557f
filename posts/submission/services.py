from collections.abc import Mapping, Sequence
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import User
from communities.flair.services import checked_choice
from communities.flair.worn import Worn, checked_words
from communities.models import Community, FlairKind
from communities.restrictions import require_unbanned
from communities.selectors import find_community
from core.events import publish
from core.ids import ThingId
from core.ratelimits import throttle
from core.refusals import NotAllowed
from core.text import checked, tidy_line
from core.validation import Problems
from posts import crossposts, polls
from posts.attachments import ShownMedia, ShownOption, ShownPoll
from posts.events import LinkPosted, PostsChanged
from posts.links import link_key, tidy_link
from posts.media import uploads
from posts.models import TEXT_KINDS, Media, Post, PostKind
from posts.screening import Occasion, screened
from votes.services import record_own_upvote


def community_to_post_in(actor: User, name: str) -> Community:
    community = find_community(actor, name)
    require_unbanned(actor, community.pk)
    if not community.accepts_posts_from_viewer:
        message = _("{community} is restricted: only users approved by its moderators can post.")
        raise NotAllowed(message.format(community=community), code="restricted")
    return community


def checked_title(typed: str, *, required: bool = True) -> str:
    return checked(tidy_line(typed), field="title", limit=300, required=required)


@transaction.atomic
def create_post(
    *,
    actor: User,
    community: str,
    title: str,
    body: str = "",
    url: str = "",
    media_id: UUID | None = None,
    media_ids: Sequence[UUID] = (),
    poll: Mapping[str, Any] | None = None,
    crosspost_of: ThingId | None = None,
    flair_id: UUID | None = None,
    flair_words: Worn | None = None,
    nsfw: bool = False,
    spoiler: bool = False,
) -> Post:
    place = community_to_post_in(actor, community)
    post = Post(community=place, author=actor, nsfw=nsfw or place.nsfw, spoiler=spoiler, ups=1)
    url, problems = tidy_line(url), Problems()
    given = {
        "url": url,
        "media_id": media_id,
        "media_ids": media_ids,
        "poll": poll,
        "crosspost_of": crosspost_of,
    }
    if len(subjects := [name for name, value in given.items() if value]) > 1:
        message = _("A post has one of these, not several: a link, uploads, a poll or a post to crosspost.")
        raise ValidationError({subjects[0]: message})
    with problems.of("title"):
        post.title = checked_title(title)
    with problems.of("body"):
        post.set_body(body)
    with problems.of("flair_id"):
        if flair_words:
            post.flair_id = checked_words(place, FlairKind.POST, flair_words)
        else:
            post.flair_id = checked_choice(place, FlairKind.POST, flair_id)
    files: list[Media] = []
    # The screeners find its attachments where they would on a post that had been saved.
    with problems.of(subjects[0] if subjects else ""):
        if url:
            post.kind, post.url = PostKind.LINK, tidy_link(url)
            post.link_key = link_key(post.url)
        elif poll:
            post.kind = PostKind.POLL
            options = [ShownOption(0, text, 0) for text in polls.checked_options(**poll)]
            post.shown_poll = ShownPoll(tuple(options), post.created_at)
        elif crosspost_of:
            crossposts.point_at(crossposts.find_original(actor, crosspost_of), post)
        elif ids := [media_id] if media_id else media_ids:
            post.kind = uploads.kind_of_post(files := uploads.claim(actor, ids))
            post.shown_media = tuple(map(ShownMedia.of, files))
    problems.raise_if_any()
    require_kind_is_taken(post)
    throttle("post", actor.pk)
    post.render_body()
    with screened(post, Occasion.NEW):
        if crosspost_of:  # locked only now, since the tally waits for it, and rendering and rules can be slow
            crossposts.share(crossposts.find_original(actor, crosspost_of, lock=True), post)
        post.save()
        uploads.attach(post, files)
        if poll:
            polls.open_poll(post, **poll)
    if url:
        publish(LinkPosted(post.pk))
    record_own_upvote(post, actor)
    publish(PostsChanged([post.pk]))
    return post


def require_kind_is_taken(post: Post) -> None:
    is_text = post.kind in TEXT_KINDS
    if is_text and not post.community.takes_text_posts:
        message = _("{community} takes only links, images and videos.")
        raise NotAllowed(message.format(community=post.community), code="no_text_posts")
    if not is_text and not post.community.takes_link_posts:
        message = _("{community} takes only text posts and polls.")
        raise NotAllowed(message.format(community=post.community), code="no_link_posts")
