from django.contrib.auth.hashers import make_password

from accounts.models import ROBOT_NAME, User


def automoderator() -> User:
    """The account that automatic acts are made under. Nobody can log in to it."""
    defaults = {"is_active": False, "password": lambda: make_password(None)}
    return User.objects.get_or_create(username=ROBOT_NAME, defaults=defaults)[0]
