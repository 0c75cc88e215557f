from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.selectors import find_user
from awards import ledger
from awards.models import MOST_COINS, LedgerEntry, Reason
from awards.selectors import catalogue
from comments.models import thread_tag
from comments.services import require_unarchived
from comments.things.selectors import Thing, find_thing, post_of
from communities.log import record
from communities.models import ModAction
from communities.restrictions import require_unbanned
from core.caches.invalidation import expire
from core.events import publish
from core.ids import ThingId
from core.ratelimits import throttle
from core.refusals import NotAllowed
from core.text import tidy_line
from inbox.events import Awarded
from posts.content import Status
from posts.models import Post, post_tag


def awardable(actor: User, thing_id: ThingId, *, lock: bool = False) -> Thing:
    thing = find_thing(actor, thing_id, lock=lock)
    require_unarchived(post_of(thing))
    require_unbanned(actor, thing.community_id)
    if thing.status != Status.VISIBLE:
        raise thing.refusal_for_status()
    if thing.author_id == actor.pk:
        raise NotAllowed(_("You cannot give yourself an award."))
    return thing


@transaction.atomic
def give_award(*, actor: User, thing_id: ThingId, award: str) -> LedgerEntry:
    thing = awardable(actor, thing_id, lock=True)
    if not (chosen := catalogue().filter(slug=tidy_line(award).lower()).first()):
        raise ValidationError({"award": _("There is no such award.")})
    throttle("award", actor.pk)
    ledger.lock(actor.pk, thing.author_id)
    entry = LedgerEntry(user=actor, coins=-chosen.cost, reason=Reason.AWARD, award=chosen)
    entry.kind, entry.thing_id = thing_id
    entry.recipient_id, entry.karma = thing.author_id, chosen.karma
    ledger.enter(entry)
    type(thing)._base_manager.filter(pk=thing.pk).update(award_count=F("award_count") + 1)
    publish(Awarded(entry.pk, str(thing_id), chosen.slug, chosen.name, chosen.icon))
    expire(post_tag(thing.pk) if isinstance(thing, Post) else thread_tag(thing.post_id))
    return entry


@transaction.atomic
def grant_coins(*, actor: User, username: str, coins: int) -> LedgerEntry:
    """A negative number takes coins back."""
    if not actor.is_staff:
        raise NotAllowed(_("Only site staff can grant coins."))
    if not 0 < abs(coins) <= MOST_COINS:
        raise ValidationError({"coins": _("Give a number of coins, up to {most:,}.").format(most=MOST_COINS)})
    if (user := find_user(username)).is_imported:
        raise NotAllowed(_("That is an imported author, who cannot log in here."))
    ledger.lock(user.pk)
    ledger.enter(entry := LedgerEntry(user=user, coins=coins, reason=Reason.GRANT))
    record(actor, None, ModAction.GRANT_COINS, user_id=user.pk, details=str(coins))
    return entry
