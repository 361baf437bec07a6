"""One game as a Gymnasium environment."""

from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np

from turncoat.adapters import rendering
from turncoat.adapters.extras import Extras
from turncoat.adapters.options import reset_options
from turncoat.adapters.seating import ENDED_TOO_SOON, MOST_DEALS, NO_SEAT, Seating
from turncoat.adapters.single_game import SingleGame
from turncoat.adapters.spaces import LegalDiscrete, observation_box
from turncoat.agents.base import Agent
from turncoat.core.seeds import checked_seed
from turncoat.core.state import State
from turncoat.errors import InputError


class GymnasiumEnv(SingleGame, gymnasium.Env[np.ndarray, Any]):
    """The caller plays every seat, or one seat among other agents.

    `info` holds `action_mask`, `seat` and the extras; the last one also `roles` and `summary`. If
    the caller plays every seat, the reward is that of the seat that acted, and the last `info`
    holds every seat's `rewards` too.
    """

    metadata = rendering.METADATA
    action_space: LegalDiscrete

    def __init__(
        self,
        seating: Seating,
        render_mode: str | None = None,
        extras: Extras | None = None,
        illegal: str = "raise",
    ) -> None:
        SingleGame.__init__(self, seating.game, render_mode, extras, illegal)
        self.metadata = dict(rendering.METADATA)
        self._seating = seating
        self._seat = NO_SEAT
        self._others: list[tuple[Agent, int]] = []
        self._opening = False
        self.observation_space = observation_box(self.game)
        self._link_spaces()

    def _link_spaces(self) -> None:
        self.action_space = LegalDiscrete(self.game, self._legal_actions)

    def _action_spaces(self) -> Mapping[str, Any]:
        return {"": self.action_space}

    def _legal_actions(self) -> list[int]:
        return self._state.legal_actions() if self._state else []

    def _watching(self) -> int:
        return self.game_state.seat if self._seat == NO_SEAT else self._seat

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[np.ndarray, dict[str, Any]]:
        """Deal a game, or with `options={"state": state}` play on from a copy of that position."""
        given = reset_options(options).get("state")
        position = None if given is None else self._seating.position(given)
        with self.lock:
            super().reset(seed=None if seed is None else checked_seed(seed))
            for _ in range(MOST_DEALS):
                if self._take_seat(self._deal(seed, position), position is not None):
                    self._opening = True
                    return self._result(self.game_state)
                self._state = seed = None
                if position:
                    raise InputError(ENDED_TOO_SOON)
            raise self._seating.no_deal_suits()

    def _take_seat(self, seed: int, is_position: bool) -> bool:
        """Whether this game has a seat for the caller, and a decision in it."""
        seating, state = self._seating, self.game_state
        if not seating.others:
            return True
        roles = state.roles()
        self._seat = seating.choose(roles, seed, state.seat if is_position else NO_SEAT)
        if self._seat == NO_SEAT:
            return False
        seats = seating.others_seats(np.array([seed]), np.array([roles]), np.array([self._seat]))
        self._others = list(zip(seating.others, seats[:, 0].tolist(), strict=True))
        self._let_others_play(state)
        return not state.done

    def _let_others_play(self, state: State) -> None:
        """If one raises, the game is dropped: the caller must not see or take that decision."""
        try:
            while state.seat != self._seat and not state.done:
                for agent, seats in self._others:
                    agent.play_alone(state, seats)
        except BaseException:
            self._state = None
            raise

    def step(self, action: Any) -> tuple[np.ndarray, float, bool, bool, dict[str, Any]]:
        with self.lock:
            state = self._state or self.game_state
            record = state.record
            acting = record.seat
            try:
                state.step(self.action_space.renewed(action) if self._opening else action)
            except InputError as error:
                self._refuse(error, action)
            self._opening = False
            if self._others:
                self._let_others_play(state)
            observation, info = self._result(state)
            if not record.done:
                return observation, 0.0, False, False, info
            rewards = state.rewards()
            if self._seat == NO_SEAT:
                info["rewards"] = np.array(rewards, np.float32)
            return observation, rewards[acting], True, False, info

    def _result(self, state: State) -> tuple[np.ndarray, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        record = state.record
        seat = record.seat if self._seat == NO_SEAT else self._seat
        observation, mask = state.observation_and_mask(seat)
        info = {"action_mask": mask, "seat": seat}
        if self._extras.names or record.done:
            info |= self._extras.of_state(state, [seat])[0]
        return observation, info

    def action_masks(self) -> np.ndarray:
        """The legal actions, under the name that sb3-contrib looks for."""
        return self.game_state.action_mask()
