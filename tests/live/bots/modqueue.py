"""Joins the team that invites it. Then it removes what is reported as an advert, and approves the rest."""

import praw

reddit = praw.Reddit("bot")
invitation = next(one for one in reddit.inbox.stream() if one.subject.startswith("invitation to moderate"))
invitation.subreddit.mod.accept_invite()
invitation.mark_read()
for item in reddit.subreddit("mod").mod.stream.modqueue():
    if any("advert" in reason for reason, _count in item.user_reports):
        item.mod.remove(mod_note="Reported as an advert")
        item.mod.send_removal_message(message="No adverts, please.")
        item.subreddit.banned.add(item.author, duration=1, ban_reason="advert")
    else:
        item.mod.approve()
