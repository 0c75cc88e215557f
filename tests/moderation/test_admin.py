import pytest

from accounts.models import User
from communities.models import Membership, ModLogEntry
from posts.models import Post
from tests.doors import Caller, work
from tests.factories import CommentFactory, PostFactory

pytestmark = pytest.mark.django_db


def log():
    return list(ModLogEntry.objects.order_by("pk").values_list("actor__username", "action", "details"))


def act(caller, path, action, *rows, **fields):
    return caller.post(
        path, {"action": action, "_selected_action": [row.pk for row in rows], **fields}, follow=True
    )


def test_removal_and_restoring_take_effect_at_once_and_are_logged_once(post_id, author, moderator, visitor):
    assert visitor.listed("communities/tea/posts") == [post_id]
    author.api("PUT", f"removals/{post_id}", expect=403)
    for _ in range(2):
        moderator.api("PUT", f"removals/{post_id}", {"reason": "Off topic"}, expect=204)
    assert visitor.listed("communities/tea/posts") == visitor.listed("users/author/posts") == []
    seen = [caller.read(f"posts/{post_id}") for caller in (visitor, author, moderator)]
    assert [(post["status"], post["body"]) for post in seen] == [
        ("removed", None),
        *[("removed", "Too hot?")] * 2,
    ]

    author.api("DELETE", f"removals/{post_id}", expect=403)
    work()
    moderator.api("DELETE", f"removals/{post_id}", expect=204)
    work()
    assert visitor.listed("communities/tea/posts") == [post_id]
    assert log() == [("moderator", "remove_post", "Off topic"), ("moderator", "restore_post", "")]
    latest = moderator.read("communities/tea/log")["items"][0]
    assert (latest["action"], latest["targetId"], latest["targetUser"]) == ("restore_post", post_id, "author")
    author.read("communities/tea/log", expect=403)


def test_the_author_is_told_why_until_it_is_restored(post_id, author, moderator):
    comment = author.comment(post_id)
    moderator.api("PUT", f"removals/{comment['commentId']}", {"reason": "Breaks <rule> 2"})
    assert "Breaks &lt;rule&gt; 2" in author.page("/u/author/comments/")
    assert author.read(f"comments/{comment['commentId']}")["removalReason"] == "Breaks <rule> 2"
    moderator.api("DELETE", f"removals/{comment['commentId']}", {"reason": "My mistake"})
    assert author.read(f"comments/{comment['commentId']}")["removalReason"] is None


def test_editing_does_not_undo_a_removal(post_id, author, moderator):
    moderator.api("PUT", f"removals/{post_id}")
    assert author.api("PATCH", f"posts/{post_id}", {"body": "Fixed"})["status"] == "removed"


def test_the_page_offers_removal_to_moderators_only(post_id, author, moderator):
    comment = author.comment(post_id)
    remove, restore = (f"/things/{comment['commentId']}/{action}/" for action in ("remove", "restore"))
    assert remove not in author.page(comment["permalink"])
    assert author.get(remove).status_code == author.post(remove).status_code == 403
    assert remove in moderator.page(comment["permalink"])
    assert restore in moderator.post(remove, {"reason": "Rude"}, follow=True).text
    assert remove in moderator.post(restore, follow=True).text
    assert log() == [("moderator", "remove_comment", "Rude"), ("moderator", "restore_comment", "")]


def test_who_gets_into_each_admin_site(tea, visitor, stranger, moderator, staff):
    for path, statuses in (("/mod/", [403, 200, 200]), ("/admin/", [403, 403, 200])):
        assert [
            caller.get(path, follow=True).status_code for caller in (stranger, moderator, staff)
        ] == statuses
        assert visitor.get(path, follow=True).redirect_chain[-1][0] == f"/accounts/login/?next={path}"


@pytest.mark.parametrize(
    ("model", "factory"), [("posts/post", PostFactory), ("comments/comment", CommentFactory)]
)
def test_mod_acts_only_on_a_moderators_own_communities(tea, moderator, model, factory):
    ours = factory(community=tea) if factory is PostFactory else factory(post=PostFactory(community=tea))
    theirs, path, kind = factory(), f"/mod/{model}/", model.split("/")[1]
    listing = moderator.get(path)
    assert list(listing.context["cl"].result_list) == [ours]
    assert theirs.community.name not in listing.text
    assert ours.body in moderator.page(f"{path}{ours.pk}/change/")
    assert theirs.body not in moderator.get(f"{path}{theirs.pk}/change/", follow=True).text

    assert "Removed 1 of 1" in act(moderator, path, "remove", ours, theirs, reason="Spam").text
    assert dict(type(ours).objects.values_list("pk", "status")) == {ours.pk: "removed", theirs.pk: "visible"}
    assert "Restored 1 of 1" in act(moderator, path, "restore", ours).text
    assert log() == [("moderator", f"remove_{kind}", "Spam"), ("moderator", f"restore_{kind}", "")]
    assert "Spam" in moderator.page("/mod/communities/modlogentry/")


def test_the_admin_offers_no_way_to_write_around_the_services(post_id, staff):
    path = f"/admin/posts/post/{Post.objects.get().pk}"
    assert staff.post(f"{path}/change/", {"title": "Mine"}).status_code == 403
    assert staff.post(f"{path}/delete/", {"post": "yes"}).status_code == 403
    act(staff, "/admin/posts/post/", "delete_selected", Post.objects.get(), post="yes")
    assert Post.objects.get().title == "Oolong at 90 degrees"


def test_the_admin_filters_only_as_offered_and_refuses_unsound_input(post_id, tea, staff):
    assert "Oolong" in staff.page(
        f"/mod/posts/post/?status__exact=visible&community__id__exact={tea.pk}&q=oolong"
    )
    for query in (
        "accounts/user/?password__startswith=m",
        "posts/post/?status__exact=%00",
        "posts/post/?q=%00",
    ):
        staff.page(f"/admin/{query}", expect=400)
    assert staff.post("/mod/posts/post/", {"action": "remove", "_selected_action": "x"}).status_code == 400


def test_approving_users_in_mod_and_appointing_moderators_in_admin(tea, moderator, staff, stranger):
    act(moderator, "/mod/communities/community/", "approve_user", tea, username="stranger")
    act(moderator, "/mod/communities/membership/", "revoke", Membership.objects.get(role="approved"))
    act(moderator, "/mod/communities/community/", "appoint_moderator", tea, username="stranger")
    assert stranger.read("communities/tea")["canModerate"] is False
    assert (
        "nobody with that name" in act(staff, "/admin/communities/community/", "appoint_moderator", tea).text
    )
    act(staff, "/admin/communities/community/", "appoint_moderator", tea, username="stranger")
    assert stranger.read("communities/tea")["canModerate"] is True
    appointed = Membership.objects.get(user=stranger.user)
    founder = Membership.objects.get(user=moderator.user)
    assert "after you" in act(stranger, "/mod/communities/membership/", "revoke", founder).text
    act(staff, "/admin/communities/membership/", "revoke", appointed)
    assert stranger.read("communities/tea")["canModerate"] is False
    assert [action for _, action, _ in log()] == [
        "approve_user",
        "unapprove_user",
        "add_moderator",
        "remove_moderator",
    ]


def test_staff_deactivate_accounts_and_only_an_administrator_makes_staff(staff, author, stranger):
    act(staff, "/admin/accounts/user/", "deactivate", author.user, staff.user)
    author.read("me", expect=401)
    act(staff, "/admin/accounts/user/", "make_staff", stranger.user)
    assert not User.objects.get(username="stranger").is_staff
    administrator = Caller.new(username="root", is_staff=True, is_superuser=True)
    act(administrator, "/admin/accounts/user/", "make_staff", stranger.user)
    stranger.page("/admin/")
    assert log() == [("staff", "edit_account", "active: no"), ("root", "edit_account", "staff: yes")]
