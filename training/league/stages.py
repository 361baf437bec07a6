"""A recipe's stages, each with its league and with each learner's own settings."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from turncoat.agents.baselines import baseline_names
from turncoat.core.engine import Role
from turncoat.core.game import Game
from turncoat.errors import InputError, suggestion
from turncoat.training.league.seating import LEARNERS, League
from turncoat.training.recipe import Recipe
from turncoat.training.shaping import potential_weights


class Stage(NamedTuple):
    """`start` is in the run's steps. `own` has the exploiter's recipe too, if there is one."""

    start: int
    recipe: Recipe
    league: League
    own: dict[Role, Recipe]


def stages_of(
    game: Game, role: str, recipe: Recipe, leagues: dict[str, League], *guests: Any
) -> Iterator[Stage]:
    """Any that cannot be run is refused. `leagues` keeps those that were built before."""
    start, names, known = 0, [each.name.lower() for each in LEARNERS[role]], baseline_names(game)
    for name in (name for name in ("loyal", "traitor") if getattr(recipe, name)):
        if name not in names:
            raise InputError(f"{name}: this run does not learn that role; leave it out")
    for stage in recipe.each_stage():
        if (key := stage.model_dump_json(include=League.SETTINGS)) not in leagues:
            leagues[key] = League(game, role, stage, *guests)
        own = dict(zip(LEARNERS[role], map(stage.for_role, names), strict=True))
        if (exploiter := leagues[key].exploiter) is not None:
            own[exploiter] = stage.for_exploiter()
        if stage.teacher_bonus and not any(any(own[each].anchor) for each in LEARNERS[role]):
            raise InputError("teacher_bonus changes the anchor, which is 0; set that too")
        if stage.team_credit and not game.cooperative:
            raise InputError("team_credit needs a cooperative game, where all seats win together")
        for name in {each.teacher for each in own.values() if each.imitates} - {*known}:
            hint = suggestion(name, known)
            raise InputError(f"teacher: {game.name} has no baseline {name!r}; {hint}")
        for name in ("shaping", "partial_credit"):
            potential_weights(game, getattr(stage, name), name)
        yield Stage(start, stage, leagues[key], own)
        start += stage.steps
