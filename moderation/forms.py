from django import forms
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from accounts.preferences import CommentSort
from communities.models import Community
from communities.rules import rules_for
from core.ids import Kind
from core.web.forms import ServiceForm, TypedField


class CitingForm(ServiceForm):
    rule = TypedField(label=_("Which rule does it break?"), required=False, widget=forms.RadioSelect)

    def offer_rules(self, community: Community, kind: Kind, otherwise: StrOrPromise) -> None:
        if rules := [(one.title, one.violation or one.title) for one in rules_for(community, kind)]:
            self.fields["rule"].widget.choices = [*rules, ("", otherwise)]
        else:
            del self.fields["rule"]


class RemovalForm(CitingForm):
    reason = TypedField(
        label=_("Reason (optional)"), required=False, help_text=_("Its author will see this.")
    )
    spam = forms.BooleanField(label=_("It is spam: do not tell its author"), required=False)


class ReportForm(CitingForm):
    reason = TypedField(label=_("What is wrong?"), required=False)


class SortForm(ServiceForm):
    sort = forms.ChoiceField(
        label=_("Its comments open sorted by"),
        choices=[("", _("Each reader's choice")), *CommentSort.choices],
        required=False,
    )
