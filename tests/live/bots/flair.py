"""Gives reviews their flair, by the template's id on Reddit, and counts them beside their author's name."""

import praw

REVIEW = "0778d5ec-db43-11e8-9258-0e3a02270976"

tea = praw.Reddit("bot").subreddit("tea")
for post in tea.stream.submissions():
    if post.title.lower().startswith("review") and post.link_flair_template_id != REVIEW:
        post.flair.select(REVIEW)
        count = int((next(tea.flair(post.author))["flair_text"] or "0").split()[0])
        tea.flair.set(post.author, text=f"{count + 1} reviewed", css_class="reviewer")
