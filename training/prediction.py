"""A model's `policy`: its learners as one torch module, which acts on bare observations."""

import functools
import warnings
from collections.abc import Callable, Mapping, Sequence

import numpy as np
import torch
from torch import nn

from turncoat.agents.networks.mlp import Network
from turncoat.agents.networks.sparse import Sparse
from turncoat.core.engine import Role
from turncoat.core.game import Game
from turncoat.errors import InputError
from turncoat.training import sample
from turncoat.training.learner import Learner

ROLE_GAMES = 256
ROLE_SAMPLES = 8000


class SelfPlayPolicy(nn.ModuleDict):
    """The learners' modules, as in `policy.loyal.actor`.

    Args:
        networks: Gives the learners as they now play.
    """

    def __init__(
        self,
        learners: Mapping[Role, Learner],
        games: Sequence[Game],
        networks: Callable[[], Mapping[Role, Network]],
    ) -> None:
        super().__init__()
        for role, learner in learners.items():
            parts = {name: part.module for name, part in learner.parts.items()}
            self[role.name.lower()] = nn.ModuleDict(parts)
        self._games, self._networks = games, networks

    def set_training_mode(self, mode: bool) -> None:
        self.train(mode)

    def predict(
        self,
        observation: np.ndarray,
        state: tuple[np.ndarray, ...] | None = None,
        episode_start: np.ndarray | None = None,
        deterministic: bool = False,
        action_masks: np.ndarray | None = None,
        role: str | None = None,
    ) -> tuple[np.ndarray, tuple[np.ndarray, ...] | None]:
        """As `MaskablePPO.predict`, for one observation or a batch of them.

        With a network for each role, each observation goes to that of the role which it shows,
        unless `role` names one.
        """
        game, networks = self._games[0], self._networks()
        given, size = np.asarray(observation), game.observation_size
        actions = len(game.action_names)
        if given.ndim not in (1, 2) or given.shape[-1] != size:
            raise InputError(f"expected observations of {size} numbers, not of shape {given.shape}")
        rows = given.astype(np.float32).reshape(-1, size)
        masks = np.ones((len(rows), actions)) if action_masks is None else np.asarray(action_masks)
        if masks.size != len(rows) * actions:
            raise InputError(f"expected {actions} action masks a row, not shape {masks.shape}")

        roles, logits = self._roles(rows, role, list(networks)), np.empty((len(rows), actions))
        masks = masks.reshape(logits.shape) != 0
        for each in np.unique(roles):
            network, own = networks[Role(each)], roles == each
            _warn_if_it_reads_more(network)
            logits[own] = network.scores(Sparse.of_values(rows[own]), masks[own])
        if not deterministic:
            logits -= torch.empty(logits.shape, dtype=torch.float64).exponential_().log().numpy()
        chosen = np.where(masks, logits, -np.inf).argmax(axis=1)
        return chosen.reshape(given.shape[:-1]), state

    def _roles(self, rows: np.ndarray, role: str | None, known: list[Role]) -> np.ndarray:
        if role is not None:
            names = {each.name.lower(): each for each in known}
            if role not in names:
                raise InputError(f"this model plays {' and '.join(names)}, not {role!r}")
            return np.full(len(rows), names[role])
        if len(known) == 1:
            return np.full(len(rows), known[0])
        return (_with_ones(rows) @ self._role_weights > 0.5).astype(np.int64)

    @functools.cached_property
    def _role_weights(self) -> np.ndarray:
        """A linear reading of a seat's own role, fitted to some games and checked on others."""
        seen, roles, held_out = [], [], []
        for batch, rows in sample.decisions(self._games, "random", ROLE_GAMES):
            seen.append(batch.observe(rows))
            roles.append(batch.roles(rows)[np.arange(len(rows)), batch.seats[rows]])
            held_out.append(rows % 4 == 0)
        some = np.random.default_rng(0).permutation(sum(map(len, roles)))[:ROLE_SAMPLES]
        x, y, held = (np.concatenate(parts)[some] for parts in (seen, roles, held_out))
        x = _with_ones(x)
        ridge = 1e-6 * np.eye(x.shape[1])
        weights = np.linalg.solve(x[~held].T @ x[~held] + ridge, x[~held].T @ y[~held])
        if ((x @ weights > 0.5) != y).any():
            raise InputError("an observation does not show its seat's role; give predict a role")
        return weights


def _with_ones(rows: np.ndarray) -> np.ndarray:
    return np.hstack([rows, np.ones((len(rows), 1))])


def _warn_if_it_reads_more(network: Network) -> None:
    if network.guide or network.actor.remembers:
        lacking = f"{network.guide}'s advice" if network.guide else "the seat's events"
        warnings.warn(
            f"this network also reads {lacking}, which an observation lacks, so predict plays "
            "another policy than the one trained; model.agent() is the whole one",
            stacklevel=4,
        )
