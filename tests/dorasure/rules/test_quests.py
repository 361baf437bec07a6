import pytest

from tests.dorasure.scene import Scene, totalling
from turncoat.dorasure.content import Treasure
from turncoat.dorasure.state import NO_SITE, Reward, Step, Tile


def alone():
    """The Gladiator beside site 1: combat 4, explore 2, lore 1."""
    return Scene("gladiator", "paladin").put(gladiator="E2").penniless()


def together():
    """The Paladin too: combat 3, explore 2, lore 3."""
    return alone().put(paladin="F2")


@pytest.mark.parametrize(("total", "tile"), [(2, Tile.FACE_UP), (3, Tile.SOLVED), (4, Tile.SOLVED)])
def test_d15_a_challenge_succeeds_at_or_above_the_target(total, tile):
    scene = alone()
    site = scene.quest("goblins")
    scene.challenge(*totalling(total, 4))
    assert site.tile == tile


def test_d16_failure_adds_its_total_as_markers_and_each_adds_a_die():
    scene = alone()
    site = scene.quest("goblins")
    scene.challenge(*totalling(2, 4))
    assert site.progress == 2
    scene.challenge(*totalling(-1, 6))
    assert site.progress == 1
    scene.challenge(*totalling(-3, 5))
    assert site.progress == 0


def test_d17_a_joint_challenge_sums_the_checks_and_adds_the_markers_once():
    scene = together()
    site = scene.quest("goblins")
    site.progress = 1
    assert (scene.challenge().asked, scene.legal) == ((1, "join"), {"join", "stay_out"})
    scene.do("join", *totalling(1, 5), *totalling(2, 3))
    assert site.tile == Tile.SOLVED


def test_d17_the_effects_hit_every_participant_and_nobody_else():
    scene = Scene("gladiator", "paladin", "hunter").penniless()
    scene.put(gladiator="E2", paladin="F2", hunter="D2").quest("chimera")
    scene.challenge().do("stay_out").do("join", *totalling(0, 4), *totalling(0, 2))
    assert scene.lives == [5, 6, 2]


def test_d17_each_participant_may_boost_before_anyone_rolls():
    scene = Scene("hunter", "paladin").put(hunter="E2", paladin="F2")
    site = scene.quest("goblins")
    assert scene.challenge().do("join").asked == (0, "boost")
    assert scene.do("boost_1").asked == (1, "boost")
    scene.do("boost_2", *totalling(0, 3), *totalling(3, 5))
    assert (site.tile, scene.hunter.resource, scene.paladin.resource) == (Tile.SOLVED, 2, 0)


def test_d18_a_lone_hero_gains_two_xp_and_partners_one_each():
    lone, joint = together(), together()
    lone.quest("goblins")
    lone.challenge().do("stay_out", *totalling(3, 4))
    assert (lone.gladiator.xp, lone.paladin.xp, lone.record.taken[Reward.WEAPON]) == (2, 0, 1)
    assert lone.start(Step.ACT, 2, 2, 2).asked == (1, "move"), "the quest is gone"
    joint.quest("goblins")
    joint.challenge().do("join", *totalling(3, 4), *totalling(0, 3))
    assert (joint.gladiator.xp, joint.paladin.xp) == (1, 1)


@pytest.mark.parametrize(
    ("quest", "dice", "target", "on_success", "on_failure", "ends_at"),
    [
        ("inscription", 1, 2, 0, 0, "E2"),
        ("labyrinth", 2, 3, 0, 0, "E2"),
        ("chimera", 4, 4, 1, 2, "E2"),
        ("teleport-trap", 2, 2, 0, 0, "G1"),
        ("sphinx", 1, 3, 0, 2, "E2"),
        ("goblins", 4, 3, 0, 1, "E2"),
        ("golem", 4, 5, 1, 1, "E2"),
    ],
)
def test_d19_each_quest(quest, dice, target, on_success, on_failure, ends_at):
    won, lost = alone(), alone()
    solved, unsolved = won.quest(quest), lost.quest(quest)
    won.challenge(*totalling(target, dice))
    lost.challenge(*totalling(target - 1, dice))
    assert (solved.tile, 7 - won.gladiator.life) == (Tile.SOLVED, on_success)
    assert (unsolved.tile, 7 - lost.gladiator.life) == (Tile.FACE_UP, on_failure)
    assert (won.where(won.gladiator), lost.where(lost.gladiator)) == ("E2", ends_at)
    assert (lost.gladiator.trapped_at != NO_SITE) == (quest == "labyrinth")


def test_d19_the_sphinx_allows_no_joint_challenge():
    scene = together()
    scene.quest("sphinx")
    assert scene.challenge(2).lives == [5, 6]


def test_d19_the_labyrinth_holds_a_hero_until_it_is_solved():
    scene = alone()
    site = scene.quest("labyrinth")
    scene.challenge(*totalling(1, 2))
    scene.turn(*totalling(1, 3))
    assert (site.progress, scene.asked) == (2, (1, "move"))
    scene.turn(*totalling(3, 4))
    assert scene.turn(3, 3, 3).asked == (0, "move")


def test_d19_another_hero_can_free_a_trapped_one_who_helps_nowhere_else():
    scene = together().put(paladin="D3", gladiator="C3")
    scene.quest("labyrinth")
    scene.paladin.trapped_at = 0
    fourth = scene.record.sites[3]
    fourth.quest, fourth.tile = list(scene.game.pack.quests).index("goblins"), Tile.FACE_UP
    scene.start(Step.ACT).do("challenge_4", *totalling(0, 4), *totalling(0, 2))
    assert scene.lives == [6, 6]
    scene.put(gladiator="E2").challenge().do("stay_out", *totalling(3, 2))
    assert scene.paladin.trapped_at == NO_SITE


def test_d19_a_challenger_who_dies_before_the_check_does_not_make_it():
    scene = alone()
    site, scene.gladiator.life = scene.quest("golem"), 1
    scene.challenge(6, 1)
    assert (site.tile, scene.where(scene.gladiator)) == (Tile.FACE_UP, "G1")
    assert scene.asked == (1, "move")


def win(scene, reward, *faces):
    scene.quest("goblins", reward)
    return scene.challenge(*totalling(3, 4), *faces)


def test_d20_a_lair_hurts_the_dragon_and_raises_the_gauge():
    record = win(alone(), Reward.LAIR).record
    assert (record.dragon_damage, record.gauge) == (1, 1)


def test_d20_the_second_lair_can_land_on_a_flame_but_brings_no_rampage():
    scene = alone()
    scene.record.taken[Reward.LAIR] = scene.record.dragon_damage = 1
    scene.record.gauge = 2
    win(scene, Reward.LAIR, 3)
    assert (scene.record.dragon_damage, scene.record.rampages, scene.lives) == (2, 0, [6, 5])


def test_d20_the_book_gives_everyone_one_xp():
    scene = win(alone(), Reward.BOOK)
    assert (scene.gladiator.xp, scene.paladin.xp) == (3, 1)


def test_d20_the_weapon_adds_a_die_in_the_battle_only():
    scene = alone()
    scene.record.taken[Reward.WEAPON] = 1
    scene.quest("goblins")
    scene.challenge(*totalling(0, 4))
    scene.paladin.resource = 1
    assert scene.battle(*totalling(4, 5)).record.dragon_damage == 1


def test_d20_the_treasure_gives_each_hero_its_own():
    scene = Scene("gladiator", "paladin", "prince", "ninja", "hunter").put(gladiator="E2")
    win(scene, Reward.TREASURE)
    assert [hero.treasure for hero in scene.record.heroes] == [
        Treasure.HEAL,
        Treasure.CANCEL_RAMPAGE,
        Treasure.NONE,
        Treasure.REROLL,
        Treasure.SET_SIX,
    ]
    assert scene.prince.gold == 4
