from django.apps import AppConfig
from django.core.signals import request_started
from django.utils.module_loading import autodiscover_modules
from django.utils.translation import gettext_lazy as _

from core.postgres.connections import trust_quiet_connection
from core.web.converters import register_converters


class CoreConfig(AppConfig):
    name = "core"
    verbose_name = _("Operations")

    def ready(self) -> None:
        autodiscover_modules("events")
        register_converters()
        request_started.connect(trust_quiet_connection)
