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
        """The game that a stored file was made with. Its pack's hash tells how that was ordered."""
        options = engine.options.as_stored(options)
        game = cls(engine, content, **options)
        if game.content_hash != content_hash:
            written = cls(engine, {**content, "by_position": True}, **options)
            return written if written.content_hash == content_hash else game
        return game

    def new(self, seed: int | None = None) -> State:
        """Deal a game. With no seed, a different one each time."""
        return State.deal(self, checked_seed(seed))
