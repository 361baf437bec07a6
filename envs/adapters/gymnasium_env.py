"""One game as a Gymnasium environment."""

from typing import Any

import gymnasium
import numpy as np

from turncoat.adapters import rendering
from turncoat.adapters.seating import NO_SEAT, Seating
from turncoat.adapters.single_game import SingleGame
from turncoat.adapters.spaces import LegalDiscrete, observation_box
from turncoat.agents.base import ALL_SEATS
from turncoat.core.seeds import checked_seed


class GymnasiumEnv(SingleGame, gymnasium.Env[np.ndarray, Any]):
    """The caller plays every seat, or one seat among other agents.

    `info` holds `action_mask` and `seat`. If the caller plays every seat, the reward is that of the
    seat that acted, and the last `info` also holds every seat's `rewards`.
    """

    metadata = rendering.METADATA
    action_space: LegalDiscrete

    def __init__(self, seating: Seating, render_mode: str | None = None) -> None:
        SingleGame.__init__(self, seating.game, render_mode)
        self._seating = seating
        self._seat = NO_SEAT
        self._opening = False
        self.observation_space = observation_box(self.game)
        self._link_spaces()

    def _link_spaces(self) -> None:
        self.action_space = LegalDiscrete(self.game, self._legal_actions)

    def _legal_actions(self) -> list[int]:
        return self._state.legal_actions() if self._state else []

    def _watching(self) -> int:
        return self.game_state.seat if self._seat == NO_SEAT else self._seat

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[np.ndarray, dict[str, Any]]:
        super().reset(seed=None if seed is None else checked_seed(seed))
        self._deal(seed)
        while self._seating.others and not self._take_seat():
            self._deal(None)
        self._opening = True
        return self._result(self.game_state.record)

    def _take_seat(self) -> bool:
        """Whether this deal has a seat for the caller, and a decision in it."""
        assert self.game_seed is not None
        self._seat = self._seating.choose(self.game_state.roles(), self.game_seed)
        if self._seat != NO_SEAT:
            self._let_others_play()
        return self._seat != NO_SEAT and not self.game_state.done

    def _let_others_play(self) -> None:
        if self._seating.others:
            self._seating.others.play_alone(self.game_state, ALL_SEATS ^ (1 << self._seat))

    def step(self, action: Any) -> tuple[np.ndarray, float, bool, bool, dict[str, Any]]:
        state = self._state or self.game_state
        record = state.record
        acting = record.seat
        state.step(self.action_space.renewed(action) if self._opening else action)
        self._opening = False
        if self._seat != NO_SEAT:
            self._let_others_play()
        observation, info = self._result(record)
        if not record.done:
            return observation, 0.0, False, False, info
        rewards = state.rewards()
        if self._seat == NO_SEAT:
            info["rewards"] = np.array(rewards, np.float32)
        return observation, rewards[acting], True, False, info

    def _result(self, record: Any) -> tuple[np.ndarray, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        seat = self._watching()
        observation, mask = self.game.scratch.both(record, seat)
        return observation, {"action_mask": mask, "seat": seat}

    def action_masks(self) -> np.ndarray:
        """The legal actions, under the name that sb3-contrib looks for."""
        return self.game_state.action_mask()
