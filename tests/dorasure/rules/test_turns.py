"""Moving, and the action after it."""

import itertools

import pytest

from tests.dorasure.scene import Scene, totalling
from turncoat.dorasure.board import LEAST_DIE, Terrain
from turncoat.dorasure.rules.heroes import values
from turncoat.dorasure.rules.movement import destinations, stealthy_destinations
from turncoat.dorasure.state import Step, Tile


def test_d7_each_six_raises_the_gauge():
    scene = Scene("ninja", "gladiator").turn(6, 1, 6, 5)
    assert (scene.record.gauge, scene.record.dragon_actions) == (2, 0)


@pytest.mark.parametrize("dice", [(6, 3, 3), (6, 6, 3)], ids=["reached", "passed"])
def test_d7_a_flame_brings_a_dragon_action_before_the_move(dice):
    scene = Scene("gladiator", "ninja").penniless()
    scene.record.gauge = 2
    scene.turn(*dice, 3)
    assert (scene.lives, scene.asked) == ([6, 3], (0, "move"))


def test_d7_two_flames_in_one_roll_bring_two_actions():
    scene = Scene("ninja", "gladiator").penniless()
    scene.record.gauge = 2
    assert scene.turn(6, 6, 6, 6, 3, 3).lives == [2, 5]


@pytest.mark.parametrize(
    ("die", "expected"),
    [(2, {"G2"}), (3, {"G2", "F2"}), (4, {"G2", "F2"}), (5, {"G2", "F2", "F3"})],
)
def test_d8_each_terrain_needs_its_die(die, expected):
    scene = Scene("gladiator", "ninja").put(gladiator="G3").turn(die, 1, 1)
    assert scene.legal == {"G3", "G4"} | expected


def test_d8_the_example_gives_one_road_step_and_two_on_any_terrain():
    scene = Scene("ninja", "gladiator").turn(1, 2, 5, 6)
    assert {"G1", "D2", "F3", "G4"} <= scene.legal
    assert not {"E3", "C2", "G5", "E4"} & scene.legal
    assert scene.record.gauge == 1


def walks(board, place, dice, wooded=False):
    """Where spending the dice one at a time can end, and whether it passed through a forest."""
    yield place, wooded
    for die, other in itertools.product(set(dice), (board.distance[place] == 1).nonzero()[0]):
        if die >= LEAST_DIE.get(board.terrain[other], 7):
            rest = list(dice)
            rest.remove(die)
            yield from walks(
                board, int(other), rest, wooded or board.terrain[other] == Terrain.FOREST
            )


def test_d8_every_roll_reaches_just_what_a_walk_step_by_step_does():
    scene = Scene("ninja", "gladiator").turn(3, 3, 3, 3)
    places = [p for p, terrain in enumerate(scene.board.terrain) if terrain in LEAST_DIE]
    rolls = itertools.combinations_with_replacement((1, 2, 4, 5), 4)
    for dice, place in itertools.product(rolls, places[::3]):
        scene.ninja.place, scene.record.move_dice[:4] = place, dice
        ends = set(walks(scene.board, place, dice))
        found = (f(scene.record, scene.game.content) for f in (destinations, stealthy_destinations))
        assert next(found) == sum({1 << end for end, _ in ends})
        assert next(found) == sum({1 << end for end, wooded in ends if wooded})


def test_d9_a_hero_passes_through_another_but_stops_with_others_only_in_the_town():
    scene = Scene("gladiator", "ninja", "hunter").put(gladiator="G3", ninja="G2")
    assert scene.turn(2, 2, 1).legal == {"G1", "F1", "G3", "G4", "G5"}


def test_d10_the_actions_depend_on_the_hex():
    scene = Scene("gladiator", "ninja")
    scene.quest("goblins")
    assert scene.put(gladiator="D3").start(Step.ACT).legal == {
        "adventure",
        "challenge_1",
        "investigate_4",
    }


def test_d10_the_only_possible_action_must_be_taken():
    scene = Scene("gladiator", "ninja").put(gladiator="F4").turn(3, 3, 3)
    assert scene.do("F4", 4, 4, 4).gladiator.xp == 1


@pytest.mark.parametrize("place", ["G4", "G5"], ids=["road", "burning-belk"])
def test_d10_there_is_no_action_on_a_road_or_in_burning_belk(place):
    scene = Scene("gladiator", "ninja").put(gladiator="G4").turn(2, 2, 2)
    scene.record.belk_burns, scene.gladiator.life = True, 3
    scene.do(place)
    assert (scene.gladiator.life, scene.gladiator.xp, scene.asked) == (3, 0, (1, "move"))


@pytest.mark.parametrize("place", ["G1", "C1", "G5"])
@pytest.mark.parametrize(("before", "after"), [(3, 5), (6, 7)])
def test_d11_rest_restores_two_life_up_to_the_maximum(place, before, after):
    scene = Scene("gladiator", "ninja").put(gladiator=place)
    scene.gladiator.life = before
    assert scene.start(Step.ACT).gladiator.life == after


@pytest.mark.parametrize(("place", "dice"), [("F4", 2), ("D8", 3)], ids=["plains", "forest"])
@pytest.mark.parametrize(
    ("total", "xp", "damage"), [(-2, 0, 1), (-1, 0, 1), (0, 0, 0), (1, 1, 1), (2, 1, 0), (4, 1, 0)]
)
def test_d12_adventure(place, dice, total, xp, damage):
    scene = Scene("hunter", "ninja").put(hunter=place).penniless()
    scene.start(Step.ACT, *totalling(total, dice))
    assert (scene.hunter.xp, scene.hunter.life) == (xp, 4 - damage)


def test_d13_investigating_turns_the_quest_up_and_ends_the_turn():
    scene = Scene("gladiator", "ninja").put(gladiator="E2")
    site = scene.quest("goblins", tile=Tile.FACE_DOWN)
    assert "Goblin" not in scene.start(Step.ACT).state.text(0).split("Site 2")[0]
    scene.do("investigate_1")
    assert (site.tile, scene.asked) == (Tile.FACE_UP, (1, "move"))
    assert "Goblin" in scene.state.text(1).split("Site 2")[0]


def test_d14_the_ninja_gains_explore_at_two_xp():
    scene = Scene("ninja", "gladiator").put(ninja="D8").penniless()
    seen = [values(scene.game.content, scene.start(Step.ACT, 4, 4, 4).ninja) for _ in range(2)]
    assert [(now.level, now.explore) for now in seen] == [(0, 3), (1, 4)]


def test_d14_xp_stops_at_the_last_level():
    scene = Scene("ninja", "gladiator").put(ninja="D8").penniless()
    scene.ninja.xp = 8
    assert scene.start(Step.ACT, 4, 4, 4).ninja.xp == 8
