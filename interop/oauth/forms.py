from django import forms
from django.utils.translation import gettext_lazy as _

from core.web.forms import ServiceForm, TypedField
from interop.oauth.models import AppKind


class AppForm(ServiceForm):
    name = TypedField(label=_("Name"))
    kind = forms.ChoiceField(
        label=_("Kind"),
        help_text=_(
            "A script is a bot that logs in as you. A web app runs on a server and asks other people for "
            "access. An installed app does so from their own devices, and has no secret."
        ),
        choices=AppKind,
        initial=AppKind.SCRIPT,
        widget=forms.RadioSelect,
    )
    redirect_uri = TypedField(
        label=_("Redirect address"),
        help_text=_("Where people return to after allowing the app. A script with a password needs none."),
        required=False,
        widget=forms.TextInput({"inputmode": "url", "autocapitalize": "none"}),
    )
