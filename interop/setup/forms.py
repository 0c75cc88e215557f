import json
from typing import Any

from django import forms
from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from core.web.forms import ServiceForm


class JsonFile(forms.FileField):
    def clean(self, data: Any, initial: Any = None) -> Any:
        if not (file := super().clean(data, initial)):
            return None
        if file.size > (most := settings.DATA_UPLOAD_MAX_MEMORY_SIZE):
            raise ValidationError(_("That file is larger than {most:g} MB.").format(most=most / 2**20))
        try:
            return json.load(file)
        except (ValueError, RecursionError) as error:
            raise ValidationError(_("That is not one JSON document: {error}").format(error=error)) from error


class SetupForm(ServiceForm):
    rules = JsonFile(label=_("Rules"), required=False)
    post_flair = JsonFile(label=_("Post flair"), required=False)
    user_flair = JsonFile(label=_("User flair"), required=False)
