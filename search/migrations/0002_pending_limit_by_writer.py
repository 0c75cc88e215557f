from django.contrib.postgres.indexes import GinIndex
from django.db import migrations

MODELS = ("postentry", "commententry", "communityentry")


class Migration(migrations.Migration):
    """An index's own limit would override the one that each writer now sets. Nothing is rebuilt."""

    dependencies = [("search", "0001_initial")]

    operations = [
        migrations.RunSQL(
            f"ALTER INDEX {model}_lexemes RESET (gin_pending_list_limit)",
            f"ALTER INDEX {model}_lexemes SET (gin_pending_list_limit = 2048)",
            state_operations=[
                migrations.RemoveIndex(model, f"{model}_lexemes"),
                migrations.AddIndex(model, GinIndex(fields=["lexemes"], name=f"{model}_lexemes")),
            ],
        )
        for model in MODELS
    ]
