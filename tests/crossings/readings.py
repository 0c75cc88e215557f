"""All that one reader is shown of a discussion at each of the site's doors."""

import io
import tempfile
import zipfile
from dataclasses import dataclass, field
from pathlib import Path

from django.core.management import call_command

from tests.doors import Caller
from tests.factories import PASSWORD
from tests.reddit_api.clients import OauthClient

SOUGHT = "kettle"  # in every text, since a search page repeats what it is asked for


@dataclass
class Discussion:
    """A post in r/tea with comments, by `writer`. `watched` is a place in its stream."""

    writer: str
    post_id: str
    comment_id: str
    watched: str
    also_at: list[str] = field(default_factory=list)  # further addresses of /v1

    @property
    def thread(self):
        return f"comments/{self.post_id[3:]}/"


def listings(reader, talk):
    pages = ("/", "/r/tea/", "/r/tea/new/", "/r/tea/top/?t=all", "/r/all/", "/r/popular/", "/r/tea+coffee/")
    own = ("/saved/", "/following/")
    return _fetch(reader, *pages, *own, f"/u/{talk.writer}/", f"/r/tea/{talk.thread}", "/r/tea/sitemap.xml")


def search(reader, talk):
    queries = (f"q={SOUGHT}", f"q={SOUGHT}&type=comments")
    return _fetch(reader, *(f"{path}?{query}" for path in ("/search/", "/v1/search") for query in queries))


def live(reader, talk):
    replay = f"/v1/posts/{talk.post_id}/comments/subscribe?lastEventId={talk.watched}"
    return _fetch(reader, replay, f"{replay}&for=page")


def inbox(reader, talk):
    reader.notices()  # which holds the badge to the list
    return _fetch(reader, "/inbox/", "/v1/inbox") | _fetch(bot_of(reader), "/message/inbox")


def feeds(reader, talk):
    profile = f"/u/{talk.writer}/"
    paths = ("/", "/r/tea/", "/r/all/top/", profile, f"{profile}articles/", f"/r/tea/{talk.thread}")
    return _fetch(reader, *(f"{path}.rss?t=all" for path in paths))


def archive(reader, talk):
    """The operator's file, which is the same whoever reads."""
    with tempfile.TemporaryDirectory() as folder:
        path, said = Path(folder, "tea.ndjson"), io.StringIO()
        call_command("export_archive", "tea", path, stdout=said, stderr=said)
        return {"export_archive": path.read_text()}


def download(reader, talk=None):
    with zipfile.ZipFile(io.BytesIO(reader.get("/v1/me/export").getvalue())) as file:
        return {name: file.read(name).decode() for name in file.namelist() if name.endswith(".json")}


def v1(reader, talk):
    lists = ("feed", "communities/tea/posts", "communities/all/posts", "saves", "following")
    things = (f"posts/{talk.post_id}", f"posts/{talk.post_id}/comments", f"comments/{talk.comment_id}")
    paths = (*lists, *things, f"users/{talk.writer}/activity", *talk.also_at)
    return _fetch(reader, *(f"/v1/{path}" for path in paths))


def reddit_api(reader, talk):
    lists = ("/hot", "/r/tea/new", "/r/all/top?t=all", "/r/tea/comments", f"/search?q={SOUGHT}")
    people = (f"/user/{talk.writer}", f"/user/{reader.user.username}/saved")
    things = (f"/{talk.thread}", f"/api/info?id={talk.post_id},{talk.comment_id}")
    return _fetch(bot_of(reader), *lists, *people, *things)


READINGS = (listings, search, live, inbox, feeds, archive, download, v1, reddit_api)


class Seen(dict):
    """For each door, what every address there answered."""

    @classmethod
    def by(cls, reader, talk, *readings):
        return cls({door.__name__: door(reader, talk) for door in readings or READINGS})

    def addresses_with(self, words):
        found = {
            door: [at for at, text in answers.items() if words in text] for door, answers in self.items()
        }
        return {door: addresses for door, addresses in found.items() if addresses}

    def doors_with(self, words):
        return set(self.addresses_with(words))


def _fetch(caller, *addresses):
    answers = {address: caller.get(address) for address in addresses}
    assert {answer.status_code for answer in answers.values()} <= {200, 402, 403, 404}
    texts = {address: answer.getvalue().decode() for address, answer in answers.items()}
    # The link to itself on a 404 page says only what was asked for.
    return {
        at: text.replace(at, "") if answers[at].status_code == 404 else text for at, text in texts.items()
    }


def bot_of(reader):
    if not hasattr(reader, "bot"):
        form = {"grant_type": "password", "username": reader.user.username, "password": PASSWORD}
        token = OauthClient.register(reader).call(**form)["access_token"]
        reader.bot = Caller(headers={"Authorization": f"bearer {token}"})
    return reader.bot
