import uuid

import django.db.models.deletion
import django.db.models.expressions
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

from core.ids import start_ids_at_random


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("communities", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Post",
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
                (
                    "kind",
                    models.CharField(
                        choices=[("text", "Text"), ("link", "Link"), ("image", "Image")],
                        default="text",
                        max_length=12,
                    ),
                ),
                ("title", models.TextField()),
                ("url", models.TextField(blank=True)),
                ("nsfw", models.BooleanField(default=False, verbose_name="NSFW")),
                ("comment_count", models.IntegerField(default=0, verbose_name="comments")),
                (
                    "hot",
                    models.GeneratedField(
                        db_persist=True,
                        expression=django.db.models.expressions.RawSQL(
                            "sign(ups - downs) * log(greatest(abs(ups - downs), 1)) + extract(epoch FROM created_at - timestamptz '2005-12-08 07:46:43+00')::float8 / 45000",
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
            ],
        ),
        migrations.CreateModel(
            name="Media",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("file", models.FileField(upload_to="")),
                ("thumbnail", models.FileField(upload_to="")),
                ("width", models.PositiveIntegerField()),
                ("height", models.PositiveIntegerField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "post",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="media",
                        to="posts.post",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "media",
            },
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(
                condition=models.Q(("status", "visible")),
                fields=["created_at", "id"],
                name="post_site_created_at",
            ),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(
                condition=models.Q(("status", "visible")), fields=["hot", "id"], name="post_site_hot"
            ),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(
                condition=models.Q(("status", "visible")), fields=["score", "id"], name="post_site_score"
            ),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(
                condition=models.Q(("status", "visible")),
                fields=["controversy", "id"],
                name="post_site_controversy",
            ),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(
                condition=models.Q(("status", "visible")),
                fields=["community", "created_at", "id"],
                name="post_community_created_at",
            ),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(
                condition=models.Q(("status", "visible")),
                fields=["community", "hot", "id"],
                name="post_community_hot",
            ),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(
                condition=models.Q(("status", "visible")),
                fields=["community", "score", "id"],
                name="post_community_score",
            ),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(
                condition=models.Q(("status", "visible")),
                fields=["community", "controversy", "id"],
                name="post_community_controversy",
            ),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(fields=["author", "created_at", "id"], name="post_by_author"),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(fields=["community", "id"], name="post_by_community"),
        ),
        start_ids_at_random("posts_post"),
    ]
