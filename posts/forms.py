from typing import Any
from uuid import UUID

from django import forms
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from communities.flair.forms import FlairChoiceForm
from core.web.forms import ServiceForm, TypedField


def body_field(label: StrOrPromise) -> TypedField:
    return TypedField(label=label, required=False, widget=forms.Textarea({"rows": 8}))


class UuidList(forms.Field):
    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> list[UUID]:
        return [forms.UUIDField().clean(one) for one in value or ()]


class BodyForm(ServiceForm):
    body = body_field(_("Your text"))


class MarksForm(FlairChoiceForm):
    nsfw = forms.BooleanField(label=_("Not safe for work"), required=False)
    spoiler = forms.BooleanField(label=_("Spoiler"), required=False)
