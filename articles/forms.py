from django import forms
from django.utils.translation import gettext_lazy as _

from articles.models import MOST_CLAPS
from core.web.forms import ServiceForm


class ClapForm(ServiceForm):
    claps = forms.IntegerField(
        label=_("Your claps"), widget=forms.NumberInput({"min": 0, "max": MOST_CLAPS, "inputmode": "numeric"})
    )
