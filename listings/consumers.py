from communities.events import CommunityAccessChanged
from core.events import Event
from core.ids import Kind
from listings.services import forget_rankings, rerank
from posts.events import PostsChanged, PostsImported
from votes.events import TotalsChanged


def update_listings(events: list[Event]) -> None:
    posts: set[int] = set()
    communities: set[int] = set()
    for event in events:
        match event:
            case PostsChanged(ids) | TotalsChanged(Kind.POST, ids):
                posts.update(ids)
            case PostsImported(community_id) | CommunityAccessChanged(community_id):
                communities.add(community_id)
    if communities:
        forget_rankings(communities)
    rerank(posts)
