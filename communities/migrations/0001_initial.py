import django.db.models.deletion
import django.db.models.functions.text
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

from core.ids import start_ids_at_random


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Community",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=50)),
                ("title", models.CharField(blank=True, max_length=100)),
                ("description", models.TextField(blank=True)),
                ("description_html", models.TextField(blank=True)),
                (
                    "access",
                    models.CharField(
                        choices=[
                            ("public", "Public: anyone can read and post"),
                            ("restricted", "Restricted: anyone can read and comment, approved users post"),
                            ("private", "Private: only approved users can read"),
                        ],
                        default="public",
                        max_length=10,
                    ),
                ),
                ("is_imported", models.BooleanField(default=False, verbose_name="imported")),
                ("subscriber_count", models.IntegerField(default=0, verbose_name="subscribers")),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="created"),
                ),
            ],
            options={
                "verbose_name_plural": "communities",
                "indexes": [models.Index(fields=["subscriber_count", "id"], name="community_directory")],
                "constraints": [
                    models.UniqueConstraint(
                        django.db.models.functions.text.Upper("name"), name="community_name_unique"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Rule",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveSmallIntegerField()),
                ("title", models.CharField(max_length=100)),
                ("description", models.TextField(blank=True)),
                ("description_html", models.TextField(blank=True)),
                (
                    "community",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rules",
                        to="communities.community",
                    ),
                ),
            ],
            options={
                "ordering": ["position"],
            },
        ),
        migrations.CreateModel(
            name="Subscription",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "user", "community", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "community",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="communities.community"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[("moderator", "Moderator"), ("approved", "Approved user")], max_length=10
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, verbose_name="since")),
                (
                    "community",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="communities.community"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("user", "role", "community"), name="membership_unique")
                ],
            },
        ),
        migrations.CreateModel(
            name="ModLogEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "action",
                    models.CharField(
                        choices=[
                            ("remove_post", "Remove Post"),
                            ("restore_post", "Restore Post"),
                            ("remove_comment", "Remove Comment"),
                            ("restore_comment", "Restore Comment"),
                            ("edit_settings", "Edit Settings"),
                            ("approve_user", "Approve User"),
                            ("unapprove_user", "Unapprove User"),
                            ("add_moderator", "Add Moderator"),
                            ("remove_moderator", "Remove Moderator"),
                            ("edit_account", "Edit Account"),
                            ("replay_events", "Replay Events"),
                        ],
                        max_length=30,
                    ),
                ),
                ("target_thing", models.CharField(blank=True, max_length=20)),
                ("details", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, verbose_name="when")),
                (
                    "actor",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "community",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="communities.community",
                    ),
                ),
                (
                    "target_user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name": "mod log entry",
                "verbose_name_plural": "mod log",
                "indexes": [models.Index(fields=["community", "id"], name="modlog_by_community")],
            },
        ),
        start_ids_at_random("communities_community"),
    ]
