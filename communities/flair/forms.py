from django import forms
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from communities.models import Colour, Flair, FlairKind
from core.web.forms import ServiceForm, TypedField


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
