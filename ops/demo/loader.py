"""Fills an empty site through the ordinary services, so that every counter is real."""

import random
import re
import tomllib
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.test import override_settings
from django.utils import timezone

from accounts.models import User
from comments.services import create_comment
from communities.services import create_community, subscribe, update_community
from core.ids import ThingId
from ops.demo import pictures
from posts.content import Content
from posts.services import create_post, upload_image
from votes.services import cast_vote
from votes.tally import tally_all

COMMENT = re.compile(r"(-*) ?(\w+) (-?\d+): (.+)")


@transaction.atomic
@override_settings(RATE_LIMITS_ON=False, ARCHIVE_AFTER_DAYS=0)
def load_demo() -> None:
    script = tomllib.loads(Path(__file__).with_name("discussions.toml").read_text("utf-8"))
    demo = Demo(script["people"])
    for community in script["communities"]:
        demo.add_community(community)
    tally_all()


class Demo:
    def __init__(self, names: list[str]) -> None:
        self.random = random.Random(1)
        self.people = {name: self._person(name) for name in names}

    def add_community(self, script: dict[str, Any]) -> None:
        name, moderator = script["name"], self.people[script["moderator"]]
        create_community(actor=moderator, name=name, title=script["title"], description=script["description"])
        update_community(actor=moderator, name=name, rules=script["rules"])
        for person in self.random.sample(list(self.people.values()), self.random.randint(12, 36)):
            subscribe(actor=person, name=name)
        for post in script["posts"]:
            self._add_post(name, post)

    def _person(self, name: str) -> User:
        # Nobody can log in as these people, and no real account is made to speak for them.
        while User.objects.filter(username__iexact=name).exists():
            name += "_"
        joined = timezone.now() - timedelta(days=self.random.randint(30, 700))
        return User.objects.create(username=name, password=make_password(None), created_at=joined)

    def _add_post(self, community: str, script: dict[str, Any]) -> None:
        author = self.people[script["author"]]
        typed: dict[str, Any] = {
            field: script[field] for field in ("title", "body", "url") if field in script
        }
        if "picture" in script:
            typed["media_id"] = upload_image(actor=author, file=getattr(pictures, script["picture"])()).pk
        post = create_post(actor=author, community=community, **typed)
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

    def _age_and_vote(self, item: Content, created_at: datetime, score: int) -> None:
        item.created_at = created_at
        item.save(update_fields=["created_at"])
        downs = max(self.random.randint(0, 2), 1 - score)
        directions = [1] * (score - 1 + downs) + [-1] * downs
        others = [person for person in self.people.values() if person != item.author]
        for voter, direction in zip(self.random.sample(others, len(directions)), directions, strict=True):
            cast_vote(voter=voter, thing=item, direction=direction)
