import io
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.utils import timezone

from comments.models import Comment
from core.models import IdempotentRequest
from core.tasks import forget_expired
from posts.models import Media, Post
from tests.doors import Caller, in_threads
from tests.factories import PostFactory, image_file

pytestmark = pytest.mark.django_db

KEY = {"Idempotency-Key": "abc"}
POSTS = "communities/tea/posts"


def test_a_repeated_key_returns_the_first_answer_and_creates_nothing(tea, author, stranger):
    author.api("POST", POSTS, {"title": ""}, headers=KEY, expect=400)
    first = author.api("POST", POSTS, {"title": "Once", "body": "x"}, headers=KEY, expect=201)
    assert (
        author.api("POST", POSTS, {"body": "x", "url": None, "title": "Once"}, headers=KEY, expect=201)
        == first
    )
    author.api("POST", POSTS, {"title": "Twice"}, headers=KEY, expect=422)
    assert Post.objects.count() == 1
    assert stranger.api("POST", POSTS, {"title": "Once", "body": "x"}, headers=KEY)["author"] == "stranger"


def test_uploads_and_communities_honour_the_key_too(author):
    answers = [
        author.post("/v1/media", {"file": image_file(colour=c)}, headers=KEY) for c in ("red", "red", "blue")
    ]
    assert [answer.status_code for answer in answers] == [201, 201, 422]
    assert Media.objects.count() == 1
    for _ in range(2):
        author.api("POST", "communities", {"name": "tea"}, headers={"Idempotency-Key": "other"}, expect=201)


@pytest.mark.django_db(transaction=True)
def test_racing_repeats_create_one_comment(post_id, author):
    twins = [Caller(author.user) for _ in range(8)]
    answers = in_threads(lambda caller: caller.comment(post_id, headers=KEY, expect=201), twins)
    assert answers == [answers[0]] * 8
    assert Comment.objects.count() == 1


def test_deleting_something_erases_the_stored_answer_that_quotes_it(post_id, author):
    author.api("DELETE", f"comments/{author.comment(post_id, 'Regret', headers=KEY)['commentId']}")
    author.comment(post_id, "Regret", headers=KEY, expect=410)
    assert "Regret" not in str(list(IdempotentRequest.objects.values()))
    assert Comment.objects.count() == 1


def test_keys_are_forgotten_after_a_day(post_id, author):
    author.comment(post_id, headers=KEY)
    IdempotentRequest.objects.update(created_at=timezone.now() - timedelta(hours=25))
    author.comment(post_id, headers={"Idempotency-Key": "recent"})
    forget_expired()
    assert list(IdempotentRequest.objects.values_list("key", flat=True)) == ["recent"]


@pytest.mark.parametrize(
    ("body", "content_type", "status"),
    [
        (b"{", "application/json", 400),
        (b"[]", "application/json", 400),
        (b"null", "application/json", 400),
        (b'"text"', "application/json", 400),
        (b"\xff\xfe", "application/json", 400),
        (b'{"title": "\\ud800"}', "application/json", 400),
        (b'{"title": {"a": 1}}', "application/json", 400),
        (b'{"title": "x", "mediaId": "x"}', "application/json", 400),
        (b"[" * 100_000, "application/json", 400),
        (b'{"title": ' + b"[" * 1020 + b"]" * 1020 + b"}", "application/json", 400),
        (b'{"title": "' + b"x" * 3_000_000 + b'"}', "application/json", 413),
        (b"title", "text/plain", 415),
        (b'{"title": "As curl -d sends it"}', "application/x-www-form-urlencoded", 415),
        (b"x", "multipart/form-data", 400),
        (b'\xef\xbb\xbf{"title": "With a BOM", "unknown": 1}', "application/json; charset=utf-8", 201),
    ],
    ids=lambda value: str(value)[:24],
)
@pytest.mark.parametrize("headers", [{}, KEY])
def test_malformed_bodies_get_a_problem_document(tea, author, body, content_type, status, headers):
    response = author.generic("POST", f"/v1/{POSTS}", body, content_type, headers=headers)
    assert response.status_code == status
    assert response["Content-Type"] == ("application/json" if status == 201 else "application/problem+json")


def test_unknown_routes_and_methods_get_one_too(visitor, author):
    visitor.read("nothing", expect=404)
    visitor.read("feed/", expect=404)
    author.api("DELETE", "feed", expect=405)
    assert visitor.get("/v1/me")["WWW-Authenticate"].startswith("Bearer")


@pytest.mark.parametrize(
    "query",
    [
        {"sort": "best"},
        {"t": "decade"},
        {"limit": "0"},
        {"limit": "many"},
        {"after": "t3_abc"},
        {"after": "\x00é.."},
    ],
)
@pytest.mark.parametrize("name", ["tea", "popular"])
def test_a_bad_query_names_its_parameter(tea, visitor, name, query):
    assert list(visitor.read(f"communities/{name}/posts", expect=400, **query)["errors"]) == list(query)
    visitor.page(f"/r/{name}/", query_params=query, expect=400)


def test_limits_are_clamped_and_sloppy_queries_understood(tea, author, visitor):
    PostFactory.create_batch(101, community=tea, author=author.user)
    assert len(visitor.listed(POSTS)) == 25
    assert (
        len(visitor.listed(POSTS, limit=10**30, sort=" TOP", t="", after="", format="xml", other="x")) == 100
    )
    visitor.read(POSTS, sort="new", after=visitor.read(POSTS, sort="top")["after"], expect=400)


@pytest.mark.slow
def test_the_schema_is_valid_and_its_page_needs_no_outside_host(visitor):
    call_command("spectacular", "--validate", "--fail-on-warn", stdout=io.StringIO())
    schema = visitor.get("/v1/schema?version=%0a", headers={"Accept": "text/html"}).json()
    assert schema["openapi"].startswith("3.")
    assert set(schema["paths"]["/v1/posts/{postId}/comments"]) == {"get", "post"}
    page = visitor.page("/v1/docs")
    assert "swagger-ui-bundle.js" in page
    assert "//" not in page


def test_health_checks(visitor, author, django_assert_num_queries):
    with django_assert_num_queries(0):
        assert author.page("/healthz") == "ok\n"
    assert visitor.get("/readyz").json() == {"postgres": "ok", "redis": "ok"}


def test_only_health_checks_answer_under_any_host_name(visitor, settings):
    settings.ALLOWED_HOSTS = ["forum.example.org"]
    answers = [visitor.get(path, headers={"Host": "10.0.0.11"}) for path in ("/healthz", "/readyz", "/")]
    assert [answer.status_code for answer in answers] == [200, 200, 400]
