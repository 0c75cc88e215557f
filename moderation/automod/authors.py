"""What rules can ask about a person. Nothing is loaded until a rule asks for it."""

import math
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from django.utils.http import int_to_base36

from accounts.models import User
from comments.models import Comment
from comments.things.selectors import Thing
from communities.flair.worn import Worn, worn
from communities.models import Community
from communities.standing import Standing, load_standing
from core.postgres import sql
from posts.models import Post

LEAST_POST_KARMA, LEAST_COMMENT_KARMA = 0, -100
CLOCK_SKEW = 3600  # seconds by which two machines may disagree
# As for the whole site, a vote on one's own thing earns nothing.
KARMA_IN_COMMUNITY = """
    SELECT coalesce(sum(score - coalesce((
        SELECT dir FROM votes_vote WHERE kind = %s AND thing_id = thing.id AND user_id = thing.author_id
    ), 0)), 0) FROM {table} AS thing WHERE author_id = %s AND community_id = %s
"""


@dataclass
class Account:
    """Shared by all of a person's items in a dry run."""

    pk: int
    community: Community

    @cached_property
    def user(self) -> User:
        # Not the request's cached copy, whose karma lags.
        return User.objects.get(pk=self.pk)

    @cached_property
    def standing(self) -> Standing:
        return load_standing(self.user)

    @cached_property
    def is_moderator(self) -> bool:
        return self.community.pk in self.standing.moderated

    @cached_property
    def flair(self) -> Worn:
        return worn(self.community.about, self.standing.flair.get(self.community.pk))

    @cached_property
    def post_karma_here(self) -> int:
        return self._karma_here(Post)

    @cached_property
    def comment_karma_here(self) -> int:
        return self._karma_here(Comment)

    def _karma_here(self, model: type[Thing]) -> int:
        statement = KARMA_IN_COMMUNITY.format(table=model._meta.db_table)
        return int(sql.rows(statement, [int(model.thing_kind), self.pk, self.community.pk])[0][0])


class Flaired:
    """A rule that sets `flair` changes what the later ones see."""

    @cached_property
    def flair(self) -> Worn:
        raise NotImplementedError

    @property
    def flair_text(self) -> str:
        return self.flair.text

    @property
    def flair_css_class(self) -> str:
        return self.flair.css_class

    @property
    def flair_template_id(self) -> str:
        return self.flair.template_id


@dataclass
class AuthorFacts(Flaired):
    """Its attributes are named as the language's keys."""

    account: Account
    is_submitter: bool
    now: datetime

    @cached_property
    def flair(self) -> Worn:
        return self.account.flair

    @property
    def id(self) -> str:
        return int_to_base36(self.account.pk)

    @property
    def name(self) -> str:
        return self.account.user.display_name

    @property
    def is_moderator(self) -> bool:
        return self.account.is_moderator

    @property
    def is_contributor(self) -> bool:
        return self.account.community.pk in self.account.standing.approved

    @property
    def is_suspended(self) -> bool:
        return self.account.standing.is_suspended

    @property
    def has_verified_email(self) -> bool:
        return self.account.user.email_confirmed

    @property
    def account_age(self) -> float:
        # No archive says when its authors joined, and what is handed over is older than its heir's account.
        user = self.account.user
        age = (self.now - user.created_at).total_seconds()
        return math.inf if user.is_imported or age < -CLOCK_SKEW else age

    @property
    def post_karma(self) -> int:
        return max(self.account.user.post_karma, LEAST_POST_KARMA)

    @property
    def comment_karma(self) -> int:
        return max(self.account.user.comment_karma, LEAST_COMMENT_KARMA)

    @property
    def combined_karma(self) -> int:
        return self.post_karma + self.comment_karma

    @property
    def post_subreddit_karma(self) -> int:
        return max(self.account.post_karma_here, LEAST_POST_KARMA)

    @property
    def comment_subreddit_karma(self) -> int:
        return max(self.account.comment_karma_here, LEAST_COMMENT_KARMA)

    @property
    def combined_subreddit_karma(self) -> int:
        return self.post_subreddit_karma + self.comment_subreddit_karma
