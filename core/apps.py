from django.apps import AppConfig

from core.converters import register_converters


class CoreConfig(AppConfig):
    name = "core"
    verbose_name = "Operations"

    def ready(self) -> None:
        register_converters()
