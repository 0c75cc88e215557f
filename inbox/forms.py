from django import forms
from django.utils.translation import gettext_lazy as _

from core.web.forms import ServiceForm, TypedField
from inbox.models import NoticeType
from posts.forms import body_field


class MessageForm(ServiceForm):
    body = body_field(_("Your message"))


class ComposeForm(MessageForm):
    to = TypedField(
        label=_("To"),
        required=False,
        help_text=_("A username."),
        widget=forms.TextInput({"required": True, "autocapitalize": "none", "spellcheck": "false"}),
    )

    subject = TypedField(label=_("Subject (optional)"), required=False)

    field_order = ["to", "subject", "body"]


class MailForm(ServiceForm):
    types = forms.MultipleChoiceField(
        label=_("Email me about"), choices=NoticeType, required=False, widget=forms.CheckboxSelectMultiple
    )
