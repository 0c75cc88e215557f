"""Runs the spam screens in the request. Where the classifier only flags, a worker runs that."""

from collections.abc import Iterator
from functools import partial

from django.conf import settings
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from comments.things.selectors import Thing
from moderation.cases import Finding
from moderation.screening import patterns
from moderation.screening.afterwards import Written, review
from moderation.screening.classifier import Classifier
from moderation.screening.models import Action, Screen, Sensitivity
from moderation.screening.selectors import is_exempt, settings_of, site_classifier
from moderation.screening.suspicions import Suspicion, percent
from moderation.screening.writing import text_of

THRESHOLDS = {Sensitivity.LOW: 0.9, Sensitivity.NORMAL: 0.75, Sensitivity.HIGH: 0.5}
BLATANT = 0.99


def check(item: Thing) -> Iterator[Finding]:
    if not item.author or is_exempt(item.author, item.community_id):
        return
    chosen = settings_of(item.community_id)
    for screen, found in patterns.suspect(item, item.author, chosen):
        yield chosen[screen].finding(found)
    setting = chosen[Screen.CLASSIFIER]
    may_hold = setting.action in {Action.HOLD, Action.HOLD_WORST}
    classifier = site_classifier() if may_hold else None
    if classifier and (suspicion := classify(classifier, text_of(item), setting.sensitivity)):
        yield setting.finding(suspicion)


def classify_written(events: list[Written]) -> None:
    if settings.SCREENING_ON and (classifier := site_classifier()):
        review(events, Screen.CLASSIFIER, partial(classify, classifier), actions={Action.FLAG})


def classify(classifier: Classifier, text: str, sensitivity: Sensitivity) -> Suspicion | None:
    if (score := classifier.score(text)) < THRESHOLDS[sensitivity]:
        return None
    explanation = _("It reads like what moderators on this site have marked as spam (score {score} of 100).")
    explanation = explanation.format(score=percent(score))
    # They are the item's own words, so they show nothing of the communities that taught them.
    if words := [f"“{Truncator(word).chars(40)}”" for word in classifier.telling_words(text)]:
        explanation += " " + _("The words that weighed most: {words}.").format(words=", ".join(words))
    return Suspicion(explanation, 0.8 * score, score >= BLATANT)
