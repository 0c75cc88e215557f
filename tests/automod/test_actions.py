"""What rules do, in what order, and how often."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from comments.models import Comment
from communities.models import Restriction, Sanction
from core.postgres import sql
from inbox.models import Letter
from moderation import acts
from moderation.automod import judging
from moderation.automod.language import searches
from moderation.models import Case, Flag, Source
from moderation.modmail.models import Mail
from tests.automod.traces import logged, queued, replies, report, row
from tests.doors import Caller, in_threads, work, wrong_counters

REDDIT_ID = "0a1b2c3d-0000-11eb-9923-0ed8d5403d73"


@pytest.mark.parametrize(
    ("action", "status", "log", "in_queue"),
    [
        ("remove", "removed", ["remove_post", "remove_comment"], False),
        ("spam", "removed", ["spam", "spam"], False),
        ("filter", "held", ["hold", "hold"], True),
        ("report", "visible", [], True),
    ],
)
def test_each_action(post_id, rules, author, stranger, moderator, visitor, action, status, log, in_queue):
    rules(f"body: mint\naction: {action}\nreport_reason: 'Said {{{{match}}}}'")
    post, comment = stranger.submit(body="Mint"), stranger.comment(post_id, "Mint")
    assert (post["status"], comment["status"], moderator.submit(body="mint")["status"]) == (
        status,
        status,
        "visible",
    )
    assert logged() == [(name, "Said Mint") for name in log]
    assert queued() == [("automod", "Said Mint")] * 2 * in_queue
    work()
    seen = (
        post["postId"] in visitor.listed("communities/tea/posts"),
        visitor.every_comment(post_id),
        author.notices(),
    )
    assert [*map(bool, seen)] == [status == "visible"] * 3
    assert wrong_counters() == []


def test_moderators_are_exempt_only_as_the_rule_says(rules, moderator):
    rules("title: a\naction: remove\nmoderators_exempt: false\n---\ntitle: b\nset_locked: true")
    assert (moderator.submit(title="a")["status"], row(moderator.submit(title="b")).locked) == (
        "removed",
        True,
    )
    rules("title: b\nset_locked: true\nmoderators_exempt: true")
    assert not row(moderator.submit(title="b")).locked


def test_removals_come_first_and_end_the_run_and_the_others_all_fire_by_priority(rules, author):
    rules("""
        {title: tea, comment: last, priority: -1}
        ---
        {title: tea, comment: second}
        ---
        {title: tea, comment: third}
        ---
        {title: tea, comment: first, priority: 9}
        ---
        {title: bad, action: remove, comment: loses, priority: -5}
        ---
        {title: bad, action: filter, comment: wins, priority: -2}
    """)
    held = author.submit(title="bad tea")
    assert (held["status"], replies()) == ("held", ["wins"])
    author.api("PATCH", f"posts/{held['postId']}", {"body": "No rule runs on it now"})
    author.submit(title="tea")
    assert replies() == ["wins", "first", "second", "third", "last"]


def test_rules_run_again_on_an_edit(post_id, rules, author, visitor):
    rules("body: mint\nis_edited: true\naction: remove\ncomment: Gone")
    comment = author.comment(post_id, "mint")
    assert (comment["status"], len(visitor.every_comment(post_id))) == ("visible", 1)
    assert author.api("PUT", f"comments/{comment['commentId']}", {"body": "more mint"})["status"] == "removed"
    assert [(c["status"], c["author"]) for c in visitor.every_comment(post_id)] == [
        ("removed", None),
        ("visible", "AutoModerator"),
    ]
    assert author.api("PATCH", f"posts/{post_id}", {"body": "mint"})["status"] == "removed"
    work()
    assert wrong_counters() == []


def test_reports_and_a_moderators_approval(post_id, rules, author, moderator):
    rules("reports: 2\naction: filter")
    statuses = []
    for step in (report, report, lambda pk: moderator.api("PUT", f"approvals/{pk}"), report, report):
        step(post_id)
        statuses.append(author.read(f"posts/{post_id}")["status"])
    assert statuses == ["visible", "held", "visible", "visible", "visible"]


def test_no_rule_runs_on_what_a_moderator_removed_or_on_automoderators_own_words(
    post_id, rules, author, moderator
):
    rules("body: mint\ncomment: More mint")
    author.comment(post_id, "mint")
    report(Comment.objects.get(author__username="AutoModerator").thing_id)
    moderator.api("PUT", f"removals/{post_id}")
    author.api("PATCH", f"posts/{post_id}", {"body": "mint"})
    assert replies() == ["More mint"]


def test_approval_frees_what_the_spam_checks_held(rules, author, stranger, spam_filter):
    rules("author: author\naction: approve")
    items = author.submit(body="casino"), stranger.submit(body="casino"), author.submit()
    assert [item["status"] for item in items] == ["visible", "held", "visible"]
    assert (Case.objects.filter(is_open=True).count(), [name for name, _ in logged()]) == (
        1,
        ["approve", "hold"],
    )


@pytest.mark.parametrize(
    ("checks", "is_suspended", "approves"),
    [
        ("reports: 1", False, True),
        ("author: author", False, False),
        ("reports: 1", True, False),
        ("reports: 1\nauthor: author", True, True),
    ],
)
def test_approval_of_a_reported_item(post_id, rules, author, checks, is_suspended, approves):
    if is_suspended:
        Restriction.objects.create(user=author.user, kind=Sanction.BAN)
    rules(f"{checks}\naction: approve")
    report(post_id)
    assert len(queued()) == (not approves)


def test_a_rule_that_speaks_fires_once_for_an_item_until_its_text_changes(post_id, rules, author):
    config = "body: hot\ncomment: Careful\nmessage: a\nmodmail: b\n---\nbody: hot\naction: report"
    for version, (text, times) in enumerate(((config, 1), (f"{config}\n---\n", 1), (f"# new\n{config}", 2))):
        rules(text)
        author.api("PATCH", f"posts/{post_id}", {"body": f"hot {version}"})
        report(post_id)
        assert (len(replies()), Letter.objects.count(), Mail.objects.count()) == (times,) * 3
    assert Flag.objects.filter(source=Source.AUTOMOD).count() == 1


@pytest.mark.django_db(transaction=True)
def test_racing_reports_and_commands_fire_once_and_do_not_deadlock(post_id, rules, author):
    rules("reports: 1\ncomment: Seen\n---\nbody: pin\nparent_submission: {set_sticky: true, set_nsfw: true}")
    top = author.comment(post_id)["commentId"]
    callers = [Caller.new() for _ in range(4)]

    def act(caller):
        caller.comment(post_id, "pin", top)
        caller.api("POST", f"reports/{top}", {"reason": "x"})

    in_threads(act, callers)
    assert (replies(), sorted(name for name, _ in logged())) == (["Seen"], ["mark_post", "pin"])


def test_a_reply(post_id, rules, author):
    rules("body: mint\ncomment: Hello\ncomment_stickied: true\ncomment_locked: true")
    post, comment = author.submit(body="mint"), author.comment(post_id, "mint")
    on_post, on_comment = Comment.objects.filter(author__username="AutoModerator").order_by("pk")
    assert (on_post.distinguished, on_post.locked, row(post).pinned_comment_id) == (True, True, on_post.pk)
    assert (str(on_comment.answers), on_comment.post.pinned_comment_id) == (comment["commentId"], None)


def test_messages_and_modmail(rules, author, settings):
    rules(
        f"title: a\nmessage: Hi\nmodmail: 'See {{{{permalink}}}}'\nmodmail_subject: '{'x' * 99}{{{{title}}}}'"
    )
    link = "http://testserver" + author.submit(title="a_b a")["permalink"]
    letter, mail = Letter.objects.get(), Mail.objects.get()
    assert (letter.subject, mail.thread.subject) == ("AutoModerator notification", "x" * 99 + "a")
    assert (letter.body.split("\n\n")[:2], mail.body) == ([link, "Hi"], f"See {link}")
    assert (f'href="{link}"' in mail.body_html, "I am a bot" in author.notices()[0][2]) == (True, True)
    settings.SITE_URL = "https://forum.example"
    link = "https://forum.example" + author.submit(title="a")["permalink"]
    assert Mail.objects.latest("pk").body == f"See {link}"


def test_marks_sorts_and_pins(post_id, rules, author):
    rules("""
        {title: mark, set_nsfw: true, set_spoiler: true, set_locked: true, set_suggested_sort: confidence}
        ---
        {title: mark, set_suggested_sort: new}
        ---
        {title: pin, set_sticky: true}
        ---
        {title: first, set_sticky: 1}
        ---
        {body: undo, set_sticky: false, set_nsfw: false}
        ---
        {type: comment, set_locked: true}
    """)
    marked = row(author.submit(title="mark"))
    assert (marked.nsfw, marked.spoiler, marked.locked, marked.suggested_sort) == (True, True, True, "best")
    posts = [author.submit(title=title, nsfw=True) for title in ("pin", "pin", "pin", "first", "plain")]
    assert [row(post).pin_slot for post in posts] == [None, None, 2, 1, None]
    author.api("PATCH", f"posts/{posts[2]['postId']}", {"body": "undo"})
    assert (row(posts[2]).pin_slot, row(posts[2]).nsfw) == (None, False)
    author.comment(post_id, parent=author.comment(post_id)["commentId"], expect=403)


def test_flair_stays_unless_it_is_overwritten_and_later_rules_see_it(rules, author):
    rules("""
        {title (regex): 'is (\\w+)', set_flair: ['{{match-2}}', leaf]}
        ---
        {title: other, set_flair: Other}
        ---
        {title: force, set_flair: {text: Forced}, overwrite_flair: true}
        ---
        {title: clear, set_flair: '', overwrite_flair: true}
        ---
        {flair_css_class: leaf, comment: Leafy}
    """)
    titles = ("is Green, other", "other", "is Green, force", "is Green, clear", f"is {'x' * 70}", "plain")
    flair = [author.submit(title=title)["flair"] for title in titles]
    assert [one and one["text"] for one in flair] == ["Green", "Other", "Forced", None, "x" * 64, None]
    assert (replies(), logged()) == (["Leafy"] * 2, [])


def test_flair_templates_are_known_by_reddits_id(rules, author, moderator):
    config = f"title: a\nset_flair: {{template_id: {REDDIT_ID.upper()}}}"
    assert f"Rule 1, line 2: This community has no such flair: {REDDIT_ID}" in rules(config)["warnings"][0]
    assert author.submit(title="a")["flair"] is None
    fields = {"text": "Help", "colour": "teal", "redditId": REDDIT_ID}
    moderator.api("POST", "communities", {"name": "trial"})
    moderator.api("POST", "communities/trial/flair", fields)
    added = moderator.api("POST", "communities/tea/flair", fields)
    again = moderator.api("POST", "communities/tea/flair", fields | {"text": "Other"}, expect=400)
    assert (added["redditId"], again["errors"]) == (
        REDDIT_ID,
        {"redditId": ["Another flair here has that id."]},
    )
    assert moderator.read("communities/tea/automod")["warnings"] == []
    assert author.submit(title="a")["flair"]["flairId"] == added["flairId"]

    rules(f"""
        {{title: a, set_flair: {{template_id: {REDDIT_ID}, text: Urgent}}}}
        ---
        {{parent_submission: {{flair_template_id: {REDDIT_ID}}}, comment: Known}}
    """)
    post = author.submit(title="a")
    author.comment(post["postId"])
    assert (post["flair"]["text"], post["flair"]["colour"], replies()) == ("Urgent", "teal", ["Known"])


def test_a_class_is_kept_beside_a_listed_flair_of_the_same_words(post_id, rules, author, moderator):
    moderator.api("POST", "communities/tea/flair", {"text": "Member", "kind": "user", "colour": "teal"})
    rules("""
        {body: agree, author: {set_flair: [Member, ok]}}
        ---
        {body: check, author: {~flair_css_class: ok}, action: remove}
    """)
    statuses = [author.comment(post_id, body)["status"] for body in ("check", "agree", "check")]
    assert (statuses, author.submit()["authorFlair"]["colour"]) == (["removed", "visible", "visible"], "teal")


def test_only_so_many_rules_fire_on_one_item(post_id, rules, author):
    rules("\n---\n".join(f"type: comment\ncomment: No. {number}" for number in range(40)))
    author.comment(post_id)
    assert replies() == [f"No. {number}" for number in range(25)]


def test_a_reply_does_not_publish_a_hidden_post(
    post_id, rules, author, stranger, moderator, visitor, spam_filter
):
    comment = stranger.comment(post_id)["commentId"]
    moderator.api("PUT", f"removals/{post_id}")
    rules("{body: '!info', comment: 'About “{{title}}”'}\n---\n{type: submission, comment: 'Copy: {{body}}'}")
    stranger.api("PUT", f"comments/{comment}", {"body": "!info"})
    for body in ("casino", "oolong"):
        author.submit(body=body)
    assert replies() == ["About “”", "Copy: casino", "Copy: oolong"]
    for page in (visitor.page("/u/AutoModerator/"), visitor.page("/u/AutoModerator/comments/")):
        assert ("casino" in page, "oolong" in page) == (False, True)


def test_a_command_acts_on_the_post_and_on_its_author(post_id, rules, author, stranger):
    rules("""
        body (full-exact): '!solved'
        author: {is_submitter: true, set_flair: [Helped, thanks]}
        parent_submission: {set_flair: Solved, set_locked: true, action: report, action_reason: Check}
        comment: '{{author_flair_text}} {{author_flair_css_class}}'
    """)
    stranger.comment(post_id, "!solved")
    assert stranger.read(f"posts/{post_id}")["flair"] is None
    author.comment(post_id, "!solved")
    post = stranger.read(f"posts/{post_id}")
    assert (post["flair"]["text"], queued(), replies()) == (
        "Solved",
        [("automod", "Check")],
        ["Helped thanks"],
    )
    assert author.submit()["authorFlair"]["text"] == "Helped"
    stranger.comment(post_id, expect=403)


def test_placeholders(post_id, rules, author):
    rules("""
        title#t (regex): ['(x)y', 'gr(e+)n']
        url+body (includes): LEAF
        comment: '{{author}} {{kind}} {{subreddit}} {{title}} {{body}} {{domain}} {{match}} {{match-3}}
          ({{match-2}}) {{match-title#t-3}} {{match-url+body}} {{match-4}} {{match-id}} {{nothing}}'
        ---
        body: reply
        author: author
        comment: '{{kind}} {{title}} {{domain}} {{match-name}}'
    """)
    author.submit(title="GReen", url="www.a.org/Leaf", body="Hi")
    author.comment(post_id, "reply")
    assert replies() == [
        "author submission tea GReen Hi a.org GReen ee () ee Leaf {{match-4}} {{match-id}} {{nothing}}",
        "comment Oolong at 90 degrees {{domain}} {{match-name}}",
    ]


HOSTILE = "/x) !<` | [a](https://b.org) **c** _d_ u/stranger /r/tea www.e.org f@g.org ^h &amp; {{author}}"
HOSTILE += "\n\n# i\n- j\n1. k\n\n    l\n~~~\n> m\n===\nhttp://n.org \\"


@pytest.mark.parametrize(
    ("template", "tags"),
    [
        ("{{body}}", []),
        ("> {{body}}", ["blockquote"]),
        ("`{{body}}`", ["code"]),
        ("~~~\\n{{body}}\\n~~~", ["pre", "code"]),
        (">!`{{body}}`!<", ["span", "code"]),
        ("[see] ({{body}}) u/{{body}}", []),
        ("[Ask](/message?about=My {{body}}) u/{{author}}", ["a", "a"]),
    ],
)
def test_an_authors_words_stay_text(post_id, rules, author, stranger, template, tags):
    rules(f'type: comment\ncomment: "{template}"')
    author.comment(post_id, HOSTILE)
    html = Comment.objects.get(author__username="AutoModerator").body_html.rpartition("<p><em>I am")[0]
    assert [tag for tag in re.findall(r"<(\w+)", html) if tag not in {"p", "br"}] == tags
    assert "a" in tags or "[a](https://b.org) **c** _d_ u/stranger" in html.replace("\\", "")


def test_a_moderator_can_link_the_authors_address_and_quote_in_code(rules, author):
    rules("url: a.org\ncomment: '[It]({{url}}) {{url}} `{{title}}`'")
    author.submit(title="*a*", url="a.org/b_(c)?d=e")
    html = Comment.objects.get().body_html
    assert re.findall('href="(http.*?)"', html) == ["https://a.org/b_%28c%29?d=e"]
    assert "</a> https://a.org/b_(c)?d=e <code>*a*</code>" in html


def test_a_long_reply_is_cut(rules, author):
    rules("type: submission\ncomment: '{{body}} {{body}}'")
    author.submit(body="*" * 40_000)
    assert len(Comment.objects.get().body) == 10_000


def test_an_item_is_held_when_time_runs_out(post_id, rules, author, moderator, monkeypatch):
    monkeypatch.setattr(searches, "SECONDS_FOR_AN_ITEM", 0.2)
    rules("body: a\ncomment: Never\n---\nbody (regex, includes): '(a|aa)+$'\nset_locked: true")
    slow = author.comment(post_id, f"a {'a' * 90}!")
    assert (slow["status"], author.comment(post_id, "b")["status"], replies()) == ("held", "visible", [])
    assert "at rule 2, line 4" in queued()[0][1]
    moderator.api("PUT", f"approvals/{slow['commentId']}")
    report(slow["commentId"])
    assert author.read(f"comments/{slow['commentId']}")["status"] == "visible"


def test_a_failure_never_loses_what_was_written(rules, author, monkeypatch, caplog):
    rules("type: submission\ncomment: Hello\nset_locked: true\nmodmail: Still sent")
    monkeypatch.setattr(acts, "insert_comment", lambda *args: sql.rows("SELECT 1 / 0"))
    assert (row(author.submit()).locked, replies(), Mail.objects.count()) == (True, [], 1)
    monkeypatch.setattr(judging, "evaluate", None)
    assert row(author.submit()).status == "held"
    assert len([record for record in caplog.records if record.name == judging.__name__]) == 2
    caplog.clear()


def test_a_comment_costs_no_query_until_a_rule_asks_about_its_author(post_id, rules, author):
    def queries():
        author.comment(post_id)
        with CaptureQueriesContext(connection) as captured:
            author.comment(post_id)
        return [query["sql"] or "" for query in captured]

    without = queries()
    assert not [statement for statement in without if "automod" in statement]
    rules("body: mint\nauthor: {post_karma: '> 5'}\naction: remove")
    assert len(queries()) == len(without)
    rules("author: {post_karma: '> 5'}\naction: remove\n---\nauthor: nobody\naction: spam")
    assert len(queries()) == len(without) + 1
