"""Who plays whom. Each update's games follow from the recipe's seed and the update's number."""

import functools
from collections.abc import Mapping, Sequence

import numpy as np

from turncoat.agents.baselines import baseline, baseline_names
from turncoat.agents.networks.mlp import Network
from turncoat.core.batch import Batch
from turncoat.core.engine import Role
from turncoat.core.game import Game
from turncoat.errors import InputError, suggestion
from turncoat.training.recipe import Recipe
from turncoat.training.rollouts import LEARNER, TEACHER, Match, Player

FIRST_SEED = 2**62
"""Training deals no game below this seed, and evaluation's default seeds are far smaller."""

SAMPLED_GAMES = 16

LEARNERS = {
    "cooperative": (Role.LOYAL,),
    "loyal": (Role.LOYAL,),
    "traitor": (Role.TRAITOR,),
    "both": (Role.LOYAL, Role.TRAITOR),
}


def checked_role(game: Game, role: str | None) -> str:
    """The role to train, by default every seat."""
    fitting = ["cooperative"] if game.cooperative else ["both", "loyal", "traitor"]
    name = fitting[0] if role is None else role.strip().lower()
    if name not in LEARNERS:
        raise InputError(f"there is no role {role!r}; {suggestion(name, LEARNERS)}")
    if name not in fitting:
        kind = "cooperative" if game.cooperative else "not cooperative"
        raise InputError(f"this game of {game.name} is {kind}; train {' or '.join(fitting)}")
    return name


class League:
    """Deals the matches of a run.

    Attributes:
        names: What each of a match's players is: `current`, `past`, or a baseline.
        past: Earlier versions of the learners, oldest first.
    """

    def __init__(self, game: Game, role: str, recipe: Recipe) -> None:
        self.recipe, self.roles = recipe, LEARNERS[role]
        # Options that the mix repeats share one match, which is quicker to play than several.
        firsts = [recipe.mix.index(options) for options in recipe.mix]
        parts = np.array_split(np.arange(recipe.games), len(firsts))
        owners = np.repeat(firsts, [len(part) for part in parts])
        self.games = [_variant(game, role, recipe.mix[first]) for first in sorted(set(firsts))]
        self._shares = [np.flatnonzero(owners == first) for first in sorted(set(firsts))]
        self.names = ["current", "past", *baseline_names(game)]
        self.past: list[Mapping[Role, Network]] = []
        if recipe.team_credit and not game.cooperative:
            raise InputError("team_credit needs a cooperative game, where all seats win together")
        for name in recipe.league:
            if name not in self.names:
                raise InputError(
                    f"league: unknown opponent {name!r}; {suggestion(name, self.names)}"
                )
        self.odds = np.array([recipe.league.get(name, 0.0) for name in self.names])
        if role == "cooperative":
            self.odds[:] = np.arange(len(self.names)) == LEARNER
        elif role != "both":
            self.odds[:2] = 0
        if not self.odds.any():
            raise InputError(f"league: training {role} alone needs a baseline for the other role")

    def remember(self, networks: Mapping[Role, Network], progress: float) -> None:
        """Keep these networks as past opponents, if a snapshot is due `progress` into the run."""
        due = min(progress * self.recipe.snapshots, self.recipe.snapshots - 1)
        if self.odds[self.names.index("past")] and len(self.past) <= due:
            self.past.append(networks)

    def matches(self, learners: Mapping[Role, Network], update: int) -> list[Match]:
        random = np.random.default_rng([self.recipe.seed, update])
        count = self.recipe.games
        seeds = FIRST_SEED + random.integers(FIRST_SEED, size=count)
        rivals = random.choice(len(self.names), count, p=self.odds / self.odds.sum())
        cast = np.stack([rivals, rivals], axis=1)
        cast[np.arange(count), random.choice(self.roles, count)] = LEARNER
        past = self.past[random.integers(len(self.past))] if self.past else learners
        players: list[Player] = [learners, past, *self.names[2:]]
        advised = self.recipe.imitates
        return [
            Match(game, share, seeds[share], players, cast[share], advised, self._usual)
            for game, share in zip(self.games, self._shares, strict=True)
            if len(share)
        ]

    @functools.cached_property
    def _usual(self) -> np.ndarray:
        return _commonest_counts(self.games, TEACHER if self.recipe.imitates else "random")


def _commonest_counts(games: Sequence[Game], player: str) -> np.ndarray:
    """The commonest count in each place of the observation, over a few games among baselines."""
    observations = []
    for game in games:
        batch, bot = Batch(game, -(-SAMPLED_GAMES // len(games))), baseline(game, player)
        batch.reset(FIRST_SEED + np.arange(batch.size))
        while len(rows := np.flatnonzero(~batch.done)):
            observations.append(batch.counts(rows))
            batch.step(bot.choose(batch, rows), rows)
    return np.array(
        [np.bincount(place).argmax() for place in np.concatenate(observations).T], np.uint8
    )


def _variant(game: Game, role: str, options: Mapping[str, object]) -> Game:
    given = game.settings.model_fields_set
    if "content" in options or "name" in options:
        raise InputError("mix: holds game options only; give a content pack with --content")
    try:
        variant = game.with_options(**{k: v for k, v in options.items() if k not in given})
        checked_role(variant, role)
    except InputError as error:
        raise InputError(f"mix: {dict(options)}: {error}") from None
    return variant.with_traitor() if role == "traitor" else variant
