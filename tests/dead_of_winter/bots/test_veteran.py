"""What `veteran` does in every style."""

import pytest

from tests.dead_of_winter.bots.tables import guilt, played, plays, spoiled_crisis
from tests.dead_of_winter.scene import NUMBER, PACK, Scene, game_of
from turncoat.agents.baselines import baseline
from turncoat.compiler.language import local
from turncoat.compiler.native import call
from turncoat.dead_of_winter.bots.prices import Wishes
from turncoat.dead_of_winter.bots.veteran.decisions import veteran
from turncoat.dead_of_winter.bots.veteran.plans import fortress_sites, plan_for, walls_at_stake
from turncoat.dead_of_winter.bots.veteran.style import PLANS, STYLES
from turncoat.dead_of_winter.vocabulary import COLONY


@pytest.mark.parametrize("name", ["veteran", *(f"veteran:{style}" for style in STYLES)])
@pytest.mark.parametrize("rules", ["wiki", "rulebook"])
def test_it_reads_only_what_its_seat_knows(name, rules):
    """It does the same when handed the whole truth, or another that fits the seat's view."""
    game = game_of(rules=rules, betrayer="always", objective="random")
    bot = baseline(game, name)
    for seed in range(2):
        state = game.new(seed + 2 * len(name))
        while not state.done:
            action, mask = bot.act(state.view()), state.action_mask()
            for truth in (state, state.resample(state.seat, seed)):
                assert call(veteran, truth.record, game.content, mask, bot.style) == action
            state.step(action)


@pytest.mark.parametrize("mode", ["standard", "cooperative"])
@pytest.mark.parametrize("objective", PACK.objectives)
def test_each_objective_has_its_own_plan(objective, mode):
    game = game_of(objective=objective, mode=mode)
    assert PLANS[plan_for(game.new(0).record, game.content)] == objective


def test_cooperating_veterans_beat_experts_by_far():
    options = {"mode": "cooperative", "betrayer": "never", "objective": "random"}
    old, new = (played(bot, bot, 400, **options)["colony"] for bot in ("expert", "veteran"))
    assert new - old > 0.15


def test_loyal_veterans_often_meet_the_objective_that_experts_seldom_do():
    games = played("veteran", "veteran", 300, objective="home-sweet-home", betrayer="never")
    assert games["colony"] > 0.3


def test_it_beats_expert_in_either_role():
    experts = played("expert", "expert", 800)
    assert played("veteran", "expert", 800)["traitor_won"] > experts["traitor_won"] + 0.02
    assert played("expert", "veteran", 800)["loyal_won"] > experts["loyal_won"] + 0.05


def last_to_give(*items, claim):
    scene = Scene(betrayer="dealt").crisis("cold-stoves").contribute(*items).do(f"claim {claim}")
    scene.turn_of(3).give(*["starting-fuel"] * 4, seat=3).dice(seat=3).set(no_moves=1)
    scene.record.seats[3].secrets.betrayer = False
    scene.record.seats[3].secrets.objective = NUMBER.loyal["unscathed"]
    plays("veteran", scene, lambda scene: scene.record.round == 2)
    return scene.record.history[0]


def test_it_gives_what_the_claims_leave_so_that_a_lie_fails_the_crisis():
    honest, lied = last_to_give("fuel", claim=1), last_to_give("fuel", claim=4)
    assert honest.given[3] >= 3
    assert not honest.failed
    assert lied.given[3] <= 1
    assert lied.failed


def test_it_exiles_on_evidence_and_not_without():
    def exiles(item):
        scene = spoiled_crisis({0: [item] * 3})
        plays("veteran", scene, lambda scene: scene.record.turns_taken == 2)
        return [player.exiled for player in scene.record.seats[:4]]

    assert exiles("medicine") == [True, False, False, False]
    assert exiles("fuel") == [False] * 4


def test_a_baseless_accusation_counts_against_the_accuser():
    scene = spoiled_crisis({0: ["fuel"], 1: ["fuel"]})
    before = guilt("veteran", scene, judge=2)
    scene.do("call-vote", "player +1")
    plays("veteran", scene, lambda scene: scene.asked[1] == "turn")
    after = guilt("veteran", scene, judge=2)
    assert not scene.record.seats[0].exiled
    assert after[3] > 1.5 * before[3]
    assert after[0] < before[0]


def test_a_grounded_accusation_counts_against_the_accused():
    scene = spoiled_crisis({0: ["medicine"], 1: ["fuel"]})
    before = guilt("veteran", scene, judge=2)
    assert guilt("veteran", scene.do("suspect +1"), judge=2)[0] > before[0]


@pytest.mark.parametrize(("crisis", "at_stake"), [("ice-storm", 2), ("cold-stoves", 0)])
def test_it_counts_the_wanted_barricades_that_a_crisis_would_take(crisis, at_stake):
    scene, wishes = Scene().crisis(crisis).barricades(school=2, library=1), local(Wishes)
    wishes.fragile[NUMBER.places["school"]] = 1.0
    assert walls_at_stake(scene.record, scene.game.content, wishes) == at_stake


def test_a_betrayer_builds_its_bunker_only_where_it_fits_and_no_rival_stands():
    scene = Scene().put("school", "nurse")
    need = scene.game.content.goals[NUMBER.betrayal["the-bunker"]].needs[0]
    sites = fortress_sites(scene.record, scene.game.content, need)
    found = {name for name, place in NUMBER.places.items() if sites >> place & 1}
    assert found == {"police-station", "grocery-store", "hospital"}
    assert not sites >> COLONY & 1
