"""Posts (t3) and comments (t1)."""

from collections.abc import Sequence
from urllib.parse import urlsplit

from django.utils.http import int_to_base36

from accounts.selectors import unambiguous_names
from comments.shown import ShownComment
from communities.flair.worn import Worn
from core.ids import ThingId
from interop.reddit_api.calls import Call
from interop.reddit_api.objects.verdicts import moderators_view, removal_category
from interop.reddit_api.shapes import (
    ACCOUNT,
    COMMUNITY,
    DELETED,
    Json,
    created,
    fullname,
    markup,
    seconds,
    wrapped,
)
from listings.details import Details
from listings.mixed import Item
from listings.selections import shown_things
from moderation.queue.dossiers import dossiers
from posts.attachments import ShownPoll
from posts.content import Status
from posts.models import TEXT_KINDS, PostKind
from posts.shown import ShownPost

SORT_NAMES = {"best": "confidence"}


def drawn(call: Call, items: Sequence[Item]) -> list[Json]:
    """For a flat listing, where a comment also tells of its post."""
    post_ids = [item.post.post_id for item in items if isinstance(item, ShownComment)]
    posts = {post.thing_id: post for post in shown_things(call.viewer, post_ids)} if post_ids else {}
    drawer = Drawer(call, [*items, *posts.values()])
    things = [drawer.thing(item) for item in items]
    for item, thing in zip(items, things, strict=True):
        if isinstance(item, ShownComment) and isinstance(post := posts.get(item.post.post_id), ShownPost):
            thing["data"] |= drawer.link_fields(post)
    return things


def drawn_by_id(call: Call, ids: Sequence[ThingId]) -> list[Json]:
    return drawn(call, shown_things(call.viewer, ids))


def absence(item: Item) -> str:
    """What stands in for the text of a placeholder."""
    return "[unavailable]" if item.blocked else DELETED if item.status == Status.DELETED else "[removed]"


class Drawer:
    """Loads what a batch of items needs, once."""

    def __init__(self, call: Call, items: Sequence[Item]) -> None:
        self.call, self.details, self.dossiers = call, Details(items), dossiers(items)
        self.names = unambiguous_names({item.author.username for item in items if item.author})

    def thing(self, item: Item) -> Json:
        own = self._post(item) if isinstance(item, ShownPost) else self._comment(item)
        return wrapped(f"t{item.thing_id.kind.value}", self._shared(item) | own)

    def link_fields(self, post: ShownPost) -> Json:
        return {
            "link_title": post.title or absence(post),
            "link_author": self._author(post),
            "link_url": self._url(post),
            "link_permalink": self.call.absolute(post.permalink),
            "num_comments": post.comment_count,
            "over_18": post.nsfw,
        }

    def _author(self, item: Item) -> str:
        return self.names[item.author.username] if item.author else DELETED

    def _shared(self, item: Item) -> Json:
        community = item.community if isinstance(item, ShownPost) else item.post.community
        return {
            "id": int_to_base36(item.thing_id.pk),
            "name": str(item.thing_id),
            "author": self._author(item),
            "author_fullname": fullname(ACCOUNT, item.author.pk) if item.author else None,
            **_flair("author", self.details.author_flair(item)),
            "subreddit": community,
            "subreddit_id": fullname(COMMUNITY, item.community_id),
            "subreddit_name_prefixed": f"r/{community}",
            **created(item.created_at),
            "edited": seconds(item.edited_at) if item.edited_at else False,
            "score": item.score,
            "ups": item.score,
            "downs": 0,
            "likes": {1: True, -1: False}.get(item.my_vote),
            "saved": item.saved,
            "send_replies": not item.muted,
            "permalink": item.permalink,
            "distinguished": "moderator" if item.distinguished else None,
            "stickied": item.pinned,
            "locked": item.locked,
            "archived": item.archived,
            "gilded": 0,
            "total_awards_received": sum(award.times for award in item.awards),
            **moderators_view(item, self.dossiers.get(item.thing_id)),
        }

    def _comment(self, comment: ShownComment) -> Json:
        votes = comment.ups + comment.downs
        return {
            "body": comment.body if comment.whole else absence(comment),
            "body_html": markup(comment.body_html or f"<p>{'' if comment.whole else absence(comment)}</p>"),
            "link_id": str(comment.post.post_id),
            "parent_id": str(comment.parent_id or comment.post.post_id),
            "replies": "",
            "is_submitter": comment.by_poster,
            "depth": comment.depth,
            "score_hidden": comment.score_hidden,
            "controversiality": int(votes >= 7 and 0.4 <= comment.ups / votes <= 0.6),
        }

    def _post(self, post: ShownPost) -> Json:
        is_self, url = post.kind in TEXT_KINDS, self._url(post)
        picture = None if post.veiled else post.picture
        no_picture = "nsfw" if post.nsfw else "spoiler" if post.spoiler else "self" if is_self else "default"
        is_video, sort = post.kind == PostKind.VIDEO, post.suggested_sort
        return {
            "title": post.title or absence(post),
            "selftext": post.body if post.whole else absence(post),
            "selftext_html": markup(post.body_html),
            "is_self": is_self,
            "url": url,
            "domain": f"self.{post.community}" if is_self else post.site or urlsplit(url).hostname,
            "num_comments": post.comment_count,
            "upvote_ratio": round(post.ups / (post.ups + post.downs), 2) if post.ups + post.downs else 1.0,
            "over_18": post.nsfw,
            "spoiler": post.spoiler,
            "hidden": post.dismissed,
            **_flair("link", self.details.post_flair(post)),
            "removed_by_category": removal_category(post),
            "suggested_sort": sort and SORT_NAMES.get(sort, sort),
            "contest_mode": post.contest_mode,
            "is_video": is_video,
            "is_original_content": False,
            "media": {"reddit_video": {"fallback_url": url}} if is_video and post.media else None,
            "thumbnail": self.call.absolute(picture.thumbnail_url) if picture else no_picture,
            "num_crossposts": self.details.crossposts.get(post.thing_id.pk, 0),
            # Bots tell these kinds by whether the key is there.
            **({"crosspost_parent": str(post.crosspost_of)} if post.crosspost_of else {}),
            **({"poll_data": _poll(post.poll)} if post.poll else {}),
        }

    def _url(self, post: ShownPost) -> str:
        own = post.media[0].url if post.media else (post.original or post).permalink
        return self.call.absolute(url) if (url := post.url or own).startswith("/") else url


def _flair(whose: str, flair: Worn) -> Json:
    return {f"{whose}_flair_{part}": value or None for part, value in flair._asdict().items()}


def _poll(poll: ShownPoll) -> Json:
    return {
        "options": [{"id": str(one.pk), "text": one.text, "vote_count": one.votes} for one in poll.options],
        "total_vote_count": poll.total,
        "user_selection": poll.choice and str(poll.choice),
        "voting_end_timestamp": int(poll.closes_at.timestamp() * 1000),
    }
