from django.apps.registry import Apps
from django.db import migrations

AWARDS = [
    ("helpful", "Helpful", "It answered the question, or saved you an afternoon.", "bulb", 100, 10),
    ("kind", "Kind", "It made this a better place to be.", "heart", 100, 10),
    ("funny", "Funny", "You laughed out loud.", "smile", 100, 10),
    ("outstanding", "Outstanding", "The best thing that you have read here in a while.", "trophy", 300, 50),
]
# People who joined before there were coins start as a new account does.
FIRST_ALLOWANCES = """
    WITH paid AS (UPDATE accounts_user SET coins = 100 WHERE is_active AND NOT is_imported RETURNING id)
    INSERT INTO awards_ledgerentry (user_id, coins, reason, created_at) SELECT id, 100, 'allowance', now() FROM paid
"""


def add_awards(apps: Apps, editor: object) -> None:
    apps.get_model("awards", "Allowance").objects.create(coins=100)
    for row in AWARDS:
        fields = zip(("slug", "name", "description", "icon", "cost", "karma"), row, strict=True)
        apps.get_model("awards", "Award").objects.create(**dict(fields))


class Migration(migrations.Migration):
    dependencies = [("awards", "0001_initial"), ("accounts", "0002_people")]
    operations = [
        migrations.RunPython(add_awards, migrations.RunPython.noop),
        migrations.RunSQL(FIRST_ALLOWANCES, migrations.RunSQL.noop),
    ]
