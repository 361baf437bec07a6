"""The text environment, served through OpenEnv to trainers of language models."""

from collections.abc import Callable
from typing import Any

from fastapi import FastAPI
from openenv.core.env_server.http_server import create_fastapi_app
from openenv.core.env_server.interfaces import Environment
from openenv.core.env_server.types import Action, Observation, State

from turncoat.adapters.text_environment import TextEnv
from turncoat.errors import InputError


class TextAction(Action):
    """The model's whole reply."""

    reply: str


class TextObservation(Observation):
    """The prompt, and `TextEnv`'s `info`."""

    prompt: str
    info: dict[str, Any]


def openenv_app(make: Callable[[], TextEnv], sessions: int) -> FastAPI:
    """Each session has an environment of its own. Its `state` tells nothing of the game."""

    class Turncoat(Environment):
        SUPPORTS_CONCURRENT_SESSIONS = True

        def __init__(self) -> None:
            super().__init__()
            self._env, self._state = make(), State()

        def reset(
            self, seed: int | None = None, episode_id: str | None = None, **more: Any
        ) -> TextObservation:
            if more:
                raise InputError(f"reset takes a seed, not {min(more)}; give that to the server")
            prompt, info = self._env.reset(seed=seed)
            self._state = State(episode_id=episode_id)
            return TextObservation(prompt=prompt, info=info)

        def step(self, action: TextAction) -> TextObservation:
            prompt, reward, ended, _, info = self._env.step(action.reply)
            self._state.step_count += 1
            return TextObservation(prompt=prompt, info=info, reward=reward, done=ended)

        @property
        def state(self) -> State:
            return self._state

    return create_fastapi_app(Turncoat, TextAction, TextObservation, sessions, env_name="turncoat")
