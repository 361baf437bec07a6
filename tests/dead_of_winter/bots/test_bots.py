import pytest

from tests.dead_of_winter.bots.tables import plays
from tests.dead_of_winter.scene import NUMBER, Scene, game_of
from turncoat.compiler.native import call
from turncoat.dead_of_winter.bots.suspicion import plausibility
from turncoat.evaluation import evaluate


@pytest.mark.parametrize("role", ["loyal", "traitor"])
def test_expert_beats_greedy_and_greedy_beats_random(role):
    results = evaluate(game_of(), ["random", "greedy", "expert"], role=role, games=3000)
    assert results.difference("expert", "greedy").interval[0] > 0
    assert results.difference("greedy", "random").interval[0] > 0
    assert role == "loyal" or results.results[-1].interval[0] > 0.2


def test_four_loyal_experts_meet_the_first_objective_in_most_games():
    (result,) = evaluate(game_of(rules="rulebook", betrayer="never"), "expert", games=300).results
    assert result.colony_interval[0] > 0.5


def test_a_loyal_expert_completes_a_crisis_and_says_what_it_gave():
    scene = Scene().crisis("cold-stoves").contribute("fuel", "fuel").turn_of(3)
    scene.give("starting-fuel", "starting-fuel", seat=3).dice(seat=3).set(no_moves=1)
    assert "claim 2" in plays("expert", scene, lambda scene: scene.record.round == 2)
    assert not scene.record.history[0].failed


def test_a_loyal_expert_exiles_on_evidence_and_not_without():
    def verdict(item):
        scene = Scene(betrayer="dealt").contribute(*[item] * 3).do("claim 3")
        for player in scene.record.seats:
            player.secrets.betrayer, player.secrets.objective = False, NUMBER.loyal["unscathed"]
        plays("expert", scene.end_round(), lambda scene: scene.record.turns_taken == 2)
        return [player.exiled for player in scene.record.seats[:4]]

    assert verdict("medicine") == [True, False, False, False]
    assert verdict("fuel") == [False] * 4


def test_search_finds_most_plausible_the_deals_in_which_a_saboteur_is_the_betrayer():
    scene = Scene(betrayer="dealt").contribute(*["medicine"] * 3).do("claim 3").end_round()
    weights = {}
    for seed in range(80):
        dealt = scene.state.resample(scene.state.seat, seed)
        betrayer = next((seat for seat, role in enumerate(dealt.roles()) if role), None)
        weights[betrayer] = call(plausibility, dealt.record, scene.game.content)
    assert weights.pop(0) == 1
    assert len(weights) == 3
    assert max(weights.values()) < 0.2


def lurking(food, seed=0, **options):
    """Seat 3, the betrayer, ends the round with one die, and will open the next with three."""
    scene = Scene(**options).set(morale=5).zombies(colony=[2] * 4, school=4, library=3, hospital=4)
    secrets = scene.record.seats[3].secrets
    secrets.betrayer, secrets.objective = True, NUMBER.betrayal["the-larder"]
    scene.record.dice.seed = seed
    return scene.turn_of(3).give(*["food-1"] * food, seat=3).dice(1, seat=3)


def test_the_expert_betrayer_lies_low_until_it_has_what_it_needs():
    scene = lurking(food=5)
    names = plays("expert", scene, lambda scene: scene.record.round == 2)
    assert not {"attract", "assault", "contribute"} & set(names)


def test_the_expert_betrayer_finishes_within_its_double_turn():
    wins = 0
    for seed in range(20):
        scene = lurking(food=6, seed=seed, revision=0)
        plays("expert", scene, lambda scene: scene.record.turn.seat == 0)
        wins += scene.state.rewards()[3]
    assert wins >= 12
