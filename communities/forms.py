from django import forms

from communities.models import Access
from communities.services import MAX_RULES
from core.forms import ServiceForm, TypedField


class SettingsForm(ServiceForm):
    title = TypedField(required=False, help_text="A few words on what it is about.")
    description = TypedField(
        required=False, widget=forms.Textarea({"rows": 5}), help_text="Markdown works here."
    )
    access = forms.ChoiceField(choices=Access, initial=Access.PUBLIC, widget=forms.RadioSelect)


class NewCommunityForm(SettingsForm):
    name = TypedField(help_text="3 to 21 letters, digits or underscores. It cannot be changed later.")

    field_order = ["name"]


class RuleForm(ServiceForm):
    title = TypedField(label="Rule", required=False)
    description = TypedField(label="Details", required=False, widget=forms.Textarea({"rows": 2}))


RuleFormSet = forms.formset_factory(RuleForm, extra=3, max_num=MAX_RULES)


class MemberForm(ServiceForm):
    username = TypedField(widget=forms.TextInput({"autocapitalize": "none"}))
