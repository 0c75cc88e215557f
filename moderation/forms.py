from core.forms import ServiceForm, TypedField


class RemovalForm(ServiceForm):
    reason = TypedField(label="Reason (optional)", required=False, help_text="Its author will see this.")
