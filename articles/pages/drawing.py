"""Draws an article's page. It knows no reader: what is theirs, the page's script asks for."""

import hashlib
from typing import Any

from django.conf import settings
from django.contrib.staticfiles.storage import staticfiles_storage
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from accounts.site import load_site
from articles.models import Article
from articles.paywall.meter import terms
from communities.profiles import PROFILE_PREFIX
from core.release import release
from posts.shown import ShownPost


def draw(article: Article, post: ShownPost, *, is_unlocked: bool = False, **more: Any) -> str:
    """Of a metered article it holds only the opening, unless it is for one reader who has been let in."""
    origin, is_whole = settings.SITE_URL or article.origin, is_unlocked or not article.metered
    site = load_site()  # not the cached one: a file outlasts any cache
    context = {
        "site": site,
        "post": post,
        "origin": origin,
        "text": SafeString(article.html) if is_whole else post.body_html,  # sanitised when it was rendered
        "is_whole": is_whole,
        "on_profile": post.community.lower().startswith(PROFILE_PREFIX),
        "terms": terms(),
        "subscribe_url": settings.SUBSCRIBE_URL,
        "linked_data": _linked_data(article, post, origin, site.name),
    }
    return render_to_string("articles/article.html", context | more)


def stamp() -> str:
    """Of all that a page is drawn from, apart from its article."""
    files = getattr(staticfiles_storage, "manifest_hash", "")
    facts = (
        release(),
        files,
        load_site().name,
        settings.SITE_URL,
        settings.SUBSCRIBE_URL,
        settings.FREE_ARTICLES,
    )
    return hashlib.sha256(repr((facts, settings.STORAGES["articles"])).encode()).hexdigest()[:16]


def _linked_data(article: Article, post: ShownPost, origin: str, publisher: str) -> dict[str, Any]:
    author = post.author and {"name": post.author.name, "url": f"{origin}/u/{post.author.name}/"}
    facts = {
        "@context": "https://schema.org",
        "@type": "Article",
        "headline": post.title,
        "description": None if post.veiled else post.excerpt,
        "url": origin + post.reading_address,
        "mainEntityOfPage": origin + post.reading_address,
        "discussionUrl": origin + post.permalink,
        "image": origin + post.picture.preview_url if post.picture and not post.veiled else None,
        "author": author and {"@type": "Person", **author},
        "publisher": {"@type": "Organization", "name": publisher, "url": f"{origin}/"},
        "datePublished": post.created_at.isoformat("T", "seconds"),
        "dateModified": (post.edited_at or post.created_at).isoformat("T", "seconds"),
        "wordCount": article.words,
        "timeRequired": post.article and f"PT{post.article.minutes}M",
        "isAccessibleForFree": not article.metered,
    }
    return {name: value for name, value in facts.items() if value is not None}
