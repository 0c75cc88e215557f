from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandParser
from django.db import connection
from django.urls import reverse

from accounts.first_administrator import issue_setup_link
from articles.pages.upkeep import follow_site
from communities.models import Community
from ops import preflight
from ops.demo.loader import load_demo


class Command(BaseCommand):
    help = (
        "Migrate and collect static files. Prints the path that creates the first administrator, if needed."
    )
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--demo", action="store_true", help="fill an empty site with sample discussions")
        parser.add_argument("--no-setup-link", action="store_true", help="leave the last link as it is")

    def handle(self, *, demo: bool, no_setup_link: bool, **options: Any) -> None:
        preflight.require_usable_settings()
        preflight.require_usable_postgres()
        for warning in preflight.warnings():
            self.stderr.write(warning)
        call_command("collectstatic", interactive=False, verbosity=0, skip_checks=True)
        with _one_machine_at_a_time():
            call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
            follow_site()
            if demo and Community.objects.exists():
                self.stderr.write("The site already has communities, so the demo was not added.")
            elif demo:
                load_demo()
            if not no_setup_link and (secret := issue_setup_link()):
                self.stdout.write(reverse("setup", args=[secret]))


@contextmanager
def _one_machine_at_a_time() -> Iterator[None]:
    # In a transaction of its own connection, the lock also holds through a pooler.
    with closing(connection.copy()) as other, other.cursor() as cursor:
        cursor.execute("BEGIN; SELECT pg_advisory_xact_lock(hashtext('prepare the site'))")
        yield
