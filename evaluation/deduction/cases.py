"""The questions: one loyal seat's view of each recorded game, as each round ends."""

import contextlib
from collections.abc import Generator, Iterator
from typing import NamedTuple

import numpy as np

from turncoat.core.batch import Batch
from turncoat.core.engine import Role
from turncoat.core.game import Game
from turncoat.core.social import social_of
from turncoat.core.state import View
from turncoat.errors import InputError
from turncoat.evaluation.plan import Plan
from turncoat.evaluation.played import Played
from turncoat.evaluation.running.worker import Worker

NO_TRAITOR = "none"
_PRIOR_DEALS = 10_000


class Case(NamedTuple):
    """A view, and its truth: who played the traitor, and 1 for each seat that is one."""

    seed: int
    round: int
    traitor: str
    guilty: np.ndarray
    view: View


def recorded_games(plan: Plan) -> Generator[list[Case], None, None]:
    """The cases of each game of a plan whose one agent plays the loyal seats."""
    with contextlib.closing(Worker(plan)) as worker:
        worker.check()
        for chunk in worker.plan.chunks():
            played = worker.played(chunk, 0)
            for row, (seat, reason) in played.forfeitures.items():
                who, seed = played.names[row, seat], played.seeds[row]
                raise InputError(f"{who} failed in the game with seed {seed}: {reason}")
            for row in range(len(played.seeds)):
                yield list(_cases(plan.game, played, row))


def _cases(game: Game, played: Played, row: int) -> Iterator[Case]:
    """None is taken once the roles are shown, by an exile or by the end.

    The seed picks the seat, and a traitor's has none. Picking among the loyal seats instead would
    make traitors commoner than they are to a loyal player, and punish a calibrated belief.
    """
    seed, social = int(played.seeds[row]), social_of(game.narrator)
    state = game.new(seed)
    guilty = np.equal(state.roles(), Role.TRAITOR).astype(float)
    if guilty[seat := seed % game.players]:
        return
    traitor = " and ".join(sorted(set(played.names[row][guilty == 1]))) or NO_TRAITOR
    for move in played.actions[row]:
        ending = social.round(state.record)
        state.step(move)
        if 0 < ending < social.round(state.record):
            view = state.view(seat)
            if not social.knows_roles(view.record):
                yield Case(seed, ending, traitor, guilty, view)


def prior(game: Game) -> float:
    """The chance that another seat is a traitor, to a loyal one that has seen nothing."""
    batch = Batch(game, _PRIOR_DEALS)
    batch.reset(np.arange(_PRIOR_DEALS))
    traitors = (batch.roles() == Role.TRAITOR).sum(axis=1)
    return float(np.average(traitors, weights=game.players - traitors) / (game.players - 1))
