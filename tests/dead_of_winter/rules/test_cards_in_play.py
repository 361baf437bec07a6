"""The coverage run: every card takes effect in whole, seeded games among the baselines."""

import ctypes
import functools
import itertools
from collections import defaultdict

import numpy as np
import pytest

from tests.dead_of_winter.scene import NUMBER, PACK, game_of
from turncoat import Game
from turncoat.agents.baselines import baseline
from turncoat.compiler.records import dtype
from turncoat.core.batch import Batch
from turncoat.core.events import Event
from turncoat.dead_of_winter.actions import Act
from turncoat.dead_of_winter.content import SURVIVOR_POWERS
from turncoat.dead_of_winter.events import Saw
from turncoat.dead_of_winter.vocabulary import Ability

OPTIONS = {"objective": "random", "rules": "rulebook", "betrayer": "always"}
LINEUPS = ["expert", "expert", "expert random", "greedy random"]
POWERS = NUMBER.items | {name: SURVIVOR_POWERS + n for name, n in NUMBER.survivors.items()}
CONSTANT = [
    name
    for name, index in POWERS.items()
    if game_of().content.powers[index].does >= Ability.KEEN_EYES
]


@functools.cache
def happenings():
    """The `(a, b)` of each kind of event in 4,000 games, where a seat may change its bot."""
    game, seen = game_of(**OPTIONS), defaultdict(set)
    agents = {name: baseline(game, name) for name in ("expert", "greedy", "random")}
    for seed in range(4000):
        state, lineup = game.new(seed), LINEUPS[seed % len(LINEUPS)].split()
        while not state.done:
            agents[lineup[0]].play_alone(state, 0b1110 if lineup[1:] else 0b1111)
            agents[lineup[-1]].play_alone(state, 0b0001)
        events = np.frombuffer(state._packed_events(), dtype(Event))
        for kind in (Saw.USED, Saw.PLAYED):
            seen[kind] |= set(events[events["kind"] == kind][["a", "b"]].tolist())
        crises = events[events["kind"] == Saw.CRISIS]
        seen[Saw.CRISIS] |= set(crises[["a", "d"]].tolist())
    return seen


def test_every_action_of_an_item_or_survivor_is_used():
    cards = game_of().content.cards
    used = {power for _, power in happenings()[Saw.USED]}
    used |= {cards[n].item for n, _ in happenings()[Saw.PLAYED] if not cards[n].equips}
    assert [name for name, index in POWERS.items() if index not in used] == CONSTANT


def test_every_crisis_is_both_averted_and_suffered():
    assert happenings()[Saw.CRISIS] == set(itertools.product(NUMBER.crises.values(), (0, 1)))


def test_both_sides_of_every_crossroads_card_are_chosen():
    """Experts play, but for the dilemmas: there half of the tables say yes, and half no."""
    batch, chosen = Batch(game_of(**OPTIONS), 6000), set()
    batch.reset(np.arange(batch.size))
    expert = baseline(batch.game, "expert")
    while len(rows := np.flatnonzero(~batch.done)):
        actions, cards = expert.choose(batch, rows), batch.states["dilemma"][rows]
        free = (cards > 0) & batch.masks[rows, Act.YES].astype(bool)
        actions[free] = Act.NO + rows[free] % 2
        chosen |= set(zip(cards[free].tolist(), (rows[free] % 2).tolist(), strict=True))
        batch.step(actions, rows)
    assert len(PACK.crossroads) >= 40
    assert chosen == set(itertools.product(NUMBER.crossroads.values(), (0, 1)))


@pytest.mark.parametrize("name", CONSTANT)
def test_a_constant_power_changes_the_course_of_some_game(name):
    """The same actions are replayed without the power, until the two games part."""
    real, blank = Batch(game_of(), 1500), Batch(Game("dead-of-winter"), 1500)
    power = blank.game.content.powers[POWERS[name]]
    ctypes.memset(ctypes.addressof(power), 0, ctypes.sizeof(power))
    agents = [baseline(real.game, "expert"), baseline(real.game, "greedy")]
    for batch in (real, blank):
        batch.reset(np.arange(batch.size))
    while np.array_equal(real.masks, blank.masks):
        rows = np.flatnonzero(~real.done)
        assert len(rows), "the power never mattered"
        for parity, agent in enumerate(agents):
            some = rows[rows % 2 == parity]
            actions = agent.choose(real, some)
            real.step(actions, some), blank.step(actions, some)


def test_every_objective_is_won_in_play():
    won = defaultdict(set)
    for options in (OPTIONS, OPTIONS | {"betrayer": "never"}):
        batch = Batch(game_of(**options), 3000)
        batch.reset(np.arange(batch.size))
        baseline(batch.game, "expert").play(batch, np.full(batch.size, 15))
        seats = batch.states["seats"]
        secrets = seats["secrets"][seats["won"]]
        won["main"] |= set(batch.states["objective"][batch.summaries()["colony"] == 1].tolist())
        won["secret"] |= {*secrets["objective"].tolist(), *secrets["exile_objective"].tolist()}
    assert won["main"] == set(NUMBER.objectives.values())
    secret = NUMBER.loyal | NUMBER.betrayal | NUMBER.exile
    assert [name for name, number in secret.items() if number not in won["secret"]] == []
