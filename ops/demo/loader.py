"""Fills an empty site through the ordinary services, so that every counter is real."""

import random
import re
import tomllib
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any
from uuid import UUID

from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.test import override_settings
from django.utils import timezone

from accounts.models import User
from articles.claps import clap
from articles.drafts.services import create_draft
from articles.following.services import set_following
from articles.publishing.services import Choices, publish_draft
from awards.allowance import pay_first_allowance
from awards.selectors import catalogue
from awards.services import give_award
from comments.models import Comment
from comments.services import create_comment
from communities.flair.services import save_template, set_user_flair
from communities.models import FlairKind
from communities.services import create_community, update_community
from communities.subscriptions import subscribe
from core.ids import ThingId
from core.media.images import clean_image
from core.web.jinja import url
from moderation.modmail.services import write_to_team
from moderation.reports import report
from ops.demo import pictures
from posts.content import Content
from posts.link_previews import keep_preview
from posts.media.uploads import upload
from posts.models import Post
from posts.polls import vote_in_poll
from posts.selectors import find_post
from posts.submission.services import create_post
from votes.services import cast_vote
from votes.tally import tally_all

COMMENT = re.compile(r"(-*) ?(\w+) (-?\d+): (.+)")


@transaction.atomic
@override_settings(RATE_LIMITS_ON=False, ARCHIVE_AFTER_DAYS=0, SCREENING_ON=False)
def load_demo() -> None:
    script = tomllib.loads(Path(__file__).with_name("discussions.toml").read_text("utf-8"))
    demo = Demo(script["people"])
    for community in script["communities"]:
        demo.add_community(community)
    demo.keep_moderators_busy(script["reports"], script["modmail"])
    tally_all()


class Demo:
    def __init__(self, names: list[str]) -> None:
        self.random = random.Random(1)
        self.people = {name: self._person(name) for name in names}
        self.posts: dict[str, Post] = {}
        self.givers = iter(self.people.values())

    def add_community(self, script: dict[str, Any]) -> None:
        name, moderator = script["name"], self.people[script["moderator"]]
        create_community(actor=moderator, name=name, title=script["title"], description=script["description"])
        update_community(actor=moderator, name=name, rules=script["rules"])
        for person in self.random.sample(list(self.people.values()), self.random.randint(12, 36)):
            subscribe(actor=person, name=name)
        flair = {
            text: save_template(actor=moderator, name=name, text=text, colour=colour).pk
            for text, colour in script.get("flair", {}).items()
        }
        for wearer, (text, colour) in script.get("worn", {}).items():
            worn = save_template(actor=moderator, name=name, kind=FlairKind.USER, text=text, colour=colour)
            set_user_flair(
                actor=moderator, name=name, username=self.people[wearer].username, flair_id=worn.pk
            )
        for post in script["posts"]:
            self._add_post(name, post, flair.get(post.get("flair")))

    def keep_moderators_busy(self, reports: list[dict[str, str]], mails: list[dict[str, str]]) -> None:
        for script in reports:
            comment = Comment.objects.get(body__startswith=script.pop("comment"))
            report(actor=self.people[script.pop("by")], thing_id=comment.thing_id, **script)
        for script in mails:
            write_to_team(actor=self.people[script.pop("by")], **script)

    def _person(self, name: str) -> User:
        # Nobody can log in as these people, and no real account is made to speak for them.
        while User.objects.filter(username__iexact=name).exists():
            name += "_"
        joined = timezone.now() - timedelta(days=self.random.randint(30, 700))
        pay_first_allowance(
            person := User.objects.create(username=name, password=make_password(None), created_at=joined)
        )
        return person

    def _add_post(self, community: str, script: dict[str, Any], flair_id: UUID | None) -> None:
        author = self.people[script["author"]]
        post = self._create(author, community, script, flair_id)
        posted = timezone.now() - timedelta(hours=script["hours_ago"])
        self._age_and_vote(post, posted, script["score"])
        line_of_replies: list[tuple[ThingId, datetime]] = [(post.thing_id, posted)]
        for dashes, name, score, body in COMMENT.findall(script["comments"]):
            del line_of_replies[len(dashes) + 1 :]
            parent, after = line_of_replies[-1]
            comment = create_comment(actor=self.people[name], post_id=post.pk, parent_id=parent, body=body)
            written = after + (timezone.now() - after) * self.random.uniform(0.1, 0.4)
            self._age_and_vote(comment, written, int(score))
            line_of_replies.append((comment.thing_id, written))

    def _publish(self, author: User, community: str, script: dict[str, Any]) -> Post:
        images = {
            name: f'![{alt}]({url("media", upload(actor=author, file=pictures.DRAWINGS[name]()).pk)} "{alt}")'
            for name, alt in script["files"].items()
        }
        draft = create_draft(actor=author, title=script["title"], body=script["article"].format(**images))
        article, _ = publish_draft(actor=author, draft_id=draft.pk, choices=Choices("", community))
        for reader in self.random.sample([one for one in self.people.values() if one != author], 12):
            clap(actor=reader, post_id=article.pk, claps=self.random.randint(1, 20))
            set_following(actor=reader, username=author.username, following=True)
        return article.post

    def _create(self, author: User, community: str, script: dict[str, Any], flair_id: UUID | None) -> Post:
        if "article" in script:
            return self._publish(author, community, script)
        typed: dict[str, Any] = {
            field: script[field] for field in ("title", "body", "url", "spoiler") if field in script
        }
        typed["media_ids"] = [
            upload(actor=author, file=pictures.DRAWINGS[name](), alt=alt).pk
            for name, alt in script.get("files", {}).items()
        ]
        if "poll" in script:
            typed["poll"] = {"options": list(script["poll"])}
        if "crosspost" in script:
            typed["crosspost_of"] = self.posts[script["crosspost"]].thing_id
        post = self.posts[script.get("key", "")] = create_post(
            actor=author, community=community, flair_id=flair_id, **typed
        )
        if preview := script.get("preview"):  # given, so that the demo fetches nothing
            keep_preview(post.pk, preview["title"], clean_image(pictures.DRAWINGS[preview["picture"]]()))
        if poll := find_post(author, post.pk).shown_poll:
            ballots = [option.pk for option in poll.options for _ in range(script["poll"][option.text])]
            for voter, option_id in zip(self.people.values(), ballots, strict=False):
                vote_in_poll(actor=voter, post_id=post.pk, option_id=option_id)
        for award in catalogue().filter(slug__in=script.get("awards", ())):
            giver = next(person for person in self.givers if person != author)
            give_award(actor=giver, thing_id=post.thing_id, award=award.slug)
        return post

    def _age_and_vote(self, item: Content, created_at: datetime, score: int) -> None:
        item.created_at = created_at
        item.save(update_fields=["created_at"])
        downs = max(self.random.randint(0, 2), 1 - score)
        directions = [1] * (score - 1 + downs) + [-1] * downs
        others = [person for person in self.people.values() if person != item.author]
        for voter, direction in zip(self.random.sample(others, len(directions)), directions, strict=True):
            cast_vote(voter=voter, thing=item, direction=direction)
