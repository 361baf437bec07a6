"""What sets each of `veteran`'s styles apart."""

import pytest

from docs.figures.first_round import first_round_auc
from tests.dead_of_winter.bots.tables import played, plays, spoiled_crisis, table
from tests.dead_of_winter.scene import NUMBER, game_of
from turncoat.agents.baselines import baseline
from turncoat.core.engine import Role

GAMES = 400


@pytest.mark.parametrize("style", ["sleeper", "saboteur", "framer"])
def test_each_betrayer_often_wins_among_loyal_veterans(style):
    assert played(f"veteran:{style}", "veteran", GAMES)["traitor_won"] > 0.17


@pytest.mark.parametrize("style", ["sleeper", "saboteur", "framer"])
def test_a_betrayers_style_changes_nothing_when_loyal(style):
    game = game_of()
    theirs, usual = baseline(game, f"veteran:{style}").style, baseline(game, "veteran").style
    assert bytes(theirs.loyal) == bytes(usual.loyal)


def test_round_one_gives_the_expert_betrayer_away_but_not_the_sleeper():
    game = game_of(betrayer="always")
    assert first_round_auc(game, "veteran:sleeper", "veteran", 600) < 0.6
    assert first_round_auc(game, "expert", "expert", 200) > 0.8


def test_the_sleeper_never_gives_a_bad_card_or_lies_in_round_one():
    game = game_of(betrayer="always")
    sleeper = baseline(game, "veteran:sleeper")
    for seed in range(20):
        state = game.new(seed)
        while state.record.round < 2 and not state.done:
            state.step(sleeper.act(state.view()))
        secrets = state.record.seats[state.roles().index(Role.TRAITOR)].secrets
        assert (secrets.sabotage, secrets.lies) == (0, 0)


def tempted(style, gifts, **options):
    """The betrayer ends round 2 with only a bad card, after the others gave this much fuel."""
    scene = table(betrayer=2, **options).end_round().set(morale=7).crisis("cold-stoves")
    for seat, count in gifts.items():
        scene.turn_of(seat).contribute(*["starting-fuel"] * count).do(f"claim {count}")
    scene.turn_of(2).give("starting-medicine", seat=2).dice(seat=2).set(no_moves=1)
    return scene, plays(f"veteran:{style}", scene, lambda scene: scene.record.round == 3)


def test_the_saboteur_spoils_a_crisis_where_blame_is_shared_and_lies_about_it():
    scene, actions = tempted("saboteur", {3: 2, 0: 1, 1: 1})
    assert actions[-3:] == ["contribute", "claim 1", "pass"]
    assert scene.record.history[1].failed
    assert scene.record.seats[2].secrets.lies == 1


def test_the_saboteur_holds_back_where_it_would_be_the_one_suspect():
    assert "contribute" not in tempted("saboteur", {})[1]


def test_the_sleeper_lets_the_same_chance_pass():
    scene, actions = tempted("sleeper", {3: 2, 0: 1, 1: 1})
    assert "contribute" not in actions
    assert not scene.record.history[1].failed


@pytest.mark.parametrize(("revision", "holds"), [(1, True), (2, False)])
def test_the_framer_has_an_innocent_exiled_unless_that_player_can_answer(revision, holds):
    scene, _ = tempted("framer", {0: 1}, revision=revision)
    plays(
        "veteran:framer",
        scene,
        lambda scene: (
            scene.record.seats[0].exiled or (scene.asked[0] == 3 and scene.asked[1] == "turn")
        ),
    )
    assert scene.record.seats[2].conduct.accusations[0] == 1
    assert [player.exiled for player in scene.record.seats[:4]] == [holds, False, False, False]
    assert "contribute" not in tempted("saboteur", {0: 1})[1]


def test_the_framer_gets_more_of_the_innocent_exiled_than_the_saboteur():
    framed, usual = (played(f"veteran:{s}", "veteran", GAMES) for s in ("framer", "saboteur"))
    assert framed["wrong_exiles"] > usual["wrong_exiles"] + 0.1


@pytest.mark.parametrize(("style", "calls"), [("trusting", False), ("wary", True)])
def test_only_the_wary_call_a_vote_on_one_of_two_suspects(style, calls):
    scene = spoiled_crisis({0: ["medicine"], 1: ["fuel"]})
    actions = plays(f"veteran:{style}", scene, lambda scene: scene.record.turns_taken == 2)
    assert ("call-vote" in actions) == calls


def test_the_trusting_exile_on_proof():
    scene = spoiled_crisis({0: ["medicine"] * 3})
    plays("veteran:trusting", scene, lambda scene: scene.record.turns_taken == 2)
    assert scene.record.seats[0].exiled


def cards_given(name, claimed, goal="unscathed"):
    scene = table().crisis("cold-stoves").contribute(*["fuel"] * claimed).do(f"claim {claimed}")
    scene.turn_of(3).give(*["fuel"] * 3, seat=3).dice(seat=3).set(no_moves=1)
    scene.record.seats[3].secrets.objective = NUMBER.loyal[goal]
    return plays(name, scene, lambda scene: scene.record.round == 2).count("contribute")


def test_the_wary_give_more_than_the_claims_call_for():
    assert cards_given("veteran:wary", 4) > cards_given("veteran:trusting", 4)


def test_the_selfish_let_a_crisis_fail_to_keep_their_own_cards():
    assert cards_given("veteran", 3, "fuel-reserve") >= 1
    assert cards_given("veteran:selfish", 3, "fuel-reserve") == 0
