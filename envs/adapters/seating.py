"""Which seats the caller of a single-agent environment plays, and who plays the rest."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from turncoat.agents.base import Agent, seat_bits
from turncoat.agents.lineup import Lineup, check_seated, is_mixed
from turncoat.agents.names import resolve
from turncoat.compiler.language import splitmix
from turncoat.core.dice import scaled
from turncoat.core.engine import Role
from turncoat.core.game import Game
from turncoat.core.positions import checked_position
from turncoat.core.seeds import SeedUse
from turncoat.core.state import State, is_whole
from turncoat.errors import InputError, suggestion
from turncoat.files.schema import tidy

_ROLES = {"loyal": Role.LOYAL, "traitor": Role.TRAITOR, "cooperative": None}
NO_SEAT = -1
MOST_DEALS = 2000
ENDED_TOO_SOON = "from this position, the others ended the game before the caller's seat decided"


class Seating:
    """The meaning of the options `role`, `seat` and `others`.

    Attributes:
        game: The game, with a traitor forced if that is the caller's role.
        others: The different agents in the other seats. None if the caller plays them all.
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
        self._lineup = Lineup(others, game.players)
        if is_mixed(others):
            roles = Role if self._role is None else [self._role]
            check_seated("others", others, self.game, roles, "every seat")
        members = [] if everyone else self._lineup.members
        self.others: list[Agent] = [resolve(member, self.game) for member in members]

    def choose(self, roles: Sequence[int], seed: int, preferred: int = NO_SEAT) -> int:
        """The caller's seat in the game of this seed, or `NO_SEAT` if the deal does not suit."""
        fitting = [seat for seat in self._seats if self._role in (None, roles[seat])]
        if preferred in fitting:
            return preferred
        return fitting[scaled(splitmix(seed, SeedUse.CALLER), len(fitting))] if fitting else NO_SEAT

    def others_seats(self, seeds: np.ndarray, roles: np.ndarray, callers: np.ndarray) -> np.ndarray:
        """The seats that each of `others` plays, as bits by agent and game."""
        members = self._lineup.assign(seeds, roles, callers)
        members[np.arange(len(callers)), callers] = NO_SEAT
        return np.array([seat_bits(members == number) for number in range(len(self.others))])

    def position(self, state: object) -> State:
        """A checked copy of a position, which has a seat for the caller."""
        forced = self.game.engine.traitor_options if self._role == Role.TRAITOR else ()
        position = checked_position(self.game, state, forced)
        if self.choose(position.roles(), 0) == NO_SEAT:
            raise InputError(f"this position has no {self._wanted()}")
        return position

    def no_deal_suits(self) -> InputError:
        return InputError(f"{MOST_DEALS} deals in a row gave no decision to a {self._wanted()}")

    def _wanted(self) -> str:
        role = "" if self._role is None else f"{self._role.name.lower()} "
        return f"{role}seat{f' numbered {self._seats[0]}' * (len(self._seats) == 1)}"
