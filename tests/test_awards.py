from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.models import User
from awards.allowance import pay_allowances
from awards.models import Allowance, Award, LedgerEntry
from core.recount import recount
from posts.models import Post
from tests.doors import Caller, in_threads, work, wrong_counters
from tests.factories import PASSWORD

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def catalogue(db):
    """The migration's rows are gone after any test that commits."""
    Award.objects.all().delete()
    Allowance.objects.all().delete()
    Award.objects.create(slug="grand", name="<Grand>", cost=300, karma=50)
    Award.objects.create(slug="kind", name="Kind", cost=100, karma=10)


def give(caller, thing_id, award="kind", **options):
    return caller.api("POST", f"awards/{thing_id}", {"award": award}, **options)


def grant(staff, caller, coins, **options):
    return staff.api("POST", f"users/{caller.user.username}/coins", {"coins": coins}, **options)


def coins(caller):
    return caller.read("me")["coins"]


def test_a_new_account_can_give_one_award(post_id, author, visitor):
    assert visitor.api("POST", "accounts", {"username": "mira", "password": PASSWORD})["coins"] == 100
    mira = Caller(User.objects.get(username="mira"))
    assert [(a["slug"], a["cost"]) for a in visitor.read("awards")["awards"]] == [
        ("kind", 100),
        ("grand", 300),
    ]
    assert visitor.read("communities/tea/posts")["posts"][0]["awards"] == []
    assert "takes 300 coins" in give(mira, post_id, "grand", expect=402)["detail"]
    assert give(mira, post_id, " Kind ")["coins"] == coins(mira) == 0
    give(mira, post_id, expect=402)
    assert visitor.read("communities/tea/posts")["posts"][0]["awards"] == [
        {"slug": "kind", "name": "Kind", "count": 1}
    ]
    assert (author.read("me")["karma"], visitor.read("users/author")["awardKarma"]) == (10, 10)
    assert [(e["change"], e["thingId"]) for e in mira.read("me/coins")["items"]] == [
        (-100, post_id),
        (100, None),
    ]
    assert "Award: Kind" in mira.page("/accounts/settings/coins/")
    assert wrong_counters() == []


def test_awards_on_a_comment_are_counted_by_kind_and_outlast_the_offer(post_id, author, stranger, staff):
    comment = author.comment(post_id)
    grant(staff, stranger, 600)
    stranger.read(f"posts/{post_id}/comments")
    for award in ("kind", "grand", "kind"):
        give(stranger, comment["commentId"], award)
    Award.objects.filter(slug="kind").update(on_offer=False)
    give(stranger, comment["commentId"], expect=400)
    [shown] = stranger.read(f"posts/{post_id}/comments")["tree"]
    assert [(award["slug"], award["count"]) for award in shown["awards"]] == [("grand", 1), ("kind", 2)]
    for path in (comment["permalink"], "/u/author/comments/"):
        assert "Award: &lt;Grand&gt;" in stranger.page(path)
    assert stranger.read(f"posts/{post_id}")["awards"] == []


def test_what_takes_no_award_costs_nothing(post_id, author, stranger, moderator, staff):
    for caller in (author, stranger):
        grant(staff, caller, 100)
    give(author, post_id, expect=403)
    give(stranger, post_id, "nothing", expect=400)
    moderator.api("PUT", f"removals/{post_id}")
    give(stranger, post_id, expect=403)
    moderator.api("PATCH", "communities/tea", {"access": "private"})
    give(stranger, post_id, expect=404)
    assert coins(author) == coins(stranger) == 100


def test_the_page_charges_once_for_a_form_that_is_sent_twice(post_id, stranger, staff):
    grant(staff, stranger, 250)
    address = f"/things/{post_id}/award/"
    for _ in range(3):
        form, before = stranger.form_at(address) | {"award": "kind"}, coins(stranger)
        statuses = [stranger.post(address, form).status_code for _ in range(2)]
        assert statuses == ([302, 302] if before >= 100 else [402, 402])
    assert coins(stranger) == 50


def test_staff_grant_coins_and_keep_the_catalogue_in_the_admin(stranger, staff, visitor):
    grant(stranger, stranger, 5, expect=403)
    for wrong, status in ((0, 400), (10**12, 400), (-1, 402)):
        grant(staff, stranger, wrong, expect=status)
    action = {"action": "grant_coins", "coins": " 70 ", "_selected_action": stranger.user.pk}
    assert "Done for 1 of 1" in staff.post("/admin/accounts/user/", action, follow=True).text
    assert coins(stranger) == 70
    award = {"name": "Wise", "slug": "Wise", "icon": "bulb", "cost": 70, "karma": 5, "on_offer": "on"}
    stranger.post("/admin/awards/award/add/", award)
    assert "errorlist" in staff.post("/admin/awards/award/add/", award | {"cost": 0}).text
    assert len(visitor.read("awards")["awards"]) == 2
    staff.post("/admin/awards/award/add/", award)
    assert visitor.read("awards")["awards"][0]["slug"] == "wise"
    assert "Wise" in staff.page("/admin/communities/modlogentry/")


def test_the_allowance_tops_up_once_in_its_period(post_id, stranger, moderator, staff):
    staff.post("/admin/awards/allowance/add/", {"coins": 150, "days": 7})
    grant(staff, moderator, 200)
    pay_allowances()
    give(stranger, post_id)
    pay_allowances()
    assert (coins(stranger), coins(moderator)) == (50, 200)
    LedgerEntry.objects.update(created_at=timezone.now() - timedelta(days=8))
    pay_allowances()
    assert (coins(stranger), coins(moderator)) == (150, 200)
    assert wrong_counters() == []


def test_recount_repairs_balances_karma_and_counts(post_id, author, stranger, staff):
    grant(staff, stranger, 150)
    give(stranger, post_id)
    User.objects.filter(username__in=["author", "stranger"]).update(coins=7, award_karma=7)
    Post.objects.update(award_count=0)
    assert len(list(recount(repair=True))) == 5
    assert (coins(stranger), author.read("me")["karma"], wrong_counters()) == (50, 10, [])


@pytest.mark.django_db(transaction=True)
def test_racing_awards_never_overspend_and_people_who_award_each_other_do_not_deadlock(
    tea, author, stranger, staff
):
    posts = {caller: [caller.submit()["postId"] for _ in range(3)] for caller in (author, stranger)}
    gifts = []
    for giver, taker in ((author, stranger), (stranger, author)):
        grant(staff, giver, 450)
        gifts += [(Caller(giver.user), f"/v1/awards/{post_id}") for post_id in posts[taker] * 3]
    statuses = in_threads(lambda g: g[0].post(g[1], {"award": "kind"}, "application/json").status_code, gifts)
    assert sorted(statuses) == [201] * 8 + [402] * 10
    work()
    assert [(caller.read("me")["karma"], coins(caller)) for caller in posts] == [(40, 50)] * 2
    assert sum(a["count"] for p in staff.read("communities/tea/posts")["posts"] for a in p["awards"]) == 8
    assert wrong_counters() == []


@pytest.mark.django_db(transaction=True)
def test_racing_retries_are_charged_once(post_id, stranger, staff):
    grant(staff, stranger, 500)
    callers = [Caller(stranger.user) for _ in range(6)]
    answers = in_threads(lambda caller: give(caller, post_id, headers={"Idempotency-Key": "k"}), callers)
    assert answers == [answers[0]] * 6
    assert coins(stranger) == 400
