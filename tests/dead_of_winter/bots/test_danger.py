"""The bots' reckoning of danger follows the barricade and attracting rules in force."""

import hashlib
import itertools

import numpy as np
import pytest

from tests.dead_of_winter.scene import NUMBER, Scene, entrance, game_of
from turncoat.agents.base import play_out
from turncoat.agents.baselines import baseline
from turncoat.compiler.language import local
from turncoat.core.batch import Batch
from turncoat.core.events import Log
from turncoat.dead_of_winter.bots.appraisal import appraise
from turncoat.dead_of_winter.bots.betrayal import carnage
from turncoat.dead_of_winter.bots.prices import Prices
from turncoat.dead_of_winter.bots.walls import walls_short
from turncoat.dead_of_winter.bots.weights import Weights, set_weights
from turncoat.dead_of_winter.rules.colony import zombies_due
from turncoat.dead_of_winter.rules.goals import shortfall
from turncoat.dead_of_winter.rules.zombies import add_zombie, add_zombies, capacity
from turncoat.dead_of_winter.vocabulary import COLONY

MET_FIRST, MET_LAST = {"revision": 1}, [{"revision": 0}, {"rules": "rulebook"}]
every_rule = pytest.mark.parametrize("options", [MET_FIRST, *MET_LAST], ids=str)


def choice(bot, scene):
    return scene.game.action_names[baseline(scene.game, bot).act(scene.state.view())]


@every_rule
def test_an_entrance_holds_as_many_zombies_as_the_bots_reckon(options):
    for zombies, barricades in itertools.product(range(5), repeat=2):
        if zombies + barricades <= 4:
            scene = Scene(**options).put("school", "farmer").zombies(school=zombies)
            scene.barricades(school=barricades)
            for _ in range(capacity(scene.record, scene.game.content, entrance("school")) + 1):
                assert scene.alive("farmer")
                add_zombie(scene.record, scene.game.content, Log(), entrance("school"))
            assert not scene.alive("farmer")


@every_rule
def test_the_barricades_that_will_be_missing_are_those_that_zombies_leave_missing(options):
    rng = np.random.default_rng(0)
    for objective in ["home-sweet-home", "stockpile"] * 15:
        scene = Scene(objective=objective, **options).put("school", "farmer", "cook")
        record, content = scene.record, scene.game.content
        for number, spaces in enumerate(content.entrance_spaces):
            record.barricades[number] = rng.integers(spaces + 1)
            record.zombies[number] = rng.integers(max(spaces - record.barricades[number], 1))
        goal, index = content.objectives[record.objective].goal, rng.integers(2)
        index = 1 if objective == "stockpile" else index
        foreseen = walls_short(record, content, goal.needs[index])[0]
        for place in (COLONY, NUMBER.places["school"]):
            add_zombies(record, content, Log(), place, zombies_due(record, place))
        assert shortfall(record, content, 0, goal, index) == foreseen


@every_rule
def test_expert_doubles_a_wanted_barricade_only_where_zombies_meet_it_first(options):
    """One barricade stands at each entrance, and a zombie is due at the first alone."""
    scene = Scene(objective="stockpile", **options).barricades(colony=[1] * 6)
    scene.remove("principal", "librarian", "nurse", "builder").put("school", "janitor", "cook")
    scene.set(rounds_left=1, no_moves=1).zombies(colony=[0, 2, 2, 2, 2, 2])
    prices = local(Prices)
    appraise_as_expert(scene, prices)
    assert (prices.wishes.wall[0] > 0) == (options == MET_FIRST)
    assert list(prices.wishes.wall[1:6]) == [0] * 5
    if options == MET_FIRST:
        assert choice("expert", scene) == "barricade colony-1"


def appraise_as_expert(scene, prices):
    weights = local(Weights)
    set_weights(weights)
    appraise(scene.record, scene.game.content, weights, prices)


@every_rule
def test_greedy_barricades_the_entrance_that_would_fall_first(options):
    scene = Scene(**options).zombies(colony=[0, 0, 2]).barricades(colony=[0, 1]).dice(1)
    assert choice("greedy", scene.set(no_moves=1)) == "barricade colony-3"


@pytest.mark.parametrize(("revision", "deaths"), [(0, 6), (1, 2)])
def test_the_expert_betrayer_counts_on_heaping_zombies_only_where_it_may(revision, deaths):
    scene = Scene(revision=revision).remove("principal").add("mayor")
    scene.zombies(colony=[3, 0, 0, 0, 0, 0], school=4, hospital=4)
    assert carnage(scene.record, scene.game.content, local(Prices), COLONY, 0, 3) == deaths


PLAY_ON_REVISION_1 = {
    ("greedy", "wiki"): "b56d0d0d50dc99d9",
    ("greedy", "rulebook"): "dea3997f066aa98e",
    ("expert", "wiki"): "ec1685d9dd99791a",
    ("expert", "rulebook"): "58b9dac016563306",
    ("veteran", "wiki"): "b5ab72ac5446e60a",
    ("veteran", "rulebook"): "c3dec309d7fd77d1",
    ("veteran:sleeper", "wiki"): "36c4dff9f786c5f6",
    ("veteran:saboteur", "wiki"): "ec09bd404ab62400",
    ("veteran:framer", "wiki"): "c796b1fb9b716330",
    ("veteran:trusting", "wiki"): "19f34c1eefc8521e",
    ("veteran:wary", "wiki"): "2c898728900f71ea",
    ("veteran:selfish", "wiki"): "6e9e972ad11549eb",
}


@pytest.mark.parametrize(("bot", "rules"), PLAY_ON_REVISION_1)
def test_play_on_revision_1_is_frozen(bot, rules):
    """Published figures and guided policies lean on it, so a better bot takes a new name."""
    batch = Batch(game_of(revision=1, rules=rules, objective="random", betrayer="likely"), 100)
    batch.reset(np.arange(batch.size))
    play_out(batch, baseline(batch.game, bot))
    games = [batch.states["decisions"].tolist(), batch.rewards().tolist()]
    assert hashlib.sha256(repr(games).encode()).hexdigest()[:16] == PLAY_ON_REVISION_1[bot, rules]
