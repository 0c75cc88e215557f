"""The two targets of `./run bench screening`, on the real samples."""

import pytest

from benchmarks import screening_figures as figures


@pytest.mark.slow
def test_the_default_checks_leave_real_comments_alone(samples, db, redis):
    row = next(figures.default_checks(samples.parent))
    assert (row.verdict, row.figures["held"]) == ("met", 0)
    # They did look: an outage of Redis would flag nothing too.
    assert len(redis.keys("seen:text:*")) > row.figures["comments"] / 2 > 1000


@pytest.mark.slow
def test_the_classifier_knows_spam_under_a_video_that_it_has_not_seen(samples):
    assert figures.unseen_videos(samples.parent).verdict == "met"
