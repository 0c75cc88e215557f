from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from core.recount import recount
from votes.tally import tally_all


class Command(BaseCommand):
    help = "Check every counter against the rows that it counts, and repair it. Safe while the site runs."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--check", action="store_true", help="change nothing; exit 1 on any difference")

    def handle(self, *, check: bool, **options: Any) -> None:
        count = 0
        for difference in recount(repair=not check):
            self.stdout.write(str(difference))
            count += 1
        if check and count:
            raise CommandError(f"Wrong counters: {count}. Run recount without --check to repair them.")
        if not check:
            tally_all()
        self.stdout.write(f"Repaired counters: {count}." if count else "Every counter is right.")
