"""The one way to the text past an article's opening."""

from typing import NamedTuple

from django.conf import settings

from articles.models import Article
from articles.opening import depth_at, rest_of
from articles.paywall import meter
from articles.paywall.members import current_members
from articles.paywall.readers import Reader
from articles.selectors import find_article
from communities.standing import standing_of
from core.ratelimits import throttle
from core.refusals import PaymentRequired


class Admission(NamedTuple):
    article: Article
    free_left: int | None  # None for whoever skips the meter

    @property
    def html(self) -> str:
        return rest_of(self.article.html, self.article.opening_end)

    @property
    def reopened(self) -> int:
        return depth_at(self.article.html, self.article.opening_end)

    @property
    def notice(self) -> str | None:
        return meter.balance(self.free_left) if self.article.metered and self.free_left is not None else None


def admit(reader: Reader, post_id: int) -> Admission:
    post = find_article(reader.viewer, post_id)
    article, user_id = Article.objects.defer("body").get(pk=post_id), reader.viewer.pk
    # Moderators have to be able to read what is reported to them.
    is_insider = user_id == article.writer_id or standing_of(reader.viewer).moderates(post.community_id)
    if is_insider or (user_id and current_members().filter(user=user_id).exists()):
        return Admission(article, None)
    if not article.metered:
        return Admission(article, meter.left(reader.key))
    if reader.secret and not meter.exists(reader.key):
        throttle("meter", reader.address)  # a cookie costs nothing to make up, and each takes a row
    if (left := meter.spend(reader.key, post_id)) is None:
        raise PaymentRequired(meter.refusal(), freeLeft=0, subscribeUrl=settings.SUBSCRIBE_URL or None)
    return Admission(article, left)
