import pytest

from tests.dead_of_winter.scene import BITE, NUMBER, Scene, entrance
from turncoat.dead_of_winter.events import Saw
from turncoat.dead_of_winter.state import Ending
from turncoat.dead_of_winter.vocabulary import Symbol


@pytest.mark.parametrize(
    ("rules", "cards", "morale"),
    [
        ("wiki", "food-1 fuel food-2 food-2", 6),
        ("wiki", "food-2 food-2", 5),
        ("wiki", "food-3", 3),
        ("wiki", "food-2 food-2 junk", 3),
        ("rulebook", "food-3 food-3 food-2", 3),
        ("rulebook", "food-1 " * 5, 5),
        ("rulebook", "food-1 " * 6, 6),
        ("rulebook", "food-1 " * 6 + "fuel", 5),
    ],
)
def test_w23_the_crisis(rules, cards, morale):
    scene = Scene(rules=rules).crisis("empty-bowls").contribute(*cards.split())
    assert scene.end_round().record.morale == morale


def test_w23_the_cards_come_out_without_their_givers():
    first = Scene().contribute("fuel").turn_of(1).contribute("medicine").end_round()
    second = Scene().contribute("medicine").turn_of(1).contribute("fuel").end_round()
    assert first.state.history(2) == second.state.history(2)
    assert bytes(first.state.view(2).record) == bytes(second.state.view(2).record)


@pytest.mark.parametrize(
    ("rules", "cards", "loss"),
    [
        ("wiki", 10, 0),
        ("wiki", 11, 1),
        ("wiki", 25, 1),
        ("rulebook", 9, 0),
        ("rulebook", 10, 1),
        ("rulebook", 25, 2),
    ],
)
def test_w24_waste(rules, cards, loss):
    assert Scene(rules=rules).waste(cards).end_round().record.morale == 5 - loss


@pytest.mark.parametrize(
    ("rules", "order"),
    [("wiki", [Saw.CRISIS, Saw.WASTE, Saw.FOOD]), ("rulebook", [Saw.FOOD, Saw.WASTE, Saw.CRISIS])],
)
def test_w23_to_w25_come_in_the_profiles_order(rules, order):
    events = Scene(rules=rules).waste(12).end_round().state.events()
    assert [event.kind for event in events if event.kind in order] == order


def test_w25_the_colony_eats_one_food_for_two_rounded_up():
    assert Scene().set(helpless=2).put("hospital", "cook").end_round().record.food == 15


def test_w25_with_too_little_none_is_eaten_and_starvation_grows():
    record = (scene := Scene().set(food=3)).end_round().record
    assert (record.food, record.starvation, record.morale) == (3, 1, 4)
    scene.crisis("north-side-swarm").end_round()
    assert (record.food, record.starvation, record.morale) == (3, 2, 2)


def test_w26_zombies_come_for_each_survivor_outside_and_each_two_inside():
    zombies = Scene().put("hospital", "cook", "nurse").set(helpless=9).end_round().record.zombies
    assert zombies[:6] == [2, 2, 1, 1, 1, 1]
    assert (zombies[entrance("hospital")], zombies[entrance("library")]) == (2, 0)


def test_w27_half_of_the_noise_rolls_add_a_zombie():
    scene = Scene()
    scene.record.noise[NUMBER.places["hospital"]] = 4
    scene.end_round(1, 3, 4, 6)
    assert (scene.record.zombies[entrance("hospital")], sum(scene.record.noise)) == (2, 0)


def test_w28_a_zombie_with_no_space_destroys_a_barricade_and_is_removed():
    scene = Scene(rules="rulebook").zombies(colony=[2, 1]).barricades(colony=[1, 1])
    record = scene.end_round().record
    assert (record.zombies[:2], record.barricades[:2], record.deaths) == ([2, 2], [0, 1], 0)


def test_w28_an_overrun_kills_the_least_influential_and_no_action_names_the_dead():
    scene = Scene().zombies(colony=[3, 3]).end_round()
    assert (scene.party(0), scene.party(3), scene.record.morale) == (["principal"], ["builder"], 3)
    assert [name for name in scene.legal if name.startswith("move")] == ["move 0"]


def test_w28_the_helpless_die_when_nobody_else_is_there():
    scene = Scene(players=3).put("hospital", "farmer", "principal", "nurse", "janitor")
    scene.put("library", "dispatcher", "librarian").set(helpless=1).zombies(colony=[3]).end_round()
    assert (scene.record.helpless, scene.record.morale) == (0, 4)


def test_w29_the_objective_is_checked_only_as_the_round_ends():
    scene = Scene()
    scene.record.donated[Symbol.MEDICINE] = 7
    assert (scene.end_round().record.rounds_left, scene.record.first_player) == (5, 3)
    assert not scene.give("medicine", seat=3).do("donate").state.done
    scene.crisis("north-side-swarm").end_round()
    assert (scene.state.done, scene.record.ending) == (True, Ending.OBJECTIVE_MET)


def test_w30_the_game_ends_at_once_at_morale_0_or_when_the_rounds_run_out():
    scene = Scene().set(morale=1).do("move farmer", "place school", rolls=[BITE])
    assert (scene.state.done, scene.record.ending, scene.legal) == (True, Ending.MORALE_LOST, [])
    scene = Scene().set(rounds_left=1).end_round()
    assert (scene.record.ending, scene.state.rewards()) == (Ending.OUT_OF_TIME, [0] * 4)


def test_w30_a_met_objective_does_not_save_a_colony_that_falls_first():
    scene = Scene().set(morale=1, food=0)
    scene.record.donated[Symbol.MEDICINE] = 8
    assert scene.end_round().record.ending == Ending.MORALE_LOST


@pytest.mark.parametrize(("given", "rewards"), [(8, [1, 0, 1, 0]), (7, [0, 0, 0, 0])])
def test_w31_each_wins_alone_and_the_loyal_need_the_main_objective(given, rewards):
    scene = Scene().set(rounds_left=1).give("medicine", "medicine").give("medicine", seat=1)
    goals = ["first-aid", "first-aid", "unscathed", "alone"]
    for player, goal in zip(scene.record.seats, goals, strict=False):
        player.secrets.objective = NUMBER.loyal[goal]
    scene.record.donated[Symbol.MEDICINE] = given
    assert scene.end_round().state.rewards() == rewards


def test_two_timed_effects_both_apply_and_each_ends_in_its_own_time():
    scene = Scene().set(morale=10).crisis("snowed-in").end_round().dice(1, seat=3)
    assert (scene.can("move cook"), scene.can("feed-die")) == (False, True)
    scene.set(no_moves=2).crisis("weak-limbs").end_round().dice(1, seat=2)
    assert (scene.can("move nurse"), scene.can("feed-die")) == (False, False)
    scene.set(no_feeding=2).crisis("north-side-swarm").end_round().dice(1, seat=1)
    assert (scene.can("move librarian"), scene.can("feed-die")) == (True, False)
