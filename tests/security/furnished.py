"""A site with one of everything, so that a request with made-up data can still name things that exist."""

from dataclasses import dataclass

from accounts.security.links import CONFIRMATION, RESET
from accounts.tokens import issue_token
from communities.models import Community
from core.ids import ThingId
from moderation.brigades.models import Incident
from tests.archives import steps as archives
from tests.articles.steps import start, write
from tests.doors import Caller, work
from tests.factories import PASSWORD, image_file

RULES = "body: spam\naction: remove"


@dataclass
class Furnished:
    tokens: dict  # by role
    in_paths: dict  # for each name, the values that mean something
    in_fields: dict


def furnish(folder):
    """`boss` is staff, runs r/tea and wrote most of it. `member` is an ordinary user."""
    boss = Caller.new(username="boss", is_staff=True, email="boss@example.org")
    member, outsider, helper = (Caller.new(username=name) for name in ("member", "outsider", "helper"))
    boss.api("POST", "communities", {"name": "tea", "description": "*Leaves*"})
    boss.api("PATCH", "communities/tea", {"rules": [{"title": "Be kind"}], "publicLog": True})
    helper.api("POST", "communities", {"name": "cellar", "access": "private"})
    helper.api("PUT", "communities/cellar/invitations/boss", {})
    outsider.api("POST", "communities/cellar/requests", {"message": "May I?"})
    boss.api("PUT", "communities/tea/invitations/helper", {})
    helper.api("POST", "communities/tea/accept-invitation")
    boss.api("PUT", "communities/tea/invitations/member", {})
    boss.api("PUT", "communities/tea/members/member")
    flairs = [
        boss.api("POST", "communities/tea/flair", {"text": "Green", "kind": kind})["flairId"]
        for kind in ("post", "user")
    ]
    boss.api("PUT", "communities/tea/user-flair/boss", {"flairId": flairs[1]})
    rules = boss.api("PUT", "communities/tea/automod", {"config": RULES})
    page = boss.api("PUT", "communities/tea/wiki/pages/index", {"body": "# Tea"})

    media = [boss.upload(image_file()).json()["mediaId"] for _ in range(2)]
    text = boss.submit(title="Tea", body="Hot tea", flairId=flairs[0])["postId"]
    poll = member.submit(poll={"options": ["Green", "Black"]})
    article = write(boss, metered=True)
    boss.submit(mediaId=media[1])
    boss.submit(url="https://example.org/tea")
    boss.submit(crosspostOf=write(member)["articleId"])
    own = boss.comment(text, "Tea for u/member")["commentId"]
    reply = member.comment(text, "More tea", own)["commentId"]
    gone = member.comment(text, "Regret")["commentId"]
    outsider.comment(text, "Under it", gone)
    member.api("DELETE", f"comments/{gone}")
    removed = outsider.submit()["postId"]
    boss.api("PUT", f"removals/{removed}", {"reason": "Off topic"})
    award = boss.read("awards")["awards"][0]["slug"]
    for giver in (boss, member):
        boss.api("POST", f"users/{giver.user.username}/coins", {"coins": 5000})
    member.api("POST", f"awards/{text}", {"award": award})
    outsider.api("POST", f"reports/{reply}", {"reason": "Rude"})
    for route in (f"saves/{text}", f"saves/{reply}", f"hides/{removed}", "communities/cellar/mute"):
        boss.api("PUT", route)
    boss.api("PUT", "users/member/follow")
    member.write_to("boss")
    modmail = member.api("POST", "communities/tea/modmail", {"subject": "Hello", "body": "Hello"})
    helper.api("POST", "communities/cellar/modmail/outgoing", {"to": "boss", "subject": "Hi", "body": "Hi"})
    note = boss.api("POST", "communities/tea/people/member/notes", {"text": "Kind"})
    for route in ("communities/tea/bans/outsider", "communities/tea/mutes/outsider", "users/outsider/block"):
        boss.api("PUT", route, {"reason": "Rude", "days": 3})
    tea, raided = Community.objects.get(name="tea"), ThingId.parse(text)
    incident = Incident.objects.create(community=tea, post_id=raided.pk, flagged=text, dir=-1)

    (folder / "kites.ndjson").write_bytes(archives.lines([archives.post(), archives.comment("c1")]))
    archives.run(folder / "kites.ndjson")
    claim = boss.api("POST", "imported-authors/Ada/link")["code"]
    callback = "https://app.example/back"
    app = boss.api("POST", "apps", {"name": "A bot", "kind": "web", "redirectUri": callback})["clientId"]
    asking = {
        "client_id": app,
        "redirect_uri": callback,
        "response_type": "code",
        "scope": "read",
        "state": "s",
    }
    assert boss.post("/api/v1/authorize", {"allow": "1"}, query_params=asking).status_code == 302
    work()

    boss.user.refresh_from_db()
    tokens = {"staff": issue_token(actor=boss.user), "member": issue_token(actor=member.user)}
    posts = [text, poll["postId"], article["articleId"], "t3_p1"]
    in_paths = {
        "name": ["tea", "cellar"],
        "username": ["member", "outsider", "helper", "Ada"],
        "postId": posts,
        "commentId": [own, gone],
        "thingId": [text, reply, removed],
        "draftId": [start(boss), article["draftId"]],
        "mediaId": media,
        "flairId": flairs,
        "clientId": [app],
        "revisionId": [rules["revisionId"]],
        "incidentId": [incident.pk],
        "noteId": [note["noteId"]],
        "page": ["index", "config/automoderator"],
        "conversationId": [boss.read("conversations")["items"][0]["conversationId"]],
        "noticeId": [boss.read("inbox")["items"][0]["noticeId"]],
        "tokenId": [tokens["staff"][0].pk],
        "threadId": [modmail["modmailId"]],
    }
    in_fields = {
        **{name: ["Some tea"] for name in ("title", "body", "subject", "reason", "text", "alt", "message")},
        **{name: [PASSWORD] for name in ("password", "oldPassword", "newPassword")},
        **{name: [1] for name in ("base", "version", "dir", "claps", "coins", "days", "rule")},
        **dict.fromkeys(("crosspostOf", "postId"), posts),
        **{name: ["member", "newcomer"] for name in ("username", "to", "author", "account", "moderator")},
        "name": ["newplace"],
        "community": ["tea"],
        "q": ["tea"],
        "email": ["new@example.org"],
        "url": ["https://example.org/tea"],
        "redirectUri": [callback],
        "config": [RULES],
        "award": [award],
        "page": ["index"],
        "revisionId": [page["revisionId"]],
        "flairId": flairs,
        "mediaId": media,
        "mediaIds": [media[:1]],
        "parentId": [own],
        "thingIds": [[text, reply]],
        "optionId": [poll["poll"]["options"][0]["optionId"]],
        "change": [{"at": 0, "insert": "Tea"}],
        "code": [claim],
        "secret": [links.secret_for(boss.user) for links in (RESET, CONFIRMATION)],
        "file": [image_file().read()],
    }
    return Furnished({role: secret for role, (_, secret) in tokens.items()}, in_paths, in_fields)
