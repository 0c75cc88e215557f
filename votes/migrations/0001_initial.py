import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Delta",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.SmallIntegerField()),
                ("thing_id", models.BigIntegerField(null=True)),
                ("actor_id", models.BigIntegerField(null=True)),
                ("author_id", models.BigIntegerField(null=True)),
                ("ups", models.IntegerField(db_default=0)),
                ("downs", models.IntegerField(db_default=0)),
                ("comment_count", models.IntegerField(db_default=0)),
                ("karma", models.BigIntegerField(db_default=0)),
            ],
            options={
                "indexes": [models.Index(fields=["thing_id", "actor_id"], name="delta_by_actor")],
            },
        ),
        migrations.CreateModel(
            name="Vote",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "kind",
                        "thing_id",
                        "user",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("kind", models.SmallIntegerField()),
                ("thing_id", models.BigIntegerField()),
                ("dir", models.SmallIntegerField()),
                ("prev", models.SmallIntegerField(default=0)),
                ("cast_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("counts", models.BooleanField(default=True)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(condition=models.Q(("dir__in", [-1, 0, 1])), name="vote_direction")
                ],
            },
        ),
    ]
