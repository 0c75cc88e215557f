"""Communities, their rules, their people and accounts."""

import pytest
from prawcore import Forbidden, NotFound

from tests.doors import work
from tests.reddit_api.steps import refused


def test_a_community_is_created_described_and_changed(writer, reader, visitor):
    made = writer.subreddit.create(
        "Coffee",
        title="Beans",
        public_description="Short",
        description="*Long*",
        link_type="self",
        over_18=True,
    )
    assert (made.title, made.public_description, made.description) == ("Beans", "Short", "*Long*")
    assert (made.over18, made.submission_type, made.subreddit_type, made.url) == (
        True,
        "self",
        "public",
        "/r/Coffee/",
    )
    assert (made.user_is_moderator, made.subscribers, reader.subreddit("coffee").user_is_moderator) == (
        True,
        1,
        False,
    )
    assert made.submit("Text", selftext="").over_18
    with refused("NO_LINKS"):
        made.submit("A link", url="example.org")

    changed = made.mod.update(
        content_options="link", subreddit_type="restricted", description="New", hide_ads=True
    )
    assert changed == {"link_type": "link", "type": "restricted", "description": "New"}
    assert (made.mod.settings()["content_options"], made.mod.settings()["title"]) == ("link", "Beans")
    assert "Short" in visitor.page("/r/coffee/")
    with refused("NO_SELFS"):
        made.submit("Text", selftext="")
    for lacking in ({"hide_ads": True}, {"wikimode": "disabled"}):
        with refused("INVALID_OPTION"):
            made.mod.update(**lacking)
    with refused("TOO_LONG", "title"):
        made.mod.update(title="x" * 101)
    for forbidden in (
        reader.subreddit("coffee").mod.settings,
        lambda: reader.subreddit("coffee").mod.update(title="x"),
    ):
        with pytest.raises(Forbidden):
            forbidden()


@pytest.mark.parametrize(
    ("name", "chosen", "code"),
    [
        ("TEA", {}, "SUBREDDIT_EXISTS"),
        ("a b", {}, "BAD_SR_NAME"),
        ("coffee", {"subreddit_type": "gold_only"}, "INVALID_OPTION"),
        ("coffee", {"wikimode": "anyone"}, "INVALID_OPTION"),
        ("coffee", {"public_description": "x" * 501}, "TOO_LONG"),
    ],
)
def test_a_refused_community_leaves_nothing_behind(writer, name, chosen, code):
    with refused(code):
        writer.subreddit.create(name, **chosen)
    assert [str(one) for one in writer.subreddits.new()] == ["tea"]


def test_subscriptions_and_directories(reader, mod, moderator):
    for name, access in (("coffee", "public"), ("shut", "private")):
        moderator.api("POST", "communities", {"name": name, "access": access})
    reader.subreddit("tea").subscribe(other_subreddits=["coffee"])
    reader.subreddit("coffee").unsubscribe()
    assert ([*reader.user.subreddits()], reader.subreddit("tea").user_is_subscriber) == (["tea"], True)
    assert (
        [*reader.subreddits.popular(request_limit=1)]
        == [*reader.redditor("moderator").moderated()]
        == ["tea", "coffee"]
    )
    mod.subreddit("shut").contributor.add("stranger")
    assert [*reader.subreddits.new()] == ["shut", "coffee", "tea"]
    assert ([*reader.user.contributor_subreddits()], [*reader.user.moderator_subreddits()]) == (["shut"], [])
    assert len([*mod.user.moderator_subreddits()]) == 3
    assert [*mod.subreddit("shut").contributor()] == ["stranger"]
    mod.subreddit("shut").contributor.remove("stranger")
    with pytest.raises(Forbidden):
        reader.subreddit("shut").title  # noqa: B018


def test_rules(mod, reader, moderator, stranger, post_id):
    rules = mod.subreddit("tea").rules
    added = rules.mod.add(
        short_name="No ads", kind="link", description="*None*", violation_reason="An advert"
    )
    assert (added.kind, added.priority, added.violation_reason) == ("link", 0, "An advert")
    rules.mod.add(short_name="Be kind", kind="comment")
    with refused("INVALID_OPTION"):
        rules.mod.add(short_name="be KIND", kind="all")
    assert rules["No ads"].mod.update(short_name="No adverts").description == "*None*"
    moderator.api("PATCH", "communities/tea", {"rules": [{"title": "No adverts"}, {"title": "Be kind"}]})
    found = [(one.short_name, one.kind, one.violation_reason) for one in reader.subreddit("tea").rules]
    assert found == [("No adverts", "link", "An advert"), ("Be kind", "comment", "Be kind")]
    form = stranger.page(f"/things/{post_id}/report/")
    assert ("An advert" in form, "Be kind" in form) == (True, False)
    reader.submission(post_id[3:]).report("an advert")
    assert mod.submission(post_id[3:]).user_reports == [["No adverts", 1]]

    with pytest.raises(Forbidden):
        reader.subreddit("tea").rules["Be kind"].mod.delete()
    rules["Be kind"].mod.delete()
    assert [*mod.subreddit("tea").rules] == ["No adverts"]


def test_accounts(writer, reader, stranger, post_id):
    stranger.vote(post_id, 1)
    work()
    me, other = writer.user.me(), reader.redditor("AUTHOR")
    assert (me.name, me.link_karma, me.total_karma, me.has_mail, me.is_suspended) == (
        "author",
        1,
        1,
        False,
        False,
    )
    assert (other.fullname, other.is_mod, reader.redditor("moderator").is_mod) == (me.fullname, False, True)
    assert not hasattr(other, "inbox_count")
    assert [one.name for one in reader.redditors.partial_redditors([me.fullname, "t2_zzzz"])] == ["author"]
    assert reader.redditor(fullname=me.fullname).link_karma == 1
    with pytest.raises(NotFound):
        reader.redditor("nobody").id  # noqa: B018


def test_a_ban_tells_the_message_and_keeps_the_reason_and_note_private(
    mod, writer, reader, moderator, visitor
):
    tea = mod.subreddit("tea")
    moderator.api("PATCH", "communities/tea", {"publicLog": True})
    tea.banned.add("author", duration=3, ban_reason="spam", note="secret ring", ban_message="Please *stop*")
    tea.banned.add("stranger")
    assert [(one.name, one.days_left, one.note) for one in tea.banned(request_limit=1)] == [
        ("stranger", None, ""),
        ("author", 3, "spam: secret ring"),
    ]
    [letter] = writer.inbox.all()
    assert "<em>stop</em>" in letter.body_html
    assert "secret" not in letter.body + visitor.page("/r/tea/about/log.json")
    assert "spam: secret ring" in moderator.page("/mod/r/tea/people/author/")
    tea.banned.add("author", duration=3, ban_message="Once more")
    assert next(writer.inbox.all()).body.endswith("Once more")
    assert writer.subreddit("tea").user_is_banned
    with refused("SUBREDDIT_NOTALLOWED"):
        writer.subreddit("tea").submit("Hello", selftext="")
    with pytest.raises(Forbidden):
        list(reader.subreddit("tea").banned())
    with refused("CANT_RESTRICT_MODERATOR"):
        tea.banned.add("moderator")
    with refused("USER_DOESNT_EXIST"):
        tea.banned.add("nobody")
    tea.banned.remove("author")
    assert ([*tea.banned("author")], [*tea.banned("STRANGER")]) == ([], ["stranger"])

    tea.muted.add("author")
    assert [(one.name, one.days_left) for one in tea.muted()] == [("author", 3)]
    with refused("MUTED_FROM_SUBREDDIT"):
        writer.subreddit("tea").message(subject="Hello", message="Again")
    tea.muted.remove("author")
    assert [*tea.muted()] == []


def test_a_bot_is_invited_accepts_and_leaves(mod, writer, reader):
    team = mod.subreddit("tea").moderator
    with refused("NO_INVITE_FOUND"):
        writer.subreddit("tea").mod.accept_invite()
    with refused("INVALID_PERMISSIONS"):
        team.invite("author", permissions=["cooking"])
    team.invite("author", permissions=["posts", "access", "wiki"])
    [invitation] = writer.inbox.unread()
    assert invitation.subject == "invitation to moderate /r/tea"
    invitation.subreddit.mod.accept_invite()
    with refused("ALREADY_MODERATOR"):
        team.add("author")
    seats = [(one.name, one.mod_permissions) for one in reader.subreddit("tea").moderator()]
    assert seats == [("moderator", ["all"]), ("author", ["access", "posts"])]
    team.update("author", permissions=["flair"])
    assert team("author")[0].mod_permissions == ["flair"]
    with pytest.raises(Forbidden):
        writer.subreddit("tea").moderator.remove("moderator")
    writer.subreddit("tea").moderator.leave()
    team.add("stranger")
    team.remove_invite("stranger")
    with refused("NO_INVITE_FOUND"):
        reader.subreddit("tea").mod.accept_invite()
    assert [*team()] == ["moderator"]
