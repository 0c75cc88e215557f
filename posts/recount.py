from collections.abc import Iterator

from django.db.models import Count, F

from core.recount import Difference
from posts.models import PollOption, post_tag
from posts.polls import count_votes


def poll_votes(*, repair: bool) -> Iterator[Difference]:
    options = PollOption.objects.annotate(counted=F("base_votes") + Count("pollvote"))
    for option in options.exclude(votes=F("counted")):
        yield Difference(
            post_tag(option.poll_id), f"votes for option {option.pk}", option.votes, option.counted
        )
        if repair:
            count_votes(option.pk, option.poll_id, option.counted - option.votes)
