"""A finished game, told again as an episode for each seat."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from turncoat.core.game import Game


class Episode(NamedTuple):
    """Arrays by their paths in Minari's layout, and the episode's own metadata."""

    arrays: dict[str, np.ndarray]
    metadata: dict[str, Any]


def episodes_of(
    game: Game, seed: int, actions: Sequence[int], names: Sequence[str], by_agent: Sequence[bool]
) -> Iterator[Episode]:
    """A seat that never decided has no episode, since Minari cannot hold one with no step.

    Args:
        names: Who sat in each seat.
        by_agent: Whether that was the agent being recorded.
    """
    state = game.new(seed)
    seen: list[list[tuple[int, np.ndarray, np.ndarray]]] = [[] for _ in range(game.players)]
    for moment, action in enumerate(actions):
        seen[state.seat].append((moment, *state.observation_and_mask()))
        state.step(action)

    taken, roles = np.array(actions, np.int64), np.array(state.roles(), np.int8)
    for seat, reward in enumerate(state.rewards()):
        if not (steps := len(seen[seat])):
            continue
        end = len(actions), *state.observation_and_mask(seat)
        moments, observations, masks = map(np.array, zip(*seen[seat], end, strict=True))
        last = np.arange(steps) == steps - 1
        arrays = {
            "observations": observations,
            "actions": taken[moments[:-1]],
            "rewards": np.float32(reward) * last,
            "terminations": last,
            "truncations": np.zeros(steps, bool),
            "infos/action_mask": masks,
            "infos/decision": moments.astype(np.int32),
            "infos/seat": np.full(steps + 1, seat, np.int8),
            "infos/role": np.full(steps + 1, roles[seat]),
            "infos/roles": np.tile(roles, (steps + 1, 1)),
            "infos/by_agent": np.full(steps + 1, by_agent[seat]),
        }
        about = {"seed": seed, "seat": seat, "role": int(roles[seat]), "agent": names[seat]}
        yield Episode(arrays, about | {"total_steps": steps, "rewards_sum": reward})
