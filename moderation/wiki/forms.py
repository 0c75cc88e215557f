from django import forms
from django.utils.translation import gettext_lazy as _

from core.text import with_plain_line_ends
from core.web.forms import ServiceForm, TypedField


def _moderators_only() -> forms.BooleanField:
    return forms.BooleanField(label=_("Only moderators can read it"), required=False)


class NameForm(ServiceForm):
    page = TypedField(
        label=_("Name"),
        help_text=_("Such as faq or guides/brewing. The page called index is the wiki's front page."),
        widget=forms.TextInput({"autocapitalize": "none", "autofocus": True}),
    )


class EditForm(ServiceForm):
    body = TypedField(label=_("Text"), required=False, widget=forms.Textarea({"rows": 18}))
    reason = TypedField(label=_("Reason for the change (optional)"), required=False)
    moderators_only = _moderators_only()
    # A text field, so that a draft in the browser keeps the revision that it was begun from.
    previous = forms.IntegerField(widget=forms.TextInput({"hidden": True}))
    # After a conflict: the revision that the writer has been shown, and may replace.
    seen = forms.IntegerField(required=False, widget=forms.HiddenInput)

    def clean_body(self) -> str:
        """A browser sends every line end as CR LF."""
        return with_plain_line_ends(self.cleaned_data["body"])


class SettingsForm(ServiceForm):
    moderators_only = _moderators_only()
    listed = forms.BooleanField(label=_("Show it in the list of pages"), required=False)
