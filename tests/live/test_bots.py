"""Bots written for Reddit, each a process of its own with only its praw.ini changed, on a whole site."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.factories import PASSWORD
from tests.live.site import PATIENCE, Site, eventually

REVIEW = "0778d5ec-db43-11e8-9258-0e3a02270976"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site")) as site:
        site.start()
        site.host = site.sign_up("host")
        site.api("POST", "communities", site.host, name="tea")
        yield site


@pytest.fixture
def start(site, tmp_path):
    """Runs a bot under an account of its name. It has to be running still when the test ends."""
    started = []

    def start(name, account):
        app = site.api("POST", "apps", account, name=name, kind="script")
        lines = {
            "oauth_url": site.url,
            "reddit_url": site.url,
            "check_for_updates": False,
            "user_agent": name,
        }
        lines |= {"client_id": app["clientId"], "client_secret": app["clientSecret"]}
        lines |= {"username": name, "password": PASSWORD}
        (tmp_path / "praw.ini").write_text("\n".join(["[bot]", *(f"{k}={v}" for k, v in lines.items())]))
        script = Path(__file__).parent / f"bots/{name}.py"
        started.append(subprocess.Popen([sys.executable, script], env={"XDG_CONFIG_HOME": tmp_path}))

    yield start
    ended = [bot.poll() for bot in started]
    for bot in started:
        bot.terminate()
        bot.wait(PATIENCE)
    assert ended == [None]


def submit(site, account, title):
    return site.api("POST", "communities/tea/posts", account, title=title)["postId"]


def test_a_reply_bot_answers_each_call_once(site, start):
    post_id = submit(site, site.host, "Sencha & <friends>")

    def write(body):
        site.api("POST", f"posts/{post_id}/comments", site.host, body=body)

    def answers():
        tree = site.api("GET", f"posts/{post_id}/comments?sort=old", site.host)["tree"]
        return [[reply["body"] for reply in comment["replies"]] for comment in tree]

    write("!steep before it started"), write("Nothing to ask")
    start("reply", site.sign_up("reply"))
    eventually(lambda: answers()[0])
    write("!steep while it runs")
    eventually(lambda: len(found := answers()) == 3 and found[2])
    answer = ["Three minutes, u/host, for *Sencha & <friends>*."]
    assert answers() == [answer, [], answer]


def test_a_queue_bot_joins_the_team_and_clears_the_queue(site, start):
    seller, account = site.sign_up("seller"), site.sign_up("modqueue")
    advert, fine = submit(site, seller, "Kettles for sale"), submit(site, site.host, "A good kettle")
    site.api("POST", f"reports/{fine}", seller, reason="I dislike it")
    site.api("PUT", "communities/tea/invitations/modqueue", site.host)
    start("modqueue", account)
    eventually(lambda: not site.api("GET", "communities/tea/queue", site.host)["items"])
    site.api("POST", f"reports/{advert}", site.sign_up("reader"), reason="An advert")
    [ban] = eventually(lambda: site.api("GET", "communities/tea/bans", site.host)["items"])
    assert (ban["username"], ban["note"]) == ("seller", "advert")
    assert [site.api("GET", f"posts/{one}", seller)["status"] for one in (advert, fine)] == [
        "removed",
        "visible",
    ]
    [notice] = site.api("GET", f"posts/{advert}/comments", seller)["tree"]
    assert (notice["body"], notice["pinned"], notice["distinguished"]) == ("No adverts, please.", True, True)


def test_a_flair_bot_finds_its_template_by_the_id_from_reddit(site, start):
    critic, account = site.sign_up("critic"), site.sign_up("flair")
    site.api("POST", "communities/tea/from-reddit", site.host, postFlair=[{"id": REVIEW, "text": "Review"}])
    site.api("PUT", "communities/tea/invitations/flair", site.host, permissions=["flair"])
    site.api("POST", "communities/tea/accept-invitation", account)
    start("flair", account)
    ids = [submit(site, critic, title) for title in ("Review: Sencha", "A question", "Review: Assam")]

    def posts():
        return [site.api("GET", f"posts/{post_id}", critic) for post_id in ids]

    eventually(lambda: {(post["authorFlair"] or {}).get("text") for post in posts()} == {"2 reviewed"})
    assert [post["flair"] and post["flair"]["text"] for post in posts()] == ["Review", None, "Review"]


def test_the_longest_address_that_praw_makes_gets_through(site):
    pairs = {"subreddits": ",".join(["a" * 21] * 500), "users": ",".join(["b" * 20] * 500)}
    assert site.http.get("/api/mod/notes/recent", params=pairs).json()["error"] == 401
