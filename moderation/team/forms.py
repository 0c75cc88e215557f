from django import forms
from django.utils.translation import gettext_lazy as _

from communities.forms import MemberForm
from communities.models import Permission
from core.web.forms import ServiceForm


class PermissionsForm(ServiceForm):
    permissions = forms.MultipleChoiceField(
        label=_("Permissions"), choices=Permission, required=False, widget=forms.CheckboxSelectMultiple
    )


class InvitationForm(PermissionsForm, MemberForm):
    pass
