"""The coverage run: every card takes effect in whole, seeded games among the baselines."""

import ctypes
import functools
import itertools

import numpy as np
import pytest

from tests.dead_of_winter.scene import NUMBER, PACK, game_of
from turncoat import Game
from turncoat.agents.base import play_out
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


def unseen(wanted, play):
    """What is still wanted once `play` has shown all, or has had 6,000 seeds, 200 at a time."""
    for start in range(0, 6000, 200):
        if not (wanted := wanted - play(np.arange(start, start + 200))):
            break
    return wanted


@functools.cache
def happenings(seed):
    """The uses of powers, cards played and crises of one game among a mix of the bots."""
    game, lineup = game_of(**OPTIONS), LINEUPS[seed % len(LINEUPS)].split()
    state = game.new(seed)
    while not state.done:
        baseline(game, lineup[0]).play_alone(state, 0b1110 if lineup[1:] else 0b1111)
        baseline(game, lineup[-1]).play_alone(state, 0b0001)
    events = np.frombuffer(state.packed_events(), dtype(Event))
    return events[np.isin(events["kind"], (Saw.USED, Saw.PLAYED, Saw.CRISIS))]


def seen(seeds, kind, fields):
    events = np.concatenate([happenings(int(seed)) for seed in seeds])
    return set(events[events["kind"] == kind][fields].tolist())


def test_every_action_of_an_item_or_survivor_is_used():
    def used(seeds):
        played = [game_of().content.cards[number] for number in seen(seeds, Saw.PLAYED, "a")]
        powers = seen(seeds, Saw.USED, "b") | {card.item for card in played if not card.equips}
        return {name for name, index in POWERS.items() if index in powers}

    assert not unseen(POWERS.keys() - CONSTANT, used)


def test_every_crisis_is_both_averted_and_suffered():
    outcomes = set(itertools.product(NUMBER.crises.values(), (0, 1)))
    assert not unseen(outcomes, lambda seeds: seen(seeds, Saw.CRISIS, ["a", "d"]))


def test_both_sides_of_every_crossroads_card_are_chosen():
    """Experts play, but for the dilemmas: there half of the tables say yes, and half no."""

    def choices(seeds):
        batch, chosen = Batch(game_of(**OPTIONS), len(seeds)), set()
        batch.reset(seeds)
        expert = baseline(batch.game, "expert")
        while len(rows := np.flatnonzero(~batch.done)):
            actions, cards = expert.choose(batch, rows), batch.states["dilemma"][rows]
            free = (cards > 0) & batch.masks[rows, Act.YES].astype(bool)
            actions[free] = Act.NO + rows[free] % 2
            chosen |= set(zip(cards[free].tolist(), (rows[free] % 2).tolist(), strict=True))
            batch.step(actions, rows)
        return chosen

    assert len(PACK.crossroads) == 80
    assert not unseen(set(itertools.product(NUMBER.crossroads.values(), (0, 1))), choices)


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
    main = {number: name for name, number in NUMBER.objectives.items()}
    secret = {n: name for name, n in (NUMBER.loyal | NUMBER.betrayal | NUMBER.exile).items()}

    def won(seeds):
        names = set()
        for betrayer in ("always", "never"):
            batch = Batch(game_of(**OPTIONS | {"betrayer": betrayer}), len(seeds))
            batch.reset(seeds)
            play_out(batch, baseline(batch.game, "expert"))
            seats = batch.states["seats"]
            secrets = seats["secrets"][seats["won"]]
            names |= {main[n] for n in batch.states["objective"][batch.summaries()["colony"] == 1]}
            names |= {secret.get(n) for n in (*secrets["objective"], *secrets["exile_objective"])}
        return names

    assert not unseen({*main.values(), *secret.values()}, won)
