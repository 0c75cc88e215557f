from django import forms
from django.utils.translation import gettext_lazy as _

from communities.models import Sanction
from core.web.forms import ServiceForm, TypedField


class SanctionForm(ServiceForm):
    kind = forms.TypedChoiceField(
        label=_("What"),
        choices=[
            (Sanction.BAN.value, _("Ban: no posting, commenting or voting here")),
            (Sanction.MUTE.value, _("Mute: no modmail, reports or requests to join")),
        ],
        coerce=Sanction,
        initial=Sanction.BAN.value,
        widget=forms.RadioSelect,
    )
    days = forms.IntegerField(label=_("Days"), required=False, help_text=_("Leave it empty for good."))
    reason = TypedField(label=_("Reason"), required=False, help_text=_("They will see this."))


class NoteForm(ServiceForm):
    text = TypedField(label=_("New note"), help_text=_("Only this community's moderators see it."))


class JoinForm(ServiceForm):
    message = TypedField(label=_("A few words for the moderators (optional)"), required=False)
