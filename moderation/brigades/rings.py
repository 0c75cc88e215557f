"""Signs in what else the voters did: voting in step in other threads, or all over this one."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from itertools import combinations

from core.ids import ThingId
from moderation.brigades.ballots import Ballot, PastVote
from moderation.brigades.bursts import BURST, busiest, densest_run, evidence
from moderation.brigades.models import FEWEST_ACCOUNTS, Sign
from moderation.brigades.scene import Group, Scene

MOST_FOLLOWED = 300  # voters whose other votes one look reads
OCCASIONS = 3
APART = 3 * 3600  # people who read the same front page at one sitting meet on many posts
REGULAR = 0.3  # the share of a community's posts that its regulars vote on
TOGETHER = 0.6
PUNCTUAL = 0.9
SINGLE_MINDED = 0.85
RAIDED_ITEMS = 3

Choice = tuple[ThingId, int]  # a thing, and which way
Pack = dict[int, float]  # who made one choice within one burst, and when


def rings(scene: Scene, side: list[Ballot]) -> Iterator[Group]:
    """Accounts that have turned out together, within minutes, on several earlier occasions."""
    crowd = _in_bursts(scene, side)
    histories = scene.past_of(crowd)
    past = {
        voter: {(vote.thing, vote.dir): vote.at for vote in votes if vote.post_id != scene.post_id}
        for voter, votes in histories.items()
    }
    for linked in filter(scene.is_enough, _linked(_packs(past, FEWEST_ACCOUNTS).values())):
        # A ring comes all together or not at all. Of people who are merely online together, a few do.
        packs = _packs({voter: past[voter] for voter in linked}, len(linked) // 3 + 1)
        full = {choice: pack for choice, pack in packs.items() if len(pack) >= TOGETHER * len(linked)}
        occasions = _occasions(min(pack.values()) for pack in full.values())
        if occasions < OCCASIONS or _size(full) < TOGETHER * _size(packs):
            continue
        # Among an author's fans, some are early together by chance, and the rest come at their leisure.
        circle = {
            voter: {choice: votes[choice] for choice in shared}
            for voter, votes in past.items()
            if len(shared := votes.keys() & full.keys()) >= len(full) / 2
        }
        if _size(_packs(circle, 1)) < PUNCTUAL * sum(map(len, circle.values())):
            continue
        if not _come_only_to_strike([vote for voter in circle for vote in histories[voter]], full):
            continue
        here = [b for b in crowd if b.voter in circle and scene.community.turnout(b.voter) < REGULAR]
        here = here[busiest([ballot.at for ballot in here])]
        if scene.is_enough(here) and len(here) >= TOGETHER * len(circle):
            yield Group(Sign.RING, here, {"occasions": occasions})


def raids(scene: Scene, side: list[Ballot]) -> Iterator[Group]:
    """Strangers to the community who arrive at once and vote down much of a thread that others do not."""
    if side[0].dir > 0:
        return
    raiders = set()
    for voter, votes in scene.past_of(_in_bursts(scene, side)).items():
        local = [vote for vote in votes if vote.community_id == scene.thing.community_id]
        downvotes = sum(vote.dir < 0 for vote in local)
        if downvotes >= RAIDED_ITEMS and {vote.post_id for vote in local} == {scene.post_id}:
            raiders.add(voter)
    run = scene.ballots[densest_run([ballot.voter in raiders for ballot in scene.ballots], TOGETHER)]
    group = [ballot for ballot in run if ballot.voter in raiders]
    if not scene.is_enough(group):
        return
    # Everybody votes a troll down, strangers too.
    rest = [ballot for ballot in {*scene.ballots} - {*group} if ballot.counts]
    usual = (sum(ballot.dir < 0 for ballot in rest) + 0.5) / (len(rest) + 2)
    if evidence(len(group), len(run), usual) >= scene.beyond_chance:
        yield Group(Sign.RAID, group, {"items": RAIDED_ITEMS})


def _come_only_to_strike(votes: list[PastVote], strikes: Container[Choice]) -> bool:
    """People who follow live threads meet on the best comments, but each votes on others besides."""
    shared = [vote for vote in votes if (vote.thing, vote.dir) in strikes]
    threads = {vote.post_id for vote in shared}
    return len(shared) >= SINGLE_MINDED * sum(vote.post_id in threads for vote in votes)


def _in_bursts(scene: Scene, side: list[Ballot]) -> list[Ballot]:
    """The latest ballots that are among enough others in one burst. Earlier looks have seen the older."""
    late = [ballot for ballot in side if ballot.at > scene.ballots[-1].at - 2 * BURST][-MOST_FOLLOWED:]
    size = scene.tuning.min_accounts
    starts = (n for n in range(len(late) - size + 1) if late[n + size - 1].at - late[n].at <= BURST)
    return [late[n] for n in sorted({n + step for n in starts for step in range(size)})]


def _packs(past: Mapping[int, Mapping[Choice, float]], least: int) -> dict[Choice, Pack]:
    cast: defaultdict[Choice, list[tuple[float, int]]] = defaultdict(list)
    for voter, votes in past.items():
        for choice, at in votes.items():
            cast[choice].append((at, voter))
    crowds = ((choice, sorted(votes)) for choice, votes in cast.items() if len(votes) >= least)
    bursts = ((choice, votes[busiest([at for at, _ in votes])]) for choice, votes in crowds)
    return {choice: {voter: at for at, voter in burst} for choice, burst in bursts if len(burst) >= least}


def _size(packs: Mapping[Choice, Pack]) -> int:
    return sum(map(len, packs.values()))


def _linked(packs: Iterable[Pack]) -> list[set[int]]:
    """The sets of people joined by pairs who were in most of each other's packs."""
    joined: defaultdict[int, set[int]] = defaultdict(set)
    for number, pack in enumerate(packs):
        for voter in pack:
            joined[voter].add(number)
    often = [voter for voter, numbers in joined.items() if len(numbers) >= OCCASIONS]
    sets = {voter: {voter} for voter in often}
    for one, other in combinations(often, 2):
        shared = len(joined[one] & joined[other])
        if sets[one] is not sets[other] and shared >= max(OCCASIONS, len(joined[one] | joined[other]) / 2):
            sets[one] |= sets[other]
            sets.update(dict.fromkeys(sets[other], sets[one]))
    return [members for voter, members in sets.items() if voter == min(members)]


def _occasions(times: Iterable[float]) -> int:
    counted: list[float] = []
    for time in sorted(times):
        if not counted or time - counted[-1] >= APART:
            counted.append(time)
    return len(counted)
