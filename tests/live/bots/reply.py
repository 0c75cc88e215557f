"""Answers `!steep` with a time. Nothing in these bots knows that it is not talking to Reddit."""

import praw

reddit = praw.Reddit("bot")
for comment in reddit.subreddit("tea").stream.comments():
    if "!steep" in comment.body and comment.author != reddit.user.me() and not comment.saved:
        comment.reply(f"Three minutes, u/{comment.author}, for *{comment.submission.title}*.")
        comment.save()
