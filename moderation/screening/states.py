"""Whether each screen can work on this site, in words for its moderators and its staff."""

from typing import NamedTuple

from django.conf import settings
from django.utils.translation import gettext as _

from core.models import OutboxEvent
from moderation.screening import learning, toxicity
from moderation.screening.models import Screen, Training


class State(NamedTuple):
    is_working: bool
    note: str = ""
    for_staff: str = ""  # may name files and hosts


def states() -> dict[Screen, State]:
    if not settings.SCREENING_ON:
        off = State(False, _("Screening is off for the whole site."), _("UPTHREAD_SCREENING is set to off."))
        return dict.fromkeys(Screen, off)
    learned = {Screen.CLASSIFIER: _classifier(), Screen.TOXICITY: _toxicity()}
    return dict.fromkeys(Screen, State(True)) | learned


def _classifier() -> State:
    row = Training.objects.defer("weights").first() or Training()
    if is_working := Training.objects.filter(weights__isnull=False).exists():
        words = _(
            "It has learned from {spam} spam decisions, {approved} approvals and {ordinary} ordinary items."
        )
    else:
        words = _(
            "It is silent until the site's moderators have marked {decisions} items as spam (so far {spam}) "
            "and approved {decisions} (so far {approved}), and it has {harmless} harmless items to compare "
            "them with."
        )
    needed = {"decisions": learning.FEWEST_DECISIONS, "harmless": learning.FEWEST_HARMLESS}
    return State(
        is_working, words.format(spam=row.spam, approved=row.approved, ordinary=row.ordinary, **needed)
    )


def _toxicity() -> State:
    if not settings.TOXICITY_MODEL:
        remedy = _("To switch it on, set UPTHREAD_TOXICITY_MODEL to unitary/toxic-bert and restart the site.")
        return State(False, _("It is off: this site has no toxicity model."), remedy)
    waiting = OutboxEvent.objects.filter(consumer=toxicity.QUEUE).count()
    facts = _("Model: {name}. Items waiting: {count}.").format(name=settings.TOXICITY_MODEL, count=waiting)
    match toxicity.last_report():
        case toxicity.WORKING:
            return State(True, for_staff=facts)
        case toxicity.LOADING:
            return State(False, _("The model is loading. New items wait to be checked."), facts)
        case problem:
            note = _("It is not working, and the site's staff can see why. New items wait to be checked.")
            return State(False, note, f"{problem or _('The toxicity worker is not running.')} {facts}")
