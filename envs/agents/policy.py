"""Trained policies as agents. Only one whose network is a user's own needs torch."""

import contextlib
import functools
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from turncoat.agents.base import Agent
from turncoat.agents.baselines import baseline
from turncoat.agents.bot_kernels import NO_HORIZON, horizon_of
from turncoat.agents.networks.cases import TRAITORS, cases_of, possible, within
from turncoat.agents.networks.histories import Histories
from turncoat.agents.networks.mlp import NO_TRAITOR, Network, chances, moments, pick
from turncoat.agents.networks.sparse import Sparse
from turncoat.agents.networks.widening import known_inputs, widened
from turncoat.agents.policy_file import About, describe, read_policy, write_policy
from turncoat.agents.policy_kernels import play_mlps
from turncoat.compiler.native import call
from turncoat.core.batch import Batch
from turncoat.core.engine import Role
from turncoat.core.game import Game
from turncoat.core.spec import GameSpec
from turncoat.core.state import View
from turncoat.errors import InputError
from turncoat.files.tensors import read_description

POLICY_FILE = "policy.safetensors"
SHIPPED = Path(__file__).parent / "policies"
NEWEST = 3
"""Each version has a folder in `SHIPPED`, which holds the policies that it improved on."""


@dataclass(frozen=True)
class Inspection:
    """What a policy makes of one view.

    Its critic learned `value` and `suspicion` only where the seat was choosing among several
    actions. At any other moment they are extrapolations.

    Attributes:
        probabilities: One for each action. All 0 if another seat is deciding.
        value: The seat's expected reward, which is its chance of winning.
        suspicion: For each seat of the table, the chance that it is a traitor. It is empty if the
            recipe's `belief` was 0.
        team: Whether `value` is instead the expected mean reward of the seats of that role.
    """

    probabilities: np.ndarray
    value: float
    suspicion: np.ndarray
    team: bool = False


class Policy(Agent):
    """Plays each seat with the network for that seat's own role.

    Its action depends on the seat's view alone, whatever else is in a batch.

    Attributes:
        networks: By the roles that it can play. In a cooperative game every seat is loyal.
        sample: Whether it draws its action, rather than taking the likeliest.
        origin: For its file: the `game`, its `layout`, and its `training`.
    """

    origin: Mapping[str, Any] | None = None

    def __init__(
        self,
        networks: Mapping[Role, Network],
        sample: bool = False,
        origin: Mapping[str, Any] | None = None,
    ) -> None:
        self.networks, self.sample, self.origin = dict(networks), sample, origin
        self.needs_events = any(network.actor.remembers for network in networks.values())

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
        if (free := masks.sum(axis=1, dtype=np.int16) > 1).any():
            when = moments(batch.states, rows[free])
            actions[free] = pick(self.logits(batch, rows[free]), masks[free], when, self.sample)
        return actions

    def logits(self, batch: Batch, rows: np.ndarray) -> np.ndarray:
        """Each action's, before masking, for the deciding seat of these unfinished games."""
        logits = np.empty((len(rows), len(batch.game.action_names)), np.float32)
        roles = batch.roles(rows)[np.arange(len(rows)), batch.seats[rows]]
        for role in np.unique(roles):
            network, places = self._network(role, batch.game), roles == role
            some = rows[places]
            advice = (
                baseline(batch.game, network.guide).choose(batch, some) if network.guide else None
            )
            observations = Sparse.of_counts(batch.counts(some), batch.game.scale)
            histories = Histories.of_batch(batch, some) if network.actor.remembers else None
            logits[places] = network.scores(observations, batch.masks[some], advice, histories)
        return logits

    def values(self, batch: Batch, rows: np.ndarray, role: Role = Role.LOYAL) -> np.ndarray:
        """What a role's critic expects for the deciding seats, given where the traitors sit.

        It reads every seat's role, so it is for sampled games and never for a real one.
        """
        network, places = self._network(role, batch.game), np.arange(len(rows))
        observations = Sparse.of_counts(batch.counts(rows), batch.game.scale)
        histories = Histories.of_batch(batch, rows) if network.actor.remembers else None
        outputs = network.critic(observations, histories, batch.masks[rows])
        cases = cases_of(batch.roles(rows) == Role.TRAITOR)[places, batch.seats[rows]]
        return chances(outputs[places, within(cases, outputs.shape[1] // 2)])

    def play(self, batch: Batch, seats: np.ndarray) -> int:
        return self._play_compiled(batch, seats, NO_HORIZON) + super().play(batch, seats)

    def play_until(self, batch: Batch, seats: np.ndarray, turns: np.ndarray) -> int:
        taken = self._play_compiled(batch, seats, horizon_of(batch, turns))
        return taken + super().play_until(batch, seats, turns)

    def _play_compiled(self, batch: Batch, seats: np.ndarray, horizon: np.ndarray) -> int:
        taken, compiled = 0, type(self).choose is Policy.choose
        networks = self.networks_for(batch.game)
        while compiled and (more := play_mlps(networks, self.sample, batch, seats, horizon)):
            taken += more
            compiled = len(networks) > 1 or batch.store.is_full()
        return taken

    def inspect(self, view: View) -> Inspection:
        """The policy's action probabilities, value and suspicions, for any seat at any moment."""
        probabilities = np.zeros(len(view.action_mask))
        if legal := view.legal_actions:
            probabilities[legal] = _softmax(self._scores(view)[0, legal])
        return Inspection(probabilities, *self._judged(view), self._network_for(view).team)

    def _judged(self, view: View) -> tuple[float, np.ndarray]:
        """The critic's value and suspicion."""
        network, players = self._network_for(view), view.game.players
        masks = view.action_mask[None] if view.legal_actions else None
        outputs = network.critic(_seen(view), _history(view, network), masks)[0].astype(np.float64)
        values, beliefs = np.split(outputs, 2)
        cases = [NO_TRAITOR] if view.game.cooperative else possible(players, len(values)).tolist()
        belief = _softmax(beliefs[cases])
        suspicion = np.roll(belief @ TRAITORS[cases, :players], view.seat)
        value = float(belief @ chances(values[cases]))
        return value, suspicion if network.believes else np.zeros(0)

    def suspicion(self, view: View) -> np.ndarray:
        """For each seat, the chance that it is a traitor. Empty if it has no belief head."""
        return self._judged(view)[1]

    @property
    def about(self) -> About:
        if self.origin is None:
            raise InputError(
                "only a policy that was trained or loaded knows its game, and is saved"
            )
        return describe(self.networks, sample=self.sample, **self.origin)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a policy file, which is an agent: by its path, or `torch:PATH` for your network."""
        write_policy(path, self.networks, self.about)

    def networks_for(self, game: GameSpec) -> Mapping[Role, Network]:
        """`networks`, for a game whose observation may go on after the part that they know."""
        size, known = game.observation_size, set(map(known_inputs, self.networks.values()))
        if known <= {size}:
            return self.networks
        for count in known - {*game.layouts.values()}:
            raise InputError(
                f"this policy reads {count:,} values, and this game of {game.name} shows "
                f"{size:,}; play the game and the revision that it was trained on"
            )
        if size not in self._widened:
            self._widened[size] = {k: widened(each, size) for k, each in self.networks.items()}
        return self._widened[size]

    @functools.cached_property
    def _widened(self) -> dict[int, dict[Role, Network]]:
        return {}

    def _scores(self, view: View) -> np.ndarray:
        network = self._network_for(view)
        advice = np.array([baseline(view.game, network.guide).act(view)]) if network.guide else None
        return network.scores(_seen(view), view.action_mask[None], advice, _history(view, network))

    def _network_for(self, view: View) -> Network:
        game = view.game
        return self._network(call(game.engine.role, view.record, game.content, view.seat), game)

    def _network(self, role: int, game: GameSpec) -> Network:
        if role not in self.networks:
            name = Role(role).name.lower()
            raise InputError(f"this policy cannot play the {name} role; train with --role both")
        return self.networks_for(game)[Role(role)]


def _seen(view: View) -> Sparse:
    return Sparse.of_row(view.observation)


def _history(view: View, network: Network) -> Histories | None:
    return Histories.of_view(view) if network.actor.remembers else None


def _softmax(logits: np.ndarray) -> np.ndarray:
    weights: np.ndarray = np.exp(logits.astype(np.float64) - logits.max())
    weights /= weights.sum()
    return weights


def load_policy(path: str | os.PathLike[str], game: Game, run_code: bool = False) -> Policy:
    """The policy in a file or a run folder. Its layout must be among the game's `layouts`.

    A policy whose network is a user's own holds that code, and opens only with `run_code`.
    """
    file = Path(path)
    if file.is_dir():
        file /= POLICY_FILE
        if not file.exists():
            raise InputError(f"{path} holds no {POLICY_FILE}; is it a run with a checkpoint?")
    networks, about = read_policy(file, game, run_code)
    return Policy(networks, about.sample, _origin(about))


def _origin(about: About) -> dict[str, Any]:
    return {"game": about.game, "layout": about.layout, "training": about.training}


def shipped_file(game: str, role: str, version: int = NEWEST) -> Path:
    """That version's policy for a role, or else the last before."""
    for number in range(version, 0, -1):
        if (file := SHIPPED / str(number) / f"{game}-{role}.safetensors").exists():
            return file
    raise InputError(f"no {role} policy ships for {game}; run `turncoat train`")


def newest_version(game: GameSpec) -> int:
    """What `trained` stands for: the newest policies that can read this game's observation."""
    for version in range(NEWEST, 0, -1):
        with contextlib.suppress(InputError):
            if (
                _layout_of(file := shipped_file(game.name, _roles(game)[0], version))
                in game.layouts
            ):
                return int(file.parent.name)
    return NEWEST


@functools.cache
def _layout_of(file: Path) -> str:
    return str(read_description(file)["layout"])


def _roles(game: GameSpec) -> list[str]:
    return ["cooperative"] if game.cooperative else ["loyal", "traitor"]


def shipped_policy(game: Game, version: int | None = None) -> Policy:
    """The agent called `trained`, or `trained-VERSION`."""
    networks: dict[Role, Network] = {}
    newest = newest_version(game)
    for file in (shipped_file(game.name, role, version or newest) for role in _roles(game)):
        if version and version > newest and _layout_of(file) not in game.layouts:
            needs = f"trained-{version} plays only the newest revision of {game.name}"
            raise InputError(f"{needs}; for this one, name trained-{newest}")
        own, about = read_policy(file, game)
        networks |= own
    return Policy(networks, origin=_origin(about))
