"""Mixed tables: who sits where, and what the results, rows and replays say of it."""

import csv
import json
import re
from collections import Counter

import pytest

import turncoat
from resistance.engine import ENGINE as RESISTANCE
from tests.evaluation import bots
from tests.evaluation.running.test_matches import policy_file
from tests.tables import game_at
from turncoat.cli import main
from turncoat.core.engine import Role
from turncoat.errors import InputError
from turncoat.evaluation import evaluate, read_replay, resolve


@pytest.fixture
def tables(tmp_path):
    """Evaluate, and give each game's names and roles by seat, once they are seen to be true."""

    def tables(table, agent, **options):
        results = evaluate(game_at(table), agent, replays=tmp_path, overwrite=True, **options)
        found = []
        for replay in map(read_replay, sorted(tmp_path.glob("*.json"))):
            game = replay.make_game()
            state, agents = game.new(replay.seed), [resolve(name, game) for name in replay.agents]
            found.append((replay.agents, state.roles()))
            for action in replay.actions[:40]:
                assert agents[state.seat].act(state.view()) == action
                state.step(action)
        return results, found

    return tables


@pytest.mark.parametrize("table", ["dorasure", "winter"])
def test_a_list_sits_clockwise_from_the_agents_one_seat(table, tables):
    first = bots.named("First")
    results, found = tables(table, "expert", others=["random", first, "greedy"], games=4)
    for names, _ in found:
        seat = names.index("expert")
        assert names[seat:] + names[:seat] == ["expert", "random", first, "greedy"]
    assert len({names.index("expert") for names, _ in found}) > 1
    assert results.partners.name == f"+1=random +2={first} +3=greedy"


def test_a_dict_goes_by_role(tables):
    others = {"loyal": "greedy", "traitor": "random"}
    results, found = tables("winter", "expert", others=others, games=3)
    seen = {pair for names, roles in found for pair in zip(names, roles, strict=True)}
    assert seen == {("expert", 0), ("expert", 1), ("greedy", 0), ("random", 1)}
    assert results.others.name == "loyal=greedy traitor=random"


def test_partners_take_the_rest_of_the_agents_role(tables):
    options = {"partners": "greedy", "others": "random", "role": "loyal", "games": 4}
    results, found = tables("winter-5-betrayed", "expert", **options)
    for names, roles in found:
        assert Counter(names) == {"expert": 1, "greedy": 3, "random": 1}
        assert names[roles.index(1)] == "random"
    assert (results.partners.name, results.others.name) == ("greedy", "random")


def test_every_agent_meets_the_same_draws_of_a_pool(tmp_path):
    words = ["eval", "dead-of-winter", "random", "greedy", "--role", "traitor", "--games", "100"]
    files = [f"--csv={tmp_path}/games.csv", f"--json={tmp_path}/results.json"]
    assert main([*words, "--others", "random", "greedy@3", *files]) == 0
    with open(tmp_path / "games.csv", newline="") as file:
        rows = list(csv.DictReader(file))
    drawn = [[r["others"] for r in rows if r["agent"] == agent] for agent in ("random", "greedy")]
    assert drawn[0] == drawn[1]
    seats = Counter(name for table in drawn[0] for name in table.split(" | "))
    assert seats.total() == 300
    assert 200 < seats["greedy"] < 250
    others = json.loads((tmp_path / "results.json").read_text())["others"]
    assert others["name"] == "random greedy@3"
    assert [member["name"] for member in others["members"] if member["fingerprint"]] == [
        "random",
        "greedy",
    ]


def test_in_a_cooperative_game_a_pool_sits_beside_the_agent(tables):
    _, found = tables("dorasure", "expert", others=turncoat.Pool(["random", "greedy"]), games=4)
    assert [names.count("expert") for names, _ in found] == [1] * 4


@pytest.mark.parametrize("command", ["eval", "record"])
@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (
            "--role traitor --others traitor=greedy",
            "named for traitor seats, and others play loyal",
        ),
        ("--role loyal --others loyal=greedy traitor=random", "named for loyal seats"),
        ("--role traitor --others traitor+3=greedy", "named for traitor seats"),
        ("--role traitor --partners greedy", "there is only one traitor seat"),
        ("--role loyal --partners traitor=greedy", "named for traitor seats"),
        ("--betrayer never --others greedy", "this game has no other role"),
        ("--mode cooperative --others greedy", "this game has no other role"),
        ("--mode cooperative --others traitor=greedy", "named for traitor seats"),
    ],
)
def test_an_agent_that_takes_no_seat_is_refused(command, words, cause, tmp_path, capsys):
    assert main([command, "dead-of-winter", "random", *words.split(), f"--out={tmp_path}/a"]) == 2
    assert re.search(f"greedy takes no seat: .*{cause}", capsys.readouterr().err)
    assert not list(tmp_path.iterdir())


def test_the_default_others_are_refused_too_when_named_for_no_seat():
    with pytest.raises(InputError, match="expert takes no seat"):
        evaluate("dorasure", "random", others="expert")


def test_an_agent_that_sits_in_some_of_the_games_is_taken():
    found = evaluate("dead-of-winter", "random", partners="greedy", games=1)
    assert [result.role for result in found.results] == ["loyal", "traitor"]
    options = {"role": "traitor", "others": {"traitor": "greedy"}, "games": 1}
    assert evaluate("dead-of-winter", "random", cross_play=True, **options).cross_play


def test_a_forfeit_is_laid_at_the_door_of_the_pools_member():
    others = turncoat.Pool(["expert", bots.Mute])
    results = evaluate(game_at("kuhn"), "expert", others=others, games=20)
    assert {forfeit.by for forfeit in results.forfeits} == {"Mute"}
    assert 0 < results.forfeited_games < 40


def test_a_role_that_a_member_cannot_face_is_left_out(tmp_path):
    game = game_at("kuhn")
    loyal, traitor = (policy_file(tmp_path, game, role) for role in Role)

    def roles(others):
        return [r.role for r in evaluate(game, "expert", others=others, games=4).results]

    assert roles(turncoat.Pool([traitor, "random"])) == ["loyal"]
    assert roles({"loyal": loyal, "traitor": traitor}) == ["loyal", "traitor"]
    with pytest.raises(InputError, match="nothing to play"):
        roles(turncoat.Pool([loyal, traitor]))
    with pytest.raises(InputError, match="cross-play needs others that can play the traitor"):
        evaluate(game, "expert", others=loyal, cross_play=True)


def test_a_game_from_outside_seats_a_batched_bot_beside_a_second_traitor(tmp_path):
    options = {"partners": "greedy", "others": turncoat.Pool(["expert", "random"]), "games": 6}
    game = turncoat.Game(RESISTANCE)
    batched = evaluate(game, {"me": bots.RemembersEach}, replays=tmp_path, **options)
    assert batched.results == evaluate(game, {"me": bots.Remembers}, **options).results
    assert batched.forfeited_games == 0
    spying = [json.loads(path.read_text()) for path in tmp_path.glob("*-traitor-*.json")]
    assert len(spying) == 6
    for replay in spying:
        seats = zip(replay["agents"], game.new(replay["seed"]).roles(), strict=True)
        assert sorted(name for name, spy in seats if spy) == ["greedy", "me"]
    with pytest.raises(InputError, match="resistance has no suite; choose its deals"):
        evaluate(game, "expert", suite="standard")


def test_a_style_file_plays_any_seat_and_is_known_by_its_contents(tmp_path):
    def run(style):
        return evaluate("dead-of-winter", {"a": style}, others={"loyal": style}, games=6)

    path = tmp_path / "My style.toml"
    path.write_text('format = "turncoat-style"\nversion = 1\nextends = "selfish"\n')
    mine = run(f"veteran:{path}")
    assert mine.results == run("veteran:selfish").results != run("veteran").results
    path.write_text(path.read_text().replace("selfish", "wary"))
    assert run(f"veteran:{path}").agents != mine.agents


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"others": ["expert"]}, "leave 3 other seats"),
        ({"others": ["expert"] * 3, "partners": "greedy"}, "leave out partners"),
        ({"partners": "greedy", "cross_play": True}, "leave out partners"),
        ({"partners": "greedy", "suite": "standard"}, "leave out partners"),
        ({"others": turncoat.Pool(["expert", "nobody"])}, "no agent or file 'nobody'"),
    ],
)
def test_a_table_that_cannot_be_set_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        evaluate("dead-of-winter", "random", **options)
