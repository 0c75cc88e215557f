"""What the pages with an editor share: its Preview button, and the descriptions of its uploads."""

from collections.abc import Iterable
from uuid import UUID

from accounts.models import User
from core.web.forms import ServiceForm
from posts import authorship
from posts.media import uploads


def previewed(form: ServiceForm, actor: User) -> bool:
    """Without JavaScript, the Preview button sends the form, which comes back with its text rendered."""
    if "preview" not in form.data:
        return False
    with form.catching_errors():
        form.preview = authorship.preview(actor=actor, body=form.cleaned_data["body"])
    return True


def save_descriptions(form: ServiceForm, actor: User, media_ids: Iterable[UUID]) -> None:
    for pk in media_ids:
        if (alt := form.data.get(f"alt_{pk}")) is not None:
            uploads.describe(actor=actor, media_id=pk, alt=alt)
