from typing import Any
from uuid import UUID

from django import forms
from django.utils.translation import gettext_lazy as _

from core.media import images, videos
from core.web.display import span
from core.web.forms import TypedField
from posts.forms import MarksForm, UuidList, body_field
from posts.polls import OPTIONS, USUAL_DAYS

KINDS = {"text": _("Text"), "link": _("Link"), "media": _("Images or video"), "poll": _("Poll")}


class Files(forms.FileInput):
    allow_multiple_selected = True


class PostForm(MarksForm):
    kind = forms.ChoiceField(choices=KINDS, required=False)
    # The service asks for it, so that files can be added before there is one.
    title = TypedField(label=_("Title"), required=False, widget=forms.TextInput({"required": True}))
    body = body_field(_("Text (optional)"))
    url = TypedField(label=_("Address"), required=False, widget=forms.TextInput({"inputmode": "url"}))
    file = forms.Field(
        label=_("Files"),
        required=False,
        help_text=_(
            "Up to 20 images of 30 MB each, or one video of 500 MB and 15 minutes. "
            "Location and camera details are removed."
        ),
        widget=Files(
            {
                "accept": "image/*,video/*,.heic,.heif,.mov",
                "data-js-image-bytes": images.MAX_BYTES,
                "data-js-video-bytes": videos.MAX_BYTES,
            }
        ),
    )
    media_id = UuidList(required=False)
    days = forms.TypedChoiceField(label=_("Closes after"), coerce=int, initial=USUAL_DAYS, required=False)

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["days"].choices = [(n, span(n * 86400)) for n in (1, 2, 3, 5, 7, 14, 28)]  # type: ignore[attr-defined]
        self.option_names = [f"option_{number}" for number in range(1, OPTIONS.stop)]
        for number, name in enumerate(self.option_names, 1):
            self.fields[name] = TypedField(
                label=_("Option {number}").format(number=number),
                required=False,
                widget=forms.TextInput({"placeholder": " "}),
            )

    def post(self, media_ids: list[UUID]) -> dict[str, Any]:
        """For `create_post`. What was left on the tab of another kind is not part of it."""
        typed = self.cleaned_data
        options = [typed[name] for name in self.option_names]
        poll = {"options": options, "days": typed["days"] or USUAL_DAYS}
        subjects: dict[str, tuple[str, Any]] = {
            "link": ("url", typed["url"].strip()),
            "media": ("media_ids", media_ids),
            "poll": ("poll", poll if typed["kind"] or any(options) else None),
        }
        post = dict(subject for kind, subject in subjects.items() if typed["kind"] in {"", kind})
        if media_ids and "media_ids" not in post:
            message = _("There are files under “Images or video”. Post from there, or untick them.")
            raise forms.ValidationError(message)
        if typed["kind"] in subjects and not any(post.values()):
            is_link = typed["kind"] == "link"
            raise forms.ValidationError(
                {"url": _("Enter an address.")} if is_link else {"file": _("Choose a file.")}
            )
        return post | {name: typed.get(name) for name in ("title", "body", "flair_id", "nsfw", "spoiler")}
