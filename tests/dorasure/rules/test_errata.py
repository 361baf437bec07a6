"""The publisher's corrections, each beside the article's rule."""

import pytest

import turncoat
from tests.dorasure.scene import Scene, totalling
from turncoat.agents.baselines import baseline
from turncoat.dorasure.content import Treasure
from turncoat.dorasure.state import NO_SITE


@pytest.mark.parametrize(("rules", "first"), [("article", 0), ("errata", 1)])
def test_d3_the_gladiator_starts_before_the_hunter(rules, first):
    for others, seat in (([], first), (["prince", "paladin"], first), (["ninja"], 2)):
        game = turncoat.Game("dorasure", heroes=["hunter", "gladiator", *others], rules=rules)
        assert game.new(0).record.turn == seat


def trapped(rules):
    scene = Scene("gladiator", "paladin", rules=rules).put(gladiator="E2").penniless()
    scene.gladiator.trapped_at = 0
    return scene, scene.quest("labyrinth")


@pytest.mark.parametrize(("rules", "move"), [("article", ()), ("errata", (6, 6, 3))])
def test_d19_a_trapped_hero_rolls_the_move_dice_and_stays(rules, move):
    scene, site = trapped(rules)
    scene.turn(*move, *totalling(1, 2))
    assert (scene.record.gauge, site.progress) == (move.count(6), 1)
    assert (scene.where(scene.gladiator), scene.asked) == ("E2", (1, "move"))


def test_d19_a_trapped_hero_whom_its_own_roll_sends_to_the_town_moves_from_there():
    scene, _ = trapped("errata")
    scene.record.gauge = 2
    scene.turn(6, 3, 3, 2, 6, 1)
    assert (scene.gladiator.trapped_at, scene.where(scene.gladiator)) == (NO_SITE, "G1")
    assert scene.asked == (0, "move")


def hunting(rules):
    scene = Scene("hunter", "paladin", rules=rules, content={"dragon": {"marks": []}})
    scene.hunter.treasure = Treasure.SET_SIX
    return scene.battle()


def test_d32_the_hunter_sets_a_six_before_any_extra_die():
    late = hunting("article").do("boost_1", 6, 4, 4, 1)
    assert late.legal == {"keep_roll", "set_minus_to_six", "set_plus_to_six"}
    early = hunting("errata").do("boost_1", 6, 4, 4)
    assert early.legal == {"keep_roll", "set_plus_to_six"}
    assert early.do("set_plus_to_six", 2, 2).record.dragon_damage == 2
    kept = hunting("errata").do("boost_1", 6, 4, 4).do("keep_roll", 2)
    assert (kept.record.dragon_damage, kept.hunter.treasure) == (1, Treasure.SET_SIX)


def test_d32_a_hunter_who_rolls_only_sixes_is_not_asked():
    scene = hunting("errata").do("boost_0", 6, 6, 2, 2)
    assert (scene.record.dragon_damage, scene.asked) == (1, (1, "boost"))


@pytest.mark.parametrize("bot", ["greedy", "expert"])
def test_a_bot_counts_the_extra_dice_to_come_before_it_spends_the_six(bot):
    def choice(*faces):
        scene = hunting("errata").do("boost_3", *faces)
        return scene.game.action_names[baseline(scene.game, bot).act(scene.state.view())]

    assert choice(6, 6, 6, 6, 2) == "keep_roll"
    assert choice(1, 1, 4, 2, 2) == "set_minus_to_six"
