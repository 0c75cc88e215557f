"""Signs in the accounts themselves: when and where they were made. Each gets the votes of one direction."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from itertools import count, takewhile
from statistics import median

from accounts.models import User
from moderation.brigades.ballots import Ballot
from moderation.brigades.bursts import BURST, busiest, densest_run, evidence, is_steady
from moderation.brigades.models import Origin, Sign
from moderation.brigades.norms import share_of_sign_ups
from moderation.brigades.scene import Group, Scene

HOUR = 3600
MOSTLY = 0.8
NEARLY_ALL = 0.9
INFLUX = 0.25  # where new accounts, or one network, cast this share of the votes, people are moving in
BATCH_GAP = 4  # in account numbers
NEIGHBOURS = 100


def newcomers(scene: Scene, side: list[Ballot]) -> Iterator[Group]:
    """A burst of votes nearly all from new accounts, where they are usually few."""
    new = {ballot for ballot in side if ballot.joined > scene.new_since}
    if side[0].dir < 0:
        yield from _surge(scene, side, new)
        return
    yield from _surge(scene, side, {ballot for ballot in new if not ballot.is_walk_in})
    # A move, or a link from another site, brings upvotes like these too. But of such people some look around,
    # some sign up and do not vote, and they come at random.
    for group in _surge(scene, side, new, least=2 * scene.tuning.min_accounts):
        if not is_steady(sorted(ballot.joined for ballot in group.ballots if ballot.is_walk_in)):
            continue
        past = scene.past_of(group.ballots).values()
        idle = sum(all(vote.post_id == scene.post_id for vote in votes) for votes in past)
        made = User.objects.filter(pk__range=(min(group.voters), max(group.voters)), is_imported=False)
        if idle >= NEARLY_ALL * len(past) and not made[int(len(past) / NEARLY_ALL) :].exists():
            yield group


def _surge(scene: Scene, side: list[Ballot], marked: set[Ballot], least: int = 0) -> Iterator[Group]:
    run = side[densest_run([ballot in marked for ballot in side], MOSTLY)]
    group = [ballot for ballot in run if ballot in marked]
    if len(group) < least or not scene.is_enough(group[busiest([ballot.at for ballot in group])]):
        return
    # A post that draws sign-ups does so all along, so the votes on either side are a norm too.
    before = [ballot for ballot in scene.ballots if ballot.counts and ballot.at < run[0].at][-NEIGHBOURS:]
    after = [ballot for ballot in scene.ballots if ballot.counts and ballot.at > run[-1].at][:NEIGHBOURS]
    usual = max(len(marked.intersection(near)) / (len(near) + 2) for near in (before, after))
    if evidence(len(group), len(run), usual) < scene.beyond_chance:
        return
    normal = max(norm.share_joined_since(scene.new_since) for norm in (scene.community, scene.site))
    if normal < INFLUX and evidence(len(group), len(run), normal) >= scene.beyond_chance:
        figures = {"among": len(run), "days": scene.tuning.new_days, "usual": normal}
        yield Group(Sign.NEWCOMERS, group, figures)


def batches(scene: Scene, side: list[Ballot]) -> Iterator[Group]:
    """Accounts made one after another and kept for later, which turn out when those around them do not."""
    # People who sign up in order to vote are one after another too, so accounts are numbered without them.
    walk_ins = sorted(ballot.voter for ballot in scene.ballots if ballot.is_walk_in)
    place = {b: b.voter - bisect_left(walk_ins, b.voter) for b in sorted(scene.ballots) if not b.is_walk_in}
    runs: list[list[Ballot]] = []
    for ballot in sorted(place.keys() & side):
        last = runs[-1][-1] if runs else None
        if not last or place[ballot] - place[last] > BATCH_GAP or abs(ballot.joined - last.joined) > HOUR:
            runs.append([])
        runs[-1].append(ballot)
    for run in filter(scene.is_enough, runs):
        # Those who sign up and read for a while before they vote do not wait for each other.
        if median(b.at - b.joined for b in run) < max(BURST, (run[-1].joined - run[0].joined) / 2):
            continue
        start, end = place[run[0]], place[run[-1]]
        around = max(
            sum(ballot.counts and low <= number < low + NEIGHBOURS for ballot, number in place.items())
            for low in (start - NEIGHBOURS, end + 1)
        )
        made = end - start + 1
        # People who move here together are one after another too, but they do not all turn out.
        if len(run) < MOSTLY * made or evidence(len(run), made, around / NEIGHBOURS) < scene.beyond_chance:
            continue
        # Founders joined together as well, and vote on everything.
        habit = sum(scene.community.turnout(ballot.voter) for ballot in run) / len(run)
        if evidence(len(run), made, habit) >= scene.beyond_chance and not _are_moving_in(scene, run):
            rest = _made_last(run, side)
            made_in = abs((rest or run)[-1].joined - run[0].joined)
            yield Group(Sign.BATCH, run + rest, {"among": made + len(rest), "made_in": made_in})


def _made_last(run: list[Ballot], side: list[Ballot]) -> list[Ballot]:
    """The end of a batch that was used as soon as it was complete."""
    began, by_number = min(ballot.at for ballot in run), {ballot.voter: ballot for ballot in side}
    following = (by_number.get(number) for number in count(run[-1].voter + 1))
    return [*filter(None, takewhile(lambda ballot: ballot and ballot.joined < began <= ballot.at, following))]


def networks(scene: Scene, side: list[Ballot]) -> Iterator[Group]:
    """Accounts from one unusual network. A campus is that too, so they must also be new or vote at once."""
    sharing: defaultdict[int, list[Ballot]] = defaultdict(list)
    for ballot in side:
        if ballot.network is not None:
            sharing[ballot.network].append(ballot)
    for network, everyone in sharing.items():
        new = [ballot for ballot in everyone if ballot.joined > scene.new_since]
        group = max(new, everyone[busiest([ballot.at for ballot in everyone])], key=len)
        if not scene.is_enough(group) or len(group) < MOSTLY * len(everyone):
            continue
        # Puppets turn out in full. Of the people on a real network, few vote on any one thing.
        first, last = min(group).voter, max(group).voter
        made = Origin.objects.filter(network=network, pk__gte=first, pk__lte=last)
        if made[int(len(group) / MOSTLY) :].exists():
            continue
        among = sum(group[0].at <= ballot.at <= group[-1].at for ballot in side)
        usual = max(share_of_sign_ups(network, before=first), scene.community.share_from(network))
        is_unusual = usual < INFLUX and evidence(len(group), among, usual) >= scene.beyond_chance
        if is_unusual and not _are_moving_in(scene, group):
            yield Group(Sign.NETWORK, group, {"usual": usual})


def _are_moving_in(scene: Scene, group: list[Ballot]) -> bool:
    """They are much of the community by now, or they keep arriving and go on to other threads."""
    began = min(ballot.at for ballot in group)
    later = scene.past_of(ballot for ballot in group if ballot.joined > began).values()
    settling = sum(any(vote.post_id != scene.post_id for vote in votes) for votes in later)
    share = scene.community.share_of({ballot.voter for ballot in group})
    return max(share, settling / len(group)) >= INFLUX
