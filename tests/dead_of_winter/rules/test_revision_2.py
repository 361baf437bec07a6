"""Each rule that revision 2 corrects. A `corrected` test must fail on revision 1."""

import pytest

from tests.dead_of_winter.scene import BITE, NUMBER, WOUND, Scene, corrected
from turncoat.adapters.text import moves
from turncoat.dead_of_winter.state import Ending


def exiled(scene):
    """Seat 1's turn, in exile at the hospital, with dice showing 6."""
    return scene.exile(1).turn_of(1).dice(6, 6, 6, seat=1)


@corrected("wiki", since=2)
def test_w13_an_attack_on_a_survivor_rolls_exposure(make):
    scene = make().do("assault", "survivor farmer", "survivor nurse", rolls=[WOUND])
    assert (scene["nurse"].wounds, scene["farmer"].wounds) == (1, 1)
    scene.do("assault", "survivor principal", "survivor nurse", rolls=[BITE])
    assert (scene["nurse"].wounds, scene.alive("principal")) == (2, False)
    assert scene.asked[1] == "risk-bite"


@pytest.mark.parametrize(
    ("rules", "who", "rolls"), [("wiki", "ninja", []), ("rulebook", "farmer", [1])]
)
def test_w13_safe_attacks_and_the_rulebook_roll_no_exposure(rules, who, rolls):
    scene = Scene(rules=rules, revision=2).add("ninja")
    scene.do("assault", f"survivor {who}", "survivor nurse", rolls=rolls)
    assert scene["nurse"].wounds == 1
    assert not any("exposure" in line for line in scene.state.history(0))


@corrected("wiki", since=2)
def test_w21_an_exile_adds_no_food(make):
    scene = make().give("food-2").give("food-2", seat=1)
    assert scene.can("item food-2")
    assert not exiled(scene).can("item food-2")


@corrected("wiki", since=2)
def test_w21_an_exile_gives_nothing_to_the_main_objective(make):
    scene = make().give("medicine").give("medicine", seat=1)
    assert scene.can("donate")
    assert not exiled(scene).can("donate")


@corrected("wiki", since=2)
def test_w21_an_exile_takes_no_samples(make):
    scene = exiled(make(objective="we-need-more-samples")).zombies(hospital=1)
    scene.do("attack librarian", rolls=[WOUND])
    assert (scene.record.samples, scene["librarian"].wounds) == (0, 1)


@corrected("wiki", since=2)
def test_w21_an_exile_raises_no_morale(make):
    assert not exiled(make().add("mall-santa", seat=1)).can("ability mall-santa")


def test_w21_under_the_rulebook_an_exile_may_still_give_food_and_cards():
    scene = exiled(Scene(rules="rulebook", revision=2).give("food-2", "medicine", seat=1))
    assert scene.can("donate")
    assert scene.do("item food-2").record.food == 22


@corrected("wiki", since=2)
def test_w23_a_card_that_does_not_match_takes_off_1(make):
    scene = make().contribute("fuel", "fuel", "fuel", "fuel", "fuel", "food-3").end_round()
    record = scene.record.history[0]
    assert (record.help, record.harm, record.failed) == (5, 1, False)


def test_w23_the_summarys_example_passes_and_gains_morale():
    food = next(
        name for name, crisis in Scene().game.pack.crises.items() if crisis.needs == ["food"]
    )
    scene = Scene(revision=2).crisis(food).contribute("food-1", "fuel", "food-2", "food-2")
    assert (scene.end_round().record.history[0].failed, scene.record.morale) == (False, 6)


def asking(make):
    scene = make().equip("nurse", "pistol").give("fuel", seat=2)
    return scene.do("hand-off", "survivor farmer")


@corrected("wiki", since=2)
def test_w19_a_player_asks_for_equipment_and_the_owner_hands_it_over(make):
    scene = asking(make)
    assert (scene.asked, scene.legal) == ((2, "hand-over"), ["pass", "item pistol"])
    assert list(moves(scene.state.view()).values()) == ["Refuse", "Hand over pistol"]
    scene.do("item pistol")
    assert (scene.asked, scene.record.gear[0].bearer) == ((0, "turn"), NUMBER.survivors["farmer"])
    assert scene.state.history(1)[-2:] == [
        "Player 0 asks the nurse to hand pistol (police station) to the farmer.",
        "Player 2 hands pistol (police station) to the farmer.",
    ]


@corrected("wiki", since=2)
def test_w19_a_refusal_of_equipment_stands_for_the_turn(make):
    scene = asking(make).equip("janitor", "knife").do("pass")
    assert scene.record.gear[0].bearer == NUMBER.survivors["nurse"]
    assert not scene.can("hand-off")
    assert not scene.can("request fuel")
    assert scene.turn_of(1).can("hand-off")


def test_w19_equipment_is_not_asked_from_afar_of_an_exile_or_under_the_rulebook():
    assert not Scene(revision=2).equip("nurse", "pistol").put("school", "nurse").can("hand-off")
    scene = Scene(revision=2).equip("nurse", "pistol").exile(2).put("hospital", "farmer")
    assert not scene.can("hand-off")
    assert not Scene(revision=2, rules="rulebook").equip("nurse", "pistol").can("hand-off")


def two_exiles(make, betrayer):
    scene = make(betrayer="dealt")
    for seat in range(4):
        secrets = scene.record.seats[seat].secrets
        secrets.betrayer = seat == betrayer
        secrets.objective = NUMBER.betrayal["the-larder"] if seat == betrayer else 1 + seat
    return scene.give(*["food-1"] * 6, seat=betrayer).exile(1).turn_of(2).exile(3)


@corrected("wiki", since=2)
def test_w30_two_loyal_exiles_set_morale_to_0_and_the_betrayer_can_win(make):
    scene = two_exiles(make, betrayer=2)
    assert (scene.record.ending, scene.record.morale) == (Ending.TWO_EXILES, 0)
    assert scene.state.rewards()[2] == 1


def test_w30_two_exiles_of_whom_one_is_the_betrayer_leave_morale_alone():
    scene = two_exiles(lambda **options: Scene(revision=2, **options), betrayer=3)
    assert (scene.record.ending, scene.record.morale) == (Ending.TWO_EXILES, 5)
    assert scene.state.rewards()[3] == 0


def speeches(make):
    scene = make().contribute("fuel").do("call-vote", "player +2")
    assert scene.asked == (2, "speak")
    assert scene.legal == ["pass", "claim 0", "suspect +1", "suspect +2", "suspect +3"]
    assert scene.do("suspect +2").legal == ["pass", "claim 0"]
    assert scene.do("claim 0").asked == (3, "speak")
    assert scene.do("pass", "claim 1", "suspect +2").asked == (1, "speak")
    assert scene.do("pass").asked == (0, "vote")
    assert scene.state.history(1)[-5:] == [
        "Player 0 calls a vote to exile player 2.",
        'Player 2 says: "I suspect player 0."',
        'Player 2 says: "I hold nothing that would help."',
        'Player 0 says: "My cards on the crisis are worth 1."',
        'Player 0 says: "I suspect player 2."',
    ]
    assert scene.do("no", "no", "no", "no").can("suspect +1"), "a speech leaves the turn's own word"


test_w20_the_accused_and_then_the_others_speak_under_wiki = corrected("wiki", since=2)(speeches)
test_w20_they_speak_under_the_rulebook_too = corrected("rulebook", since=2)(speeches)


def test_w20_without_talk_the_ballots_come_at_once():
    assert Scene(revision=2, talk=False).do("call-vote", "player +2").asked == (0, "vote")


@pytest.mark.parametrize(
    ("objective", "order"), [("find-a-cure", [3, 0, 1, 2]), ("kill-them", [3, 0, 2])]
)
def test_w20_an_exile_speaks_unless_it_has_left_the_game(objective, order):
    scene, spoke = Scene(revision=2, objective=objective).exile(1).turn_of(2), []
    scene.do("call-vote", "player +1")
    while scene.asked[1] == "speak":
        spoke.append(scene.state.seat)
        scene.do("pass")
    assert spoke == order


def test_a_false_claim_in_a_speech_counts_as_a_lie():
    scene = Scene(revision=2).give("fuel", seat=1).do("call-vote", "player +1", "claim 0")
    assert scene.record.seats[1].secrets.lies == 1
