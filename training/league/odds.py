"""How often a learner meets each opponent."""

from turncoat.agents.baselines import baseline_names
from turncoat.agents.names import locate
from turncoat.core.game import Game
from turncoat.errors import InputError, suggestion
from turncoat.training.recipe import Recipe

OWN_VERSIONS = ["current", "past"]
"""The first players of every match."""


def league_odds(game: Game, role: str, recipe: Recipe, has_others: bool) -> dict[str, float]:
    """Those of `OWN_VERSIONS`; then each of the league's agents', or their sum for `others`."""
    league = recipe.league
    if league == Recipe().league:
        # A game need not have the default's baselines.
        known = {*OWN_VERSIONS, *baseline_names(game)}
        league = {name: odds for name, odds in league.items() if name in known}
        league |= {} if league.keys() - OWN_VERSIONS else {"random": 0.1}
    for name in league.keys() - OWN_VERSIONS:
        check_built_in(name, game, "league")
    if recipe.exploiters and role not in ("loyal", "traitor"):
        raise InputError(f"exploiters play against one role, loyal or traitor, and not {role}")
    if role == "cooperative":
        if has_others:
            raise InputError("others: a cooperative game has no other role; give partners instead")
        return {"current": 1, "past": 0}
    learns = role == "both" or bool(recipe.exploiters and league.get("current"))
    own = {name: league.get(name, 0) * learns for name in OWN_VERSIONS}
    agents = {name: league[name] for name in sorted(league.keys() - OWN_VERSIONS) if league[name]}
    if has_others:
        if not agents and learns:
            raise InputError("others get the odds of the league's agents, but it has none")
        return own | {"others": sum(agents.values()) or 1}
    if not agents and not learns:
        raise InputError(f"league: training {role} alone needs a baseline for the other role")
    return own | agents


def check_built_in(name: str, game: Game, table: str) -> None:
    """A recipe never names a file, so that opening one runs no code."""
    own, flag = (OWN_VERSIONS, "others") if table == "league" else (["past"], table)
    known = [*own, *baseline_names(game), "search", "trained"]
    try:
        if not locate(name, game).names_a_file:
            return
    except InputError:
        pass
    hint = f"{suggestion(name, known)} (give a run or a file with --{flag})"
    raise InputError(f"{table}: unknown agent {name!r}; {hint}")
