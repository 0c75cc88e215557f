from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from core.web.forms import ServiceForm
from moderation.screening.models import Action, Screen, Sensitivity
from moderation.screening.suspicions import Setting, Settings

PURPOSES = {
    Screen.LINKS: _(
        "Many links with few words, or one person linking to the same site in thread after thread."
    ),
    Screen.REPEATS: _(
        "The same text in several threads, or from several accounts. Short phrases do not count."
    ),
    Screen.VELOCITY: _("An account that is a few days old at most, and posts a great deal within minutes."),
    Screen.CLASSIFIER: _("Learns from what moderators across the site mark as spam, and what they approve."),
    Screen.TOXICITY: _("A model looks for insults, threats and hate, a few seconds after an item appears."),
}


class ScreeningForm(ServiceForm):
    def __init__(self, *args: Any, chosen: Settings, **options: Any) -> None:
        super().__init__(*args, **options)
        for screen, setting in chosen.items():
            self.fields[f"{screen}_action"] = forms.ChoiceField(
                label=_("Action"), choices=Action.choices, initial=setting.action
            )
            self.fields[f"{screen}_sensitivity"] = forms.ChoiceField(
                label=_("Sensitivity"), choices=Sensitivity.choices, initial=setting.sensitivity
            )

    def fields_of(self, screen: Screen) -> list[forms.BoundField]:
        return [self[f"{screen}_{part}"] for part in Setting._fields]

    def changes(self) -> dict[str, dict[str, str]]:
        return {
            screen: {part: self.cleaned_data[f"{screen}_{part}"] for part in Setting._fields}
            for screen in Screen.values
        }
