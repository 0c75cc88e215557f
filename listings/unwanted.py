"""What one reader has asked not to see in a listing. The rule has two forms, as the visibility rules do."""

from dataclasses import dataclass

from django.db.models import Exists, OuterRef, Q

from communities.standing import Standing
from core.ids import Kind
from posts.overlay import Own
from posts.shown import ShownPost
from votes.models import Bookmark, Shelf


@dataclass(frozen=True)
class Unwanted:
    standing: Standing
    muted: frozenset[int]

    def covers(self, post: ShownPost, own: Own | None) -> bool:
        if own and (own.blocked or own.shelves & Shelf.HIDDEN):
            return True
        return post.community_id in self.muted or (post.nsfw and self.standing.hides_nsfw)

    @property
    def the_rest(self) -> Q:
        """A filter for posts. `Scope` sees to NSFW ones, which popular leaves out for everyone."""
        hidden = Bookmark.objects.filter(
            user=self.standing.user_id, kind=Kind.POST, thing_id=OuterRef("pk"), shelf=Shelf.HIDDEN
        )
        return Q(~Exists(hidden)) & ~Q(community__in=self.muted) & self.standing.unblocked()
