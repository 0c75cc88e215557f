"""Puts the signs to one thing's votes."""

from datetime import datetime

from comments.things.selectors import Thing
from moderation.brigades import puppets, rings
from moderation.brigades.ballots import latest_ballots
from moderation.brigades.incidents import discount
from moderation.brigades.scene import Scene
from moderation.brigades.selectors import tuning_of

SIGNS = (puppets.networks, puppets.batches, puppets.newcomers, rings.rings, rings.raids)


def look_at(thing: Thing, now: datetime) -> None:
    if not (tuning := tuning_of(thing.community_id)).enabled:
        return
    scene = Scene(thing, latest_ballots(thing, now), tuning, now)
    for direction in (1, -1):
        side = [ballot for ballot in scene.ballots if ballot.dir == direction]
        for sign in SIGNS if scene.is_enough(side) else ():
            for group in sign(scene, side):
                if any(ballot.counts for ballot in group.ballots) and scene.community.can_judge(group.voters):
                    discount(scene, group)
