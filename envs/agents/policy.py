"""Trained policies as agents. Nothing here needs torch."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from turncoat.agents.base import Agent
from turncoat.agents.baselines import baseline
from turncoat.agents.networks.mlp import CASES, NO_TRAITOR, Network, moments, pick
from turncoat.agents.networks.sparse import Sparse
from turncoat.agents.policy_file import read_policy
from turncoat.compiler.native import call
from turncoat.core.batch import Batch
from turncoat.core.engine import Role
from turncoat.core.game import Game
from turncoat.core.state import View
from turncoat.errors import InputError

POLICY_FILE = "policy.safetensors"
SHIPPED = Path(__file__).parent / "policies"


@dataclass(frozen=True)
class Inspection:
    """What a policy makes of one view.

    Attributes:
        probabilities: One for each action. All 0 if another seat is deciding.
        value: The seat's chance of winning.
        suspicion: For each seat of the table, the chance that it is the traitor. What is left of 1
            is the chance that there is none.
    """

    probabilities: np.ndarray
    value: float
    suspicion: np.ndarray


class Policy(Agent):
    """Plays each seat with the network for that seat's own role.

    Its action depends on the seat's view alone, whatever else is in a batch.

    Attributes:
        networks: By the roles that it can play. In a cooperative game every seat is loyal.
        sample: Whether it draws its action, rather than taking the likeliest.
    """

    def __init__(self, networks: Mapping[Role, Network], sample: bool = False) -> None:
        self.networks, self.sample = dict(networks), sample

    def act(self, view: View) -> int:
        if not view.legal_actions:
            raise InputError(f"seat {view.seat} has nothing to decide")
        when = np.array([[view.record.bot_seed, view.seat, view.record.decisions]], np.int64)
        return int(pick(self._scores(view), view.action_mask[None], when, self.sample)[0])

    def choose(self, batch: Batch, rows: np.ndarray) -> np.ndarray:
        rows = batch.checked(rows)
        if batch.done[rows].any():
            raise InputError("a finished game has nothing to decide")
        masks = batch.masks[rows]
        actions: np.ndarray = masks.argmax(axis=1)
        free = masks.sum(axis=1, dtype=np.int16) > 1
        roles = batch.roles(rows)[np.arange(len(rows)), batch.seats[rows]]
        for role in np.unique(roles[free]):
            network, places = self._network(role), free & (roles == role)
            some = rows[places]
            advice = (
                baseline(batch.game, network.guide).choose(batch, some) if network.guide else None
            )
            scores = network.scores(Sparse.of_counts(batch.counts(some), batch.game.scale), advice)
            actions[places] = pick(scores, masks[places], moments(batch.states, some), self.sample)
        return actions

    def inspect(self, view: View) -> Inspection:
        """The policy's action probabilities, value and suspicions, for any seat at any moment."""
        probabilities = np.zeros(len(view.action_mask))
        if legal := view.legal_actions:
            probabilities[legal] = _softmax(self._scores(view)[0, legal])
        outputs = self._network_for(view).critic(_seen(view))[0].astype(np.float64)
        players = view.game.players
        cases = [NO_TRAITOR] if view.game.cooperative else [*range(players), NO_TRAITOR]
        belief = np.zeros(CASES)
        belief[cases] = _softmax(outputs[CASES:][cases])
        value = belief @ (1 + np.tanh(outputs[:CASES] / 2)) / 2
        return Inspection(probabilities, float(value), np.roll(belief[:players], view.seat))

    def _scores(self, view: View) -> np.ndarray:
        network = self._network_for(view)
        advice = np.array([baseline(view.game, network.guide).act(view)]) if network.guide else None
        return network.scores(_seen(view), advice)

    def _network_for(self, view: View) -> Network:
        return self._network(call(view.game.engine.role, view.record, view.game.content, view.seat))

    def _network(self, role: int) -> Network:
        if role not in self.networks:
            name = Role(role).name.lower()
            raise InputError(f"this policy cannot play the {name} role; train with --role both")
        return self.networks[Role(role)]


def _seen(view: View) -> Sparse:
    return Sparse.of_row(view.observation)


def _softmax(logits: np.ndarray) -> np.ndarray:
    weights: np.ndarray = np.exp(logits.astype(np.float64) - logits.max())
    weights /= weights.sum()
    return weights


def load_policy(path: str | os.PathLike[str], game: Game) -> Policy:
    """The policy in a file or a run folder. It must have been trained on this game's layout."""
    file = Path(path)
    if file.is_dir():
        file /= POLICY_FILE
        if not file.exists():
            raise InputError(f"{path} holds no {POLICY_FILE}; is it a run with a checkpoint?")
    networks, about = read_policy(file, game)
    return Policy(networks, about.sample)


def shipped_policy(game: Game) -> Policy:
    """The agent called `trained`."""
    networks: dict[Role, Network] = {}
    for role in ["cooperative"] if game.cooperative else ["loyal", "traitor"]:
        file = SHIPPED / f"{game.name}-{role}.safetensors"
        if not file.exists():
            raise InputError(f"no {role} policy ships for {game.name}; run `turncoat train`")
        networks |= read_policy(file, game)[0]
    return Policy(networks)
