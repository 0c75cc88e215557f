import django.db.models.deletion
import django.db.models.expressions
import django.db.models.functions.comparison
import django.db.models.functions.text
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

from core.ids import start_ids_at_random


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("communities", "0001_initial"),
        ("posts", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Comment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="created"),
                ),
                ("base_ups", models.IntegerField(default=0)),
                ("base_downs", models.IntegerField(default=0)),
                ("ups", models.IntegerField(default=0)),
                ("downs", models.IntegerField(default=0)),
                (
                    "score",
                    models.GeneratedField(
                        db_persist=True,
                        expression=django.db.models.expressions.CombinedExpression(
                            models.F("ups"), "-", models.F("downs")
                        ),
                        output_field=models.IntegerField(),
                    ),
                ),
                (
                    "controversy",
                    models.GeneratedField(
                        db_persist=True,
                        expression=django.db.models.expressions.RawSQL(
                            "CASE WHEN ups > 0 AND downs > 0 THEN (ups + downs)::float8 * least(ups, downs) / greatest(ups, downs) ELSE 0 END",
                            [],
                            models.FloatField(),
                        ),
                        output_field=models.FloatField(),
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("visible", "Visible"),
                            ("held", "Held"),
                            ("removed", "Removed"),
                            ("deleted", "Deleted"),
                        ],
                        default="visible",
                        max_length=7,
                    ),
                ),
                ("body", models.TextField(blank=True)),
                ("body_html", models.TextField(blank=True)),
                ("removal_reason", models.TextField(blank=True)),
                ("edited_at", models.DateTimeField(blank=True, null=True, verbose_name="edited")),
                ("depth", models.PositiveIntegerField()),
                ("numchild", models.PositiveIntegerField(default=0)),
                ("path", models.TextField(db_collation="C")),
                (
                    "branch",
                    models.GeneratedField(
                        db_persist=True,
                        expression=django.db.models.functions.comparison.Coalesce(
                            "parent",
                            django.db.models.expressions.CombinedExpression(
                                models.F("post"), "*", models.Value(-1)
                            ),
                        ),
                        output_field=models.BigIntegerField(),
                    ),
                ),
                (
                    "audience",
                    models.SmallIntegerField(
                        choices=[(0, "Nobody"), (1, "Moderators"), (2, "Everyone")], default=2
                    ),
                ),
                (
                    "best",
                    models.GeneratedField(
                        db_persist=True,
                        expression=django.db.models.expressions.RawSQL(
                            "CASE WHEN ups > 0 AND downs >= 0 THEN (ups + 3.8416 / 2 - 1.96 * sqrt(ups::float8 * downs / (ups + downs) + 3.8416 / 4)) / (ups + downs + 3.8416) ELSE 0 END",
                            [],
                            models.FloatField(),
                        ),
                        output_field=models.FloatField(),
                    ),
                ),
                (
                    "author",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "community",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="communities.community",
                    ),
                ),
                (
                    "parent",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="comments.comment",
                    ),
                ),
                (
                    "post",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="posts.post",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        fields=["branch", "best", "id"], include=("audience",), name="comment_siblings_best"
                    ),
                    models.Index(
                        fields=["branch", "score", "id"], include=("audience",), name="comment_siblings_score"
                    ),
                    models.Index(
                        fields=["branch", "controversy", "id"],
                        include=("audience",),
                        name="comment_siblings_controversy",
                    ),
                    models.Index(
                        fields=["branch", "created_at", "id"],
                        include=("audience",),
                        name="comment_siblings_created_at",
                    ),
                    models.Index(
                        django.db.models.functions.text.Left("path", 48), name="comment_path_prefix"
                    ),
                    models.Index(fields=["post", "created_at"], name="comment_by_post"),
                    models.Index(fields=["author", "created_at", "id"], name="comment_by_author"),
                    models.Index(fields=["community", "id"], name="comment_by_community"),
                    models.Index(
                        condition=models.Q(("status__in", ("held", "removed"))),
                        fields=["post", "author"],
                        name="comment_hidden",
                    ),
                ],
                "constraints": [
                    models.UniqueConstraint(
                        models.F("parent"),
                        django.db.models.functions.text.Right("path", 6),
                        name="comment_step_unique",
                        nulls_distinct=False,
                    )
                ],
            },
        ),
        start_ids_at_random("comments_comment"),
        migrations.RunSQL("CREATE SEQUENCE comments_root_step", "DROP SEQUENCE comments_root_step"),
    ]
