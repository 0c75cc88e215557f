from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from accounts.preferences import CommentSort, Nsfw, PostSort, Theme, View
from core.web.forms import ServiceForm, TypedField


def _current_password(label: StrOrPromise = _("Your password")) -> TypedField:
    return TypedField(label=label, widget=forms.PasswordInput({"autocomplete": "current-password"}))


def _new_password(label: StrOrPromise = _("New password")) -> TypedField:
    widget = forms.PasswordInput({"autocomplete": "new-password"})
    return TypedField(label=label, help_text=_("At least 8 characters."), widget=widget)


def _username(label: StrOrPromise = _("Username"), **options: Any) -> TypedField:
    attrs = {"autocomplete": "username", "autocapitalize": "none", "autofocus": True}
    return TypedField(label=label, widget=forms.TextInput(attrs), **options)


def _code(help_text: StrOrPromise = _("From your authenticator app, or a recovery code.")) -> TypedField:
    widget = forms.TextInput({"autocomplete": "one-time-code", "autocapitalize": "none"})
    return TypedField(label=_("Code"), help_text=help_text, widget=widget)


class LoginForm(ServiceForm):
    username = _username()
    password = _current_password(_("Password"))


class CodeForm(ServiceForm):
    code = _code()
    code.widget.attrs["autofocus"] = True


class SignUpForm(ServiceForm):
    username = _username(help_text=_("3 to 20 letters, digits, hyphens or underscores."))
    password = _new_password(_("Password"))
    email = TypedField(
        label=_("Email (optional)"), help_text=_("Never shown."), required=False, widget=forms.EmailInput
    )


class InvitedSignUpForm(SignUpForm):
    invitation = TypedField(label=_("Invitation code"), help_text=_("This site's staff give them out."))


class PasswordForm(ServiceForm):
    old_password = _current_password(_("Current password"))
    new_password = _new_password()


class ForgottenPasswordForm(ServiceForm):
    account = _username(_("Username or email"))


class ResetForm(ServiceForm):
    new_password = _new_password()


class EmailForm(ServiceForm):
    email = TypedField(
        label=_("Email"), help_text=_("Empty it to remove it."), required=False, widget=forms.EmailInput
    )
    password = _current_password()


class TurnOnForm(ServiceForm):
    code = _code(_("The six digits that the app now shows."))
    password = _current_password()


class BothFactorsForm(ServiceForm):
    password = _current_password()
    code = _code()


class DeletionForm(BothFactorsForm):
    erase_writing = forms.BooleanField(label=_("Erase my posts, comments and messages too"), required=False)

    field_order = ["erase_writing"]


class PreferencesForm(ServiceForm):
    about = TypedField(
        label=_("About you"),
        help_text=_("A line or two for your profile."),
        required=False,
        widget=forms.Textarea({"rows": 2}),
    )
    theme = forms.ChoiceField(label=_("Theme"), choices=Theme, widget=forms.RadioSelect)
    view = forms.ChoiceField(label=_("Listings"), choices=View, widget=forms.RadioSelect)
    post_sort = forms.ChoiceField(label=_("Sort posts by"), choices=PostSort)
    comment_sort = forms.ChoiceField(label=_("Sort comments by"), choices=CommentSort)
    nsfw = forms.ChoiceField(label=_("Posts marked NSFW"), choices=Nsfw, widget=forms.RadioSelect)
    shortcuts = forms.BooleanField(label=_("Use keyboard shortcuts"), required=False)


class TokenForm(ServiceForm):
    name = TypedField(label=_("What is it for?"), required=False)
