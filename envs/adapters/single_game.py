"""The game that a one-game environment is playing, and the series of games that it deals."""

from typing import Any

from turncoat.adapters import rendering
from turncoat.core.game import Game
from turncoat.core.seeds import checked_seed, next_seed
from turncoat.core.state import State
from turncoat.errors import InputError


class SingleGame:
    """Base of the Gymnasium and PettingZoo environments.

    Attributes:
        game: The `Game`, which names the actions and the observation's fields.
        game_seed: The seed for which `Game.new` deals the current game.
    """

    def __init__(self, game: Game, render_mode: str | None) -> None:
        self.game = game
        self.render_mode = rendering.checked_mode(render_mode)
        self.game_seed: int | None = None
        self._state: State | None = None

    @property
    def game_state(self) -> State:
        """The whole current game, hidden cards included."""
        if self._state is None:
            raise InputError("no game has been dealt: call reset() first")
        return self._state

    def _deal(self, seed: int | None) -> State:
        if seed is None and self.game_seed is not None:
            seed = next_seed(self.game_seed)
        self.game_seed = checked_seed(seed)
        self._state = self.game.new(self.game_seed)
        return self._state

    def _watching(self) -> int:
        return self.game_state.seat

    def _link_spaces(self) -> None:
        """Make the action spaces, which read this environment's legal actions."""
        raise NotImplementedError

    def render(self) -> Any:
        return rendering.render(self.game_state.view(self._watching()), self.render_mode)

    def close(self) -> None:
        """There is nothing to release."""

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        vars(self).update(attributes)
        self._link_spaces()
