import errno
import io
import json
import shutil
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from django.core.management import call_command

from accounts.models import Site
from articles.models import Article, Draft, Follow, Member, Meter
from articles.pages import storage
from core.events import drain
from core.models import OutboxEvent
from tests.articles.steps import OPENING, SECRET, TEXT, image, publish, rest, save, stored, write
from tests.doors import Caller, in_threads, work, wrong_counters
from tests.factories import PASSWORD


def render_all():
    call_command("render_articles", stdout=(said := io.StringIO()), stderr=io.StringIO())
    return said.getvalue()


def test_the_command_renders_every_public_article_with_a_changed_template(
    article, metered, author, moderator, settings, tmp_path
):
    removed, stray = write(author, community="tea"), {"url": "/articles/abc/from-another-time/"}
    moderator.api("PUT", f"removals/{removed['articleId']}")
    for one in (removed, stray):
        storage.write(one["url"], b"Left behind")
    Article.objects.update(html="<p>By an older renderer</p>", opening_end=0)
    (tmp_path / "articles").mkdir()
    (tmp_path / "articles/article.html").write_text("New look: {{ text }}")
    site, admin = settings.TEMPLATES
    settings.TEMPLATES = [site | {"DIRS": [tmp_path, *site["DIRS"]]}, admin]

    assert render_all() == "Articles rendered: 3\nPages of unknown articles deleted: 1\n"
    for one, is_whole in ((article, True), (metered, False)):
        assert stored(one).startswith(f"New look: <p>{OPENING}")
        assert (SECRET in stored(one)) == is_whole
    assert (stored(removed), stored(stray)) == (None, None)
    assert not author.read(f"posts/{article['articleId']}")["edited"]


def test_pages_follow_the_sites_name_and_its_settings(metered, staff, settings):
    work()
    site = Site.objects.first() or Site.objects.create()
    staff.post(f"/admin/accounts/site/{site.pk}/change/", {"name": "Teahouse", "sign_up": "open"})
    work()
    assert "On kettles · Teahouse" in stored(metered)
    settings.SUBSCRIBE_URL, settings.SITE_URL = "https://pay.example/join?a=1&b=2", "https://tea.example"
    call_command("prepare_site", stdout=io.StringIO())
    work()
    assert 'href="https://pay.example/join?a=1&amp;b=2"' in stored(metered)
    assert f'rel="canonical" href="https://tea.example{metered["url"]}"' in stored(metered)


def test_a_lost_file_comes_back_with_its_next_reader(article, visitor, settings):
    shutil.rmtree(settings.PAGES_ROOT)
    assert visitor.page(article["url"]) == stored(article)


def test_what_the_storage_refused_at_the_time_a_worker_does_later(article, moderator, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr(storage.LocalPages, "delete", lambda *_: 1 / 0)
        # Django only logs it. The tests' own way of running a commit's hooks lets it through.
        with pytest.raises(ZeroDivisionError):
            moderator.api("PUT", f"removals/{article['articleId']}")
    assert stored(article)
    work()
    assert stored(article) is None


def test_a_page_that_cannot_be_replaced_is_taken_down_and_still_read(article, author, visitor, monkeypatch):
    def full(*_):
        raise OSError("No space left on device")

    with monkeypatch.context() as broken:
        broken.setattr(storage.LocalPages, "_save", full)
        with pytest.raises(OSError, match="No space"):
            publish(author, article["draftId"], metered=True)
        page = visitor.page(article["url"])
        assert (stored(article), OPENING in page, SECRET in page) == (None, True, False)
    OutboxEvent.objects.all().delete()
    call_command("prepare_site", stdout=io.StringIO())
    work()
    assert stored(article) == page


def test_a_full_disk_is_left_no_half_written_pages(article, visitor, settings, monkeypatch):
    def fail(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    shutil.rmtree(settings.PAGES_ROOT)
    monkeypatch.setattr(storage.os, "fsync", fail)
    assert OPENING in visitor.page(article["url"])
    assert [path.name for path in settings.PAGES_ROOT.rglob("*") if path.is_file()] == []


def test_any_storage_can_hold_the_pages(author, visitor, settings):
    settings.STORAGES = settings.STORAGES | {
        "articles": {"BACKEND": "django.core.files.storage.InMemoryStorage"}
    }
    article = write(author)
    save(author, article["draftId"], 1, {"at": 0, "insert": "Revised. "})
    publish(author, article["draftId"])
    assert ("Revised." in visitor.page(article["url"]), stored(article)) == (True, None)
    assert list(storage.addresses()) == [article["url"]]
    author.api("DELETE", f"posts/{article['articleId']}")
    assert list(storage.addresses()) == []


def test_a_cache_in_front_is_purged_and_asked_again_until_it_agrees(author, settings):
    statuses, purges = [503, 200, 404], []

    class Cache(BaseHTTPRequestHandler):
        def do_PURGE(self):
            purges.append(
                (self.path, self.headers["Cache-Tag"], self.headers["X-Key"], bool(stored(article)))
            )
            self.send_response(statuses.pop(0))
            self.end_headers()

    article = write(author)
    work()
    with HTTPServer(("127.0.0.1", 0), Cache) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        settings.PURGE_URL, settings.PURGE_HEADERS = f"http://127.0.0.1:{server.server_port}", {"X-Key": "k"}
        listening = settings.EVENT_CONSUMERS["article purges"] | {"events": ["PageReplaced"]}
        settings.EVENT_CONSUMERS = settings.EVENT_CONSUMERS | {"article purges": listening}
        author.api("DELETE", f"drafts/{article['draftId']}/publish")
        for _ in range(3):
            drain("slow")
        server.shutdown()
    assert purges == [(article["url"], article["articleId"], "k", False)] * 3
    assert not OutboxEvent.objects.filter(consumer="article purges")


@pytest.mark.django_db(transaction=True)
def test_a_removal_that_races_with_republishing_leaves_no_file(tea, author, moderator, no_rate_limits):
    for _ in range(5):
        article = write(author, community="tea")
        acts = [lambda one=article: publish(Caller(author.user), one["draftId"])] * 2
        acts += [lambda one=article: Caller(moderator.user).api("PUT", f"removals/{one['articleId']}")]
        in_threads(lambda act: act(), acts)
        assert stored(article) is None


def test_a_writer_takes_their_work_along_and_leaves_no_name(metered, stranger, author, staff, visitor):
    writer = Caller.new(username="Quillon")
    picture = image(writer)["url"]
    article = write(writer, f"![A kettle]({picture})\n\n{TEXT}")
    save(writer, article["draftId"], 1, {"at": 0, "insert": "Unpublished. "})
    comment = stranger.comment(article["articleId"])
    writer.api("PUT", f"removals/{stranger.comment(article['articleId'])['commentId']}")
    writer.api("PUT", "communities/u_quillon/members/stranger")
    guest = write(stranger, community="u_quillon")
    rest(writer, metered)
    writer.api("PUT", f"articles/{metered['articleId']}/claps", {"claps": 7})
    writer.api("PUT", "users/author/follow")
    stranger.api("PUT", "users/quillon/follow")
    staff.api("PUT", "users/quillon/membership")
    work()
    visitor.page(comment["permalink"])

    with zipfile.ZipFile(io.BytesIO(writer.get("/v1/me/export").getvalue())) as archive:
        parts = {
            name[:-5]: json.loads(archive.read(name)) for name in archive.namelist() if name.endswith("json")
        }
    assert parts["drafts"][0]["body"] == f"Unpublished. {parts['articles'][0]['body']}"
    assert parts["draft-versions"][1]["change"] == [{"at": 0, "delete": 0, "insert": "Unpublished. "}]
    assert (parts["claps"][0]["claps"], parts["following"][0]["username"]) == (7, "author")
    assert (parts["meter"][0]["articles"], len(parts["membership"])) == ([metered["articleId"]], 1)

    writer.api("DELETE", "me", {"password": PASSWORD})
    assert "quillon" not in visitor.page(article["url"]).lower()
    work()
    assert (SECRET in stored(article), '<img src="/media' in stored(article)) == (True, False)
    assert (
        "quillon"
        not in (stored(article) + visitor.page(f"/r/x/comments/{article['articleId'][3:]}/")).lower()
    )
    visitor.page("/r/u_quillon/", expect=404)
    assert "quillon" not in (stored(guest) + str(stranger.read("inbox"))).lower()
    assert [model.objects.count() for model in (Draft, Follow, Member, Meter)] == [2, 0, 0, 0]
    assert wrong_counters() == []


def test_erasing_ones_writing_takes_the_articles_down(article, author):
    author.api("DELETE", "me", {"password": PASSWORD, "eraseWriting": True})
    work()
    assert (stored(article), Article.objects.get().html) == (None, "")


def test_an_export_holds_free_articles_whole_and_only_the_opening_of_metered_ones(article, metered, tmp_path):
    call_command("export_archive", "tea", tmp_path / "tea.ndjson", stdout=(said := io.StringIO()))
    free, paid = (json.loads(line)["selftext"] for line in (tmp_path / "tea.ndjson").read_text().splitlines())
    assert (free, paid.startswith(OPENING), SECRET in paid) == (TEXT, True, False)
    assert "only the opening is included: 1" in said.getvalue()
