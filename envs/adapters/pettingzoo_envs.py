"""One game as a PettingZoo environment, turn by turn or in parallel form."""

import functools
from collections.abc import Mapping
from typing import Any

import numpy as np
import pettingzoo
from gymnasium import spaces

from turncoat.adapters import rendering
from turncoat.adapters.extras import Extras
from turncoat.adapters.options import reset_options
from turncoat.adapters.single_game import SingleGame
from turncoat.adapters.spaces import LegalDiscrete, observation_box
from turncoat.core.game import Game
from turncoat.core.positions import checked_position
from turncoat.errors import InputError, suggestion

Observation = dict[str, np.ndarray]


class _Players(SingleGame):
    """What the two forms share: the agents, their spaces and what each sees."""

    def __init__(
        self,
        game: Game,
        render_mode: str | None,
        extras: Extras | None = None,
        illegal: str = "raise",
    ) -> None:
        super().__init__(game, render_mode, extras, illegal)
        name = f"{game.name.replace('-', '_')}_v{game.options.get('revision', game.engine.version)}"
        self.metadata = {**rendering.METADATA, "name": name, "is_parallelizable": False}
        self.possible_agents = [f"player_{seat}" for seat in range(game.players)]
        self.agents: list[str] = []
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self.observation_spaces: dict[str, Any] = {
            agent: spaces.Dict(
                observation=observation_box(game),
                action_mask=spaces.Box(0, 1, (len(game.action_names),), np.int8),
            )
            for agent in self.possible_agents
        }
        self._link_spaces()

    def _link_spaces(self) -> None:
        self.action_spaces: dict[str, Any] = {
            agent: LegalDiscrete(self.game, functools.partial(self._legal_actions, seat))
            for agent, seat in self._seats.items()
        }

    def _action_spaces(self) -> Mapping[str, Any]:
        return self.action_spaces

    @functools.cached_property
    def state_space(self) -> spaces.Box:
        return spaces.Box(*self.game.state_bounds, dtype=np.float32)

    def state(self) -> np.ndarray:
        """The whole truth, for a critic. `game.state_fields` names its parts."""
        return self.game_state.vector()

    def _legal_actions(self, seat: int) -> list[int]:
        return self._state.legal_actions() if self._state and self._state.seat == seat else []

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def observe(self, agent: str) -> Observation:
        state, seat = self._state or self.game_state, self._seats.get(agent)
        if seat is None:
            raise InputError(f"there is no agent {agent!r}; {suggestion(agent, self._seats)}")
        observation, mask = state.observation_and_mask(seat)
        return {"observation": observation, "action_mask": mask}

    def _infos(self) -> dict[str, dict[str, Any]]:
        state = self.game_state
        if not (self._extras.names or state.done):
            return {agent: {} for agent in self.agents}
        infos = self._extras.of_state(state, [self._seats[agent] for agent in self.agents])
        return dict(zip(self.agents, infos, strict=True))

    def _start(self, seed: int | None, options: Mapping[str, Any]) -> None:
        given = options.get("state")
        self._deal(seed, None if given is None else checked_position(self.game, given))
        self.agents = self.possible_agents.copy()
        self._show()

    def _show(self) -> None:
        if self.render_mode == "human":
            self.render()


class AecEnv(_Players, pettingzoo.AECEnv):
    """Agents that are not deciding have a mask of zeros. All are paid, and end, together."""

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        with self.lock:
            self._start(seed, reset_options(options))
            self.rewards = dict.fromkeys(self.agents, 0.0)
            self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
            self.terminations = dict.fromkeys(self.agents, False)
            self.truncations = dict.fromkeys(self.agents, False)
            self.infos = self._infos()
            self.agent_selection = self.possible_agents[self.game_state.seat]
            self._skip_agent_selection = None

    def step(self, action: Any) -> None:
        with self.lock:
            state, agent = self._state or self.game_state, self.agent_selection
            if not self.agents or self.terminations[agent] or self.truncations[agent]:
                return self._leave(action)
            try:
                state.step(action)
            except InputError as error:
                self._refuse(error, action)
            record = state.record
            self.agent_selection = self.possible_agents[record.seat]
            if self._extras.names or record.done:
                self.infos = self._infos()
            if record.done:
                self.rewards = dict(zip(self.agents, state.rewards(), strict=True))
                self.terminations = dict.fromkeys(self.agents, True)
                self._accumulate_rewards()
            if self.render_mode:
                self._show()

    def _leave(self, action: Any) -> None:
        """A wrapper may have ended one agent alone, but a game cannot go on without a seat."""
        if action is not None or not self.agents:
            advice = "each agent steps None and leaves" if self.agents else "call reset()"
            raise InputError(f"the game is over: {advice}")
        for agent in self.agents:
            self.truncations[agent] = self.truncations[agent] or not self.terminations[agent]
        self._was_dead_step(action)


class ParallelEnv(_Players, pettingzoo.ParallelEnv):
    """Only the deciding agent's action counts; `info["active_agent"]` names that agent."""

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Observation], dict[str, dict[str, Any]]]:
        with self.lock:
            self._start(seed, reset_options(options))
            return self._result()

    def step(self, actions: dict[str, Any]) -> tuple[Any, Any, Any, Any, Any]:
        with self.lock:
            state = self.game_state
            acting = self.possible_agents[state.seat]
            if not state.done and not (hasattr(actions, "get") and acting in actions):
                raise InputError(f"{acting} is deciding, so the actions need an entry for it")
            action = None if state.done else actions[acting]
            try:
                state.step(action)  # type: ignore[arg-type]
            except InputError as error:
                self._refuse(error, action)
            self._show()
            observations, infos = self._result()
            rewards = dict(zip(self.agents, state.rewards(), strict=True))
            ended = dict.fromkeys(self.agents, state.done)
            cut_short = dict.fromkeys(self.agents, False)
            if state.done:
                self.agents = []
            return observations, rewards, ended, cut_short, infos

    def _result(self) -> tuple[dict[str, Observation], dict[str, dict[str, Any]]]:
        acting = {"active_agent": self.possible_agents[self.game_state.seat]}
        infos = {agent: acting | info for agent, info in self._infos().items()}
        return {agent: self.observe(agent) for agent in self.agents}, infos
