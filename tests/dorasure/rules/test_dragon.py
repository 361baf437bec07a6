"""Dragon actions, rampages, and death before the battle."""

import pytest

from tests.dorasure.scene import Scene
from turncoat.dorasure.state import NO_SITE, Outcome, Step


def trio(**options):
    """With 7, 6 and 4 life."""
    scene = Scene("gladiator", "paladin", "prince", **options)
    return scene.put(gladiator="G5", paladin="E2", prince="F4")


def test_d21_belk_burns_for_good_and_a_hero_there_takes_two():
    scene = trio().penniless().start(Step.DRAGON_ACTION, 1)
    assert (scene.record.belk_burns, scene.lives) == (True, [5, 6, 4])
    assert scene.start(Step.ACT).lives == [5, 6, 4]


def test_d21_the_highest_rolls_go_to_the_town_even_from_a_trap():
    scene = trio()
    scene.paladin.trapped_at = 0
    scene.start(Step.DRAGON_ACTION, 2, 5, 5, 4)
    assert [scene.where(hero) for hero in scene.record.heroes][:3] == ["G1", "G1", "F4"]
    assert scene.paladin.trapped_at == NO_SITE


@pytest.mark.parametrize(
    ("faces", "lives"),
    [
        ((3,), [6, 5, 3]),
        ((4, 2, 5, 3), [5, 6, 4]),
        ((4, 2, 5, 2), [5, 6, 2]),
        ((5, 2, 5, 3), [7, 4, 4]),
        ((5, 1, 1, 1), [5, 4, 2]),
    ],
)
def test_d21_damage(faces, lives):
    assert trio().penniless().start(Step.DRAGON_ACTION, *faces).lives == lives


def test_d21_the_lowest_rolls_lose_all_resources_but_gold():
    scene = trio()
    scene.prince.xp, scene.prince.resource = 2, 1
    scene.start(Step.DRAGON_ACTION, 6, 4, 3, 2)
    assert (scene.paladin.resource, scene.prince.resource, scene.prince.gold) == (2, 0, 1)


@pytest.mark.parametrize(
    ("faces", "lives"),
    [
        ((1,), [7, 6, 4]),
        ((2,), [6, 5, 3]),
        ((3,), [6, 5, 3]),
        ((4, 3, 2, 6), [7, 4, 4]),
        ((5, 2, 2, 6), [5, 4, 4]),
        ((6, 6, 6, 6), [5, 4, 2]),
    ],
)
def test_d22_rampage(faces, lives):
    assert trio().penniless().start(Step.RAMPAGE, *faces).lives == lives


def test_d27_any_six_revives_all_the_dead_and_costs_everyones_resources():
    scene = trio()
    scene.gladiator.life, scene.prince.life, scene.prince.xp = 1, 1, 1
    scene.start(Step.DRAGON_ACTION, 3).do("defend_0").do("defend_0", 1, 2, 6)
    assert (scene.lives, scene.record.revivals, scene.prince.xp) == ([7, 5, 4], 1, 1)
    assert [scene.where(hero) for hero in scene.record.heroes][:3] == ["G1", "E2", "G1"]
    assert (scene.paladin.resource, scene.prince.gold) == (0, 0)
    assert scene.legal


def test_d27_no_six_loses_the_game():
    scene = trio().penniless()
    scene.prince.life = 1
    scene.start(Step.DRAGON_ACTION, 3, 5, 5, 5)
    assert (scene.state.done, scene.record.outcome) == (True, Outcome.NOT_REVIVED)
    assert (scene.state.rewards(), scene.legal) == ([0, 0, 0], set())


def test_d27_a_hero_revived_in_mid_turn_moves_from_the_town():
    scene = trio().penniless()
    scene.record.gauge, scene.gladiator.life = 2, 2
    assert scene.turn(6, 1, 1, 1, 6, 1, 1).legal == {"G1", "G2", "F1"}


def test_d35_easy_mode_cancels_the_second_and_fourth_dragon_actions():
    scene = trio(difficulty="easy").penniless()
    faces = [(3,), (), (3,), ()]
    assert [scene.start(Step.DRAGON_ACTION, *f).gladiator.life for f in faces] == [6, 6, 5, 5]


def test_d35_easy_mode_cancels_the_first_and_third_rampages():
    scene = trio(difficulty="easy").penniless()
    faces = [(), (2,), (), (2,), (2,)]
    assert [scene.start(Step.RAMPAGE, *f).gladiator.life for f in faces] == [7, 6, 6, 5, 4]
