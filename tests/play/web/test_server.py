import json
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.play.sessions import action_for, decisions, offering, seated, until
from tests.play.web.browsing import client_of, refusal
from tests.tables import both_games, game_at
from turncoat import Game
from turncoat.agents.names import resolve
from turncoat.errors import InputError
from turncoat.evaluation.replay import Replay, parse_replay
from turncoat.files.reading import MAX_BYTES
from turncoat.play.web import recording
from turncoat.play.web.frames import frame
from turncoat.play.web.lobby import MOST_GAMES, Lobby

SEED = 8_765_432_109_876_543_211
AGENTS = [None, "greedy", "greedy", "greedy"]


@pytest.fixture(scope="module")
def client(lobby):
    with client_of(lobby) as client:
        yield client


def deal(client, game="dorasure", **changes):
    return client.post(
        "/api/sittings", json={"game": game, "agents": AGENTS, "seed": SEED} | changes
    )


def sit(client, game="dorasure", **changes):
    return f"/api/sittings/{deal(client, game, **changes).json()['sitting']}"


def watch(client, game):
    return f"/api/replays/{deal(client, game, agents=['greedy'] * 4).json()['replay']}"


def my_turn(client, path):
    return client.post(f"{path}/advance?hurry=true").json()


def as_sent(value):
    return json.loads(json.dumps(value))


@both_games
def test_a_live_game_sends_only_what_the_seat_may_know(client, lobby, name):
    path = sit(client, name)
    session, sent = lobby.sessions[path.rpartition("/")[2]], [client.get(path).text]
    heard = []
    while True:
        shown = client.post(f"{path}/advance?hurry=true&heard={len(heard)}").json()
        state = session.state
        heard += [sentence for _, sentence in shown.pop("news")]
        assert heard == [line for line in state.history(0) if line]
        if shown["ending"]:
            break
        sent.append(json.dumps(shown))
        moment = shown.pop("moment")
        for key in ("can_cancel", "can_talk", "notable", "quotes", "recap"):
            del shown[key]
        assert shown == as_sent(frame(state.resample(0, seed=moment), 0))
        assert "once the game is over" in refusal(client.post(f"{path}/replay"))
        action = client.post(f"{path}/hint?agent=greedy").json()["chosen"]
        client.post(f"{path}/act", json={"action": action, "moment": moment}).raise_for_status()
    assert str(SEED) not in "".join(sent)
    assert shown["ending"]["rewards"] == state.rewards()
    key = client.post(f"{path}/replay").json()["replay"]
    replay = parse_replay(client.get(f"/api/replays/{key}/file").content)
    assert (replay.seed, replay.agents) == (SEED, ["person", *AGENTS[1:]])


def test_each_route_answers_with_all_that_it_did_in_the_first_release(client):
    def has(answer, keys):
        assert set(keys.split()) <= answer.keys()
        return answer

    about = "name title cooperative rules agents"
    shown = "seat deciding caption size panels text moves ending"
    form = has(has(client.get("/api/games").json(), "colours")["games"][0], about)
    has(form["fields"][0], "name help default choices per_seat")
    path = sit(client, agents=[None] * 4)
    has(has(client.get(path).json(), f"{about} players")["frame"], f"{shown} moment news")
    action = has(client.post(f"{path}/hint?agent=trained").json(), "odds")["chosen"]
    moved = client.post(f"{path}/act?heard=0", json={"action": action, "moment": 0}).json()
    assert has(moved, f"{shown} news")["moment"] == 1

    path = watch(client, "dorasure")
    steps = has(client.get(path).json(), f"{about} players policies seed note")["steps"]
    has(client.get(f"{path}/frames/0?policy=trained").json(), f"{shown} chosen odds")
    has(client.get(f"{path}/frames/{steps}").json()["ending"], "outcome rewards traitors")
    has(client.get(f"{path}/trace?seat=0&policy=trained").json(), "value suspicion")
    assert {len(line) for line in client.get(f"{path}/story").json()["story"]} == {3}


def test_a_live_games_key_opens_no_part_of_its_replay(client, policies):
    path = sit(client, "dead-of-winter").replace("sittings", "replays")
    for part in ("", "/file", "/story", "/frames/0", f"/trace?policy={policies['loyal']}"):
        assert "once the game is over" in refusal(client.get(path + part))


@both_games
def test_the_narrow_table_too_depends_on_the_seats_view_alone(name):
    for number, session in enumerate(decisions(seated(Game(name), 3))):
        if number % 10 == 0:
            assert frame(session.state, 0, True) == frame(session.state.resample(0, 1), 0, True)


def test_a_cancelled_tables_moment_never_comes_again(client, lobby):
    session = until(game_at("winter"), offering("Move the"))
    path, begin = f"/api/sittings/{lobby.sessions.add(session)}", action_for(session, "Move the")
    before = client.get(path).json()["frame"]
    assert "nothing to cancel" in refusal(
        client.post(f"{path}/cancel", json={"moment": session.moment})
    )
    begun = client.post(f"{path}/act", json={"action": begin, "moment": before["moment"]}).json()
    after = client.post(f"{path}/cancel", json={"moment": begun["moment"]}).json()
    assert before["moment"] < begun["moment"] < after["moment"]
    assert after | {"moment": 0} == before | {"moment": 0}
    for stale in (before, begun):
        move = {"action": begin, "moment": stale["moment"]}
        assert "moved on" in refusal(client.post(f"{path}/act", json=move))


def test_the_game_goes_on_while_an_adviser_thinks(client, lobby, monkeypatch):
    asked, answer = threading.Event(), threading.Event()

    class Slow:
        def act(self, view):
            asked.set()
            assert answer.wait(300)
            return view.legal_actions[0]

    path = sit(client, agents=[None] * 4)
    monkeypatch.setattr(lobby.roster, "agent", lambda name, game: Slow())
    with ThreadPoolExecutor(1) as pool:
        hint = pool.submit(client.post, f"{path}/hint?agent=search")
        assert asked.wait(300)
        move = {"action": my_turn(client, path)["moves"][0]["action"], "moment": 0}
        assert client.post(f"{path}/act", json=move).json()["moment"] == 1
        answer.set()
    assert hint.result().json()["moment"] == 0


@both_games
def test_every_option_and_built_in_agent_explains_itself(client, name):
    form = next(game for game in client.get("/api/games").json()["games"] if game["name"] == name)
    assert {field["name"] for field in form["fields"]} == set(Game(name).options)
    for field in form["fields"]:
        assert field["choices"]
        assert all(field["meanings"]) or field["name"] == "players", field["name"]
    assert all(form["meanings"][agent] for agent in form["agents"])


@both_games
def test_another_seats_decision_offers_no_moves_hints_or_odds(client, policies, name):
    path = sit(client, name)
    while (shown := client.get(path).json()["frame"])["moves"]:
        move = {"action": shown["moves"][0]["action"], "moment": shown["moment"]}
        client.post(f"{path}/act", json=move)
    assert not any(spot["actions"] for panel in shown["panels"] for spot in panel["spots"])
    hint = client.post(f"{path}/hint", params={"agent": policies[name]})
    act = client.post(f"{path}/act", json={"action": 0, "moment": shown["moment"]})
    assert refusal(hint) == refusal(act) == "it is not your decision"


def test_a_refused_or_repeated_move_changes_nothing(client):
    path = sit(client, agents=[None] * 4)
    shown = my_turn(client, path)
    move = {"action": shown["moves"][0]["action"], "moment": shown["moment"]}
    for action in (-1, 99, 10**30, "rest", None, True):
        assert refusal(client.post(f"{path}/act", json=move | {"action": action}))
    assert my_turn(client, path) == shown
    after = client.post(f"{path}/act", json=move).json()
    assert "moved on" in refusal(client.post(f"{path}/act", json=move))
    assert my_turn(client, path) == after != shown


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"game": "chess"}, "no game 'chess'"),
        ({"options": {"players": 9}}, "players"),
        ({"options": {"name": "x"}}, "unknown key 'name'"),
        ({"agents": [None]}, "each of 4 seats"),
        ({"role": "traitor"}, "no traitor role: it is cooperative"),
        ({"options": {"heroes": [None] * 9}}, "heroes"),
        ({"seed": -1}, "a seed is a whole number"),
        ({"game": "dead-of-winter", "agents": [None] * 4}, "only in a cooperative game"),
    ],
)
def test_a_bad_deal_says_why(client, changes, message):
    assert message in refusal(deal(client, **changes))


def test_a_request_cannot_name_code_or_files(client, tmp_path):
    ran, bot, pack = tmp_path / "ran", tmp_path / "bot.py", tmp_path / "pack.toml"
    bot.write_text(f"open({str(ran)!r}, 'w').close()\nclass Bot:\n    def act(self, view): ...\n")
    pack.write_text('game = "dorasure"\n')
    path, replay = sit(client, agents=[None] * 4), watch(client, "dorasure")
    for name in (f"{bot}:Bot", f"sb3:{bot}", str(tmp_path), "search:10000000"):
        for response in (
            deal(client, agents=[None, name, name, name]),
            client.post(f"{path}/hint", params={"agent": name}),
            client.get(f"{replay}/frames/0", params={"policy": name}),
            client.get(f"{replay}/trace", params={"policy": name, "seat": 0}),
        ):
            assert "is not offered" in refusal(response)
    assert "unknown key 'content'" in refusal(deal(client, options={"content": str(pack)}))

    labelled = Replay.record(game_at("dorasure"), 1, [], [f"{bot}:Bot"] * 4).to_json()
    key = client.post("/api/replays", content=labelled).json()["replay"]
    assert client.get(f"/api/replays/{key}").json()["players"] == [f"{bot}:Bot"] * 4
    for changes in ({"content": str(pack)}, {"options": {"content": str(pack)}}):
        assert "content" in refusal(
            client.post("/api/replays", json=json.loads(labelled) | changes)
        )
    assert not ran.exists()


def test_a_first_release_replay_of_trained_opens_on_the_policy_that_played_it(client):
    old = Path(__file__).parents[2] / "release" / "files" / "replays" / "dead-of-winter-0.json"
    new = Replay.record(game_at("winter"), 1, [], ["trained"] * 4).to_json()
    for content, policy in ((old.read_bytes(), "trained-1"), (new, "trained")):
        key = client.post("/api/replays", content=content).json()["replay"]
        assert client.get(f"/api/replays/{key}").json()["policy"] == policy


def test_an_offered_bots_failure_is_told_to_the_terminal_alone(tmp_path, caplog):
    bot = tmp_path / "bot.py"
    bot.write_text("class Bot:\n    def act(self, view):\n        raise KeyError('my hand')\n")
    client = client_of(Lobby([f"{bot}:Bot"]))
    error = refusal(deal(client, agents=[f"{bot}:Bot"] * 4))
    assert "failed in seat" in error
    assert "my hand" not in error
    assert "my hand" in caplog.text


@both_games
def test_a_replay_shows_each_view_and_a_policys_opinions(client, policies, name):
    path = watch(client, name)
    replay = parse_replay(client.get(f"{path}/file").content)
    states, policy = list(replay.states()), {"policy": policies[name]}
    inspect = resolve(policies[name], states[0].game).inspect
    offered = client.get(path).json()["policies"]
    assert policies[name] in offered
    assert (policies["dorasure"] in offered) == (name == "dorasure")

    state = states[10]
    other = (state.seat + 1) % 4
    truth = client.get(f"{path}/frames/10", params=policy).json()
    seen = client.get(f"{path}/frames/10", params=policy | {"seat": other}).json()
    assert truth["chosen"] == replay.actions[10]
    expected = inspect(state.view()).probabilities
    odds = {str(action): expected[action] for action in state.legal_actions()}
    assert truth["odds"] == pytest.approx(odds, abs=1e-4)
    assert seen == as_sent(frame(state.resample(other, seed=1), other))
    assert truth["panels"] != seen["panels"]

    trace = client.get(f"{path}/trace", params=policy | {"seat": other}).json()
    step = next(n for n, s in enumerate(states) if s.seat == other and len(s.legal_actions()) > 1)
    reading = inspect(states[step].view())
    assert len(trace["value"]) == len(trace["suspicion"]) == len(states)
    assert trace["value"][step] == pytest.approx(reading.value, abs=1e-3)
    assert trace["suspicion"][step] == pytest.approx(reading.suspicion, abs=1e-3)
    story = client.get(f"{path}/story?seat={other}").json()["story"]
    assert [line for _, line, step in story if step <= 10] == list(
        filter(None, state.history(other))
    )

    for wrong in ("frames/-1", "frames/99999", "frames/x", "frames/0?seat=4", "story?seat=-1"):
        assert refusal(client.get(f"{path}/{wrong}"))
    assert "not a trained policy" in refusal(client.get(f"{path}/frames/0?policy=greedy"))


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "other.example"},
        {"host": "127.0.0.1.other.example:8000"},
        {"host": "[::1"},
        {"host": "192.0.2.1:8000"},
        {"origin": "http://other.example"},
        {"origin": "http://127.0.0.1:9000"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site"},
        {"sec-fetch-site": "same-site"},
    ],
    ids=str,
)
def test_other_hosts_and_origins_are_refused(client, headers):
    assert refusal(client.get("/api/games", headers=headers), 403)


@pytest.mark.parametrize("host", ["localhost:9000", "127.0.0.1", "[::1]:8000"])
def test_the_page_is_served_on_loopback_under_a_strict_policy(client, host):
    response = client.get("/", headers={"host": host, "origin": f"http://{host}"})
    assert "<title>Turncoat" in response.text
    assert "default-src 'none'" in response.headers["content-security-policy"]
    assert "unsafe" not in response.headers["content-security-policy"]


def test_a_shared_server_answers_to_addresses_and_its_own_name(lobby):
    client = client_of(lobby, "lab.example")
    for host, status in (("192.0.2.1:8000", 200), ("lab.example", 200), ("other.example", 403)):
        assert client.get("/", headers={"host": host}).status_code == status


def test_uploads_are_limited(client, monkeypatch):
    assert "limit" in refusal(client.post("/api/replays", content=b" " * (MAX_BYTES + 1)), 413)
    assert refusal(client.post("/api/replays", content=iter([b"{}"])), 411)
    assert "not valid JSON" in refusal(client.post("/api/replays", content=b"hello"))
    saved = client.get(f"{watch(client, 'dorasure')}/file").content
    monkeypatch.setattr(recording, "MOST_STEPS", 5)
    assert "at most 5 actions" in refusal(client.post("/api/replays", content=saved))


def test_the_longest_unused_game_makes_room(client):
    kept, dropped = sit(client), sit(client)
    for _ in range(MOST_GAMES - 1):
        assert client.post(f"{kept}/advance").status_code == 200
        sit(client)
    assert client.get(kept).status_code == 200
    assert "no longer open" in refusal(client.get(dropped), 404)


def test_the_lobby_refuses_what_it_cannot_offer(tmp_path):
    (file := tmp_path / "pack.toml").write_text("[gauge]\nlast = 13\n")
    with pytest.raises(InputError, match="names no game"):
        Lobby(packs=[str(file)])
    with pytest.raises(InputError, match=r"pack\.toml"):
        Lobby([str(file)])
