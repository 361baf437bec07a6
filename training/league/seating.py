"""Who sits where. An update's games follow from the run's seed and the update's number."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np

from turncoat.agents.lineup import Pool
from turncoat.agents.networks.mlp import Network
from turncoat.core.engine import MAX_PLAYERS, Role
from turncoat.core.game import Game
from turncoat.errors import InputError, suggestion
from turncoat.training import sample
from turncoat.training.league.odds import OWN_VERSIONS, check_built_in, league_odds
from turncoat.training.opponents import Guests, Opponent, built_in
from turncoat.training.recipe import Recipe
from turncoat.training.rollouts import LEARNER, Match, Player, Recording
from turncoat.training.sample import FIRST_SEED

Networks = Mapping[Role, Network]

LEARNERS = {
    "cooperative": (Role.LOYAL,),
    "loyal": (Role.LOYAL,),
    "traitor": (Role.TRAITOR,),
    "both": (Role.LOYAL, Role.TRAITOR),
}

PAST = OWN_VERSIONS.index("past")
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
        by_past: By seat, whether that partner is an earlier version of the learner.
    """

    seeds: np.ndarray
    roles: np.ndarray
    rivals: np.ndarray
    luck: np.ndarray
    partnered: np.ndarray
    by_past: np.ndarray


class _Scenario:
    """One set of game options in the mix, and the agents that the learners meet there.

    Attributes:
        opponents: The league's agents, then the members of `others`, then those of `partners`.
    """

    def __init__(
        self, game: Game, roles: tuple[Role, ...], names: list[str], others: Any, partners: Any
    ) -> None:
        self.game = game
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
        return np.where(vacant["partners"] & draws.by_past[:, seats], PAST, seated)


class League:
    """Deals the matches of a stage. To choose opponents in another way, change `odds`.

    Args:
        others: Who plays the other role, in place of the agents in the recipe's `league`.
        partners: Who plays some seats of the learner's own role, in place of the recipe's.

    Attributes:
        roles: Those that the run is for.
        exploiter: The other role, if best responses learn it.
        odds: Of `current`, `past`, and then each of the league's agents or `others`.
        past_partners: The share of the partners that are earlier versions of the learner.
        names: What each of a match's players is called.
    """

    SETTINGS: ClassVar = {"mix", "league", "exploiters", "partners"}
    """Those that it is built from. `matches` reads the rest as they then stand."""

    def __init__(
        self, game: Game, role: str, recipe: Recipe, others: Any = None, partners: Any = None
    ) -> None:
        self.roles = LEARNERS[role]
        agents = {name: odds for name, odds in sorted(recipe.partners.items()) if name != "past"}
        for name in agents:
            check_built_in(name, game, "partners")
        self.past_partners = 0.0
        if partners is None and any(recipe.partners.values()):
            self.past_partners = recipe.partners.get("past", 0) / sum(recipe.partners.values())
            partners = Pool(agents) if any(agents.values()) else None
        self.odds = odds = league_odds(game, role, recipe, others is not None)
        self.exploiter = Role(1 - self.roles[0]) if recipe.exploiters and odds["current"] else None
        names = [name for name in odds if name not in OWN_VERSIONS] if others is None else []
        self._rivals = [*range(len(OWN_VERSIONS) + len(names)), *[OTHERS] * (others is not None)]

        if _is_clockwise(others) or _is_clockwise(partners):
            game = game.with_options(players=game.players)
        # Options that the mix repeats share one match, which is quicker to play than several.
        variants = [_variant(game, role, options) for options in recipe.mix]
        options = [variant.options for variant in variants]
        self._firsts = [options.index(each) for each in options]
        self._scenarios = {
            first: _Scenario(variants[first], self.roles, names, others, partners)
            for first in sorted(set(self._firsts))
        }
        self.games = [scenario.game for scenario in self._scenarios.values()]
        self.guests = self._scenarios[0].guests
        self.names = [*OWN_VERSIONS, *(each.label for each in self._scenarios[0].opponents)]

    def matches(
        self,
        recipe: Recipe,
        update: int,
        learners: Networks,
        recording: Recording,
        past: Sequence[Networks] = (),
    ) -> list[Match]:
        random = np.random.default_rng([recipe.seed, update])
        draws, matches = self._draw(recipe, random), []
        # One past version serves a whole update, since each network at a table costs time.
        earlier = dict(learners)
        for roles in sorted({tuple(each) for each in past}):
            versions = [each for each in past if tuple(each) == roles]
            earlier |= versions[int(random.integers(len(versions)))]
        parts = np.array_split(np.arange(recipe.games), len(self._firsts))
        owners = np.repeat(self._firsts, [len(part) for part in parts])
        for first in np.unique(owners).tolist():
            scenario, numbers = self._scenarios[first], np.flatnonzero(owners == first)
            own = _Draws(*(each[numbers] for each in draws))
            players: list[Player] = [learners, earlier, *scenario.opponents]
            seated = scenario.seating(own)
            match = Match(scenario.game, numbers, own.seeds, players, seated, recording)
            if not (built_in(learners) and built_in(earlier) and scenario.all_ours):
                matches += match.fixed_parts(recipe.games_at_once)
            else:
                remembers = any(network.actor.remembers for network in learners.values())
                # Every game's events are kept to its end, and copied at each decision.
                matches += match.split(-(-len(numbers) // recipe.games_at_once) if remembers else 1)
        return matches

    def _draw(self, recipe: Recipe, random: np.random.Generator) -> _Draws:
        count, odds = recipe.games, np.array(list(self.odds.values()))
        seeds = FIRST_SEED + random.integers(FIRST_SEED, size=count)
        rivals = random.choice(self._rivals, count, p=odds / odds.sum())
        roles = random.choice(self.roles, count)
        luck, partnering = random.random((2, count, MAX_PLAYERS))
        shares = recipe.partner_share, recipe.partner_share * self.past_partners
        return _Draws(seeds, roles, rivals, luck, partnering < shares[0], partnering < shares[1])


def _is_clockwise(agents: Any) -> bool:
    """A list fills a table of one size."""
    if isinstance(agents, Mapping):
        return any(map(_is_clockwise, agents.values()))
    return isinstance(agents, list | tuple)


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
