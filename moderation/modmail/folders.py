"""Finer lists of a team's modmail than its three states, for bots that sort it."""

from datetime import datetime

from django.db.models import Count, Exists, Max, OuterRef, Q, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce

from accounts.models import ROBOT_NAME, User
from communities.models import Sanction
from communities.restrictions import in_force
from core.cursors import EPOCH, Order
from moderation.modmail.models import Mail, MailKind, State, Thread
from moderation.modmail.selectors import BY_ACTIVITY, unread_mails

ITS_MAIL = Mail.objects.filter(thread=OuterRef("pk"))
ARCHIVED = Q(state=State.ARCHIVED)
ANSWERED = Q(Exists(ITS_MAIL.filter(kind=MailKind.TEAM)))
AUTOMATIC = Q(Exists(ITS_MAIL.filter(author__username=ROBOT_NAME)))
WITH_A_PERSON = ~ARCHIVED & Q(user__isnull=False)
BANNED = Exists(in_force(Sanction.BAN).filter(user=OuterRef("user"), community=OuterRef("community")))
FOLDERS = {
    "all": ~ARCHIVED,
    "inbox": WITH_A_PERSON,
    "new": WITH_A_PERSON & ~ANSWERED,
    "inprogress": WITH_A_PERSON & ANSWERED,
    "appeals": WITH_A_PERSON & Q(BANNED),
    "mod": ~ARCHIVED & Q(user=None) & ~AUTOMATIC,
    "notifications": ~ARCHIVED & Q(user=None) & AUTOMATIC,
    "highlighted": Q(is_highlighted=True),
    "archived": ARCHIVED,
}
ORDERS = {"recent": BY_ACTIVITY} | {
    sort: Order(f"{sort}_order", datetime) for sort in ("user", "mod", "unread")
}


def with_activity(threads: QuerySet[Thread], viewer: User) -> QuerySet[Thread]:
    """Each gets `mail_count`, `starter_id`, and the times `user_at`, `mod_at` and `unread_at`."""
    mails = {
        "user": ITS_MAIL.filter(kind=MailKind.USER),
        "mod": ITS_MAIL.exclude(kind=MailKind.USER),
        "unread": unread_mails(viewer).filter(thread=OuterRef("pk")),
    }
    for sort, rows in mails.items():
        latest = Subquery(rows.values("thread").annotate(at=Max("created_at")).values("at"))
        threads = threads.annotate(**{f"{sort}_at": latest, f"{sort}_order": Coalesce(latest, Value(EPOCH))})
    threads = threads.annotate(starter_id=Subquery(ITS_MAIL.order_by("pk").values("author")[:1]))
    return threads.annotate(
        mail_count=Subquery(ITS_MAIL.values("thread").annotate(n=Count("pk")).values("n"))
    )


def unread_among(threads: QuerySet[Thread], viewer: User) -> QuerySet[Thread]:
    return threads.filter(Exists(unread_mails(viewer).filter(thread=OuterRef("pk"))))


def unread_counts(threads: QuerySet[Thread], viewer: User) -> dict[str, int]:
    return unread_among(threads, viewer).aggregate(
        **{name: Count("pk", filter=its) for name, its in FOLDERS.items()}
    )
