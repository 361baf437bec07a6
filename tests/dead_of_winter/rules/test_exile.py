import functools

import pytest

from tests.dead_of_winter.scene import BITE, BLANK, NUMBER, WOUND, Scene, both_profiles
from turncoat.dead_of_winter.state import Ending


def betrayed(seat=1, **options):
    scene = Scene(**options)
    secrets = scene.record.seats[seat].secrets
    secrets.betrayer, secrets.objective = True, NUMBER.betrayal["the-larder"]
    return scene


def test_w20_a_vote_is_sealed_until_all_are_cast_and_comes_once_a_turn():
    aye, nay = (Scene().accuse(1).do(vote, vote, "no") for vote in ("yes", "no"))
    assert bytes(aye.state.view().record) == bytes(nay.state.view().record)
    assert aye.state.history(3) == nay.state.history(3)
    nay.do("yes")
    assert not nay.record.seats[1].exiled
    assert not nay.can("call-vote")


@pytest.mark.parametrize("verdict", ["yes", "no"])
def test_w20_the_first_player_breaks_a_tie(verdict):
    scene = Scene().turn_of(2).accuse(3).do("yes", "yes", "no", "no")
    assert scene.asked == (0, "break-tie")
    assert scene.do(verdict).record.seats[3].exiled == (verdict == "yes")


def test_w20_an_exiles_survivors_leave_with_exposure_and_cannot_return():
    scene = Scene().accuse(1).do(*["yes"] * 4)
    assert scene.asked == (1, "refuge")
    scene.do("place school", "place library", rolls=[WOUND, BLANK])
    assert (scene.where("dispatcher"), scene["dispatcher"].wounds) == ("school", 1)
    assert not scene.turn_of(1).do("move librarian").can("place colony")


@pytest.mark.parametrize("rules", both_profiles)
def test_w20_a_loyal_exile_shows_the_objective_and_takes_another(rules):
    scene = Scene(rules=rules).exile(1)
    own, seen = scene.record.seats[1].secrets, scene.state.view(0).record.seats[1].secrets
    assert own.exile_objective in NUMBER.exile.values()
    assert (seen.objective, seen.exile_objective) == (own.objective, 0)


@pytest.mark.parametrize(
    ("rules", "revision", "shown"), [("wiki", 1, False), ("wiki", 0, False), ("rulebook", 0, True)]
)
def test_w20_an_exiled_betrayer_keeps_the_objective(rules, revision, shown):
    scene = betrayed(rules=rules, revision=revision).exile(1)
    assert scene.record.seats[1].secrets.objective == NUMBER.betrayal["the-larder"]
    assert (scene.state.view(0).record.seats[1].secrets.objective != 0) == shown


@pytest.mark.parametrize("rules", both_profiles)
def test_w21_an_exile_is_no_part_of_the_colony(rules):
    scene = Scene(rules=rules).exile(1).turn_of(1).give("junk", seat=1).dice(1, seat=1)
    assert not any(map(scene.can, ("contribute", "feed-die")))
    assert scene.can("call-vote") == (rules == "rulebook")
    assert scene.do("item junk").record.waste_count == 0
    scene.do("move librarian", "place school", rolls=[BITE])
    assert (scene.alive("librarian"), scene.record.morale) == (False, 5)
    scene.turn_of(2).accuse(3)
    assert [scene.state.seat, scene.do("no").state.seat, scene.do("no").state.seat] == [2, 3, 0]
    assert scene.do("no").end_round().record.history[0].needed == 3


@pytest.mark.parametrize(("rules", "allowed"), [("wiki", False), ("rulebook", True)])
def test_w21_only_the_rulebook_lets_an_exile_recruit_and_trade(rules, allowed):
    scene = Scene(rules=rules).give("fuel").give("outsider-2", seat=1).exile(1)
    assert scene.can("request food") == allowed
    assert scene.turn_of(1).can("request fuel") == scene.can("item outsider-2") == allowed
    if allowed:
        scene.do("item outsider-2", "place school")
        assert (len(scene.party(1)), scene.record.helpless) == (3, 0)


@pytest.mark.parametrize(
    ("rules", "make", "over", "morale"),
    [
        ("wiki", functools.partial(Scene, revision=1), True, 5),
        ("wiki", Scene, True, 0),
        ("wiki", betrayed, True, 5),
        ("rulebook", Scene, True, 0),
        ("rulebook", betrayed, False, 5),
    ],
)
def test_w30_two_exiles(rules, make, over, morale):
    scene = make(rules=rules).exile(1).turn_of(2).exile(3)
    assert (scene.state.done, scene.record.morale) == (over, morale)
    assert not over or scene.record.ending == Ending.TWO_EXILES


def test_an_exile_leaves_a_game_of_kill_them():
    scene = Scene(objective="kill-them").exile(1)
    assert (scene.party(1), scene.do("pass").state.seat) == ([], 2)
    assert scene.end_round().state.rewards()[1] == 0
