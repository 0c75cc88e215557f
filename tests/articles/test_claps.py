import pytest

from core.recount import recount
from posts.models import Post
from tests.doors import Caller, in_threads, work, wrong_counters


def clap(reader, article, claps, expect=None):
    return reader.api("PUT", f"articles/{article['articleId']}/claps", {"claps": claps}, expect=expect)


def totals(reader, article):
    return reader.read(f"articles/{article['articleId']}/claps")


def test_the_total_moves_by_new_minus_old_with_the_next_batch(article, stranger, moderator, author, visitor):
    for reader, claps, total in (
        (stranger, 10, 10),
        (stranger, 10, 10),
        (moderator, 50, 60),
        (stranger, 4, 54),
    ):
        assert clap(reader, article, claps) == {"yours": claps, "total": total}
    assert (Post.objects.get().claps, totals(visitor, article)["total"]) == (0, 0)
    assert stranger.read(f"posts/{article['articleId']}")["claps"] == 4
    assert wrong_counters() == []
    work()
    assert [totals(one, article) for one in (visitor, stranger)] == [
        {"yours": n, "total": 54} for n in (0, 4)
    ]
    assert "54 claps" in visitor.page("/r/tea/")
    assert clap(moderator, article, 0) == {"yours": 0, "total": 4}
    work()
    assert (visitor.read(f"posts/{article['articleId']}")["score"], author.read("me")["karma"]) == (1, 0)


def test_what_is_refused(article, post_id, stranger, moderator, visitor):
    for claps in (51, -1, 1.5, "many", None, True, 10**30):
        assert list(clap(stranger, article, claps, 400)["errors"]) == ["claps"]
    clap(visitor, article, 1, 401)
    clap(stranger, {"articleId": post_id}, 1, 404)
    moderator.api("PUT", "communities/tea/bans/stranger")
    clap(stranger, article, 1, 403)
    moderator.api("PUT", f"removals/{article['articleId']}")
    clap(Caller.new(), article, 1, 404)
    assert totals(moderator, article)["total"] == 0


def test_clapping_needs_no_javascript(article, stranger):
    address = f"/things/{article['articleId']}/claps/"
    assert f'href="{address}"' in stranger.page(article["url"])
    assert stranger.post(address, {"claps": 51}).status_code == 400
    assert "12 claps" in stranger.post(address, {"claps": 12}, follow=True).text


def test_recount_finds_and_repairs_a_wrong_total(article, stranger):
    clap(stranger, article, 5)
    Post.objects.update(claps=3)
    assert [str(one) for one in recount(repair=True)] == [f"{article['articleId']}: claps is 8, counted 5"]
    work()
    assert Post.objects.get().claps == 5


@pytest.mark.django_db(transaction=True)
def test_racing_claps_and_retries_equal_the_rows(article, no_rate_limits):
    readers = [Caller.new() for _ in range(4)]

    def clap_away(job):
        reader = Caller(job[0].user)
        for claps in job[1]:
            clap(reader, article, claps)

    in_threads(clap_away, [(reader, run) for reader in readers for run in ([5, 50, 7] * 5, [7, 0, 30] * 5)])
    work()
    assert Post.objects.get().claps == sum(totals(reader, article)["yours"] for reader in readers) > 0
    assert wrong_counters() == []
