from django import forms
from django.utils.translation import gettext_lazy as _

from communities.models import MODERATORS_CHOOSE, Access, PostKinds, RuleKind
from communities.rules import MAX_RULES
from core.web.forms import ServiceForm, TypedField


class DescriptionForm(ServiceForm):
    title = TypedField(label=_("Title"), required=False, help_text=_("A few words on what it is about."))
    description = TypedField(
        label=_("Description"),
        required=False,
        widget=forms.Textarea({"rows": 5}),
        help_text=_("Markdown works here."),
    )
    access = forms.ChoiceField(
        label=_("Access"),
        choices=[(access.value, access.label) for access in MODERATORS_CHOOSE],
        initial=Access.PUBLIC,
        widget=forms.RadioSelect,
    )


class SettingsForm(DescriptionForm):
    summary = TypedField(label=_("Summary"), required=False, help_text=_("A sentence or two of plain text."))
    post_kinds = forms.ChoiceField(label=_("It takes"), choices=PostKinds, required=False)
    nsfw = forms.BooleanField(label=_("Mark every new post NSFW"), required=False)
    flair_required = forms.BooleanField(label=_("Every post needs a flair"), required=False)
    public_log = forms.BooleanField(label=_("Readers can see the mod log"), required=False)

    field_order = ["title", "summary"]


class NewCommunityForm(DescriptionForm):
    name = TypedField(
        label=_("Name"), help_text=_("3 to 21 letters, digits or underscores. It cannot be changed later.")
    )

    field_order = ["name"]


class RuleForm(ServiceForm):
    title = TypedField(label=_("Rule"), required=False)
    description = TypedField(label=_("Details"), required=False, widget=forms.Textarea({"rows": 2}))
    kind = forms.ChoiceField(label=_("Applies to"), choices=RuleKind, initial=RuleKind.ALL, required=False)


RuleFormSet = forms.formset_factory(RuleForm, extra=3, max_num=MAX_RULES)


class MemberForm(ServiceForm):
    username = TypedField(label=_("Username"), widget=forms.TextInput({"autocapitalize": "none"}))
