"""Keeps the spam classifier in step with the site's decisions.

It is trained afresh from the rows as they stand. So it keeps no copy of any text, and what is reversed or
deleted is simply not there the next time.
"""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet, Window
from django.db.models.functions import Coalesce, RowNumber
from django.utils import timezone

from comments.models import Comment
from core.caches.invalidation import invalidate
from moderation.events import Decided
from moderation.models import Case, Decision
from moderation.screening.classifier import PATIENCE, Example, abridged, train_apart
from moderation.screening.models import CLASSIFIER_TAG, Training
from moderation.screening.writing import text_of
from posts.content import Status
from posts.models import Post

FEWEST_DECISIONS, MOST_DECISIONS = 20, 1000  # of each kind
# What moderators approve is little, and odd: it was in the queue. Against that alone, nearly everything looks
# like spam. So what has stood unchallenged for a while counts as harmless too.
FEWEST_HARMLESS = 300
ORDINARY_POSTS, ORDINARY_COMMENTS = 500, 2500
UNCHALLENGED_FOR = REFRESH = timedelta(hours=1)
REST = 20  # times as long as the training took


def note_decisions(events: list[Decided]) -> None:
    Training.objects.get_or_create(pk=1)
    Training.objects.update(changes=F("changes") + 1)


def learn_if_due() -> None:
    began = timezone.now()
    lease = began + timedelta(seconds=PATIENCE)
    outdated = ~Q(changes=F("changes_learned")) | Q(trained_at__lt=began - REFRESH)
    if not Training.objects.filter(outdated, resting_until__lte=began).update(resting_until=lease):
        return
    changes = Training.objects.values_list("changes", flat=True).get()
    spam, approved, ordinary = _decided(Decision.SPAM), _decided(Decision.APPROVED), _ordinary()
    examples = lesson(spam, approved, ordinary)
    weights = train_apart(examples) if examples else None
    with transaction.atomic():
        Training.objects.filter(resting_until=lease).update(
            weights=weights,
            spam=len(spam),
            approved=len(approved),
            ordinary=len(ordinary),
            changes_learned=changes,
            trained_at=began,
            resting_until=began + (timezone.now() - began) * REST,
        )
        invalidate(CLASSIFIER_TAG)


def lesson(spam: list[str], approved: list[str], ordinary: list[str]) -> list[Example]:
    """Empty if that is too little to learn from."""
    if min(len(spam), len(approved)) < FEWEST_DECISIONS or len(approved + ordinary) < FEWEST_HARMLESS:
        return []
    return [(text, True) for text in spam] + [(text, False) for text in approved + ordinary]


def _decided(decision: Decision) -> list[str]:
    """The newest of each community in turn, so that no one community can crowd out the rest."""
    newest = (
        Case.objects.filter(decision=decision, is_automatic=False)
        .alias(
            status=Coalesce("comment__status", "post__status"),
            written=Coalesce(
                "comment__edited_at", "comment__created_at", "post__edited_at", "post__created_at"
            ),
        )
        # After an edit, the text is no longer what the moderator judged.
        .filter(~Q(status=Status.DELETED), written__lte=F("decided_at"))
        .order_by(Window(RowNumber(), partition_by="community", order_by="-decided_at"), "-decided_at")
    )
    keys = list(newest.values_list("post", "comment")[:MOST_DECISIONS])
    posts = Post.objects.filter(pk__in=[post for post, comment in keys if not comment])
    return [*_texts(posts), *_texts(Comment.objects.filter(pk__in=[comment for _, comment in keys]))]


def _ordinary() -> list[str]:
    standing = Q(status=Status.VISIBLE, created_at__lt=timezone.now() - UNCHALLENGED_FOR)
    posts = Post.objects.filter(standing, ~Exists(Case.objects.filter(post=OuterRef("pk"), comment=None)))
    comments = Comment.objects.filter(
        standing, ~Exists(Case.objects.filter(post=OuterRef("post"), comment=OuterRef("pk")))
    )
    return [
        *_texts(posts.order_by("-pk")[:ORDINARY_POSTS]),
        *_texts(comments.order_by("-pk")[:ORDINARY_COMMENTS]),
    ]


def _texts(items: QuerySet[Any]) -> Iterator[str]:
    texts = (text_of(item) for item in items.defer("body_html").iterator(100))
    return map(abridged, filter(None, texts))
