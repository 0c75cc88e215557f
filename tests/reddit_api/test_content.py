"""Writing, reading back, and what any reader can do to a post or comment."""

from datetime import timedelta

import pytest
from django.utils import timezone
from prawcore import Forbidden, NotFound

from posts.models import Post
from tests.doors import work
from tests.factories import PostFactory, UserFactory, image_file
from tests.reddit_api.steps import fresh, names, refused

SHARED = """id name author author_fullname author_flair_text author_flair_css_class author_flair_template_id
subreddit subreddit_id subreddit_name_prefixed created_utc created edited score ups downs likes saved
permalink distinguished stickied locked archived gilded approved approved_by approved_at_utc removed spam
banned_by banned_at_utc num_reports user_reports mod_reports ignore_reports can_mod_post"""
OF_A_COMMENT = """body body_html link_id parent_id _replies is_submitter depth score_hidden controversiality
link_title link_author link_url link_permalink"""
OF_A_POST = """title selftext selftext_html is_self url domain num_comments upvote_ratio over_18 spoiler
hidden link_flair_text link_flair_css_class link_flair_template_id removed_by_category suggested_sort
contest_mode is_video is_original_content media thumbnail num_crossposts"""


def test_a_text_post_is_written_read_edited_and_deleted(writer, reader, visitor, server):
    post = writer.subreddit("TEA").submit("R&D <b>", selftext="`Vec<T>` & *more*", spoiler=True)
    assert (post.title, post.selftext, post.author.name) == ("R&D <b>", "`Vec<T>` & *more*", "author")
    assert post.selftext_html == '<div class="md"><p><code>Vec&lt;T&gt;</code> &amp; <em>more</em></p></div>'
    assert (post.is_self, post.domain, post.url) == (True, "self.tea", server + post.permalink)
    assert (post.score, post.likes, post.edited, post.spoiler, post.over_18) == (1, True, False, True, False)
    assert visitor.read(f"posts/{post.fullname}")["title"] == "R&D <b>"
    assert reader.submission(url=server + post.permalink).likes is None

    assert post.edit("Better").selftext == "Better"
    assert fresh(reader, post).edited >= post.created_utc
    with refused("NOT_AUTHOR"):
        reader.submission(post.id).edit("Mine")
    with refused("NOT_AUTHOR"):
        reader.submission(post.id).delete()
    post.delete()
    gone = reader.submission(post.id)
    assert (gone.author, gone.title, gone.selftext) == (None, "[deleted]", "[deleted]")
    assert gone.removed_by_category == "deleted"


def test_every_field_that_bots_read_is_sent(reader, author, post_id):
    post, comment = reader.info(fullnames=[post_id, author.comment(post_id)["commentId"]])
    assert set(f"{SHARED} {OF_A_POST}".split()) - vars(post).keys() == set()
    assert set(f"{SHARED} {OF_A_COMMENT}".split()) - vars(comment).keys() == set()
    assert (comment.is_submitter, comment.link_title) == (True, "Oolong at 90 degrees")
    assert type(post.created_utc) is float


def test_links_crossposts_and_duplicates(writer, reader, stranger, moderator):
    stranger.api("POST", "communities", {"name": "coffee"})
    tea = writer.subreddit("tea")
    link = tea.submit("A link", url="https://www.example.org/a?b=1&c=2")
    assert (link.url, link.domain, link.is_self) == (
        "https://www.example.org/a?b=1&c=2",
        "example.org",
        False,
    )
    with refused("ALREADY_SUB", "url"):
        tea.submit("Again", url="example.org/a?c=2&b=1", resubmit=False)
    again, copy = tea.submit("Again", url=link.url), link.crosspost("coffee")
    assert (copy.crosspost_parent, copy.title, fresh(reader, link).num_crossposts) == (
        link.fullname,
        "A link",
        1,
    )
    assert names(reader.submission(link.id).duplicates()) == names([copy, again])
    assert names(reader.info(url=link.url)) == names([again, link])

    moderator.api("PUT", f"removals/{again.fullname}")
    stranger.api("PATCH", "communities/coffee", {"access": "private"})
    assert names(reader.info(url=link.url)) == names([link])
    assert names(reader.submission(link.id).duplicates()) == names([copy])
    assert fresh(writer, link).num_crossposts == 0


def test_images_and_polls_are_read(reader, author, server):
    media = author.upload(image_file()).json()
    picture = fresh(reader, author.submit(mediaId=media["mediaId"])["postId"])
    assert (picture.url, picture.thumbnail) == (server + media["url"], server + media["thumbnailUrl"])
    poll = fresh(reader, author.submit(poll={"options": ["Green", "Black"]})["postId"]).poll_data
    assert ([one.text for one in poll.options], poll.total_vote_count) == (["Green", "Black"], 0)
    assert poll.user_selection is None


@pytest.mark.parametrize(
    ("community", "fields", "code", "field"),
    [
        ("tea", {"title": " ", "selftext": ""}, "NO_TEXT", "title"),
        ("tea", {"title": "x" * 301, "selftext": ""}, "TOO_LONG", "title"),
        ("tea", {"title": "x", "selftext": "x" * 40_001}, "TOO_LONG", "text"),
        ("tea", {"title": "x", "url": ""}, "NO_URL", "url"),
        ("tea", {"title": "x", "url": "javascript://x"}, "BAD_URL", "url"),
        ("tea", {"title": "x", "selftext": "", "flair_id": "no"}, "BAD_FLAIR_TEMPLATE_ID", "flair_id"),
        ("nowhere", {"title": "x", "selftext": ""}, "SUBREDDIT_NOEXIST", "sr"),
        ("shut", {"title": "x", "selftext": ""}, "SUBREDDIT_NOTALLOWED", "sr"),
    ],
)
def test_a_refused_post_has_the_code_that_bots_branch_on(writer, moderator, community, fields, code, field):
    moderator.api("POST", "communities", {"name": "shut", "access": "restricted"})
    with refused(code, field):
        writer.subreddit(community).submit(**fields)
    assert not Post.objects.exists()


def test_replies_and_their_refusals(writer, reader, moderator, post_id, settings):
    post = reader.submission(post_id[3:])
    top = post.reply("First")
    below = writer.comment(top.id).reply("Second")
    assert (top.parent_id, below.parent_id, below.link_id, below.depth) == (post_id, top.fullname, post_id, 1)
    assert (below.parent().body, below.submission.title) == ("First", "Oolong at 90 degrees")
    assert below.edit("Changed").body == "Changed"
    with refused("NO_TEXT", "text"):
        top.reply("")
    with refused("TOO_LONG", "text"):
        top.reply("x" * 10_001)
    below.delete()
    with refused("DELETED_COMMENT"):
        below.reply("Too late")
    moderator.api("PUT", f"locks/{post_id}")
    with refused("THREAD_LOCKED"):
        top.reply("Too late")
    with pytest.raises(NotFound):
        reader.comment("zzzzz").reply("To nothing")
    moderator.api("PUT", "communities/tea/bans/author")
    with pytest.raises(Forbidden):
        writer.comment(top.id).reply("From outside")


def test_an_archived_post_is_too_old(reader, tea, settings):
    settings.ARCHIVE_AFTER_DAYS = 180
    old = fresh(reader, PostFactory(community=tea, created_at=timezone.now() - timedelta(days=181)).thing_id)
    assert old.archived
    with refused("TOO_OLD"):
        old.reply("Late")


def test_votes_saves_and_hides_fill_the_callers_own_lists(reader, writer, author, post_id):
    post, comment = reader.info(fullnames=[post_id, author.comment(post_id)["commentId"]])
    other, me = fresh(reader, author.submit()["postId"]), reader.user.me()
    (
        post.upvote(),
        comment.downvote(),
        comment.save(),
        post.save(category="tea"),
        post.hide(other_submissions=[other]),
    )
    work()
    assert (fresh(writer, post).score, fresh(reader, comment).likes) == (2, False)
    assert (fresh(reader, post).saved, fresh(reader, post).hidden) == (True, True)
    assert (names(me.upvoted()), names(me.downvoted())) == ([post_id], [comment.fullname])
    assert (names(me.saved()), names(me.hidden())) == (names([post, comment]), names([other, post]))
    assert names(reader.subreddit("tea").new()) == names(reader.subreddit("tea").hot()) == []
    for private in ("saved", "hidden", "upvoted", "downvoted"):
        with pytest.raises(Forbidden):
            list(getattr(writer.redditor("stranger"), private)())

    post.clear_vote(), post.unsave(), post.unhide()
    assert (names(me.upvoted()), names(me.saved()), names(me.hidden())) == (
        [],
        names([comment]),
        names([other]),
    )


def test_replies_can_be_kept_out_of_the_inbox(writer, stranger):
    post = writer.subreddit("tea").submit("Quiet", selftext="", send_replies=False)
    stranger.comment(post.fullname, "Unheard")
    work()
    post.enable_inbox_replies()
    stranger.comment(post.fullname, "Heard")
    work()
    assert [one.body for one in writer.inbox.all()] == ["Heard"]


def test_info_keeps_the_order_and_leaves_out_what_is_not_the_callers_to_see(reader, moderator, post_id):
    moderator.api("POST", "communities", {"name": "shut", "access": "private"})
    secret, tea = moderator.submit("shut")["postId"], reader.subreddit("tea").fullname
    assert names(reader.info(fullnames=[tea, secret, "t1_zzzz", "nonsense", post_id])) == [tea, post_id]
    assert [str(one) for one in reader.info(subreddits=["shut", "TEA", "nowhere"])] == ["tea"]


def test_an_imported_author_is_never_taken_for_a_local_namesake(reader, tea):
    imported = UserFactory(username="reddit:Mira", is_imported=True)
    thing_id = PostFactory(community=tea, author=imported).thing_id
    assert fresh(reader, thing_id).author.name == "Mira"
    local = UserFactory(username="mira")
    author = fresh(reader, thing_id).author
    assert (author.name, int(author.id, 36)) == ("reddit:Mira", imported.pk)
    assert int(reader.redditor("Mira").id, 36) == local.pk
    assert names(author.submissions.new()) == [str(thing_id)]
