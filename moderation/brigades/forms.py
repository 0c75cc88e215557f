from django import forms
from django.utils.translation import gettext_lazy as _

from core.web.forms import ServiceForm


class TuningForm(ServiceForm):
    enabled = forms.BooleanField(label=_("Find vote brigades and discount their votes"), required=False)
    min_accounts = forms.IntegerField(
        label=_("The fewest accounts that make a brigade"),
        help_text=_("From 5 to 100. Raise it if you often have to restore votes."),
    )
    new_days = forms.IntegerField(
        label=_("Days for which an account is new"),
        help_text=_("From 1 to 30. New accounts stand out only where they are usually few."),
    )
