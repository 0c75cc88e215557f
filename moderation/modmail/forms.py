from django import forms
from django.utils.translation import gettext_lazy as _

from core.web.forms import ServiceForm, TypedField


class AnswerForm(ServiceForm):
    body = TypedField(label=_("Message"), widget=forms.Textarea({"rows": 5}))


class ModmailForm(AnswerForm):
    subject = TypedField(label=_("Subject"))

    field_order = ["to", "subject"]


class TeamMailForm(ModmailForm):
    to = TypedField(
        label=_("To"), required=False, help_text=_("A username. Leave it empty to write to the team.")
    )
