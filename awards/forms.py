from django.utils.translation import gettext_lazy as _

from core.web.forms import ServiceForm, TypedField


class GiftForm(ServiceForm):
    award = TypedField(error_messages={"required": _("Choose an award.")})
