"""Who plays whom. Each update's games follow from the seed, its number and the results so far."""

import functools
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from turncoat.agents.baselines import baseline_names
from turncoat.agents.lineup import Pool
from turncoat.agents.networks.mlp import Network
from turncoat.core.engine import MAX_PLAYERS, Role
from turncoat.core.game import Game
from turncoat.errors import InputError, suggestion
from turncoat.training import sample
from turncoat.training.exploration import forced_chances
from turncoat.training.matchmaking import OWN_VERSIONS, Priorities, check_built_in, league_odds
from turncoat.training.opponents import Guests, Opponent, built_in
from turncoat.training.recipe import Recipe
from turncoat.training.rollouts import LEARNER, NO_RIVAL, Match, Player, Recording
from turncoat.training.sample import FIRST_SEED

LEARNERS = {
    "cooperative": (Role.LOYAL,),
    "loyal": (Role.LOYAL,),
    "traitor": (Role.TRAITOR,),
    "both": (Role.LOYAL, Role.TRAITOR),
}

OTHERS = -1
"""Drawn in place of a player: the run's `others` fill the other role's seats."""


def checked_role(game: Game, role: str | None) -> str:
    """The role to train, by default every seat."""
    fitting = ["cooperative"] if game.cooperative else ["both", "loyal", "traitor"]
    name = fitting[0] if role is None else str(role).strip().lower()
    if name not in LEARNERS:
        raise InputError(f"there is no role {role!r}; {suggestion(name, LEARNERS)}")
    if name not in fitting:
        kind = "cooperative" if game.cooperative else "not cooperative"
        raise InputError(f"this game of {game.name} is {kind}; train {' or '.join(fitting)}")
    return name


def changed_defaults(game: Game) -> dict[str, Any]:
    """The earlier default of each option whose default has changed, such as `revision`."""
    schema = game.engine.options
    return {k: v for k, v in schema.as_stored({}).items() if v != schema.model_fields[k].default}


class _Draws(NamedTuple):
    """The random part of each game's seating.

    Attributes:
        roles: The role that is sure to be the learner's.
        rivals: Who plays the other role, as a place among the match's players.
        luck: By seat. Among that role's seats, the highest is sure to be the learner's.
        partnered: By seat, whether a partner gets it if it is another of that role's.
    """

    seeds: np.ndarray
    roles: np.ndarray
    rivals: np.ndarray
    luck: np.ndarray
    partnered: np.ndarray


class _Scenario:
    """One set of game options in the mix, and the agents that the learners meet there.

    Attributes:
        numbers: Its share of an update's games.
        opponents: The league's agents, then the members of `others`, then those of `partners`.
    """

    def __init__(
        self,
        game: Game,
        numbers: np.ndarray,
        roles: tuple[Role, ...],
        names: list[str],
        others: Any,
        partners: Any,
    ) -> None:
        self.game, self.numbers = game, numbers
        opposite = {Role(1 - role) for role in roles}
        self.opponents = [Opponent(name, game) for name in names]
        for opponent in self.opponents:
            opponent.check_plays(opposite, "league")
        self._seated = self.opponents.copy()
        self.guests: dict[str, Guests] = {}
        self._firsts: dict[str, int] = {}
        for what, given, filled in (("others", others, opposite), ("partners", partners, roles)):
            if given is not None:
                self.guests[what] = guests = Guests(given, what, game, set(filled))
                self._firsts[what] = len(OWN_VERSIONS) + len(self.opponents)
                self.opponents += guests.opponents
                self._seated += guests.seated

    @property
    def all_ours(self) -> bool:
        return not any(opponent.culprit for opponent in self._seated)

    def seating(self, draws: _Draws) -> np.ndarray:
        """The player of each seat of each game."""
        roles, seats = sample.dealt(self.game, draws.seeds).roles(), np.arange(self.game.players)
        own = roles == draws.roles[:, None]
        # A game that was drawn for a learning traitor, but dealt none, goes to the loyal learner.
        own[~own.any(axis=1)] = True
        anchors = np.where(own, draws.luck[:, seats], -1).argmax(axis=1)
        seated = np.where(own, LEARNER, draws.rivals[:, None])
        vacant = {
            "others": seated == OTHERS,
            "partners": own & draws.partnered[:, seats] & (seats != anchors[:, None]),
        }
        for what, guests in self.guests.items():
            members = guests.assign(draws.seeds, roles, anchors)
            seated = np.where(vacant[what], self._firsts[what] + members, seated)
        return seated


class League:
    """Deals the matches of a run. To choose opponents in another way, replace `chances`.

    Args:
        others: Who plays the other role, in place of the agents in the recipe's `league`.
        partners: Who plays some seats of the learner's own role, in place of the recipe's.

    Attributes:
        roles: Those that the run is for.
        exploiter: The other role, if best responses learn it.
        names: What each of a match's players is called.
        rivals: Who may play the other role: places in `names`, or `OTHERS`.
        odds: Of each of those.
        past: Earlier versions of the learners, or earlier exploiters, oldest first.
    """

    def __init__(
        self, game: Game, role: str, recipe: Recipe, others: Any = None, partners: Any = None
    ) -> None:
        self.recipe, self.roles = recipe, LEARNERS[role]
        if recipe.team_credit and not game.cooperative:
            raise InputError("team_credit needs a cooperative game, where all seats win together")
        if any(recipe.rivalry) and game.cooperative:
            raise InputError("rivalry needs a game with two sides, and this one is cooperative")
        if recipe.imitates or (recipe.exploiters and recipe.for_exploiter().imitates):
            _check_teacher(game, recipe.teacher)
        for name in recipe.partners:
            check_built_in(name, game, "partners")
        if partners is None and any(recipe.partners.values()):
            partners = Pool(dict(sorted(recipe.partners.items())))
        odds = league_odds(game, role, recipe, others is not None)
        self.exploiter = Role(1 - self.roles[0]) if recipe.exploiters and odds["current"] else None
        self.priorities = Priorities(recipe.priority)
        self._opponents, self._forced = list(odds), forced_chances(game, recipe.explore)
        names = [name for name in odds if name not in OWN_VERSIONS] if others is None else []
        self.rivals = [*range(len(OWN_VERSIONS) + len(names)), *[OTHERS] * (others is not None)]
        self.odds = np.array(list(odds.values()))

        # Options that the mix repeats share one match, which is quicker to play than several.
        firsts = [recipe.mix.index(options) for options in recipe.mix]
        parts = np.array_split(np.arange(recipe.games), len(firsts))
        owners = np.repeat(firsts, [len(part) for part in parts])
        self.games = [_variant(game, role, recipe.mix[first]) for first in sorted(set(firsts))]
        self._scenarios = [
            _Scenario(variant, np.flatnonzero(owners == first), self.roles, names, others, partners)
            for variant, first in zip(self.games, sorted(set(firsts)), strict=True)
        ]
        self.names = [*OWN_VERSIONS, *(each.label for each in self._scenarios[0].opponents)]
        self.past: list[Mapping[Role, Network]] = []

    def describe(self, what: str) -> str | None:
        """The run's `others` or `partners`, as the command line spells them."""
        guests = self._scenarios[0].guests.get(what)
        return guests.describe() if guests else None

    def remember(self, networks: Mapping[Role, Network], progress: float) -> None:
        """Keep these networks as past opponents, if a snapshot is due `progress` into the run."""
        due = min(progress * self.recipe.snapshots, self.recipe.snapshots - 1)
        if self.odds[OWN_VERSIONS.index("past")] and len(self.past) <= due:
            self.past.append(networks)

    def matches(self, learners: Mapping[Role, Network], update: int) -> list[Match]:
        random = np.random.default_rng([self.recipe.seed, update])
        draws, age = self._draw(random), self._past_in_play(update)
        past = learners if age is None else self.past[age]
        recording = self._recording if built_in(learners) else self._exact_recording
        matches = []
        for scenario in filter(lambda each: len(each.numbers), self._scenarios):
            own = _Draws(*(each[scenario.numbers] for each in draws))
            players: list[Player] = [learners, past, *scenario.opponents]
            seating = scenario.numbers, own.seeds, players, scenario.seating(own)
            match = Match(scenario.game, *seating, recording, self.recipe.threads)
            ours = built_in(learners) and scenario.all_ours
            matches += [match] if ours else match.fixed_parts(self.recipe.games_at_once)
        return matches

    def note(self, results: np.ndarray, update: int) -> None:
        """Learn from the results of that update's matches which opponents are hard."""
        if not self.recipe.priority:
            return
        age, results = self._past_in_play(update), results[results["rival"] != NO_RIVAL]
        opponents = np.array(self._opponents, object)
        opponents[OWN_VERSIONS.index("past")] = "current" if age is None else f"past{age}"
        # Every place beyond the league's own agents, `SEVERAL_RIVALS` too, is one of `others`.
        last = len(opponents) - 1
        met = opponents[np.where(results["rival"] < 0, last, np.minimum(results["rival"], last))]
        for role in self.roles:
            own = results["role"] == role
            for name in sorted(set(met[own])):
                self.priorities.note(role, name, results["rivals_reward"][own & (met == name)])

    def _past_weights(self, role: Role) -> np.ndarray:
        ages = [f"past{age}" for age in range(len(self.past))]
        return self.priorities.weights(role, ages or ["current"])

    def _past_in_play(self, update: int) -> int | None:
        """One past version serves a whole update, since each network at a table costs time."""
        if not self.past:
            return None
        weights = np.mean([self._past_weights(role) for role in self.roles], axis=0)
        random = np.random.default_rng([self.recipe.seed, update, 2])
        return int(random.choice(len(weights), p=weights / weights.sum()))

    def chances(self, role: Role) -> np.ndarray:
        """That this role's learner meets each of `rivals`."""
        weights = self.priorities.weights(role, self._opponents)
        weights[OWN_VERSIONS.index("past")] = self._past_weights(role).mean()
        return self.odds * weights / (self.odds @ weights)

    def _draw(self, random: np.random.Generator) -> _Draws:
        count = self.recipe.games
        seeds = FIRST_SEED + random.integers(FIRST_SEED, size=count)
        by_role = [random.choice(self.rivals, count, p=self.chances(role)) for role in self.roles]
        sides = random.integers(len(self.roles), size=count)
        roles, rivals = np.array(self.roles)[sides], np.choose(sides, by_role)
        luck, partnering = random.random((2, count, MAX_PLAYERS))
        return _Draws(seeds, roles, rivals, luck, partnering < self.recipe.partner_share)

    @property
    def sampled_player(self) -> str:
        """The baseline whose games are most like the run's first."""
        return self.recipe.teacher if self.recipe.imitates else "random"

    @functools.cached_property
    def _recording(self) -> Recording:
        sampled = self.games, self.sampled_player
        state = sample.median_state(*sampled) if self.recipe.central_critic else None
        usual = sample.commonest(sample.sampled_counts(*sampled))
        teacher = self.recipe.teacher if any(self.recipe.anchor) else None
        return Recording(usual, state, teacher, self._forced)

    @functools.cached_property
    def _exact_recording(self) -> Recording:
        """A user's network gets exact inputs, so it has only usual values that round none."""
        return self._recording._replace(usual=sample.lossless(self.games, self._recording.usual))


def _check_teacher(game: Game, name: str) -> None:
    if name not in (known := baseline_names(game)):
        raise InputError(
            f"teacher: {game.name} has no baseline {name!r}; {suggestion(name, known)}"
        )


def _variant(game: Game, role: str, options: Mapping[str, object]) -> Game:
    given = game.settings.model_fields_set
    if "content" in options or "name" in options:
        raise InputError("mix: holds game options only; give a content pack with --content")
    if fixed := options.keys() & changed_defaults(game):
        raise InputError(f"mix: a run has one {min(fixed)}; give it as a game option")
    try:
        variant = game.with_options(**{k: v for k, v in options.items() if k not in given})
        checked_role(variant, role)
    except InputError as error:
        raise InputError(f"mix: {dict(options)}: {error}") from None
    return variant.with_traitor() if role == "traitor" else variant
