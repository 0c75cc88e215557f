"""Link farming, repeated text and busy new accounts."""

from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from communities.models import ModAction, ModLogEntry
from tests.doors import Caller, work, wrong_counters
from tests.factories import PostFactory

PITCH = "You will not believe how much money my cousin makes from home every single week"
LINKS = " ".join(f"[deal](https://shop{number}.example/)" for number in range(6))


@pytest.fixture
def threads(tea):
    return [str(post.thing_id) for post in PostFactory.create_batch(16, community=tea)]


@pytest.fixture
def veteran(db):
    return Caller.new(created_at=timezone.now() - timedelta(days=30))


def test_many_links_and_few_words_are_flagged_and_stay_up(post_id, stranger, veteran, queue):
    farm = stranger.comment(post_id, LINKS)
    stranger.comment(post_id, f"{LINKS} {PITCH * 3}")
    stranger.comment(post_id, LINKS.rpartition(" ")[0])
    stranger.comment(post_id, " ".join(f"r/tea{n} http://localhost/{n}" for n in range(9)))
    veteran.comment(post_id, LINKS)
    assert farm["status"] == "visible"
    assert queue() == {farm["commentId"]: ["It has 6 links to other sites, and few words of its own."]}


def test_a_site_is_the_same_however_it_is_spelt(tea, stranger, queue, no_rate_limits):
    spellings = ["shop", "\uff53hop", *(f"sh{chr(0xAD) * number}op" for number in range(1, 5))]
    posts = [stranger.submit(url=f"{name}.example/{n}")["postId"] for n, name in enumerate(spellings)]
    assert list(queue()) == posts[5:]


def test_one_site_in_thread_after_thread(threads, stranger, veteran, queue):
    for number in range(6):
        veteran.comment(threads[number], f"https://shop.example/{number}")
        stranger.comment(threads[0], f"https://shop.example/{number}")
    for thread in threads[1:5]:
        stranger.comment(thread, "WWW.Shop.example/tea")
    assert queue() == {}
    sixth = stranger.submit(url="shop.example/more")["postId"]
    assert queue() == {sixth: ["Its author has linked to shop.example in 6 threads within 24 hours."]}


def test_one_text_in_many_threads_however_it_is_dressed(threads, veteran, queue):
    for thread, text in zip(
        threads, [PITCH, f"**{PITCH.upper()}**!!", PITCH.replace(" ", " \r\n")], strict=False
    ):
        veteran.comment(thread, text)
    assert queue() == {}
    fourth = veteran.submit(title=PITCH)["postId"]
    assert queue() == {fourth: ["Its author has posted the same text in 4 threads within 6 hours."]}


def test_one_text_from_many_accounts(post_id, queue):
    copies = [Caller.new().comment(post_id, PITCH)["commentId"] for _ in range(6)]
    assert queue() == {copies[5]: ["6 accounts have posted the same text in this thread within 6 hours."]}


def test_short_phrases_quotations_and_old_copies_are_no_repeats(threads, veteran, queue, redis):
    for number, thread in enumerate(threads[:5]):
        veteran.comment(thread, "Thank you so much, this is great!")
        veteran.comment(thread, f"> {PITCH}\n\nNo.")
        veteran.comment(thread, PITCH)
        for key in redis.keys("seen:*") if number == 2 else ():
            for member in redis.zrange(key, 0, -1):
                redis.zincrby(key, -6 * 3600, member)
    assert queue() == {}


def test_only_a_flood_of_one_advertisement_is_held_unasked(threads, stranger, veteran, visitor):
    def statuses(caller, text):
        return [caller.comment(thread, text)["status"] for thread in threads]

    assert statuses(stranger, f"{PITCH} https://shop.example") == ["visible"] * 15 + ["held"]
    assert statuses(veteran, f"{PITCH} https://shop.example")[-1] == "visible"
    assert statuses(stranger, PITCH)[-1] == "visible"


def test_a_busy_new_account_is_pointed_out_once(post_id, stranger, veteran, tune, queue):
    tune("velocity", sensitivity="high")
    written = [stranger.comment(post_id)["commentId"] for _ in range(12)]
    for _ in range(12):
        veteran.comment(post_id)
    assert queue() == {
        written[9]: ["Its author joined less than 3 days ago, and has posted 10 times in 10 minutes."]
    }
    tune("velocity", action="hold")
    assert [stranger.comment(post_id)["status"] for _ in range(2)] == ["held"] * 2


def test_an_edit_is_screened_but_is_not_another_copy(post_id, stranger, visitor, tune, queue):
    tune("links", action="hold")
    own = stranger.submit(body=PITCH)["postId"]
    for number in range(21):
        stranger.api("PATCH", f"posts/{own}", {"body": PITCH + "!" * number})
    assert queue() == {}
    comment_id = stranger.comment(post_id)["commentId"]
    stranger.api("PUT", f"comments/{comment_id}", {"body": LINKS})
    assert visitor.read(f"comments/{comment_id}")["body"] is None
    assert list(queue()) == [comment_id]


def test_what_is_held_is_logged_and_waits_for_approval(post_id, stranger, moderator, visitor, tune):
    tune("links", action="hold")
    comment_id = stranger.comment(post_id, LINKS)["commentId"]
    assert visitor.read(f"posts/{post_id}/comments")["tree"] == []
    assert ModLogEntry.objects.get(action=ModAction.HOLD).target_thing == comment_id
    moderator.api("PUT", f"approvals/{comment_id}")
    work()
    assert (visitor.read(f"comments/{comment_id}")["body"], wrong_counters()) == (LINKS, [])


@pytest.mark.parametrize("why", ["moderator", "approved", "off here", "lenient", "off everywhere"])
def test_who_and_what_is_not_screened(post_id, stranger, moderator, tune, queue, settings, why):
    flagged = stranger.comment(post_id, LINKS)["commentId"]
    match why:
        case "approved":
            moderator.api("PUT", "communities/tea/members/stranger")
        case "off here":
            tune("links", action="off")
        case "lenient":
            tune("links", sensitivity="low")
        case "off everywhere":
            settings.SCREENING_ON = False
    (moderator if why == "moderator" else stranger).comment(post_id, LINKS)
    assert list(queue()) == [flagged]


def test_without_redis_people_still_post(post_id, stranger, queue, redis_is_down):
    redis_is_down()
    assert stranger.comment(post_id, PITCH)["status"] == "visible"
    assert [stranger.comment(post_id, LINKS)["commentId"]] == list(queue())


def test_an_ordinary_comment_costs_no_query(post_id, stranger, settings):
    counts = []
    for settings.SCREENING_ON in (True, True, False):
        with CaptureQueriesContext(connection) as queries:
            stranger.comment(post_id, f"{PITCH} https://tea.example")
        counts.append(len(queries))
    assert counts[1] == counts[2]
