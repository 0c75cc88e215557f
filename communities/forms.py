from django import forms
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from communities.models import MODERATORS_CHOOSE, Access, Colour, Flair, FlairKind, PostKinds, RuleKind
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


class FlairForm(ServiceForm):
    kind = forms.ChoiceField(
        label=_("For"), choices=FlairKind, initial=FlairKind.POST, widget=forms.RadioSelect
    )
    text = TypedField(label=_("Text"))
    colour = forms.ChoiceField(label=_("Colour"), choices=Colour)
    moderators_only = forms.BooleanField(label=_("Only moderators can give it"), required=False)
    editable = forms.BooleanField(label=_("An app can reword it for whoever takes it"), required=False)
    css_class = TypedField(
        label=_("CSS class (optional)"),
        required=False,
        help_text=_("Only AutoModerator and bots look at it."),
    )
    reddit_id = forms.UUIDField(
        label=_("Template id on Reddit (optional)"),
        required=False,
        help_text=_("With it, AutoModerator rules that you bring from Reddit find this flair."),
    )


class FlairChoiceForm(ServiceForm):
    flair_id = forms.UUIDField(label=_("Flair"), required=False, widget=forms.RadioSelect)

    def offer(self, flair: list[Flair], *, required: bool = False) -> None:
        if not flair:
            del self.fields["flair_id"]
            return
        chips = [(f.id, format_html('<bdi class="chip {}">{}</bdi>', f.colour, f.text)) for f in flair]
        self.fields["flair_id"].widget.choices = chips if required else [("", _("None")), *chips]


class UserFlairForm(FlairChoiceForm):
    username = TypedField(label=_("Whose"), help_text=_("As a moderator, you can set anyone's."))
