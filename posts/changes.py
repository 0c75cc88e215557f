from core.caches.invalidation import invalidate
from core.events import publish
from core.hooks import hooks
from posts.crossposts import update_crossposts
from posts.events import PostsChanged
from posts.models import Post, PostKind, post_tag, sitemap_tag


def announce_change(post: Post) -> None:
    """Every write to a post that readers can see ends here, after the row has been written."""
    invalidate(post_tag(post.pk), sitemap_tag(post.community_name))
    publish(PostsChanged([post.pk]))
    if post.kind != PostKind.CROSSPOST:
        update_crossposts(Post.objects.filter(pk=post.pk))
    for follow_article in hooks("ARTICLE_FOLLOWERS") if post.kind == PostKind.ARTICLE else ():
        follow_article(post)
