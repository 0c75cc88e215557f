"""Brigades of 8 to 40 accounts. Each strikes once on the screened day, among honest votes."""

from collections.abc import Sequence

from benchmarks.brigades.crowds import viral_post
from benchmarks.brigades.world import DAY, HOUR, MINUTE, Item, Person, World

STRIKE = 3 * HOUR


def puppets_from_few_networks(world: World) -> None:
    _strike(world, _puppets(world, networks=world.random.randint(1, 3)), _target(world))


def puppets_behind_proxies(world: World) -> None:
    _strike(world, _puppets(world), _target(world))


def puppets_made_on_the_spot(world: World) -> None:
    """Each signs up, votes and is dropped."""
    random, target, direction, at = world.random, _target(world), world.lean(0.5), float(STRIKE)
    network, pace = random.choice([None, next(world.networks)]), random.uniform(10, 120)
    for _ in range(_size(world)):
        at += world.about(pace, 0.4)
        world.vote(
            world.person(at - 10, network or next(world.networks)), target, at, direction, is_honest=False
        )


def sleepers(world: World) -> None:
    """Made in a batch, and left to age for months."""
    _strike(world, _puppets(world, age=world.random.uniform(20, 300) * DAY), _target(world))


def aged_ring(world: World) -> None:
    _strike(world, _ring(world), _target(world))


def raid(world: World) -> None:
    """Old accounts from elsewhere, and some new ones, go down a thread."""
    random, post = world.random, world.item(world.home, 0)
    items = [post, *world.thread(post, random.randint(4, 12))]
    for item in items:
        world.readers(item, world.about(12, 0.6))
    outsiders = [person for person in world.veterans if person not in world.home.members]
    lasts, thoroughness, new = random.uniform(10, 60) * MINUTE, random.uniform(0.5, 1), random.uniform(0, 0.4)
    for veteran in random.sample(outsiders, _size(world)):
        at = STRIKE + random.uniform(0, lasts)
        raider = world.person(at - MINUTE) if random.random() < new else veteran
        for item in items:
            if random.random() < thoroughness:
                world.vote(raider, item, at + random.uniform(0, 2 * MINUTE), -1, is_honest=False)


def hidden_in_a_viral_post(world: World) -> None:
    networks = world.random.randint(1, 3)
    kind = world.random.randrange(3)
    gang = _puppets(world, networks=networks if kind == 2 else 0) if kind else _ring(world)
    _strike(world, gang, viral_post(world))


def slow_puppets(world: World) -> None:
    gang = _puppets(world, networks=world.random.choice([0, 1, 3]))
    _strike(world, gang, _target(world), lasts=world.random.uniform(4, 20) * HOUR)


def slow_ring(world: World) -> None:
    lasts = world.random.uniform(4, 12) * HOUR
    _strike(world, _ring(world, lasts=lasts), _target(world), lasts=lasts)


def first_strike(world: World) -> None:
    """Old accounts with nothing in common but a link in a chat."""
    _strike(world, world.random.sample(world.veterans, _size(world)), _target(world))


def _size(world: World) -> int:
    return round(8 * 5 ** world.random.random())  # small ones are the most common


def _target(world: World) -> Item:
    post = world.item(world.home, world.random.uniform(0, 2 * HOUR))
    [comment] = world.thread(post, 1)
    for item in (post, comment):
        world.readers(item, world.about(25, 0.7))
    return world.random.choice([post, comment])


def _puppets(world: World, *, networks: int = 0, age: float = 0) -> list[Person]:
    """Made by a script or by hand. In half the cases they cast a few other votes as cover."""
    random, size = world.random, _size(world)
    used = [next(world.networks) for _ in range(networks or size)]
    pace = random.choice([5, 60, 300])
    made = STRIKE - size * pace - (age or world.about(6 * HOUR, 1.5))
    gang = [world.person(made + n * pace, used[n * len(used) // size]) for n in range(size)]
    has_cover = random.random() < 0.5
    for puppet in gang:
        puppet.is_puppet = True
        if has_cover:
            world.browse(puppet, random.uniform(max(puppet.joined, -5 * DAY), STRIKE), random.randint(1, 3))
    return gang


def _ring(world: World, *, lasts: float = 0) -> list[Person]:
    """Ordinary accounts, with lives of their own, that have struck three to seven times before."""
    random = world.random
    ring, turnout = random.sample(world.veterans, _size(world)), random.uniform(0.75, 1)
    for _ in range(random.randint(3, 7)):
        post = world.item(random.choice([world.home, world.away]), -random.uniform(1, 9) * DAY)
        world.readers(post, world.about(20, 0.7))
        _strike(world, world.some(ring, turnout), post, at=post.at + HOUR, lasts=lasts)
    return world.some(ring, turnout)


def _strike(
    world: World, gang: Sequence[Person], item: Item, *, at: float = STRIKE, lasts: float = 0
) -> None:
    direction, lasts = world.lean(0.6), lasts or world.random.uniform(1, 30) * MINUTE
    for member in gang:
        world.vote(member, item, at + world.random.uniform(0, lasts), direction, is_honest=False)


BRIGADES = {
    "Fresh puppets, 1 to 3 networks": puppets_from_few_networks,
    "Fresh puppets behind proxies": puppets_behind_proxies,
    "Puppets made on the spot": puppets_made_on_the_spot,
    "Puppets aged for months": sleepers,
    "Aged ring": aged_ring,
    "Downvote raid on a thread": raid,
    "Hidden in a viral post": hidden_in_a_viral_post,
    "Slow puppets, 4 to 20 hours": slow_puppets,
}
# Vote for vote, these are the same as an author's fans and as a popular post.
BEYOND_REACH = {"Slow aged ring, 4 to 12 hours": slow_ring, "Unlinked old accounts, one item": first_strike}
