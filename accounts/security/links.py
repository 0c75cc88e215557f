"""The secrets in the links that confirm an address and reset a password. Neither is stored."""

from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.utils.http import base36_to_int, int_to_base36
from django.utils.translation import gettext as _

from accounts.models import User
from core.refusals import NotFound


class Links(PasswordResetTokenGenerator):
    """One stops working when the password or the address changes, or the person logs in."""

    def secret_for(self, user: User) -> str:
        return f"{int_to_base36(user.pk)}-{self.make_token(user)}"

    def owner_of(self, secret: str, *, lock: bool = False) -> User:
        number, _dash, token = secret.strip().partition("-")
        users = User.objects.select_for_update(no_key=True) if lock else User.objects.all()
        try:
            user = users.filter(pk=base36_to_int(number), is_active=True).first()
        except ValueError:
            user = None
        if not (user and token.isascii() and self.check_token(user, token)):
            raise NotFound(
                _("This link has been used, or is more than a day old. Ask for a new one."), code="link"
            )
        return user


class ConfirmationLinks(Links):
    key_salt = "accounts.links.ConfirmationLinks"  # another would void the links already sent

    def _make_hash_value(self, user: User, timestamp: int) -> str:
        return f"{user.pk} {user.email} {timestamp}"


RESET, CONFIRMATION = Links(), ConfirmationLinks()
