"""Honest traffic, chosen for looking like a brigade."""

from benchmarks.brigades.world import DAY, HISTORY, HOUR, MINUTE, Item, Place, World


def ordinary_day(world: World) -> None:
    """Nothing but a thread with comments."""
    post = world.item(world.home, HOUR)
    for item in (post, *world.thread(post, 6)):
        world.readers(item, world.about(20, 0.6), up=world.random.betavariate(4, 1))


def viral_post(world: World) -> Item:
    """From 10% to 60% of its voters sign up in order to vote."""
    random, post = world.random, world.item(world.home, 0)
    comments = world.thread(post, 3)
    voters, drawn, delay = random.randint(300, 1000), random.uniform(0.1, 0.6), random.uniform(0.5, 2) * HOUR
    takes_off = random.uniform(0.2, 2) * HOUR
    world.readers(post, 40)
    for veteran in random.sample(world.veterans, min(voters, len(world.veterans))):
        at = takes_off + world.about(delay, 0.8)
        voter = world.person(at - world.about(2 * MINUTE)) if random.random() < drawn else veteran
        world.vote(voter, post, at, world.lean(0.93))
        for comment in comments:
            if random.random() < 0.12:
                world.vote(voter, comment, at + world.about(2 * MINUTE), world.lean(0.85))
        if random.random() < 0.05:
            world.browse(voter, at, 2)
    return post


def linked_from_outside(world: World) -> None:
    """A small post, of whose voters 40% to 90% come from another site and sign up."""
    random, post = world.random, world.item(world.home, 0)
    voters, drawn, linked = random.randint(30, 90), random.uniform(0.4, 0.9), random.uniform(0, 4) * HOUR
    world.readers(post, voters * (1 - drawn))
    for _ in range(round(voters * drawn)):
        at = linked + world.about(HOUR)
        world.vote(voter := world.person(at - world.about(2 * MINUTE)), post, at, world.lean(0.95))
        world.browse(voter, at, random.choice([0, 0, 1, 3]))


def moved_community(world: World, place: Place | None = None) -> None:
    """Hundreds sign up within hours, today or in the last days. In one case of three they share a campus."""
    random, place = world.random, place or Place([])
    start, campus = random.choice([0, 0, -DAY, -3 * DAY]), random.choice([None, None, next(world.networks)])
    welcome = world.item(place, start)
    movers = [world.person(start + world.about(3 * HOUR), campus) for _ in range(random.randint(120, 350))]
    place.members += [*movers, *random.sample(world.veterans, random.randint(0, 30))]
    world.daily_life(place, posts_a_day=8, votes=30, since=start)
    for mover in world.some(movers, 0.7):
        world.vote(mover, welcome, mover.joined + world.about(2 * MINUTE), 1)
        world.browse(mover, mover.joined + MINUTE, random.randint(0, 4), place)
    world.readers(welcome, 30)


def moved_into_a_quiet_community(world: World) -> None:
    """The same, where a few dozen old accounts had been the norm."""
    place = Place(world.random.sample(world.veterans, world.random.randint(15, 60)))
    world.daily_life(place, posts_a_day=1, votes=6)
    moved_community(world, place)


def regulars(world: World) -> None:
    """Friends, who may have joined at one sitting, vote on nearly everything as soon as it is posted."""
    random, founded = world.random, -world.random.uniform(12, 300) * DAY
    size, network = random.randint(10, 40), random.choice([None, next(world.networks)])
    founders = [world.person(founded + random.uniform(0, HOUR), network) for _ in range(size)]
    friends = random.choice([founders, random.sample(world.veterans, size)])
    place = Place([*friends, *random.sample(world.veterans, 40)])
    turnout, delay = random.uniform(0.6, 0.95), random.uniform(3, 40) * MINUTE
    for _ in range(44):
        post = world.item(place, random.uniform(-HISTORY, DAY))
        world.crowd(post, world.some(friends, turnout), delay=delay, up=0.97)
        world.readers(post, 4)


def campus(world: World) -> None:
    """A community on one network, with this week's intake, turns out for a post in another."""
    random, network = world.random, next(world.networks)
    intake = -random.uniform(1, 5) * DAY
    students = [world.person(-random.uniform(12, 700) * DAY, network) for _ in range(150)]
    students += [world.person(intake + random.uniform(0, 8 * HOUR), network) for _ in range(60)]
    world.daily_life(Place(students), posts_a_day=3, votes=25)
    world.readers(news := world.item(world.home, HOUR), 30)
    world.crowd(news, world.some(students, random.uniform(0.1, 0.4)), delay=HOUR, up=0.95)


def fans(world: World) -> None:
    """The same people upvote one author's daily post, and little else."""
    random, author = world.random, world.veterans[0]
    following = random.sample(world.veterans, random.randint(20, 120))
    turnout, delay = random.uniform(0.4, 0.8), random.uniform(15, 120) * MINUTE
    for day in range(-8, 1):
        post = world.item(world.home, day * DAY + HOUR, author=author)
        world.crowd(post, world.some(following, turnout), delay=delay, up=0.98)
        world.readers(post, 15)


def live_threads(world: World) -> None:
    """The same people follow a match every other day, and vote on comments within minutes."""
    random = world.random
    watchers = random.sample(world.veterans, random.randint(30, 100))
    for day in range(-8, 1, 2):
        present, post = world.some(watchers, 0.75), world.item(world.home, day * DAY + HOUR)
        world.crowd(post, world.some(present, 0.5), delay=10 * MINUTE, up=0.98)
        for comment in world.thread(post, 10):
            voters = world.some(present, random.betavariate(1.2, 3))
            world.crowd(comment, voters, delay=2 * MINUTE, up=random.choice([0.95, 0.95, 0.95, 0.1]))


def troll(world: World) -> None:
    """Members and strangers from the front page vote down each of a troll's comments."""
    random, post = world.random, world.item(world.home, 0)
    rants = world.thread(post, random.randint(3, 6), author=world.veterans[0])
    members = world.keenest(world.home.members, random.randint(10, 40))
    for reader in (*members, *random.sample(world.veterans, random.randint(20, 100))):
        at, opinion = HOUR + world.about(40 * MINUTE), world.lean(0.07)
        if random.random() < 0.5:
            world.vote(reader, post, at, world.lean(0.9))
        for rant in rants:
            if random.random() < 0.75:
                world.vote(reader, rant, at + random.uniform(0, 3 * MINUTE), opinion)


HONEST = {
    "An ordinary day": ordinary_day,
    "Viral post that draws sign-ups": viral_post,
    "Small post linked from outside": linked_from_outside,
    "Newly moved community": moved_community,
    "Move into a quiet community": moved_into_a_quiet_community,
    "Regulars who vote on everything": regulars,
    "Campus on one network": campus,
    "One author's fans": fans,
    "Live match threads": live_threads,
    "Everyone downvotes a troll": troll,
}
