import pytest

from tests.dorasure.scene import Scene, totalling
from turncoat.dorasure.state import Outcome, Reward


def duel(**options):
    """The Gladiator attacks with 4 dice. The Paladin has one resource, so play stops after."""
    scene = Scene("gladiator", "paladin", **options)
    scene.paladin.resource = 1
    return scene


def undefended(scene):
    while not scene.state.done and scene.asked[1] == "defend":
        scene.do("defend_0")
    return scene


def test_d23_the_fifth_reward_begins_the_battle_with_no_rampage():
    scene = Scene("paladin", "hunter").put(paladin="E2")
    scene.record.taken[:] = [2, 1, 0, 1]
    scene.quest("inscription", Reward.WEAPON)
    scene.challenge().do("boost_0", *totalling(2, 3))
    assert (scene.record.battle, scene.record.rampages, scene.asked) == (True, 0, (0, "boost"))


def test_d23_a_full_gauge_begins_it_with_two_rampages_and_no_move():
    scene = Scene("gladiator", "prince")
    scene.record.gauge = 13
    scene.turn(6, 6, 3, 2, seat=1).do("defend_0", 3).do("defend_0")
    assert (scene.record.gauge, scene.lives, scene.asked) == (14, [5, 2], (1, "boost"))


def test_d23_a_flame_on_the_way_to_the_last_space_still_fires():
    scene = duel().penniless()
    scene.record.gauge = 11
    scene.turn(6, 6, 6, 3, 1, 1, *totalling(-1, 4), *totalling(-1, 3))
    assert (scene.record.dragon_actions, scene.record.rampages) == (1, 2)


def test_d23_a_last_lair_that_fills_the_gauge_brings_no_rampage():
    scene = Scene("paladin", "hunter").put(paladin="E2")
    scene.record.taken[:], scene.record.gauge = [1, 1, 1, 1], 13
    scene.quest("inscription", Reward.LAIR)
    scene.challenge().do("boost_0", *totalling(2, 3))
    assert (scene.record.gauge, scene.record.battle, scene.record.rampages) == (14, True, 0)


@pytest.mark.parametrize(
    ("total", "lives", "damage"),
    [
        (-3, [0, 6], 0),
        (-1, [0, 6], 0),
        (0, [3, 6], 0),
        (1, [6, 5], 0),
        (3, [5, 6], 1),
        (4, [7, 6], 1),
        (5, [7, 6], 2),
        (7, [7, 6], 2),
    ],
)
def test_d24_the_battle_table(total, lives, damage):
    scene = duel(content={"dragon": {"marks": []}})
    undefended(scene.battle(*totalling(total, 4)))
    assert (scene.lives, scene.record.dragon_damage, scene.asked) == (lives, damage, (1, "boost"))


def test_d24_dying_outright_cannot_be_defended():
    scene = Scene("hunter", "paladin").battle().do("boost_0", 1, 2)
    assert (scene.lives, scene.asked) == ([0, 6], (1, "boost"))


@pytest.mark.parametrize(
    ("faces", "lives", "damage"),
    [
        ((2, 3), [6, 5, 3], 0),
        ((4, 1), [6, 5, 3], 0),
        ((1, 1), [3, 6, 4], 0),
        ((4, 2), [5, 6, 4], 1),
        ((6, 2, 2), [7, 6, 4], 1),
    ],
)
def test_d25_a_combined_attack_adds_one_check_die_from_each_other_hero(faces, lives, damage):
    scene = Scene("gladiator", "paladin", "hunter")
    undefended(scene.battle(*totalling(2, 4), *faces))
    assert (scene.lives, scene.record.dragon_damage) == (lives, damage)


def test_d25_the_dead_add_no_die():
    scene = Scene("paladin", "hunter")
    scene.hunter.life = 0
    assert scene.battle().do("boost_0", *totalling(2, 3)).do("defend_0").lives == [5, 0]


@pytest.mark.parametrize(
    ("before", "total", "after", "rampages"),
    [(0, 4, 1, 0), (1, 4, 2, 1), (1, 5, 3, 1), (2, 4, 3, 0), (2, 5, 4, 1), (7, 5, 8, 1)],
)
def test_d26_marked_spaces_bring_rampages(before, total, after, rampages):
    scene = duel()
    scene.record.dragon_damage = before
    scene.battle(*totalling(total, 4), *[1] * rampages)
    assert (scene.record.dragon_damage, scene.record.rampages) == (after, rampages)


def test_d28_the_dead_stay_dead_and_are_skipped():
    scene = Scene("paladin", "gladiator", "hunter").battle(*totalling(-1, 4), seat=1)
    assert scene.do("boost_0", *totalling(4, 2)).asked == (0, "boost")
    scene.do("boost_0", *totalling(4, 3), 4, 1, 2).do("defend_0")
    assert (scene.lives, scene.asked) == ([4, 0, 4], (2, "boost"))


def test_d28_all_dead_is_a_loss():
    scene = duel().penniless()
    scene.gladiator.life = scene.paladin.life = 1
    scene.battle(*totalling(1, 4))
    assert (scene.record.outcome, scene.state.rewards()) == (Outcome.FELL_IN_BATTLE, [0, 0])
    assert (scene.state.done, scene.legal) == (True, set())


@pytest.mark.parametrize("total", [3, 5])
def test_d28_the_ninth_damage_wins_for_all_even_by_a_blow_that_would_kill_the_hero(total):
    scene = duel()
    scene.record.dragon_damage, scene.gladiator.life, scene.paladin.life = 8, 1, 0
    scene.battle(*totalling(total, 4))
    assert (scene.state.rewards(), scene.record.dragon_damage) == ([1, 1], 9)


@pytest.mark.parametrize("total", [-2, 0])
def test_d35_in_easy_mode_a_bad_total_deals_three(total):
    assert duel(difficulty="easy").battle(*totalling(total, 4)).lives == [4, 6]
