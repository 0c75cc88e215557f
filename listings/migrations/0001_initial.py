import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("posts", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Rising",
            fields=[
                (
                    "post",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="momentum",
                        serialize=False,
                        to="posts.post",
                    ),
                ),
                ("score", models.FloatField()),
            ],
            options={
                "indexes": [models.Index(fields=["score", "post"], name="rising_by_score")],
            },
        ),
    ]
