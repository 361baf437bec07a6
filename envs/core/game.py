"""A game under fixed options, from which states are dealt."""

from collections.abc import Mapping
from typing import Any, Self

from turncoat.core.engine import Engine
from turncoat.core.seeds import checked_seed
from turncoat.core.spec import GameSpec
from turncoat.core.state import State


class Game(GameSpec):
    """One of the games, with its options and content pack. It never changes.

        game = turncoat.Game("dead-of-winter", players=4)
        state = game.new(seed=0)

    Args:
        name: `dorasure`, `dead-of-winter`, a registered game's name, an `Engine`, or a `Game` whose
            options and pack hold unless they are given again.
        content: A content pack's path, or its parsed tables. The shipped pack by default.
        options: As the game's manual page lists them. `None` stands for the default.
    """

    @classmethod
    def stored(
        cls,
        engine: Engine[Any, Any],
        content: Mapping[str, Any],
        options: Mapping[str, Any],
        content_hash: str,
    ) -> Self:
        """The game that a stored file was made with."""
        return cls(engine, content, **engine.options.as_stored(options)).ordered_as(content_hash)

    def ordered_as(self, content_hash: str) -> Self:
        """The game with its pack's entries as they were written, if that is the hash's pack."""
        if self.content_hash == content_hash:
            return self
        written = type(self)(self.engine, {**self.changes, "by_position": True}, **self._given)
        return written if written.content_hash == content_hash else self

    def new(self, seed: int | None = None) -> State:
        """Deal a game. With no seed, a different one each time."""
        return State.deal(self, checked_seed(seed))
