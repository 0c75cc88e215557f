from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from articles.models import Meter
from articles.tasks import forget_old_meters
from tests.articles.steps import OPENING, SECRET, TEXT, image, publish, rest, stored, write
from tests.doors import Caller, in_threads, work
from tests.factories import PASSWORD


@pytest.fixture
def shelf(tea, author):
    return [write(author, community="tea", metered=True) for _ in range(6)]


def free_left(reader, *articles):
    answers = [reader.get(f"/v1/articles/{article['articleId']}/rest") for article in articles]
    assert all((SECRET in answer.text) == (answer.status_code == 200) for answer in answers)
    return [
        answer.json()["freeLeft"] if answer.status_code == 200 else answer.status_code for answer in answers
    ]


@pytest.mark.parametrize("who", ["visitor", "stranger"])
def test_three_different_articles_are_free_in_each_calendar_month(request, shelf, who, monkeypatch):
    reader, (a1, a3, a7, a9, *_) = request.getfixturevalue(who), shelf
    year = timezone.now().year - 1
    monkeypatch.setattr(timezone, "now", lambda: datetime(year, 12, 31, 23, 59, 59, tzinfo=UTC))
    assert free_left(reader, a1, a7, a1, a9, a3, a7, a3) == [2, 1, 1, 0, 402, 0, 402]
    assert "1 January" in rest(reader, a3, 402)["detail"]
    monkeypatch.setattr(timezone, "now", lambda: datetime(year + 1, 1, 1, tzinfo=UTC))
    assert free_left(reader, a3, a1) == [2, 1]
    forget_old_meters()
    assert (Meter.objects.count(), free_left(reader, a1)) == (1, [1])


def test_the_shared_page_holds_only_the_opening_and_knows_no_reader(metered, visitor, stranger, settings):
    assert (OPENING in stored(metered), SECRET in stored(metered)) == (True, False)
    assert '"isAccessibleForFree": false' in stored(metered)
    shared = (metered["url"], f"/things/{metered['articleId']}/controls/", "/r/tea/")
    for _ in ("before the cookie", "with it"):
        for answer in map(visitor.get, shared):
            assert (answer["Cache-Control"][:6], answer.cookies) == ("public", {})
        opened = visitor.get(f"/v1/articles/{metered['articleId']}/rest")
        assert (opened["Cache-Control"][:7], list(opened.cookies)) == ("private", ["meter"])
    assert stranger.page(metered["url"]) == stored(metered)
    whole = visitor.read(f"posts/{metered['articleId']}")["bodyHtml"] + rest(visitor, metered)["html"]
    assert whole == "".join(f"<p>{paragraph}</p>\n" for paragraph in TEXT.split("\n\n"))


def test_an_image_past_the_opening_is_not_the_cover(author, visitor):
    picture = image(author)["mediaId"]
    article = write(author, f"{TEXT}\n\n![](/media/{picture})", metered=True)
    assert picture not in stored(article) + str(visitor.read(f"posts/{article['articleId']}"))
    assert picture in rest(visitor, article)["html"]


def test_the_meter_can_be_switched_on_and_off_and_a_free_article_costs_nothing(article, author, visitor):
    assert free_left(visitor, article) == [3]
    publish(author, article["draftId"], metered=True)
    publish(author, article["draftId"])
    assert (SECRET in stored(article), free_left(visitor, article)) == (False, [2])
    publish(author, article["draftId"], metered=False)
    assert SECRET in stored(article)


def test_each_reader_has_a_meter_of_their_own(shelf, visitor, stranger):
    other = Caller()
    other.cookies["meter"] = "not a\x00secret"
    for reader, article, left in (
        (visitor, 0, 2),
        (stranger, 1, 2),
        (visitor, 2, 1),
        (other, 3, 2),
        (other, 0, 1),
    ):
        assert free_left(reader, shelf[article]) == [left]
    assert free_left(Caller(stranger.user), shelf[4]) == [1]


def test_new_meters_are_rationed_by_address(shelf, settings, visitor):
    settings.RATE_LIMITS = settings.RATE_LIMITS | {"meter": "2 per minute"}
    assert free_left(visitor, *shelf[:3]) == [2, 1, 0]
    for cookie, answer in (("a" * 20, 2), ("b" * 20, 429)):
        (other := Caller()).cookies["meter"] = cookie
        assert free_left(other, shelf[0]) == [answer]


def test_logging_in_or_signing_up_carries_the_count_over(shelf, stranger):
    free_left(stranger, shelf[0], shelf[1])
    for page, username, left in (("login", "stranger", [402, 0, 0]), ("signup", "newcomer", [0, 402, 0])):
        browser, credentials = Caller(), {"username": username, "password": PASSWORD}
        assert free_left(browser, shelf[1], shelf[2]) == [2, 1]
        assert browser.post(f"/accounts/{page}/", credentials).status_code == 302
        token = Caller().api("POST", "tokens", credentials)["token"]
        elsewhere = Caller(headers={"Authorization": f"Bearer {token}"})
        assert free_left(elsewhere, shelf[3], shelf[0], shelf[2]) == left


def test_a_token_beside_the_cookie_carries_it_over_too(shelf, visitor, stranger):
    free_left(visitor, *shelf[:3])
    token = Caller().api("POST", "tokens", {"username": "stranger", "password": PASSWORD})["token"]
    visitor.defaults["HTTP_AUTHORIZATION"] = f"Bearer {token}"
    assert free_left(visitor, shelf[3]) + free_left(stranger, shelf[3], shelf[0]) == [402, 402, 0]


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("is_logged_in", [True, False])
def test_racing_requests_cannot_get_a_fourth(shelf, stranger, is_logged_in):
    def read(article):
        reader = Caller(stranger.user if is_logged_in else None)
        reader.cookies["meter"] = "one-browser-with-many-tabs"
        return article["articleId"], free_left(reader, article) != [402]

    answers = set(in_threads(read, shelf * 2))
    assert sorted(is_let_in for _, is_let_in in answers) == [False] * 3 + [True] * 3


def test_a_plain_link_gives_the_whole_page_and_counts_the_same(shelf, visitor, settings):
    settings.SUBSCRIBE_URL, settings.FREE_ARTICLES = "https://pay.example/join", 2
    links = [f"/things/{article['articleId']}/rest/" for article in shelf]
    assert f'href="{links[0]}"' in stored(shelf[0])
    first = visitor.get(links[0])
    assert all(words in first.text for words in (OPENING, SECRET, "You have 1 free article left"))
    assert (first["X-Robots-Tag"], first["Cache-Control"]) == ("noindex, noarchive", "private, no-cache")
    assert rest(visitor, shelf[1])["notice"] == "You have no more free articles this month."
    stopped = visitor.page(links[2], expect=402)
    assert (OPENING in stopped, SECRET in stopped, 'href="https://pay.example/join"' in stopped) == (
        True,
        False,
        True,
    )
    assert rest(visitor, shelf[2], 402)["subscribeUrl"] == "https://pay.example/join"
    settings.FREE_ARTICLES = 0
    assert "for members" in rest(Caller(), shelf[0], 402)["detail"]


def test_members_the_writer_and_its_moderators_skip_the_meter(shelf, author, moderator, stranger, staff):
    staff.api("PUT", "users/Stranger/membership")
    for reader in (author, moderator, stranger):
        assert free_left(reader, *shelf) == [None] * 6
    assert stranger.read("users/stranger/membership") == {"member": True, "until": None}
    staff.api("DELETE", "users/stranger/membership")
    assert free_left(stranger, *shelf[:4]) == [2, 1, 0, 402]

    for days, left in ((1, None), (-1, 402)):
        until = timezone.now() + timedelta(days=days)
        for _ in range(2):
            staff.api("PUT", "users/stranger/membership", {"until": until.isoformat()})
        assert free_left(stranger, shelf[5]) == [left]
        assert staff.read("users/stranger/membership")["member"] == (days > 0)
    assert staff.page("/admin/communities/modlogentry/").count("member: ") == 4


def test_only_staff_manage_memberships(stranger, moderator, tea, staff, visitor):
    for method in ("GET", "PUT", "DELETE"):
        moderator.api(method, "users/stranger/membership", expect=403)
        visitor.api(method, "users/stranger/membership", expect=401)
        staff.api(method, "users/nobody/membership", expect=404)
    stranger.api("PUT", "users/stranger/membership", expect=403)
    assert (
        "until" in staff.api("PUT", "users/stranger/membership", {"until": "3/4/2031"}, expect=400)["errors"]
    )
    for spelling in ("2031-04-03", "2031-04-03 00:00", " 2031-04-03t02:00:00+02:00 "):
        staff.api("PUT", "users/stranger/membership", {"until": spelling})
        assert stranger.read("users/stranger/membership")["until"] == "2031-04-03T00:00:00Z"

    chosen = {"_selected_action": stranger.user.pk}
    staff.post("/admin/accounts/user/", {"action": "make_members", "days": 30, **chosen})
    until = datetime.fromisoformat(stranger.read("users/stranger/membership")["until"])
    assert (until - timezone.now()).days == 29
    assert "stranger" in staff.page("/admin/articles/member/")
    staff.post("/admin/articles/member/", {"action": "end", **chosen})
    assert not stranger.read("users/stranger/membership")["member"]


def test_a_search_cannot_tell_what_the_rest_says(metered, visitor):
    work()
    assert visitor.read("search", q=SECRET)["results"] == []
    assert len(visitor.read("search", q="kettle")["results"]) == 1


def test_a_member_sees_how_long_it_lasts(stranger, staff):
    assert "Membership" not in stranger.page("/accounts/settings/account/")
    staff.api("PUT", "users/stranger/membership", {"until": "2131-01-31T12:00:00Z"})
    assert "every article until 31 January 2131" in stranger.page("/accounts/settings/account/")
