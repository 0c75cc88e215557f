"""Making a draft an article and its post, doing so again, and taking it back."""

import re
from typing import NamedTuple
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.text import slugify
from django.utils.translation import gettext as _

from accounts.models import User
from articles.drafts.selectors import published_from, text_of
from articles.drafts.services import take_turn
from articles.events import ArticleDisowned, ArticlePublished
from articles.models import Article, Draft
from articles.pages import upkeep
from articles.rendering import Rendition, render, throttle_long
from communities.flair import checked_choice
from communities.models import FlairKind
from communities.profiles import profile_community_name
from communities.restrictions import require_unbanned
from core.events import publish
from core.hooks import hooks
from core.markdown import plain_text
from core.ratelimits import throttle
from core.refusals import Conflict
from core.text import tidy_line
from core.validation import Problems
from posts.changes import announce_change
from posts.content import Status
from posts.events import PostRevised
from posts.models import Media, Post, PostKind
from posts.screening import Occasion, screened
from posts.selectors import POST_ROWS, find_post
from posts.services import erase_post, set_post_status
from posts.submission import checked_title, community_to_post_in, require_kind_is_taken
from votes.services import record_own_upvote

WRITTEN = ["version", "metered", "body", "html", "opening_end", "words", "cover", "origin"]


class Outcome(NamedTuple):
    article: Article
    was_published: bool  # already


@transaction.atomic
def publish_draft(
    *,
    actor: User,
    draft_id: int,
    origin: str,
    community: str = "",
    metered: bool | None = None,
    version: int | None = None,
    flair_id: UUID | None = None,
    **marks: bool,
) -> Outcome:
    """The marks are `nsfw` and `spoiler`. What is left out stays as it was when it was last published."""
    draft = take_turn(actor, draft_id)
    text, was_published = text_of(draft, version), bool(published_from(draft))
    article = _article_for(actor, draft, bare_name(community))
    post, is_new = article.post, article.pk is None
    article.version, article.origin = text.version, origin
    article.metered = article.metered if metered is None else metered
    before = post.title, article.body
    problems = Problems()
    with problems.of("title"):
        post.title = checked_title(text.title)
    with problems.of("flair_id"):
        if not was_published or flair_id not in (None, post.flair_id):
            post.flair_id = checked_choice(post.community, FlairKind.POST, flair_id)
    problems.raise_if_any()
    throttle("edit" if was_published else "post", actor.pk)
    throttle_long(actor, text.body)
    rendition = _checked(render(text.body, writer_id=actor.pk, metered=article.metered))
    _fill(article, rendition)
    vars(post).update(marks)
    if not was_published:
        post.nsfw |= post.community.nsfw
    if is_new:
        _insert(article, rendition)
    else:
        post.edited_at = timezone.now() if (post.title, article.body) != before else post.edited_at
        changed = ["title", "edited_at", *marks, *(["flair"] if flair_id or not was_published else [])]
        _update(article, rendition, changed, was_published=was_published)
    announce_change(post)
    return Outcome(article, was_published)


@transaction.atomic
def unpublish(*, actor: User, draft_id: int) -> None:
    """The same as deleting its post. That works even in a community that has since shut the writer out."""
    article = published_from(take_turn(actor, draft_id))
    throttle("edit", actor.pk)
    if article and (post := POST_ROWS.one(article.pk, lock=True)) and post.status != Status.DELETED:
        erase_post(post)


def bare_name(typed: str) -> str:
    return re.sub("(?i)^/?r/|/$", "", tidy_line(typed))


def follow_post(post: Post) -> None:
    """Whatever changes an article's post ends here. Deleted text is then only in the writer's draft."""
    if post.status == Status.DELETED:
        Article.objects.filter(pk=post.pk).update(body="", html="", opening_end=0, words=0, cover=None)
    upkeep.refresh_after_commit(post.pk)


def render_again(post_id: int) -> None:
    """From the Markdown that was published. Nothing is screened, and it does not count as an edit."""
    article = Article.objects.get(pk=post_id)
    rendition = render(article.body, writer_id=article.writer_id, metered=article.metered)
    with transaction.atomic():
        post = POST_ROWS.one(post_id, lock=True)
        same = Article.objects.filter(pk=post_id, body=article.body, metered=article.metered)
        if (
            post
            and (current := same.first())
            and (current.html, post.body_html)
            != (
                rendition.html,
                rendition.opening.html,
            )
        ):
            current.post = post
            _fill(current, rendition)
            current.save(update_fields=WRITTEN)
            post.save(update_fields=["body", "body_html"])
            announce_change(post)
    upkeep.refresh(post_id)


def render_disowned(events: list[ArticleDisowned]) -> None:
    for event in events:
        render_again(event.post_id)


def _article_for(actor: User, draft: Draft, name: str) -> Article:
    """The draft's earlier article, if this is to replace it, or else an unsaved one. With its post."""
    earlier = Article.objects.filter(draft=draft).select_related("post__community").first()
    if earlier and published_from(draft):
        earlier.post = _own_copy(actor, earlier)
        if name and name.lower() != earlier.post.community.name.lower():
            message = _("This is published in {community}. To move it, unpublish it first.")
            raise ValidationError({"community": message.format(community=earlier.post.community)})
        require_unbanned(actor, earlier.post.community_id)
        return earlier
    require_unbanned(actor)
    place = community_to_post_in(actor, name or profile_community_name(actor))
    post = Post(kind=PostKind.ARTICLE, community=place, author=actor, ups=1)
    require_kind_is_taken(post)
    # Unpublishing wipes reports and removals, so a post that has had any does not get its place back.
    has_case = earlier and any(case_of(earlier.post) for case_of in hooks("CASE_FINDERS"))
    if earlier and earlier.post.community_id == place.pk and not has_case:
        earlier.post = _own_copy(actor, earlier)
        return earlier
    Article.objects.filter(draft=draft).update(draft=None)
    return Article(post=post, writer=actor, draft=draft, metered=bool(earlier and earlier.metered))


def _own_copy(actor: User, article: Article) -> Post:
    """Its post as it is in the database, with the community as the writer stands in it."""
    post = article.post
    post.community, post.author = find_post(actor, post.pk).community, actor
    return post


def _checked(rendition: Rendition) -> Rendition:
    if not (rendition.images or plain_text(rendition.html)):
        raise ValidationError({"body": _("There is nothing in this draft to publish yet.")})
    if rendition.missing:
        message = _("{address} is not an image that you have uploaded.")
        raise ValidationError({"body": message.format(address=rendition.missing[0])})
    return rendition


def _fill(article: Article, rendition: Rendition) -> None:
    article.body, article.html, article.words = rendition.source, rendition.html, rendition.words
    article.opening_end, article.cover_id = rendition.opening.end, rendition.cover_id
    article.post.body, article.post.body_html = rendition.opening.source, rendition.opening.html


def _insert(article: Article, rendition: Rendition) -> None:
    post, words = article.post, slugify(article.post.title).replace("_", "-")
    article.slug = (words[:60].rpartition("-")[0] if len(words) > 60 else words) or "article"
    with screened(post, Occasion.NEW):
        post.save()
        _attach_images(post, rendition)
        article.save(force_insert=True)
    record_own_upvote(post, article.writer)
    publish(ArticlePublished(post.pk))


def _update(article: Article, rendition: Rendition, fields: list[str], *, was_published: bool) -> None:
    post = article.post
    post.status = post.status if was_published else Status.VISIBLE
    with screened(post, Occasion.EDIT):
        stored = POST_ROWS.one(post.pk, lock=True)
        if not stored or (stored.status != Status.DELETED) != was_published:
            raise Conflict(_("This was unpublished just now. Publish it again if you still want to."))
        post.save(update_fields=[*fields, "body", "body_html"])
        _attach_images(post, rendition)
        article.save(update_fields=WRITTEN)
        if not was_published:
            set_post_status(stored, Status.VISIBLE)
        post.status = stored.status
    publish(PostRevised(post.pk))


def _attach_images(post: Post, rendition: Rendition) -> None:
    """A file follows its post, and so can be in only one. Those that it no longer shows are private again."""
    wanted = {media.pk for media in rendition.images}
    files = list(Media.objects.filter(pk__in=wanted).order_by("pk").select_for_update())
    if unfit := wanted - {media.pk for media in files if media.post_id in (None, post.pk)}:
        message = _("The image /media/{id} is already in another post. Upload it again for this one.")
        raise ValidationError({"body": message.format(id=min(unfit))})
    post.media.exclude(pk__in=wanted).update(post=None)
    Media.objects.filter(pk__in=wanted).update(post=post)
