"""Which notices a person wants by email, and the link that stops them all."""

from collections.abc import Collection

from django.core.signing import BadSignature, Signer
from django.utils.translation import gettext as _

from accounts.models import User
from core.ratelimits import throttle
from core.refusals import NotFound
from inbox.models import MailChoice, NoticeType


def mailed_types(user: User) -> list[str]:
    return MailChoice.objects.filter(user=user).values_list("types", flat=True).first() or []


def choose_mail(*, actor: User, types: Collection[str]) -> None:
    throttle("edit", actor.pk)
    chosen = [name for name in NoticeType.values if name in types]
    MailChoice.objects.update_or_create({"types": chosen}, user=actor)


def unsubscribe(*, secret: str) -> None:
    MailChoice.objects.filter(user=subscriber(secret)).update(types=[])


def secret_for(user: User) -> str:
    """It never expires, since an old email has to work too. It can do nothing else."""
    return _signer().sign(str(user.pk))


def subscriber(secret: str) -> int:
    try:
        return int(_signer().unsign(secret))
    except BadSignature as error:
        raise NotFound(
            _("This link is not whole. You can also stop the emails in your settings."), code="link"
        ) from error


def _signer() -> Signer:
    return Signer(salt="inbox.unsubscribe", sep=".")
