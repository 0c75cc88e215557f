"""What the pages offer and say while a community is in trouble, to its team and to those they act on."""

import re

from tests.doors import Caller
from tests.factories import CommunityFactory
from tests.moderation.steps import letters, logged, report

QUEUE = "/mod/r/tea/queue/"


def links(page):
    return set(re.findall(r'href="(/[^"?#]*)"', page))


def test_the_queue_offers_only_the_rules_for_that_kind_of_item(post_id, moderator, stranger):
    rules = [{"title": "Kind"}, {"title": "Sourced", "kind": "post"}, {"title": "Brief", "kind": "comment"}]
    moderator.api("PATCH", "communities/tea", {"rules": rules})
    report(post_id, 2)
    report(stranger.comment(post_id)["commentId"])
    offered = re.findall("Remove: <bdi>(.*?)<", moderator.page(QUEUE))
    assert offered == ["Kind", "Sourced", "Kind", "Brief"]


def test_a_reported_comment_leads_to_locking_its_thread(post_id, moderator, stranger):
    report(comment := stranger.comment(post_id)["commentId"])
    assert f"/things/{post_id}/moderate/" in links(moderator.page(f"/things/{comment}/moderate/"))
    lock = re.search('formaction="([^"]+)">Lock the thread', moderator.page(QUEUE))[1]
    page = moderator.post(lock, {"next": QUEUE}, follow=True).text
    assert "Thread locked" in page
    assert "Lock the thread" not in page
    stranger.comment(post_id, expect=403)


def test_a_moderator_can_find_the_way_to_report(post_id, moderator):
    assert f"/things/{post_id}/report/" in links(moderator.page(f"/things/{post_id}/moderate/"))


def test_a_spammers_page_removes_what_no_screen_caught(post_id, moderator, stranger, visitor):
    for number in range(3):
        stranger.comment(post_id, f"Coins {number}")
    stranger.submit()
    page = moderator.page(person := "/mod/r/tea/people/stranger/")
    assert "Remove all 4 that are still up" in page
    typed = {"thing": re.findall('name="thing" value="(.+?)"', page), "action": "spam", "next": person}
    answer = moderator.post(QUEUE, typed, follow=True)
    assert answer.redirect_chain == [(person, 302)]
    assert "Removed 4 items as spam." in answer.text
    assert "still up" not in answer.text
    assert visitor.listed("communities/tea/posts") == [post_id]
    assert visitor.read(f"posts/{post_id}/comments")["tree"] == letters(stranger) == []


def test_the_list_of_comments_can_remove_them_as_spam(post_id, moderator, stranger):
    stranger.comment(post_id)
    ticked = re.findall(
        r'name="_selected_action" value="(\d+)"', moderator.page(path := "/mod/comments/comment/")
    )
    moderator.post(path, {"action": "remove_as_spam", "_selected_action": ticked})
    assert (logged(moderator), letters(stranger)) == ([("spam", "")], [])


def test_an_appeal_shows_the_ban_and_its_lifting_is_told(post_id, moderator, stranger):
    stranger.comment(post_id)
    person = "/mod/r/tea/people/stranger/"
    banned = moderator.post(person, {"kind": "ban", "reason": "Insults"}, follow=True)
    assert "You have banned u/stranger." in banned.text
    stranger.api("POST", "communities/tea/modmail", {"subject": "Sorry", "body": "May I?"})
    [thread] = [link for link in links(moderator.page("/mod/modmail/")) if re.search(r"modmail/\d", link)]
    assert "Insults" in moderator.page(thread)
    assert "ban of u/stranger is lifted." in moderator.post(person, {"lift": "ban"}, follow=True).text
    assert letters(stranger)[-1] == ("Your ban from r/tea has been lifted", "You can take part there again.")


def test_a_muted_person_is_told_why_they_cannot_report(post_id, moderator, stranger):
    moderator.api("PUT", "communities/tea/mutes/stranger")
    assert "covers modmail, reports and" in stranger.page(f"/things/{post_id}/report/", expect=403)


def test_the_log_quotes_an_item_to_the_team_until_it_is_deleted(post_id, moderator, stranger, visitor):
    moderator.api("PATCH", "communities/tea", {"publicLog": True})
    comment = stranger.comment(post_id, "You <fool>")["commentId"]
    moderator.api("PUT", f"removals/{comment}")
    assert "You &lt;fool&gt;" in (page := moderator.page("/mod/r/tea/log/"))
    assert "Grant coins" not in page
    assert "fool" not in visitor.page("/r/tea/about/log/")
    stranger.api("DELETE", f"comments/{comment}")
    assert "fool" not in moderator.page("/mod/r/tea/log/")


def test_the_form_to_join_says_where_a_request_stands(tea, moderator, stranger):
    moderator.api("PATCH", "communities/tea", {"access": "restricted"})
    join = "/r/tea/about/join/"
    assert join in links(stranger.page("/r/tea/").partition("<aside")[0])
    assert "is waiting" not in stranger.page(join)
    stranger.post(join)
    assert "is waiting" in stranger.page(join)
    moderator.post("/mod/r/tea/members/stranger/", {"answer": "decline"})
    assert "have declined" in stranger.page(join, expect=403)


def test_a_moderator_with_one_permission_is_offered_only_pages_that_open(tea, enlist):
    for permission in ("mail", "config"):
        junior = enlist(Caller.new(), [permission])
        assert "/mod/r/tea/" in links(junior.page("/r/tea/").partition("<aside")[0])
        offered = {link for link in links(junior.page("/mod/")) if "/r/tea/" in link}
        assert ("/mod/r/tea/brigades/" in offered) == (permission == "config")
        assert {junior.get(link, follow=True).status_code for link in {*offered, "/mod/r/tea/"}} == {200}
        assert "needs the “posts” permission" in junior.page("/mod/queue/")
        assert ("needs the “mail” permission" in junior.page("/mod/modmail/")) == (permission != "mail")


def test_an_imported_community_is_pointed_to_the_rest_of_its_move(staff):
    CommunityFactory(name="kites", is_imported=True)
    assert "/mod/r/kites/from-reddit/" in links(staff.page("/mod/"))
    staff.api("PATCH", "communities/kites", {"rules": [{"title": "Fly"}]})
    assert "/mod/r/kites/from-reddit/" not in links(staff.page("/mod/"))
