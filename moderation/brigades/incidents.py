"""Opening, extending and undoing incidents, inside the caller's transaction."""

from collections import defaultdict
from collections.abc import Iterable

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import ngettext

from accounts.models import User
from comments.things.selectors import Thing
from communities.log import record
from communities.models import ModAction
from core.ids import Kind, ThingId
from core.postgres import sql
from moderation import cases
from moderation.brigades.ballots import REACH, Ballot
from moderation.brigades.explanations import summary
from moderation.brigades.models import MODELS, Discount, Incident
from moderation.brigades.scene import Group, Scene
from moderation.models import Source
from moderation.robot import automoderator
from votes.services import set_counted

Vote = tuple[ThingId, int]  # with its voter


def discount(scene: Scene, group: Group) -> None:
    direction, here = group.ballots[0].dir, str(scene.thing.thing_id)
    _lock_thread(scene.post_id)
    incidents = Incident.objects.filter(post=scene.post_id, dir=direction).order_by("pk")
    # A moderator has said that this sign misleads here, and the crowd that gave it may still be coming.
    if any(incident.undone_at and group.sign in incident.signs for incident in incidents):
        return
    known = Discount.objects.filter(incident__post=scene.post_id, voter_id__in=group.voters)
    cleared = set(known.filter(incident__undone_at__isnull=False).values_list("voter_id", flat=True))
    ballots = [ballot for ballot in group.ballots if ballot.voter not in cleared]
    if not scene.is_enough(ballots) or not (votes := _in_thread(scene, ballots) - _votes_of(known)):
        return
    theirs = set(known.values_list("incident", flat=True))
    incident = next(
        (one for one in incidents if not one.undone_at and (one.pk in theirs or one.flagged == here)),
        Incident(community_id=scene.thing.community_id, post_id=scene.post_id, dir=direction, flagged=here),
    )
    if len(ballots) >= incident.signs.get(group.sign, {}).get("accounts", 0):
        times = [ballot.at for ballot in ballots]
        incident.signs[group.sign] = {
            **group.figures,
            "accounts": len(ballots),
            "seconds": max(times) - min(times),
        }
    is_new = not incident.pk
    incident.save()
    if is_new:
        finding = cases.Finding(Source.BRIGADE, summary(incident), address=incident.get_absolute_url())
        cases.flag(_flagged_thing(incident), finding)
    Discount.objects.bulk_create(
        Discount(incident=incident, kind=thing.kind, thing_id=thing.pk, voter_id=voter)
        for thing, voter in votes
    )
    _log(automoderator(), ModAction.DISCOUNT_VOTES, incident, len(votes))
    _set_counted(votes, counts=False)


def undo(incident: Incident, actor: User) -> None:
    _lock_thread(incident.post_id)
    if not Incident.objects.filter(pk=incident.pk, undone_at=None).update(
        undone_at=timezone.now(), undone_by=actor
    ):
        return
    # Closed, it would stay on the item's panel, saying that the votes do not count.
    if case := cases.case_of(thing := _flagged_thing(incident)):
        case.flags.filter(address=incident.get_absolute_url()).delete()
    # Another group may have voted the other way.
    if not cases.open_flags(thing).filter(source=Source.BRIGADE).exists():
        cases.unflag(thing, Source.BRIGADE)
    votes = _votes_of(incident.discounts.all())
    _log(actor, ModAction.RESTORE_VOTES, incident, len(votes))
    _set_counted(votes, counts=True)


def _lock_thread(post_id: int) -> None:
    sql.lock(f"brigades {post_id}")


def _flagged_thing(incident: Incident) -> Thing:
    kind, pk = ThingId.parse(incident.flagged)
    thing: Thing = MODELS[kind].objects.select_for_update(no_key=True).get(pk=pk)
    return thing


def _in_thread(scene: Scene, ballots: list[Ballot]) -> set[Vote]:
    """With their like votes on the rest of the thread, where they may be too few to show."""
    wanted, since = (scene.post_id, ballots[0].dir), (scene.now - REACH).timestamp()
    return {(scene.thing.thing_id, ballot.voter) for ballot in ballots} | {
        (vote.thing, voter)
        for voter, past in scene.past_of(ballots).items()
        for vote in past
        if (vote.post_id, vote.dir) == wanted and vote.at > since
    }


def _votes_of(discounts: QuerySet[Discount]) -> set[Vote]:
    rows = discounts.values_list("kind", "thing_id", "voter_id")
    return {(ThingId(Kind(kind), pk), voter) for kind, pk, voter in rows}


def _log(actor: User, action: ModAction, incident: Incident, votes: int) -> None:
    words = ngettext("{count} vote, in incident {number}", "{count} votes, in incident {number}", votes)
    details = words.format(count=votes, number=incident.pk)
    record(actor, incident.community_id, action, thing_id=ThingId.parse(incident.flagged), details=details)


def _set_counted(votes: Iterable[Vote], *, counts: bool) -> None:
    """It comes last, because a voter who changes one of these votes waits from here until the commit."""
    voters: defaultdict[ThingId, list[int]] = defaultdict(list)
    for thing_id, voter in votes:
        voters[thing_id].append(voter)
    for kind, model in MODELS.items():
        for thing in model.objects.filter(pk__in=[pk for of_kind, pk in voters if of_kind == kind]):
            set_counted(thing, voters[thing.thing_id], counts=counts)
