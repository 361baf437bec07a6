"""Our readings, where the sources are silent or can be read two ways. The manual lists them."""

import pytest

from tests.dead_of_winter.scene import BITE, Scene, both_profiles
from turncoat.dead_of_winter.state import Ending

every_profile = pytest.mark.parametrize("rules", both_profiles)


def test_w9_two_frostbite_tokens_add_one_wound_a_round():
    scene = Scene()
    scene["dispatcher"].frostbite = 2
    assert scene.turn_of(1)["dispatcher"].wounds == 1


@every_profile
def test_w23_any_surplus_gains_one_morale(rules):
    scene = Scene(rules=rules).contribute(*["fuel"] * 10)
    assert scene.end_round().record.morale == 6


@every_profile
def test_w5_a_dead_survivors_die_goes_at_the_next_roll(rules):
    scene = Scene(rules=rules).do("move farmer", "place school", rolls=[BITE])
    assert len(scene.faces()) == 3
    assert len(scene.end_round().faces()) == 2


@every_profile
def test_w11_a_last_survivor_whose_death_ends_the_game_costs_no_hand(rules):
    scene = Scene(rules=rules).remove("principal").give("junk").set(morale=1)
    scene.do("move farmer", "place school", rolls=[BITE])
    assert (scene.record.ending, scene.hand(), scene.party()) == (Ending.MORALE_LOST, ["junk"], [])


def test_w11_with_no_survivor_left_to_draw_a_player_has_no_turn():
    scene = Scene().turn_of(1).remove("librarian").set(unmet=0)
    scene.do("move dispatcher", "place school", rolls=[BITE]).end_round().turn_of(0)
    assert (scene.party(1), scene.do("pass").asked) == ([], (2, "turn"))


def test_w16_an_attraction_outlives_the_survivor_who_began_it():
    scene = Scene().put("library", "farmer", "nurse").zombies(library=3, school=2)
    scene.do("attract", "survivor farmer")
    assert (scene.alive("farmer"), scene.alive("nurse")) == (False, True)
    assert not scene.do("entrance school").alive("nurse")


@every_profile
def test_w7_an_exile_meets_only_an_exiles_card(rules):
    scene = Scene(rules=rules).exile(1).turn_of(1).crossroads("the-bonfire").waste(4)
    assert scene.do("pass").asked == (2, "turn")
    assert scene.crossroads("the-bonfire").do("pass").asked == (2, "vote")
