"""Resources, abilities and treasures."""

import pytest

from tests.dorasure.scene import Scene, totalling
from turncoat.dorasure.content import Treasure
from turncoat.dorasure.state import Step


def test_d29_each_resource_buys_one_die():
    scene = Scene("hunter", "ninja").put(hunter="F4").start(Step.ACT)
    assert scene.legal == {"boost_0", "boost_1", "boost_2", "boost_3"}
    scene.do("boost_2", *totalling(2, 4))
    assert (scene.hunter.resource, scene.hunter.xp, scene.hunter.boost) == (1, 1, 0)


def test_d29_each_owner_decides_how_much_damage_to_cancel():
    scene = Scene("hunter", "ninja").start(Step.RAMPAGE, 4, 1, 1)
    assert (scene.asked, scene.legal) == ((0, "defend"), {"defend_0", "defend_1", "defend_2"})
    scene.do("defend_2")
    assert (scene.asked, scene.legal) == ((1, "defend"), {"defend_0", "defend_1"})
    scene.do("defend_1")
    assert (scene.lives, scene.hunter.resource, scene.ninja.resource) == ([4, 3], 1, 0)


@pytest.mark.parametrize(("xp", "retainers"), [(0, 0), (2, 1), (5, 2), (8, 4)])
def test_d30_retainers_refill_to_the_princes_level_at_each_turn(xp, retainers):
    scene = Scene("prince", "ninja")
    scene.prince.xp = xp
    assert scene.turn(3, 3, 3).prince.resource == retainers
    scene.prince.resource = 0
    assert scene.battle().prince.resource == retainers


def test_d30_gold_is_a_second_resource_and_goes_last():
    scene = Scene("prince", "ninja")
    scene.prince.xp, scene.prince.gold = 2, 2
    assert "boost_3" in scene.battle().legal
    scene.do("boost_2", *totalling(4, 4))
    assert (scene.prince.resource, scene.prince.gold) == (0, 1)


@pytest.mark.parametrize(
    ("start", "dice", "end", "resource"),
    [
        ("G3", (5, 1, 1, 1), "F3", 2),
        ("G3", (5, 2, 1, 1), "G4", 2),
        ("G3", (5, 1, 1, 1), "G4", 1),
        ("F3", (2, 1, 1, 1), "G4", 1),
        ("F3", (2, 1, 1, 1), "F3", 1),
    ],
    ids=["stops", "passes", "skirts", "leaves", "stays"],
)
def test_d31_the_ninja_regains_one_on_a_path_that_enters_a_forest(start, dice, end, resource):
    scene = Scene("ninja", "gladiator").put(ninja=start).turn(*dice)
    assert scene.do(end).ninja.resource == resource


def test_d31_the_ninja_holds_at_most_two():
    scene = Scene("ninja", "gladiator").put(ninja="G3")
    scene.ninja.resource = 2
    assert scene.turn(5, 1, 1, 1).do("F3").ninja.resource == 2


def test_d31_the_treasure_rerolls_on_every_battle_turn_before_extra_dice():
    scene = Scene("ninja", "paladin")
    scene.ninja.treasure = Treasure.REROLL
    assert scene.battle().do("boost_1", 6, 1, 1).legal == {"keep_roll", "reroll"}
    scene.do("reroll", 4, 4, 6, 2)
    assert (scene.record.dragon_damage, scene.asked) == (1, (1, "boost"))
    scene.battle(6, 6).do("keep_roll", 2, 2, 1)
    assert scene.record.dragon_damage == 2


def test_d32_resting_refills_the_hunter_and_nobody_else():
    scene = Scene("hunter", "paladin").penniless()
    scene.start(Step.ACT).start(Step.ACT, seat=1)
    assert (scene.hunter.resource, scene.paladin.resource) == (3, 0)


@pytest.mark.parametrize(("die", "damage"), [("minus", 2), ("blank", 1), ("plus", 1)])
def test_d32_the_treasure_sets_one_die_to_six_once(die, damage):
    scene = Scene("hunter", "paladin", content={"dragon": {"marks": []}})
    scene.hunter.treasure = Treasure.SET_SIX
    scene.battle().do("boost_3", 1, 2, 4, 4, 4).do(f"set_{die}_to_six", 2)
    assert (scene.record.dragon_damage, scene.hunter.life) == (damage, 2 if die == "plus" else 4)
    assert (scene.hunter.treasure, scene.asked) == (Treasure.NONE, (1, "boost"))


def test_d32_the_hunter_rolls_last_in_a_combined_attack_and_may_keep_the_treasure():
    scene = Scene("gladiator", "hunter", "paladin")
    scene.hunter.treasure = Treasure.SET_SIX
    scene.battle(*totalling(2, 4), 4, 2)
    assert (scene.asked, scene.legal) == ((1, "set_six"), {"keep_roll", "set_blank_to_six"})
    scene.do("keep_roll")
    assert (scene.record.dragon_damage, scene.hunter.treasure) == (1, Treasure.SET_SIX)


@pytest.mark.parametrize(
    ("place", "faces", "life"), [("F4", (2, 2, 2), 4), ("F4", (1, 2, 2), 3), ("D8", (2, 2), 3)]
)
def test_d33_the_gladiator_heals_one_after_adventuring_on_plains(place, faces, life):
    scene = Scene("gladiator", "ninja").put(gladiator=place)
    scene.gladiator.life = 3
    assert scene.start(Step.ACT, *faces).gladiator.life == life


def test_d33_the_treasure_heals_fully_before_the_opening_rampages():
    scene = Scene("paladin", "gladiator")
    scene.record.gauge, scene.gladiator.life, scene.gladiator.treasure = 13, 1, Treasure.HEAL
    scene.turn(6, 1, 1, 4, 6, 1, 1)
    assert scene.lives == [6, 5]


def test_d34_the_paladin_may_give_up_the_highest_die_once_a_turn():
    scene = Scene("paladin", "ninja").penniless().turn(2, 6, 1)
    assert {"pray", "F2"} <= scene.legal
    scene.do("pray")
    assert (scene.paladin.resource, scene.record.gauge, scene.legal) == (1, 1, {"G1", "G2", "F1"})
    assert "pray" in scene.do("G2").turn(1, 1, 1).legal
    assert scene.do("pray").paladin.resource == 2
    assert "pray" not in scene.turn(3, 3, 3).legal


def test_d34_the_treasure_cancels_one_rampage_after_its_result_is_seen():
    scene = Scene("gladiator", "paladin")
    scene.paladin.treasure = Treasure.CANCEL_RAMPAGE
    scene.start(Step.RAMPAGE, 4, 1, 2)
    assert (scene.asked, scene.gladiator.harm) == ((1, "cancel_rampage"), 2)
    assert scene.do("endure_rampage").lives == [5, 6]
    assert scene.start(Step.RAMPAGE, 2).do("cancel_rampage").lives == [5, 6]
    assert scene.start(Step.RAMPAGE, 4, 1, 2).lives == [3, 6]
