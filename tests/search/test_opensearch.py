"""What is particular to OpenSearch: its indexes, and being away."""

import httpx
import pytest
from django.core.management import CommandError

from core.events import drain
from core.ids import ThingId
from core.models import OutboxEvent
from posts.models import Post
from search import rebuilding, selectors
from search.backends.interface import SearchIsDown
from search.backends.opensearch import OpenSearchBackend
from search.models import PostEntry
from search.tasks import index_backlog, index_changes
from tests.doors import work
from tests.factories import CommunityFactory
from tests.search.steps import found, reindex


def catch_up():
    index_backlog()
    while rebuilding.unfinished():
        index_backlog()
    work()


def test_posts_are_routed_by_community_and_comments_by_post(opensearch, settings, tea, post_id, author):
    author.comment(post_id)
    work()
    for subject, routing in (("posts", tea.pk), ("comments", ThingId.parse(post_id).pk)):
        [hit] = opensearch.get(f"{settings.SEARCH_PREFIX}-{subject}/_search").json()["hits"]["hits"]
        assert hit["_routing"] == str(routing)


def test_bm25_prefers_the_rarer_word_and_the_shorter_text(opensearch, import_rows, visitor):
    texts = {"a": "rare rare common", "b": "rare common common", "c": "rare common" + " filler" * 30}
    import_rows(
        *({"id": id, "title": "Notes", "selftext": f"{text} end"} for id, text in texts.items()),
        *({"id": f"n{n}", "title": "Notes", "selftext": "common"} for n in range(20)),
    )
    assert found(visitor, "end rare common") == ["t3_a", "t3_b", "t3_c"]


@pytest.mark.parametrize("away", ["nobody_listens", "nobody_answers"])
def test_while_it_is_down_search_says_so_and_the_site_goes_on(
    request, settings, tea, author, visitor, away, monkeypatch
):
    settings.SEARCH_URL = request.getfixturevalue(away)
    for name in ("SEARCHING", "WRITING"):
        monkeypatch.setattr(f"search.backends.opensearch.{name}", httpx.Timeout(0.05))
    post = author.submit(title="Samovar")
    for _ in range(4):
        index_changes()
        index_backlog()
    assert not drain("fast")
    assert set(OutboxEvent.objects.filter(consumer="search").values_list("failures", "parked")) == {
        (0, False)
    }
    assert visitor.listed("communities/tea/posts") == [post["postId"]]
    assert "Samovar" in visitor.page(post["permalink"])

    assert "Search is unavailable" in visitor.read("search", q="samovar", expect=503)["detail"]
    response = visitor.get("/search/?q=samovar")
    assert (response.status_code, response["Retry-After"]) == (503, "5")
    assert 'value="samovar"' in response.text
    assert "Search is unavailable" in response.text
    with pytest.raises(CommandError, match="OpenSearch cannot be reached") as refusal:
        reindex()
    assert "hunter2" not in str(refusal.value)


def test_indexing_catches_up_afterwards(
    opensearch, settings, nobody_listens, post_id, author, visitor, import_rows
):
    work()
    address, settings.SEARCH_URL = settings.SEARCH_URL, nobody_listens
    author.api("PATCH", f"posts/{post_id}", {"body": "samovar"})
    import_rows({"id": "a", "title": "Samovar"})
    index_changes()
    settings.SEARCH_URL = address
    assert found(visitor, "samovar") == []
    work()
    assert found(visitor, "samovar") == ["t3_a", post_id]


def test_a_lost_index_is_made_again(opensearch, settings, post_id, author, visitor):
    catch_up()
    opensearch.delete(f"{settings.SEARCH_PREFIX}-posts-1").raise_for_status()
    later = author.submit(body="Oolong")["postId"]
    index_changes()
    visitor.read("search", q="oolong", expect=503)
    catch_up()
    assert found(visitor, "oolong") == [post_id, later]


def test_a_change_of_back_end_fills_the_other(opensearch, settings, post_id, author, visitor):
    catch_up()
    address, settings.SEARCH_URL = settings.SEARCH_URL, ""
    later = author.submit(body="Oolong")["postId"]
    catch_up()
    assert found(visitor, "oolong") == [post_id, later]
    settings.SEARCH_URL = address
    catch_up()
    assert found(visitor, "oolong") == [post_id, later]
    assert not PostEntry.objects.exists(), "or text that is deleted later would stay there"


def test_an_index_whose_making_went_unanswered_is_filled(opensearch, settings, post_id, visitor, monkeypatch):
    def prepare_then_fail(self, prepare=OpenSearchBackend.prepare):
        prepare(self)
        raise SearchIsDown

    catch_up()
    opensearch.delete(f"{settings.SEARCH_PREFIX}-posts-1").raise_for_status()
    monkeypatch.setattr(OpenSearchBackend, "prepare", prepare_then_fail)
    index_backlog()
    catch_up()
    assert found(visitor, "oolong") == [post_id]


def test_an_id_that_a_restore_gave_to_another_community_is_found_once(opensearch, post_id, visitor):
    work()
    for _ in range(5):
        Post.objects.update(community=CommunityFactory())
        reindex()
        assert found(visitor, "oolong") == [post_id]


def test_a_request_that_it_rejects_is_no_server_error(opensearch, settings, visitor):
    opensearch.put(
        f"{settings.SEARCH_PREFIX}-posts/_settings", json={"max_result_window": 1}
    ).raise_for_status()
    visitor.read("search", q="tea", expect=503)


def test_a_site_can_have_more_private_communities_than_one_clause_holds(
    opensearch, post_id, visitor, monkeypatch
):
    work()
    monkeypatch.setattr(selectors, "closed_communities", lambda: range(-70_000, 0))
    assert found(visitor, "hot") == [post_id]


def test_once_it_has_hung_no_reader_waits_until_the_worker_hears_from_it(
    opensearch, settings, nobody_answers, visitor, monkeypatch
):
    address, settings.SEARCH_URL = settings.SEARCH_URL, nobody_answers
    with monkeypatch.context() as impatient:
        impatient.setattr("search.backends.opensearch.SEARCHING", httpx.Timeout(0.05))
        visitor.read("search", q="tea", expect=503)
    settings.SEARCH_URL = address
    visitor.read("search", q="tea", expect=503)
    index_backlog()
    assert found(visitor, "tea") == []


def test_it_is_searched_without_redis(opensearch, post_id, visitor, redis_is_down):
    work()
    redis_is_down()
    assert found(visitor, "oolong") == [post_id]
