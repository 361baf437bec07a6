"""Checks on a state that play is to go on from. Compiled rules trust a state's every byte."""

from collections.abc import Collection, Mapping

from turncoat.core.spec import GameSpec
from turncoat.core.state import State
from turncoat.errors import InputError, suggestion


def check_same_game(
    game: GameSpec, theirs: GameSpec, what: str, free: Collection[str] = ()
) -> None:
    """Refuse a position or a view from a game that differs, but for the options in `free`."""
    if theirs is game:
        return
    if theirs.engine is not game.engine:
        raise InputError(f"this {what} is from {theirs.name}, and not from this {game.name}")
    for option, value in game.options.items():
        if option not in free and theirs.options[option] != value:
            found = theirs.options[option]
            raise InputError(f"this {what} has {option}={found!r}, but the game has {value!r}")
    if theirs.content_hash != game.content_hash:
        raise InputError(f"this {what} is from a game with another content pack")


def checked_position(game: GameSpec, state: object, free: Collection[str] = ()) -> State:
    """A copy of a state for `game` to play on from. The options in `free` may differ."""
    if not isinstance(state, State):
        raise InputError(f"a position is a turncoat.State, not {state!r:.80}")
    check_same_game(game, state.game, "position", free)
    position = state.verified()
    if position.done:
        raise InputError("this position's game is over")
    position.game = game
    return position


def in_range(what: str, value: int, least: int, most: int) -> int:
    """For a game's `arrange`: the value, or else an error that gives its limits."""
    if not least <= value <= most:
        raise InputError(f"position: {what} should be from {least} to {most} (found {value})")
    return value


def named(what: str, name: str, numbers: Mapping[str, int]) -> int:
    """For a game's `arrange`: a name's number, or else an error that suggests a name."""
    if name not in numbers:
        raise InputError(f"position: there is no {what} {name!r}; {suggestion(name, numbers)}")
    return numbers[name]
