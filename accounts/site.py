"""What staff decide about the site as a whole, and the invitations that its sign-up mode can ask for."""

import secrets
from datetime import timedelta

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import SITE_TAG, Invitation, SignUpMode, Site, User
from accounts.selectors import digest_of
from core.caches.caching import Cache
from core.refusals import NotAllowed
from core.text import tidy_line

SITE: Cache[Site] = Cache("site", seconds=300, shared=True)
INVITATION_LASTS = timedelta(days=14)


def current_site() -> Site:
    return SITE.get("", load_site, tag=SITE_TAG)


def load_site() -> Site:
    return Site.objects.first() or Site()


def template_context(request: HttpRequest) -> dict[str, object]:
    return {"site": current_site(), "sends_mail": settings.SENDS_MAIL}


def invite(*, actor: User) -> str:
    if not actor.is_staff:
        raise NotAllowed(_("Only site staff can invite people."))
    code = secrets.token_hex(12)
    Invitation.objects.create(
        digest=digest_of(code), inviter=actor, expires_at=timezone.now() + INVITATION_LASTS
    )
    return code


def withdraw_invitations(invitations: QuerySet[Invitation]) -> None:
    invitations.filter(guest=None).delete()


def require_sign_ups() -> None:
    if current_site().sign_up == SignUpMode.CLOSED:
        raise NotAllowed(_("This site is not taking new accounts."))


def admit(user: User, invitation: str) -> None:
    """Spend the invitation, if one is needed. It rolls back with the account."""
    if current_site().sign_up != SignUpMode.INVITATION:
        return
    # People paste the whole link as often as its code.
    if not (code := tidy_line(invitation).rpartition("=")[2].lower()):
        raise NotAllowed(_("This site takes new accounts by invitation only."))
    unused = Invitation.objects.filter(digest=digest_of(code), guest=None, expires_at__gt=timezone.now())
    if not unused.filter(inviter__in=User.objects.filter(is_active=True)).update(guest=user):
        raise ValidationError({"invitation": _("That invitation is wrong, used or out of date.")})
