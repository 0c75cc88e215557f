from django import forms

from core.forms import ServiceForm, TypedField


def _password(label: str, autocomplete: str, help_text: str = "") -> TypedField:
    return TypedField(
        label=label, help_text=help_text, widget=forms.PasswordInput({"autocomplete": autocomplete})
    )


def _username(help_text: str = "") -> TypedField:
    attrs = {"autocomplete": "username", "autocapitalize": "none", "autofocus": True}
    return TypedField(help_text=help_text, widget=forms.TextInput(attrs))


class LoginForm(ServiceForm):
    username = _username()
    password = _password("Password", "current-password")


class SignUpForm(ServiceForm):
    username = _username("3 to 20 letters, digits, hyphens or underscores.")
    password = _password("Password", "new-password", "At least 8 characters.")
    email = TypedField(label="Email (optional)", required=False, widget=forms.EmailInput)


class PasswordForm(ServiceForm):
    old_password = _password("Current password", "current-password")
    new_password = _password("New password", "new-password", "At least 8 characters.")


class TokenForm(ServiceForm):
    name = TypedField(label="What is it for?", required=False)
