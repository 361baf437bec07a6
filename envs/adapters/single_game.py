"""The game that a one-game environment is playing, and the series of games that it deals."""

import threading
from collections.abc import Mapping
from typing import Any

from turncoat.adapters import rendering
from turncoat.adapters.extras import Extras
from turncoat.adapters.options import forfeits, with_mask_advice
from turncoat.core.game import Game
from turncoat.core.seeds import checked_seed, next_seed
from turncoat.core.state import State, is_whole
from turncoat.errors import InputError


class SingleGame:
    """Base of the Gymnasium and PettingZoo environments. Threads take turns with `lock`.

    Attributes:
        game: The `Game`, which names the actions and the observation's fields.
        game_seed: The seed for which `Game.new` deals the current game. `None` for a position.
    """

    def __init__(
        self, game: Game, render_mode: str | None, extras: Extras | None, illegal: str
    ) -> None:
        self.game = game
        self.render_mode = rendering.checked_mode(render_mode)
        self.game_seed: int | None = None
        self.lock = threading.RLock()
        self._extras, self._forfeits = extras or Extras(game), forfeits(illegal)
        self._seed: int | None = None
        self._state: State | None = None

    @property
    def game_state(self) -> State:
        """The whole current game, hidden cards included."""
        if self._state is None:
            raise InputError("no game has been dealt: call reset() first")
        return self._state

    def _deal(self, seed: int | None, position: State | None = None) -> int:
        """Begin the game of a seed, or the next in the series, or a position. Gives its seed."""
        if seed is None and self._seed is not None:
            seed = next_seed(self._seed)
        self._seed = checked_seed(seed)
        self.game_seed = None if position else self._seed
        self._state = position or self.game.new(self._seed)
        return self._seed

    def _refuse(self, error: InputError, action: Any) -> None:
        """Forfeit the game for an action that its mask forbids, or else raise."""
        state = self.game_state
        if state.done or not (is_whole(action) and 0 <= action < len(self.game.action_names)):
            raise error
        if not self._forfeits:
            raise with_mask_advice(error) from None
        state.forfeit()

    def _watching(self) -> int:
        return self.game_state.seat

    def _link_spaces(self) -> None:
        """Make the action spaces, which read this environment's legal actions."""
        raise NotImplementedError

    def _action_spaces(self) -> Mapping[str, Any]:
        raise NotImplementedError

    def render(self) -> Any:
        return rendering.render(self.game_state.view(self._watching()), self.render_mode)

    def close(self) -> None:
        """There is nothing to release."""

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "lock"}

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        vars(self).update(attributes, lock=threading.RLock())
        copied = self._action_spaces()
        self._link_spaces()
        for name, space in self._action_spaces().items():
            space._np_random = copied[name]._np_random
