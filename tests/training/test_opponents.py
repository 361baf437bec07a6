"""Who the learner meets, and where it starts from."""

import json
import shutil

import numpy as np
import pytest

from tests.kuhn import BET, KING
from tests.tables import game_at
from tests.training.extractors import Plain, Reader
from tests.training.test_memory import FOUR
from tests.training.test_self_play import JACK, betting
from tests.training.tiny import matches_of, stop_after, tiny, untrained, weights
from turncoat import Game, Pool
from turncoat.agents.policy import Policy, load_policy
from turncoat.cli import main
from turncoat.core.engine import Role
from turncoat.errors import InputError
from turncoat.evaluation import resolve
from turncoat.training import Recipe, SelfPlayPPO, shipped_recipe, train
from turncoat.training.league.seating import League
from turncoat.training.rollouts import LEARNER, play
from turncoat.training.sample import dealt

KUHN, WINTER = game_at("kuhn"), game_at("winter")


def seating(game, role, recipe=None, **guests):
    """The name and the role of each seat of each game."""
    (match,), names = matches_of(game, role, recipe or tiny(games=600), {}, **guests)
    return np.array(names)[match.seated], dealt(match.game, match.seeds).roles()


@pytest.mark.parametrize("how", [["--others", "trained"], ["--set", "league={trained=1}"]])
def test_a_traitor_trains_against_trained(tmp_path, how):
    quick = ["--steps", "300", "--set", "games=6", "--quiet", "--out", str(tmp_path)]
    quick += ["--set", "eval_every=0"]
    assert main(["train", "dead-of-winter", "--role", "traitor", *how, *quick]) == 0
    columns = (tmp_path / "progress.csv").read_text().splitlines()[0].split(",")
    assert [name for name in columns if "reward" in name] == ["traitor/reward_against_trained"]


def test_a_policy_plays_as_an_opponent_just_as_it_does_alone():
    learners, rival = untrained(WINTER), Policy(untrained(WINTER, 2.0))
    (match,), _ = matches_of(WINTER, "traitor", tiny(games=3), learners, others=rival)
    decisions, ours = play(match).decisions, Policy(learners, sample=True)
    for number, seed in enumerate(match.seeds):
        state, played = match.game.new(seed), []
        while not state.done:
            learning = match.seated[number, state.seat] == LEARNER
            action = (ours if learning else rival).act(state.view())
            played += [action] if learning and len(state.legal_actions()) > 1 else []
            state.step(action)
        assert played == decisions["action"][decisions["game"] == number].tolist()


def test_the_learner_adapts_to_a_users_bot(tmp_path):
    """`Reader` always calls, so the bluff that beats `expert` loses to it."""
    recipe = tiny(steps=20_000, games=256, learning_rate=5e-3)
    policy = load_policy(train(KUHN, tmp_path, "loyal", recipe, others=Reader, quiet=True), KUHN)
    assert betting(policy, 0, JACK) < 0.1
    assert betting(policy, 0, KING, 1 - BET, BET) > 0.9


def test_a_list_seats_the_others_clockwise_from_the_learner():
    names, roles = seating(WINTER, "traitor", others=["expert", "random", "greedy"])
    for table, traitor in zip(names, roles.argmax(axis=1), strict=True):
        assert np.roll(table, -traitor).tolist() == ["current", "expert", "random", "greedy"]


def test_a_pool_is_drawn_for_each_seat_at_its_weights():
    names, roles = seating(WINTER, "traitor", others=Pool({"expert": 3, "greedy": 1}))
    assert (names[roles == Role.LOYAL] == "expert").mean() == pytest.approx(0.75, abs=0.04)
    assert any({"expert", "greedy"} <= set(table) for table in names)


def test_with_both_roles_the_others_take_the_place_of_the_leagues_agents():
    recipe = tiny(games=600, league={"current": 1, "expert": 1})
    names, roles = seating(KUHN, "both", recipe, others={"loyal": "random", "traitor": "greedy"})
    assert [set(names[roles == role]) for role in Role] == [
        {"current", "random"},
        {"current", "greedy"},
    ]
    assert (names == "current").all(axis=1).mean() == pytest.approx(0.5, abs=0.06)


@pytest.mark.parametrize(
    ("game", "role", "seats"), [(FOUR, "traitor", 2), (game_at("dorasure"), "cooperative", 4)]
)
def test_partners_take_some_seats_of_the_learners_role_but_never_all(game, role, seats):
    recipe, partner = tiny(games=600, partner_share=0.3), Policy(untrained(game))
    names, roles = seating(game, role, recipe, partners=partner)
    own = roles == (role == "traitor")
    assert set(names[own]) == {"current", "policy"}
    assert "policy" not in names[~own]
    assert (names == "current").any(axis=1).all()
    assert (names == "policy").sum(axis=1).mean() == pytest.approx(0.3 * (seats - 1), abs=0.08)


def test_a_partners_decisions_are_not_learned_from():
    recipe = tiny(games=20, partner_share=1)
    (match,), _ = matches_of(FOUR, "loyal", recipe, untrained(FOUR), partners="random")
    decisions = play(match).decisions
    assert (match.seated[decisions["game"], decisions["seat"]] == LEARNER).all()
    assert len(decisions) == 20 * 3


@pytest.fixture(scope="module")
def loyal(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs") / "loyal run"
    return train(KUHN, folder, "loyal", tiny(learning_rate=0.01), quiet=True)


@pytest.mark.parametrize(
    ("game", "role", "given", "message"),
    [
        (game_at("dorasure"), None, {"others": "expert"}, "no other role; give partners"),
        (WINTER, "traitor", {"others": "expret"}, "others: .*did you mean 'expert'"),
        (WINTER, "traitor", {"others": ["expert"]}, "3 other seats"),
        (WINTER, "traitor", {"others": {"traitor": "greedy"}}, "takes no seat.*others play loyal"),
        (KUHN, "both", {"others": "RUN"}, "loyal run cannot play the traitor role"),
        (KUHN, "traitor", {"partners": "RUN"}, "partners: .*cannot play the traitor role"),
        (WINTER, "traitor", {"partners": "trained"}, "takes no seat: there is only one traitor"),
        (KUHN, "traitor", {"start": "RUN"}, "start: .*cannot play the traitor role"),
        (KUHN, "loyal", {"start": "expert"}, "no weights to start from"),
        (KUHN, "loyal", {"start": "RUN", "network": "gru"}, "network is mlp, not gru"),
        (KUHN, "loyal", {"start": "RUN", "network": Plain}, "network is not Plain"),
        (KUHN, "loyal", {"start": "RUN", "recipe": tiny(actor=[128])}, r"is \[64\], not \[128\]"),
    ],
)
def test_agents_that_do_not_fit_are_refused(tmp_path, loyal, game, role, given, message):
    given = {key: loyal if value == "RUN" else value for key, value in given.items()}
    with pytest.raises(InputError, match=message):
        train(game, tmp_path / "run", role, **given)
    assert not (tmp_path / "run").exists()


def test_a_recipe_cannot_name_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bot.py").write_text("open('ran', 'w').close()")
    with pytest.raises(InputError, match="with --others"):
        League(KUHN, "loyal", tiny(league={"bot.py:bot": 1}))
    assert not (tmp_path / "ran").exists()


def test_a_resumed_run_meets_the_same_agents_from_any_folder(tmp_path, loyal, monkeypatch):
    shutil.copytree(loyal, tmp_path / "first run")
    monkeypatch.chdir(tmp_path)
    given = {"role": "traitor", "recipe": tiny(), "others": Pool({"first run": 2, "greedy": 1})}
    train(KUHN, "whole", quiet=True, **given)
    train(KUHN, "parts", quiet=True, callback=stop_after(2), **given)
    monkeypatch.chdir(tmp_path / "whole")
    with pytest.raises(InputError, match=r"its others was .*first run.@2 greedy, not expert"):
        train(KUHN, "../parts", resume=True, others="expert")
    train(KUHN, "../parts", resume=True, quiet=True)
    assert weights(tmp_path / "parts") == weights(tmp_path / "whole")


def test_a_users_bot_must_be_given_again_to_resume(tmp_path):
    train(KUHN, tmp_path, "loyal", tiny(), others=Reader, callback=stop_after(1), quiet=True)
    with pytest.raises(InputError, match=r"pass train its others again \(python:Reader\)"):
        train(KUHN, tmp_path, resume=True)


@pytest.mark.parametrize("network", ["mlp", "gru", Plain])
def test_a_run_starts_as_its_start_plays_and_resumes_without_it(tmp_path, network):
    recipe = tiny(steps=600, learning_rate=0.01, guided=True, trust=1, actor=[64, 64])
    first = train(KUHN, tmp_path / "first", recipe=recipe, network=network, quiet=True)
    name, bare = (
        f"torch:{first}",
        recipe.changed({"trust": 2, "actor": [128]}).as_if_not_given(["actor"]),
    )
    ours, theirs = SelfPlayPPO(KUHN, recipe=bare, start=name).agent(), resolve(name, KUHN)
    for state in map(KUHN.new, range(6)):
        found, expected = (policy.inspect(state.view()) for policy in (ours, theirs))
        assert found.probabilities == pytest.approx(expected.probabilities, abs=1e-4)
        assert found.value == pytest.approx(expected.value, abs=1e-4)

    given = {"recipe": bare, "start": name, "quiet": True}
    train(KUHN, tmp_path / "whole", **given)
    train(KUHN, tmp_path / "parts", callback=stop_after(1), **given)
    train(KUHN, tmp_path / "parts", resume=True, **(given if network is Plain else {"quiet": True}))
    assert weights(tmp_path / "parts") == weights(tmp_path / "whole")


def test_the_command_starts_from_trained_and_skips_the_shipped_recipes_cloning(tmp_path):
    quick = ["--steps", "100", "--set", "games=2", "--quiet", "--out", str(tmp_path)]
    assert main(["train", "dorasure", "--start", "trained", "--partners", "greedy", *quick]) == 0
    plan = json.loads((tmp_path / "run.json").read_text())
    assert (plan["start"], plan["partners"], plan["recipe"]["cloning_steps"]) == (
        "trained",
        "greedy",
        0,
    )
    game = Game("dorasure")
    found, expected = (resolve(n, game).inspect(game.new(0).view()) for n in (tmp_path, "trained"))
    assert found.probabilities == pytest.approx(expected.probabilities, abs=0.15)


@pytest.mark.parametrize("flag", ["others", "start"])
def test_resuming_refuses_a_namesake_or_a_changed_file_and_takes_a_moved_one(tmp_path, loyal, flag):
    role, out = "loyal" if flag == "start" else "traitor", tmp_path / "run"
    first, moved = (shutil.copytree(loyal, tmp_path / name / "final") for name in "ab")
    namesake = train(KUHN, tmp_path / "c" / "final", "loyal", tiny(steps=100), quiet=True)
    train(KUHN, out, role, tiny(), quiet=True, callback=stop_after(1), **{flag: first})
    with pytest.raises(InputError, match=f"its {flag} was .*a/final, not .*c/final"):
        train(KUHN, out, resume=True, **{flag: namesake})
    shutil.copy(namesake / "policy.safetensors", first)
    with pytest.raises(InputError, match="a/final as it is now"):
        train(KUHN, out, resume=True, **{flag: first})
    train(KUHN, out, resume=True, quiet=True, **{flag: moved})


@pytest.mark.parametrize(("role", "shared"), [("loyal", False), ("both", True)])
def test_others_get_every_game_of_one_role_and_a_league_that_shares_says_so(
    tmp_path, capsys, role, shared
):
    quick = ["--steps", "9000", "--set", "eval_every=0", "--quiet", "--out", str(tmp_path)]
    assert main(["train", "dead-of-winter", "--role", role, "--others", "greedy", *quick]) == 0
    assert (
        "current learner 60%, past learners 15%, greedy 25%" in capsys.readouterr().err
    ) == shared
    columns = (tmp_path / "progress.csv").read_text().splitlines()[0].split(",")
    assert shared or [name for name in columns if "against" in name] == [
        "loyal/reward_against_greedy"
    ]


def test_a_clockwise_list_keeps_the_mix_at_its_own_size_of_table():
    recipe, others = shipped_recipe("dead-of-winter", "traitor"), ["expert", "trained", "greedy"]
    assert {game.players for game in League(WINTER, "traitor", recipe, others).games} == {4}
    assert {game.players for game in League(WINTER, "traitor", recipe, "expert").games} == {3, 4, 5}


def test_a_role_that_the_start_lacks_begins_as_in_a_fresh_run(tmp_path, loyal):
    settings = {"steps": 2000, "games": 64, "actor": [128], "guided": True, "cloning_steps": 600}
    recipe = Recipe(**settings).as_if_not_given(settings)
    model = SelfPlayPPO(KUHN, "both", recipe, start=loyal).learn(1)
    assert [model.phase(role).cloning for role in Role] == [False, True]
    assert ["imitation_loss" in str(name) for name in model.figures].count(True) == 1
    given = {"role": "both", "recipe": recipe, "start": loyal, "quiet": True}
    train(KUHN, tmp_path / "whole", **given)
    train(KUHN, tmp_path / "parts", callback=stop_after(12), **given)
    train(KUHN, tmp_path / "parts", resume=True, quiet=True)
    assert weights(tmp_path / "parts") == weights(tmp_path / "whole")
    found = [
        (each.guide, each.actor.widths[0])
        for each in load_policy(tmp_path / "whole", KUHN).networks.values()
    ]
    assert found == [(None, 64), ("expert", 128)]
