"""The mail that a worker sends. Staff can read events, so a link is made only as it is sent."""

import smtplib
from dataclasses import dataclass

from django.conf import settings
from django.core.mail import EmailMessage
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.security.links import CONFIRMATION, RESET
from accounts.site import current_site
from core.events import Event, TryLater


@dataclass(frozen=True)
class ConfirmationAsked(Event):
    user_id: int


@dataclass(frozen=True)
class ResetAsked(Event):
    user_id: int


def send_links(events: list[ConfirmationAsked | ResetAsked]) -> None:
    for event in events:
        user = User.objects.get(pk=event.user_id)
        if not (user.email and user.is_active and settings.SENDS_MAIL):
            continue
        if isinstance(event, ResetAsked):
            subject, path = _("Reset your password"), reverse("reset-password", args=[RESET.secret_for(user)])
            opening = _("To choose a new password for {name} on {site}, open this link:")
        else:
            subject = _("Confirm your address")
            path = reverse("confirm-email", args=[CONFIRMATION.secret_for(user)])
            opening = _("To confirm that this address belongs to {name} on {site}, open this link:")
        site = current_site().name
        closing = _("It works for a day. If you did not ask for it, you can ignore this message.")
        paragraphs = opening.format(name=user.username, site=site), settings.SITE_URL + path, closing
        send(f"{subject} · {site}", "\n\n".join(paragraphs), user.email)


def send(subject: str, text: str, address: str, headers: dict[str, str] | None = None) -> None:
    """For a consumer: each failure becomes what the outbox should do about it."""
    try:
        EmailMessage(subject, text, to=[address], headers=headers).send()
    except (smtplib.SMTPRecipientsRefused, smtplib.SMTPResponseException) as error:
        refusals = getattr(error, "recipients", None)
        code = min(code for code, _words in refusals.values()) if refusals else getattr(error, "smtp_code", 0)
        if code < 500:  # as greylisting answers
            raise TryLater(error) from error
        raise  # which parks the event, where staff see it
    except smtplib.SMTPNotSupportedError:
        raise
    except OSError as error:
        raise ConnectionError(f"the mail server: {error}") from error
