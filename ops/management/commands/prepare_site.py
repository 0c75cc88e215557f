from typing import Any

from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import OperationalError, connection
from django.urls import reverse

from accounts.services import issue_setup_link
from articles.pages.upkeep import follow_site
from communities.models import Community
from ops.demo.loader import load_demo


class Command(BaseCommand):
    help = (
        "Migrate and collect static files. Prints the path that creates the first administrator, if needed."
    )
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--demo", action="store_true", help="fill an empty site with sample discussions")

    def handle(self, *, demo: bool, **options: Any) -> None:
        try:
            connection.ensure_connection()
        except OperationalError as error:
            raise CommandError(f"Cannot reach PostgreSQL: {error}") from error
        call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
        call_command("collectstatic", interactive=False, verbosity=0, skip_checks=True)
        follow_site()
        if demo and Community.objects.exists():
            self.stderr.write("The site already has communities, so the demo was not added.")
        elif demo:
            load_demo()
        if secret := issue_setup_link():
            self.stdout.write(reverse("setup", args=[secret]))
