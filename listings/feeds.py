"""RSS. A feed holds what a visitor would see, whoever asks for it."""

from collections.abc import Iterable

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest, HttpResponse
from django.utils.feedgenerator import Rss201rev2Feed
from django.views.decorators.http import require_safe

from accounts.models import user_tag
from accounts.selectors import find_user
from accounts.site import current_site
from comments.models import thread_tag
from comments.selectors import comments_shown_to, whole_comments
from communities.models import ACCESS_TAG
from core.caches.http_caching import tagged
from core.cursors import DEFAULT_PAGE_SIZE, NEWEST
from core.text import UNSTORABLE
from core.web.jinja import macros, url
from core.web.pages import absolute
from listings.mixed import Item, activity, tags_of
from listings.scopes import named_scope
from listings.selectors import listing
from listings.serializers import ListingQuery
from posts.cards import PLAIN_CARDS
from posts.models import post_tag
from posts.selectors import shown_post

ANONYMOUS = AnonymousUser()


@require_safe
def community(request: HttpRequest, name: str = "popular", sort: str = "new") -> HttpResponse:
    """Newest first unless the address says otherwise, since a feed reader wants what it has not seen."""
    scope = named_scope(ANONYMOUS, name)
    page = listing(ANONYMOUS, scope, PLAIN_CARDS, **ListingQuery.parse({**request.GET.dict(), "sort": sort}))
    about = scope.community.title if scope.community else ""
    return feed_response(request, f"r/{scope.name}", url("community", scope.name), about, page.items, [])


@require_safe
def user(request: HttpRequest, username: str) -> HttpResponse:
    person = find_user(username)
    items = activity(person, ANONYMOUS, after=None, limit=DEFAULT_PAGE_SIZE).items
    title = f"u/{person.display_name}"
    return feed_response(
        request, title, person.get_absolute_url(), person.about, items, [user_tag(person.pk)]
    )


@require_safe
def thread(request: HttpRequest, post_id: int, **ignored: str) -> HttpResponse:
    post = shown_post(ANONYMOUS, post_id)
    latest = NEWEST.after(whole_comments(ANONYMOUS).filter(post=post_id), None)[:100]
    items: list[Item] = [*comments_shown_to(ANONYMOUS, latest), *([post] if post.whole else [])]
    title = post.title or f"r/{post.community}"
    return feed_response(request, title, post.permalink, "", items, [post_tag(post_id), thread_tag(post_id)])


def feed_response(
    request: HttpRequest, title: str, path: str, about: str, items: Iterable[Item], tags: list[str]
) -> HttpResponse:
    origin, draw = absolute(request, ""), macros("listings/_feed.html")
    feed = Rss201rev2Feed(
        title=f"{title} · {current_site().name}",
        link=origin + path,
        description=about or title,
        feed_url=origin + request.path,
        language=settings.LANGUAGE_CODE,
    )
    for item in items:
        text = UNSTORABLE.sub("", str(draw.content(item))).replace('<a href="/', f'<a href="{origin}/')
        feed.add_item(
            title=draw.title(item).unescape(),
            link=origin + item.reading_address,
            description=text.replace('<img src="/', f'<img src="{origin}/'),
            author_name=item.author.name if item.author else None,
            pubdate=item.created_at,
            unique_id=origin + url("thing", item.thing_id),
        )
        tags += tags_of(item)
    return tagged(HttpResponse(feed.writeString("utf-8"), feed.content_type), [ACCESS_TAG, *tags])
