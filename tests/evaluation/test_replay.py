import contextlib
import functools
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import turncoat
from tests.evaluation.documents import damaged, resaved
from tests.tables import TABLES, game_at
from turncoat.cli import main
from turncoat.errors import InputError
from turncoat.evaluation import Replay, evaluate, read_replay, resolve
from turncoat.evaluation.replay import parse_replay


@functools.cache
def recorded(game):
    state, agent, actions = game.new(5), resolve("random", game), []
    while not state.done:
        actions.append(agent.act(state.view()))
        state.step(actions[-1])
    return Replay.record(game, 5, actions, ["random"] * game.players), state


def document():
    return json.loads(recorded(game_at("dorasure"))[0].to_json())


@pytest.mark.parametrize("table", [table for table in TABLES if table != "kuhn"])
def test_a_saved_game_comes_back_whole(table, tmp_path):
    replay, end = recorded(game_at(table))
    replay.save(tmp_path / "game.json")
    states = list(read_replay(tmp_path / "game.json").states())
    assert len(states) == len(replay.actions) + 1
    assert bytes(states[0].record) == bytes(end.game.new(5).record)
    assert bytes(states[-1].record) == bytes(end.record)
    assert (tmp_path / "game.json").stat().st_size < 10_000


def test_a_replay_carries_its_pack_s_changes():
    game = turncoat.Game("dorasure", content={"remove": ["heroes.prince"]}, players=3)
    replay = parse_replay(recorded(game)[0].to_json().encode())
    assert replay.make_game().content_hash == game.content_hash != game_at("dorasure").content_hash


def test_other_programs_ways_of_saving_change_nothing():
    replay = recorded(game_at("dorasure"))[0]
    assert all(parse_replay(data) == replay for data in resaved(replay.to_json()))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda d: d.update(seed=6), "does not verify"),
        (lambda d: d.update(version=3), "upgrade Turncoat"),
        (lambda d: d.update(format="turncoat-run"), "not a Turncoat replay file: its format is"),
        (lambda d: d.update(sead=1), "did you mean 'seed'"),
        (lambda d: d.update(content_hash="0"), "played with content 0"),
        (lambda d: d.update(content="/a/path.toml"), "content: should be a valid dictionary"),
        (lambda d: d["options"].update(content="/a/path.toml"), "unknown key 'content'"),
        (lambda d: d.update(agents=["me"]), "all 4 seats"),
        (lambda d: d.update(result=None), "no result is recorded"),
        (
            lambda d: d.update(seats="9" + d["seats"][1:]),
            r"actions\[0\]: it is recorded for seat 9",
        ),
        (lambda d: d.update(seats=d["seats"][:3], actions=d["actions"][:3]), "do not end the game"),
        (lambda d: d.update(seats=d["seats"] + "0", actions=[*d["actions"], 0]), "game is over"),
        (lambda d: d.update(actions=[2**70, *d["actions"][1:]]), "an action is a whole number"),
        (lambda d: d.update(actions=[0] * 100_001), "at most 100000"),
        (lambda d: d["result"].update(rewards=[0.5] * 4), "rewards is"),
        (lambda d: d["result"]["summary"].update(turns=-1), "turns is -1"),
    ],
)
def test_a_replay_that_does_not_match_says_where(change, message):
    change(changed := document())
    with pytest.raises(InputError, match=message):
        parse_replay(json.dumps(changed).encode())


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(st.data())
def test_a_damaged_replay_is_refused_or_is_still_the_same_game(data):
    with contextlib.suppress(InputError):
        replay = parse_replay(data.draw(damaged(document())))
        assert replay.verify().rewards() == document()["result"]["rewards"]


@pytest.mark.parametrize("keep", ["all", "lost", "forfeited"])
def test_an_evaluation_saves_the_games_asked_for(keep, tmp_path):
    agents = {"../a": "greedy", "..a": "greedy"}
    result = evaluate("dorasure", agents, games=8, replays=tmp_path, keep=keep).results[0]
    wins = [read_replay(path).result.rewards[0] for path in tmp_path.iterdir()]
    won, lost = 16 * result.win_rate, 16 * (1 - result.win_rate)
    expected = {"all": (won, lost), "lost": (0, lost), "forfeited": (0, 0)}
    assert (wins.count(1), wins.count(0)) == expected[keep]


def test_the_command_tells_what_one_seat_saw_or_everything(tmp_path, capsys):
    replay, end = recorded(game_at("winter"))
    replay.save(path := str(tmp_path / "game.json"))

    def told(*flags):
        assert main(["replay", path, *flags]) == 0
        return capsys.readouterr().out.splitlines()

    [verdict] = told("--quiet")
    assert verdict.startswith("Verified: dead-of-winter, seed 5")
    assert told("--seat", "1")[4:-1] == [sentence for sentence in end.history(1) if sentence]
    assert len(told()) > len(told("--seat", "1"))
    assert main(["replay", path, "--seat", "4"]) == 2


def test_a_seed_too_long_for_a_float_is_exact_in_every_file(tmp_path, capsys):
    seed, flags = 10**18 + 1, [f"--replays={tmp_path}/games", f"--csv={tmp_path}/games.csv"]
    assert main(["eval", "dorasure", "random", "--games=1", f"--seed={seed:_}", *flags]) == 0
    (path,) = (tmp_path / "games").iterdir()
    assert main(["replay", str(path), "--quiet"]) == 0
    assert capsys.readouterr().out.count(f"seed {seed}") == 2
    assert f",{seed}," in (tmp_path / "games.csv").read_text()
