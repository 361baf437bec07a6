"""Builds each library's environment from a game's name, its options and agents' names."""

from typing import TYPE_CHECKING, Any

from turncoat.core.engine import Engine
from turncoat.core.game import Game

if TYPE_CHECKING:
    from turncoat.adapters.gymnasium_env import GymnasiumEnv
    from turncoat.adapters.pettingzoo_envs import AecEnv, ParallelEnv
    from turncoat.adapters.sb3_vec_env import Sb3VecEnv
    from turncoat.adapters.seating import Seating
    from turncoat.adapters.vector_env import VectorEnv

Named = str | Engine[Any, Any]


def _seating(
    game: Named,
    role: str | None = None,
    seat: int | str | None = None,
    others: Any = None,
    **options: Any,
) -> "Seating":
    from turncoat.adapters.seating import Seating

    return Seating(Game(game, **options), role, seat, others)


def gymnasium_env(game: Named, render_mode: str | None = None, **options: Any) -> "GymnasiumEnv":
    from turncoat.adapters.gymnasium_env import GymnasiumEnv

    return GymnasiumEnv(_seating(game, **options), render_mode)


def vector_env(
    game: Named, num_envs: int = 1, threads: int = 1, render_mode: str | None = None, **options: Any
) -> "VectorEnv":
    from turncoat.adapters.vector_env import VectorEnv

    return VectorEnv(_seating(game, **options), num_envs, threads, render_mode)


def sb3_vec_env(
    game: Named, num_envs: int = 1, threads: int = 1, render_mode: str | None = None, **options: Any
) -> "Sb3VecEnv":
    """A native Stable-Baselines3 `VecEnv` with action masks.

    It takes the game's options, and `role`, `seat` and `others` as the Gymnasium environment does.
    """
    from turncoat.adapters.sb3_vec_env import Sb3VecEnv

    return Sb3VecEnv(_seating(game, **options), num_envs, threads, render_mode)


def aec_env(game: Named, render_mode: str | None = None, **options: Any) -> "AecEnv":
    """A PettingZoo environment in which the agents `player_0` and so on act one at a time."""
    from turncoat.adapters.pettingzoo_envs import AecEnv

    return AecEnv(Game(game, **options), render_mode)


def parallel_env(game: Named, render_mode: str | None = None, **options: Any) -> "ParallelEnv":
    """A PettingZoo parallel environment. Each step uses the deciding agent's action alone."""
    from turncoat.adapters.pettingzoo_envs import ParallelEnv

    return ParallelEnv(Game(game, **options), render_mode)
