from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class AutomodConfig(AppConfig):
    name = "moderation.automod"
    verbose_name = _("AutoModerator")
