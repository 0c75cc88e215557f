from django.utils.translation import gettext_lazy as _

from core.forms import ServiceForm, TypedField


class RemovalForm(ServiceForm):
    reason = TypedField(
        label=_("Reason (optional)"), required=False, help_text=_("Its author will see this.")
    )
