from django import forms
from django.utils.translation import gettext_lazy as _

from core.web.forms import ServiceForm, TypedField

EDITOR = {"class": "code", "rows": 22, "spellcheck": "false", "autocapitalize": "off", "data-js-rules": ""}


class ConfigForm(ServiceForm):
    config = TypedField(
        label=_("Rules"),
        help_text=_("In Reddit's AutoModerator language, with a line of --- between rules."),
        required=False,
        widget=forms.Textarea(EDITOR),
    )
