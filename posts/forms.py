from django import forms

from core.forms import ServiceForm, TypedField
from core.images import MAX_BYTES


def body_field(label: str, rows: int) -> TypedField:
    widget = forms.Textarea({"rows": rows})
    return TypedField(label=label, required=False, widget=widget, help_text="Markdown works here.")


class PostForm(ServiceForm):
    title = TypedField(widget=forms.TextInput({"autofocus": True}))
    body = body_field("Text (optional)", rows=8)
    url = TypedField(label="Link (optional)", required=False, widget=forms.TextInput({"inputmode": "url"}))
    file = forms.FileField(
        label="Or an image",
        required=False,
        help_text="JPEG, PNG, GIF, WebP or AVIF, up to 30 MB. Its location and camera details are removed.",
        widget=forms.FileInput({"accept": "image/*", "data-js-max-bytes": MAX_BYTES}),
    )
    media_id = forms.UUIDField(required=False, widget=forms.HiddenInput)
    nsfw = forms.BooleanField(label="Not safe for work", required=False)


class BodyForm(ServiceForm):
    body = body_field("Your text", rows=8)
