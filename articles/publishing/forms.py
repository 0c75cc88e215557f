from django import forms
from django.utils.translation import gettext_lazy as _

from core.web.forms import TypedField
from posts.forms import MarksForm


class PublishForm(MarksForm):
    community = TypedField(
        label=_("Community"),
        required=False,
        help_text=_("Leave this empty to publish on your own profile."),
        widget=forms.TextInput({"list": "places", "autocapitalize": "off", "autocomplete": "off"}),
    )
    metered = forms.BooleanField(label=_("Metered: only the opening is free"), required=False)

    field_order = ["community", "flair_id", "metered"]
