"""A person's drafts, articles and reading, for their export and for when they delete their account."""

from collections.abc import Iterator
from typing import Any

from django.db.models import F, Q, QuerySet, Value
from django.db.models.functions import Replace

from accounts.export import Part
from accounts.models import User, user_tag
from articles.drafts.changes import unpacked
from articles.drafts.selectors import text_of
from articles.events import ArticleDisowned, PageOutdated
from articles.models import Article, Clap, Draft, Follow, Member, Meter, Version
from articles.pages import upkeep
from articles.paywall.readers import account_key
from communities.profiles import disown_profile
from core.caches.invalidation import invalidate
from core.events import publish
from inbox.models import Letter
from posts.content import Status
from posts.models import Post, post_tag


def export(user: User) -> Iterator[Part]:
    drafts = Draft.objects.filter(owner=user).order_by("pk")
    yield "drafts.json", ({"draftId": str(draft.pk), **_text(draft)} for draft in drafts.iterator())
    versions = Version.objects.filter(draft__owner=user).order_by("draft", "number")
    yield "draft-versions.json", map(_version, versions.iterator(100))
    yield "articles.json", map(_article, _published(user).select_related("post").defer("html").iterator(20))
    claps = Clap.objects.filter(user=user, count__gt=0)
    yield "claps.json", ({"articleId": post_tag(one.article_id), "claps": one.count} for one in claps)
    follows = Follow.objects.filter(follower=user)
    yield "following.json", follows.values(username=F("writer__username"), createdAt=F("created_at"))
    yield "membership.json", Member.objects.filter(user=user).values("until", createdAt=F("created_at"))
    meters = Meter.objects.filter(reader=account_key(user))
    yield "meter.json", ({"month": one.month, "articles": [*map(post_tag, one.articles)]} for one in meters)


def erase_profile(user: User) -> None:
    """Their profile community is renamed, and so is every copy of its name."""
    if renamed := disown_profile(user):
        community, old_name = renamed
        names = Value(f"r/{old_name}"), Value(str(community))
        said = {field: Replace(field, *names) for field in ("subject", "body", "body_html", "address")}
        Letter.objects.filter(community=community).update(**said)
        invalidate(*map(post_tag, Post.objects.filter(community=community).values_list("pk", flat=True)))
        upkeep.follow_community(community)


def erase(user: User) -> None:
    """Articles stay, as posts do, without the name and the images. Claps stay, as votes do."""
    list((drafts := Draft.objects.filter(owner=user)).order_by("pk").select_for_update())
    drafts.delete()
    followed = Follow.objects.filter(follower=user).values_list("writer", flat=True)
    invalidate(*map(user_tag, followed))
    Follow.objects.filter(Q(follower=user) | Q(writer=user)).delete()
    Member.objects.filter(user=user).delete()
    Meter.objects.filter(reader=account_key(user)).delete()
    upkeep.take_down_after_commit(_published(user))
    for pk in _published(user).values_list("pk", flat=True):
        publish(ArticleDisowned(pk))
    for pk in Article.objects.filter(writer=user, post__status=Status.DELETED).values_list("pk", flat=True):
        publish(PageOutdated(pk))  # its address still holds its title


def _published(user: User) -> QuerySet[Article]:
    return Article.objects.filter(writer=user).exclude(post__status=Status.DELETED).order_by("pk")


def _text(draft: Draft) -> dict[str, Any]:
    text = text_of(draft)
    return {"version": text.version, "title": text.title, "body": text.body, "savedAt": text.saved_at}


def _version(version: Version) -> dict[str, Any]:
    facts = {"draftId": str(version.draft_id), "version": version.number, "title": version.title}
    if version.number == 1:
        return facts | {"savedAt": version.created_at, "body": bytes(version.copy or b"").decode()}
    return facts | {"savedAt": version.created_at, "change": [c._asdict() for c in unpacked(version.changes)]}


def _article(article: Article) -> dict[str, Any]:
    facts = {"articleId": str(article), "title": article.post.title, "metered": article.metered}
    return facts | {"body": article.body}
