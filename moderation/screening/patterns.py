"""The three screens that count: link farming, repeated text and busy new accounts.

They run in the request, and ask Redis once between them.
"""

from collections.abc import Iterator
from datetime import timedelta

from django.utils.translation import gettext as _

from accounts.models import User
from comments.models import Comment
from moderation.screening import recent, writing
from moderation.screening.models import Action, Screen
from moderation.screening.recent import Sighting
from moderation.screening.suspicions import BLATANT, Setting, Settings, Suspicion, weight_of
from posts.content import Content

NEW_FOR = timedelta(days=3)
TRUST = 3  # an older account may link this many times as much

# The limits are those of a new account, at normal sensitivity.
LINKS_AT_ONCE, LETTERS_FOR_A_LINK = 6, 30
THREADS_FOR_A_SITE, SITE_HOURS, SITES_FOLLOWED = 6, 24, 5
THREADS_FOR_A_TEXT, ACCOUNTS_FOR_A_TEXT, TEXT_HOURS = 4, 6, 6
# Many people say "thank you" or "happy cake day", and mean it.
SHORTEST_REPEAT, SHORTEST_WITH_A_LINK = 40, 15
ITEMS_IN_A_BURST, BURST_MINUTES = 20, 10


def suspect(item: Content, author: User, settings: Settings) -> Iterator[tuple[Screen, Suspicion]]:
    """An edit is the same item again, so it adds only what is new in it to the counts."""
    now = item.edited_at or item.created_at
    links, letters = writing.outside_links(item), writing.own_letters(item)
    is_new, hosts = now - author.created_at < NEW_FOR, list(dict.fromkeys(links.values()))
    # A post has no id yet, so its time stands for it.
    stamp = f"@{item.created_at.timestamp()}"
    thread = str(item.post_id) if isinstance(item, Comment) else stamp

    sites = {
        host: Sighting(f"site:{author.pk}:{writing.digest(host)}", thread, timedelta(hours=SITE_HOURS))
        for host in hosts[:SITES_FOLLOWED]
    }
    text = burst = None
    if len(letters) >= (SHORTEST_WITH_A_LINK if links else SHORTEST_REPEAT):
        key = writing.digest(" ".join([letters, *sorted(hosts)]))
        text = Sighting(f"text:{key}", f"{author.pk} {thread}", timedelta(hours=TEXT_HOURS))
    if is_new and not item.edited_at:
        burst = Sighting(f"burst:{author.pk}", stamp, timedelta(minutes=BURST_MINUTES))
    seen = recent.note([*sites.values(), *filter(None, [text, burst])], now)

    threads_by_host = {host: len(seen[sighting]) for host, sighting in sites.items()}
    found = {
        Screen.LINKS: _farming(settings[Screen.LINKS], len(links), len(letters), threads_by_host, is_new),
        Screen.REPEATS: text and _repeats(settings[Screen.REPEATS], seen[text], is_new and bool(links)),
        Screen.VELOCITY: burst and _burst(settings[Screen.VELOCITY], len(seen[burst]), item),
    }
    for screen, suspicion in found.items():
        if suspicion and settings[screen].action != Action.OFF:
            yield screen, suspicion


def _farming(
    setting: Setting, links: int, letters: int, threads: dict[str, int], is_new: bool
) -> Suspicion | None:
    trust = 1 if is_new else TRUST
    host, count = max(threads.items(), key=lambda pair: pair[1], default=("", 0))
    if (excess := setting.excess(count, normal_limit=THREADS_FOR_A_SITE * trust)) >= 1:
        words = _("Its author has linked to {host} in {count} threads within {hours} hours.")
        return Suspicion(
            words.format(host=host, count=count, hours=SITE_HOURS), weight_of(excess), excess >= BLATANT
        )
    excess = setting.excess(links, normal_limit=LINKS_AT_ONCE * trust)
    if excess >= 1 and letters < links * LETTERS_FOR_A_LINK:
        words = _("It has {count} links to other sites, and few words of its own.")
        return Suspicion(words.format(count=links), weight_of(excess), excess >= BLATANT)
    return None


def _repeats(setting: Setting, copies: list[bytes], advertises: bool) -> Suspicion | None:
    accounts, threads = (len({copy.split()[part] for copy in copies}) for part in (0, 1))
    by_thread = setting.excess(threads, normal_limit=THREADS_FOR_A_TEXT)
    if (excess := max(by_thread, setting.excess(accounts, normal_limit=ACCOUNTS_FOR_A_TEXT))) < 1:
        return None
    if accounts == 1:
        words = _("Its author has posted the same text in {threads} threads within {hours} hours.")
    elif threads == 1:
        words = _("{accounts} accounts have posted the same text in this thread within {hours} hours.")
    else:
        words = _("{accounts} accounts have posted the same text in {threads} threads within {hours} hours.")
    explanation = words.format(accounts=accounts, threads=threads, hours=TEXT_HOURS)
    return Suspicion(explanation, weight_of(excess), advertises and by_thread >= BLATANT)


def _burst(setting: Setting, count: int, item: Content) -> Suspicion | None:
    if (excess := setting.excess(count, normal_limit=ITEMS_IN_A_BURST)) < 1:
        return None
    words = _(
        "Its author joined less than {days} days ago, and has posted {count} times in {minutes} minutes."
    )
    explanation = words.format(days=NEW_FOR.days, count=count, minutes=BURST_MINUTES)
    suspicion = Suspicion(explanation, weight_of(excess), excess >= BLATANT)
    # This is about the account, so one row tells a community's moderators as much as a hundred.
    told = f"told:{item.author_id}:{item.community_id}"
    return (
        suspicion
        if setting.holds(suspicion) or recent.is_first(told, timedelta(minutes=BURST_MINUTES))
        else None
    )
