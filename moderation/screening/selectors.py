from functools import partial

from accounts.models import User
from communities.standing import standing_of
from core.caches.caching import Cache
from moderation.screening.classifier import Classifier
from moderation.screening.models import (
    CLASSIFIER_TAG,
    Action,
    Screen,
    Sensitivity,
    Training,
    Tuning,
    tuning_tag,
)
from moderation.screening.suspicions import DEFAULTS, Setting, Settings

SETTINGS: Cache[Settings] = Cache("screening", seconds=600, shared=True)
CLASSIFIERS: Cache[Classifier | None] = Cache("classifier", seconds=600, shared=True)


def settings_of(community_id: int) -> Settings:
    return SETTINGS.get(community_id, partial(load_settings, community_id), tag=tuning_tag(community_id))


def load_settings(community_id: int) -> Settings:
    return DEFAULTS | {
        Screen(row.screen): Setting(Action(row.action), Sensitivity(row.sensitivity))
        for row in Tuning.objects.filter(community=community_id)
    }


def site_classifier() -> Classifier | None:
    """None until the site has enough to learn from."""
    return CLASSIFIERS.get("", _load_classifier, tag=CLASSIFIER_TAG)


def is_exempt(author: User, community_id: int) -> bool:
    if author.is_imported or author.is_robot:
        return True
    # Everyone moderates their own profile, so that shows no trust.
    standing = standing_of(author)
    return standing.is_staff or (standing.is_let_into(community_id) and community_id != standing.profile_id)


def _load_classifier() -> Classifier | None:
    packed = Training.objects.values_list("weights", flat=True).first()
    return Classifier.unpack(bytes(packed)) if packed else None
