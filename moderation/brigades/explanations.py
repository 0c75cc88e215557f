"""An incident in words. They give no name and no time of day, from which a voter could be told."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from core.web.display import span
from moderation.brigades.models import Incident, Sign

REASONS = {
    Sign.NETWORK: gettext_lazy(
        "{accounts} accounts that signed up from one network voted within {lasted}. "
        "That network usually brings {usual} of the people here."
    ),
    Sign.BATCH: gettext_lazy(
        "Of {among} accounts that were made one after another in {made_in}, "
        "{accounts} came back to vote within {lasted}."
    ),
    Sign.NEWCOMERS: gettext_lazy(
        "{accounts} of {among} such votes within {lasted} came from accounts less than {age} old. "
        "New accounts usually cast {usual} of the votes here."
    ),
    Sign.RING: gettext_lazy(
        "{accounts} accounts voted within {lasted}, and have voted in step on {occasions} other occasions."
    ),
    Sign.RAID: gettext_lazy(
        "{accounts} accounts with no other recent vote in this community came within {lasted}, and each "
        "voted down at least {items} things in this thread. Other voters did not."
    ),
}


def reasons(incident: Incident) -> list[str]:
    return [_reason(sign, incident.signs[sign]) for sign in REASONS if sign in incident.signs]


def summary(incident: Incident) -> str:
    if incident.dir > 0:
        return " ".join([_("Upvotes were discounted."), *reasons(incident)])
    return " ".join([_("Downvotes were discounted."), *reasons(incident)])


def _reason(sign: Sign, figures: dict[str, float]) -> str:
    usual = figures.get("usual", 0)
    words = {
        "lasted": _at_most(figures["seconds"]),
        "made_in": _at_most(figures.get("made_in", 0)),
        "age": span(figures.get("days", 0) * 86400),
        "usual": f"{usual:.0%}" if usual >= 0.01 else _("under 1%"),
    }
    return REASONS[sign].format(**figures | words)


def _at_most(seconds: float) -> str:
    """`span` rounds down, which would make "within" untrue."""
    unit = next((unit for unit in (86400, 3600) if seconds >= unit), 60)
    return span(-(-seconds // unit) * unit)
