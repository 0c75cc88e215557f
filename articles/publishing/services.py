from typing import NamedTuple
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.text import slugify
from django.utils.translation import gettext as _

from accounts.models import User
from articles.drafts.images import attach_images
from articles.drafts.selectors import Text, published_from, text_of
from articles.drafts.services import take_turn
from articles.events import ArticlePublished
from articles.models import Article, Draft
from articles.pages import upkeep
from articles.rendering import RENDERED, Rendition, render_for_publishing
from communities.flair.services import checked_choice
from communities.models import FlairKind
from communities.profiles import profile_community_name
from communities.restrictions import require_unbanned
from communities.selectors import bare_community_name, find_community
from core.events import publish
from core.hooks import hooks
from core.ratelimits import throttle
from core.refusals import Conflict
from core.text import tidy_line
from posts.changes import announce_change
from posts.content import Status
from posts.events import CrosspostsChanged, PostRevised
from posts.models import Post, PostKind
from posts.screening import Occasion, screened
from posts.selectors import POST_ROWS
from posts.services import erase_post, set_post_status
from posts.submission.services import checked_title, community_to_post_in, require_kind_is_taken
from votes.services import record_own_upvote


class Choices(NamedTuple):
    """What is None stays as it was when the draft was last published. An empty community is the profile."""

    origin: str
    community: str | None = None
    metered: bool | None = None
    flair_id: UUID | None = None
    nsfw: bool | None = None
    spoiler: bool | None = None
    version: int | None = None  # by default the latest

    @property
    def marks(self) -> dict[str, bool]:
        return {name: mark for name in ("nsfw", "spoiler") if (mark := getattr(self, name)) is not None}


class Outcome(NamedTuple):
    article: Article
    was_published: bool  # already


@transaction.atomic
def publish_draft(*, actor: User, draft_id: int, choices: Choices) -> Outcome:
    draft = take_turn(actor, draft_id)
    text = text_of(draft, choices.version)
    earlier = Article.objects.filter(draft=draft).select_related("post__community").first()
    if earlier and earlier.post.status != Status.DELETED:
        outcome = Outcome(_republish(actor, earlier, text, choices), was_published=True)
    else:
        outcome = Outcome(_publish(actor, draft, earlier, text, choices), was_published=False)
    announce_change(outcome.article.post)
    return outcome


@transaction.atomic
def unpublish(*, actor: User, draft_id: int) -> None:
    """The same as deleting its post. That works even in a community that has since shut the writer out."""
    article = published_from(take_turn(actor, draft_id))
    throttle("edit", actor.pk)
    if article and (post := POST_ROWS.one(article.pk, lock=True)) and post.status != Status.DELETED:
        erase_post(post)


def follow_post(post: Post) -> None:
    """Whatever changes an article's post ends here. Deleted text is then only in the writer's draft."""
    if post.status == Status.DELETED:
        Article.objects.filter(pk=post.pk).update(body="", html="", opening_end=0, words=0, cover=None)
    upkeep.refresh_after_commit(post.pk)


def _publish(actor: User, draft: Draft, earlier: Article | None, text: Text, choices: Choices) -> Article:
    require_unbanned(actor)
    name = earlier.post.community.name if earlier and choices.community is None else choices.community
    place = community_to_post_in(actor, bare_community_name(name or "") or profile_community_name(actor))
    # Unpublishing wipes reports and removals, so a post that has had any does not get its place back.
    is_return = earlier and earlier.post.community_id == place.pk and not _has_had_a_case(earlier.post)
    article = earlier if earlier and is_return else _successor(actor, draft, earlier)
    post = article.post
    post.community, post.author, post.status = place, actor, Status.VISIBLE
    require_kind_is_taken(post)
    post.flair_id = checked_choice(place, FlairKind.POST, choices.flair_id)
    rendition = _fill(actor, article, text, choices, allowance="post")
    post.nsfw |= place.nsfw
    if is_return:
        post.edited_at = timezone.now()
        _update(article, rendition, ["flair", "nsfw", "spoiler"], is_return=True)
    else:
        _insert(article, rendition)
    return article


def _republish(actor: User, article: Article, text: Text, choices: Choices) -> Article:
    post, before = article.post, (article.post.title, article.body)
    if (name := bare_community_name(choices.community or "")) and name.lower() != post.community.name.lower():
        message = _("This is published in {community}. To move it, unpublish it first.")
        raise ValidationError({"community": message.format(community=post.community)})
    post.community, post.author = find_community(actor, post.community.name), actor
    require_unbanned(actor, post.community_id)
    chosen = [*choices.marks]
    if choices.flair_id not in (None, post.flair_id):
        post.flair_id = checked_choice(post.community, FlairKind.POST, choices.flair_id)
        chosen.append("flair")
    rendition = _fill(actor, article, text, choices, allowance="edit")
    if (post.title, article.body) != before:
        post.edited_at = timezone.now()
    _update(article, rendition, chosen, is_return=False)
    return article


def _has_had_a_case(post: Post) -> bool:
    return any(case_of(post) for case_of in hooks("CASE_FINDERS"))


def _successor(actor: User, draft: Draft, earlier: Article | None) -> Article:
    """A new article and post, not yet saved."""
    article = Article(post=Post(kind=PostKind.ARTICLE, ups=1), writer=actor, draft=draft)
    if earlier:
        Article.objects.filter(pk=earlier.pk).update(draft=None)
        article.metered = earlier.metered
        article.post.nsfw, article.post.spoiler = earlier.post.nsfw, earlier.post.spoiler
    return article


def _fill(actor: User, article: Article, text: Text, choices: Choices, *, allowance: str) -> Rendition:
    # The form for publishing has no such field, so the message has to name it.
    if not tidy_line(text.title):
        raise ValidationError({"title": _("The title is empty. Give the article one in the editor.")})
    article.post.title = checked_title(text.title)
    vars(article.post).update(choices.marks)
    article.version, article.origin = text.version, choices.origin
    article.metered = article.metered if choices.metered is None else choices.metered
    throttle(allowance, actor.pk)
    rendition = render_for_publishing(actor=actor, body=text.body, metered=article.metered)
    rendition.put_into(article)
    return rendition


def _insert(article: Article, rendition: Rendition) -> None:
    post, words = article.post, slugify(article.post.title).replace("_", "-")
    article.slug = (words[:60].rpartition("-")[0] if len(words) > 60 else words) or "article"
    with screened(post, Occasion.NEW):
        post.save()
        attach_images(post, rendition.images)
        article.save(force_insert=True)
    record_own_upvote(post, article.writer)
    publish(ArticlePublished(post.pk))


def _update(article: Article, rendition: Rendition, chosen: list[str], *, is_return: bool) -> None:
    post = article.post
    with screened(post, Occasion.EDIT):
        stored = POST_ROWS.one(post.pk, lock=True)
        if not stored or (stored.status == Status.DELETED) != is_return:
            raise Conflict(_("This was unpublished just now. Publish it again if you still want to."))
        post.save(update_fields=["title", "body", "body_html", "edited_at", *chosen])
        attach_images(post, rendition.images)
        article.save(update_fields=[*RENDERED, "version", "metered", "origin"])
        if is_return:
            set_post_status(stored, Status.VISIBLE)
        post.status = stored.status
    publish(PostRevised(post.pk))
    borrowers = Post.objects.filter(original=post.pk, borrows_title=True).values_list("pk", flat=True)
    if stored.title != post.title and borrowers:
        publish(CrosspostsChanged(list(borrowers)))
