from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from moderation.screening import toxicity


class Command(BaseCommand):
    help = "Rate new posts and comments for toxicity until stopped. The site starts this by itself."
    requires_system_checks = []  # they import every view

    def handle(self, **options: Any) -> None:
        if not settings.TOXICITY_MODEL:
            raise CommandError("Set UPTHREAD_TOXICITY_MODEL, for the site as well as for this command.")
        toxicity.serve()
