"""Spaces for a game. Action spaces sample legal actions, since generic tools pass no mask."""

from collections.abc import Callable
from typing import Any

import numpy as np
from gymnasium import spaces

from turncoat.core.game import Game


def observation_box(game: Game) -> spaces.Box:
    return spaces.Box(0, 1, (game.observation_size,), np.float32)


class LegalDiscrete(spaces.Discrete[np.int64]):
    """A `Discrete` whose `sample()` is legal now. Pickled or copied, it is a plain `Discrete`."""

    def __init__(self, game: Game, legal_actions: Callable[[], list[int]]) -> None:
        super().__init__(len(game.action_names))
        self._legal_actions = legal_actions
        self._last: np.int64 | None = None
        self._draw = 0.0

    def sample(self, mask: Any = None, probability: Any = None) -> np.int64:
        if mask is not None or probability is not None:
            return super().sample(mask, probability)
        self._draw = self.np_random.random()
        self._last = self._drawn_from(self._legal_actions() or list(range(self.n)))
        return self._last

    def renewed(self, action: Any) -> Any:
        """The latest sample, drawn again for a game dealt since; any other action as it is.

        Gymnasium's checker samples, then resets, then steps with that sample.
        """
        legal = self._legal_actions()
        return self._drawn_from(legal) if action is self._last and action not in legal else action

    def _drawn_from(self, actions: list[int]) -> np.int64:
        return np.int64(actions[int(self._draw * len(actions))])

    def __reduce__(self) -> tuple[Any, ...]:
        return spaces.Discrete, (int(self.n), self._np_random)


# Gymnasium 1.2, which RLlib requires, takes no type argument here.
class LegalMultiDiscrete(spaces.MultiDiscrete):
    """The same for a batch of games."""

    def __init__(self, game: Game, size: int, sample: Callable[[int], np.ndarray]) -> None:
        super().__init__(np.full(size, len(game.action_names)))
        self._sample = sample

    def sample(self, mask: Any = None, probability: Any = None) -> np.ndarray:
        if mask is not None or probability is not None:
            return super().sample(mask, probability)
        return self._sample(self.np_random.bit_generator.random_raw() >> 1)

    def __reduce__(self) -> tuple[Any, ...]:
        return spaces.MultiDiscrete, (self.nvec, self.dtype, self._np_random)
