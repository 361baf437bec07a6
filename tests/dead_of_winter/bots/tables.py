"""Positions and whole games for the tests of the bots."""

import functools

import numpy as np

from tests.dead_of_winter.scene import NUMBER, Scene, game_of
from turncoat.agents.base import play_out, seat_bits
from turncoat.agents.baselines import baseline
from turncoat.compiler.language import local_floats
from turncoat.core.batch import Batch, share
from turncoat.core.engine import Role
from turncoat.dead_of_winter.bots.veteran.evidence import CASES, believe
from turncoat.dead_of_winter.bots.veteran.plans import plan_for


def plays(name, scene, until):
    """Let a bot take every decision until something holds, and give its actions' names."""
    bot, names = baseline(scene.game, name), []
    while not (scene.state.done or until(scene)):
        names.append(scene.game.action_names[bot.act(scene.state.view())])
        scene.do(names[-1])
    return names


@functools.cache
def played(traitor, loyal, games, **options):
    """The mean of each count in the summaries, and of the loyal seats' wins."""
    batch = Batch(game_of(**{"betrayer": "always"} | options), games)
    batch.reset(np.arange(games))
    traitors = batch.roles() == Role.TRAITOR
    sides = (traitor, traitors), (loyal, ~traitors)
    play_out(batch, [(baseline(batch.game, name), seat_bits(seats)) for name, seats in sides])
    summaries = batch.summaries()
    means = {name: summaries[name].mean() for name in summaries.dtype.names}
    return means | {"loyal_won": share(batch.rewards(), ~traitors).mean()}


def table(betrayer=None, goal="the-larder", **options):
    """A scene in which there may be a betrayer, and is one only in the seat given."""
    scene = Scene(betrayer="dealt", **options)
    for seat, player in enumerate(scene.record.seats[:4]):
        player.secrets.betrayer = seat == betrayer
        objective = NUMBER.betrayal[goal] if seat == betrayer else NUMBER.loyal["unscathed"]
        player.secrets.objective = objective
    return scene


def spoiled_crisis(gifts):
    """Seat 3's turn in round 2. Seats gave these cards to a crisis of fuel, and called all good."""
    scene = table()
    for seat, items in gifts.items():
        scene.turn_of(seat).contribute(*items).do(f"claim {len(items)}")
    return scene.end_round()


def guilt(name, scene, judge):
    """Each seat's chance of being the betrayer, to a loyal veteran in the judge's seat."""
    view, content, chances = scene.state.view(judge).record, scene.game.content, local_floats(CASES)
    traits = baseline(scene.game, name).style.loyal[plan_for(view, content)]
    believe(view, content, traits, judge, chances)
    return list(chances)
