from django import forms

from core.text import with_plain_line_ends
from core.web.forms import ServiceForm, TypedField


class EditorForm(ServiceForm):
    """What the editor sends when it has no JavaScript."""

    base = forms.IntegerField(widget=forms.HiddenInput)
    title = TypedField(required=False)
    body = TypedField(required=False)
    file = forms.FileField(required=False)

    def clean_body(self) -> str:
        # A browser sends every line end as CRLF.
        return with_plain_line_ends(self.cleaned_data["body"])
