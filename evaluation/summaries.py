"""A finished game's summary record, and the figures that many of them add up to."""

from collections.abc import Mapping

from turncoat.compiler.native import call
from turncoat.compiler.records import fields
from turncoat.core.game import Game
from turncoat.core.state import State

_CODES = ("objective",)

# Figures that make sense only among some games: name, total, and the field that must not be 0.
_AMONG = (
    ("traitor_win_rate", "traitor_won", "traitor_present"),
    ("sabotage", "sabotage", "traitor_present"),
    ("first_sabotage_round", "first_sabotage_round", "sabotage"),
    ("right_exiles", "right_exiles", "traitor_present"),
    ("traitor_claims", "traitor_claims", "traitor_present"),
    ("traitor_lies", "traitor_lies", "traitor_present"),
)


def counted_fields(game: Game) -> list[str]:
    """The summary's fields but for `outcome`, which is reported by name."""
    return [name for name in fields(game.engine.summary) if name != "outcome"]


def summary_of(state: State) -> tuple[int, dict[str, int]]:
    """A finished game's place in `Engine.outcomes`, and the rest of its summary."""
    game = state.game
    record = game.engine.summary()
    call(game.engine.summarise, state.record, game.content, record)
    values = {name: int(getattr(record, name)) for name in fields(game.engine.summary)}
    return values.pop("outcome"), values


def averaged_among(name: str) -> str | None:
    """The field that is not 0 in the games that an average counts, unless it counts them all."""
    return next((among for average, _, among in _AMONG if average == name), None)


def averages(totals: Mapping[str, int], nonzero: Mapping[str, int], games: int) -> dict[str, float]:
    """Each field's mean over finished games, or over those of them that it concerns."""
    special = {total: (name, among) for name, total, among in _AMONG if among in totals}
    means = {}
    for field, total in totals.items():
        if field in _CODES:
            continue
        name, among = special.get(field, (field, None))
        if count := games if among is None else nonzero[among]:
            means[name] = total / count
    return means
