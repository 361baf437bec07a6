"""Builds each library's environment from a game, its options and agents' names."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from turncoat.adapters import rendering
from turncoat.adapters.extras import MAX_EVENTS, Extras
from turncoat.core.engine import Engine
from turncoat.core.game import Game
from turncoat.errors import InputError

if TYPE_CHECKING:
    from turncoat.adapters.gymnasium_env import GymnasiumEnv
    from turncoat.adapters.pettingzoo_envs import AecEnv, ParallelEnv
    from turncoat.adapters.sb3_vec_env import Sb3VecEnv
    from turncoat.adapters.seating import Seating
    from turncoat.adapters.text_environment import TextEnv
    from turncoat.adapters.vector_env import VectorEnv

Named = str | Engine[Any, Any] | Game


def _game(
    game: Named, extras: Iterable[str] = (), max_events: int = MAX_EVENTS, **options: Any
) -> tuple[Game, Extras]:
    made = game if isinstance(game, Game) and not options else Game(game, **options)
    return made, Extras(made, extras, max_events)


def _seating(
    game: Named,
    role: str | None = None,
    seat: int | str | None = None,
    others: Any = None,
    **options: Any,
) -> tuple["Seating", Extras]:
    from turncoat.adapters.seating import Seating

    made, extras = _game(game, **options)
    return Seating(made, role, seat, others), extras


def _check_revision(game: Named, options: dict[str, Any]) -> None:
    """A Gymnasium id passes its revision as an option, which would silently change a `Game`."""
    if isinstance(game, Game) and "revision" in options:
        wanted, found = options["revision"], game.options.get("revision")
        if found not in (None, wanted):
            raise InputError(
                f"this Game is revision {found}, not {wanted}; use the id that ends in -v{found}"
            )


def gymnasium_env(
    game: Named, render_mode: str | None = None, illegal: str = "raise", **options: Any
) -> "GymnasiumEnv":
    from turncoat.adapters.gymnasium_env import GymnasiumEnv

    _check_revision(game, options)
    seating, extras = _seating(game, **options)
    return GymnasiumEnv(seating, render_mode, extras, illegal)


# `gymnasium.make` reads this to offer modes such as `rgb_array_list`.
vars(gymnasium_env)["metadata"] = rendering.METADATA


def vector_env(
    game: Named,
    num_envs: int = 1,
    threads: int = 1,
    render_mode: str | None = None,
    illegal: str = "raise",
    max_episode_steps: int | None = None,
    autoreset_mode: Any = "NextStep",
    **options: Any,
) -> "VectorEnv":
    from turncoat.adapters.vector_env import VectorEnv

    _check_revision(game, options)
    seating, extras = _seating(game, **options)
    return VectorEnv(
        seating, num_envs, threads, render_mode, extras, illegal, max_episode_steps, autoreset_mode
    )


def sb3_vec_env(
    game: Named,
    num_envs: int = 1,
    threads: int = 1,
    render_mode: str | None = None,
    illegal: str = "raise",
    max_episode_steps: int | None = None,
    **options: Any,
) -> "Sb3VecEnv":
    """A native Stable-Baselines3 `VecEnv` with action masks.

    It takes a `Game` or a game's name and options, and `role`, `seat`, `others` and `extras` as the
    Gymnasium environment does.
    """
    from turncoat.adapters.sb3_vec_env import Sb3VecEnv

    seating, extras = _seating(game, **options)
    return Sb3VecEnv(seating, num_envs, threads, render_mode, extras, illegal, max_episode_steps)


def text_env(game: Named, delegate: Any = None, **options: Any) -> "TextEnv":
    """A Gymnasium environment whose observations are prompts, and whose actions are replies.

        env = text_env("dead-of-winter", role="traitor", others="veteran", delegate="veteran")
        prompt, info = env.reset(seed=0)
        prompt, reward, ended, truncated, info = env.step("Move: 1")

    It takes a `Game` or a game's name and options; `role`, `seat` and `others` as the Gymnasium
    environment does; and `delegate`, `tries` and `recall` as `TextAgent` does.
    """
    from turncoat.adapters.text_environment import TextEnv

    asking = {name: options.pop(name) for name in ("tries", "recall") if name in options}
    seating, extras = _seating(game, **options)
    if extras.names:
        raise InputError("text_env has no extras; read env.game_state for the whole truth")
    return TextEnv(seating, delegate, **asking)


def aec_env(
    game: Named, render_mode: str | None = None, illegal: str = "raise", **options: Any
) -> "AecEnv":
    """A PettingZoo environment in which the agents `player_0` and so on act one at a time.

    It takes a `Game` or a game's name and options, and `extras`.
    """
    from turncoat.adapters.pettingzoo_envs import AecEnv

    made, extras = _game(game, **options)
    return AecEnv(made, render_mode, extras, illegal)


def parallel_env(
    game: Named, render_mode: str | None = None, illegal: str = "raise", **options: Any
) -> "ParallelEnv":
    """A PettingZoo parallel environment. Each step uses the deciding agent's action alone."""
    from turncoat.adapters.pettingzoo_envs import ParallelEnv

    made, extras = _game(game, **options)
    return ParallelEnv(made, render_mode, extras, illegal)
