"""Which seats the caller of a single-agent environment plays, and who plays the rest."""

from collections.abc import Sequence
from typing import Any

from turncoat.agents.names import resolve
from turncoat.compiler.language import splitmix
from turncoat.core.dice import STREAMS, scaled
from turncoat.core.engine import Role
from turncoat.core.game import Game
from turncoat.core.state import is_whole
from turncoat.errors import InputError, suggestion
from turncoat.files.schema import tidy

_ROLES = {"loyal": Role.LOYAL, "traitor": Role.TRAITOR, "cooperative": None}
NO_SEAT = -1


class Seating:
    """The meaning of the options `role`, `seat` and `others`.

    Attributes:
        game: The game, with a traitor forced if that is the caller's role.
        others: The agent in the other seats, or `None` if the caller plays them all.
    """

    def __init__(
        self,
        game: Game,
        role: str | None = None,
        seat: int | str | None = None,
        others: Any = None,
    ) -> None:
        role, seat = tidy(role), tidy(seat)
        if role is not None and (not isinstance(role, str) or role not in _ROLES):
            raise InputError(f"there is no role {role!r}; {suggestion(role, _ROLES)}")
        if role == "cooperative" and not game.cooperative:
            raise InputError("role 'cooperative' needs a cooperative game; set mode='cooperative'")
        self._role = _ROLES.get(role or "cooperative")
        self.game = game.with_traitor() if role == "traitor" else game

        unseated = self._role is None and others is None
        everyone = seat == "all" or (seat is None and unseated and game.cooperative)
        if everyone and not unseated:
            raise InputError("seat='all' leaves no seat for a role or for others; drop one of them")
        if not (everyone or seat is None or (is_whole(seat) and 0 <= int(seat) < game.players)):
            raise InputError(f"seat should be 0 to {game.players - 1} or 'all' (found {seat!r})")
        if everyone or (seat is None and self._role is not None):
            self._seats: Sequence[int] = range(game.players)
        else:
            self._seats = [int(seat or 0)]
        self.others = (
            None if everyone else resolve("expert" if others is None else others, self.game)
        )

    def choose(self, roles: Sequence[int], seed: int) -> int:
        """The caller's seat in the game of this seed, or `NO_SEAT` if the deal does not suit."""
        fitting = [seat for seat in self._seats if self._role in (None, roles[seat])]
        return fitting[scaled(splitmix(seed, STREAMS + 1), len(fitting))] if fitting else NO_SEAT
