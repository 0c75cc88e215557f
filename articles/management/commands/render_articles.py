from typing import Any

from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandError
from rich.console import Console
from rich.progress import track

from articles.models import Article
from articles.pages.upkeep import delete_strays, refresh
from articles.rerendering import render_again


class Command(BaseCommand):
    help = "Render every article again, and replace its page. Safe while the site runs."

    def handle(self, **options: Any) -> None:
        # A changed template may name a changed stylesheet.
        call_command("collectstatic", interactive=False, verbosity=0, skip_checks=True)
        ids = list(Article.objects.order_by("-pk").values_list("pk", flat=True))
        console = Console(file=self.stderr._out)
        try:
            for pk in track(ids, "Rendering", console=console, disable=not console.is_terminal):
                render_again(pk)
                refresh(pk)
            strays = delete_strays()
        except OSError as error:
            raise CommandError(f"Cannot write to the storage for articles: {error}") from error
        self.stdout.write(f"Articles rendered: {len(ids):,}")
        if strays:
            self.stdout.write(f"Pages of unknown articles deleted: {strays:,}")
