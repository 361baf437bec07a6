import random
import re
import subprocess
import sys
import warnings

import pytest
from gymnasium.utils.env_checker import check_env

import turncoat
from tests.tables import game_at
from turncoat import InputError
from turncoat.adapters.text import TextAgent
from turncoat.agents.language import seat
from turncoat.core.events import actions_in
from turncoat.evaluation import Replay, conduct, resolve

BETRAYER = {"role": "traitor", "others": "veteran", "delegate": "veteran"}


def episode(env, seed, reply):
    """Each prompt, and the last step's reward and `info`."""
    (prompt, info), prompts, ended = env.reset(seed=seed), [], False
    while not ended:
        prompts.append(prompt)
        prompt, reward, ended, truncated, info = env.step(reply(prompt, info["moves"]))
        assert not truncated and (ended or reward == 0)
    return prompts, reward, info


def at_random(prompt, moves):
    return f"Move: {random.Random(prompt).randint(1, len(moves))}"


def deeds_of(env, seat):
    actions = actions_in(env.game_state.packed_events())
    return [
        r for r in conduct(Replay.record(env.game, env.game_seed, actions)) if r["seat"] == seat
    ]


@pytest.mark.parametrize("table", ["winter-revision-0", "winter-3-rulebook", "winter-5-betrayed"])
@pytest.mark.parametrize(("role", "delegate"), [("traitor", "veteran"), ("loyal", "expert")])
def test_with_a_delegate_the_seats_deeds_are_just_those_that_the_model_chose(table, role, delegate):
    env = turncoat.text_env(game_at(table), role=role, others="veteran", delegate=delegate)
    for seed in range(3):
        chosen = []

        def reply(prompt, moves, chosen=chosen):
            chosen.append(random.Random(prompt).choice(moves))
            return f"Move: {chosen[-1]}"

        prompts, reward, info = episode(env, seed, reply)
        assert len(prompts) == info["usage"]["calls"] <= 35 and not info["usage"]["fallbacks"]
        assert reward == env.game_state.rewards()[info["seat"]]
        wanted = []
        for line in chosen:
            if "on the crisis [" in line:
                wanted += ["crisis_card"] * (line.count(" and ") + 1)
            starts = {'Say "I sus': "suspect", "Say": "claim", "Call": "accusation"}
            starts |= {"Exile": "ballot", "Keep": "ballot"}
            wanted += [kind for start, kind in starts.items() if line.startswith(start)][:1]
        assert [row["kind"] for row in deeds_of(env, info["seat"])] == wanted


def test_one_reply_may_give_several_cards_or_say_several_things():
    env = turncoat.text_env("dead-of-winter", **BETRAYER)
    _, info = env.reset(seed=0)
    assert len(info["moves"]) > 3
    _, _, _, _, refused = env.step("Move: 1, 2")
    assert refused["unread"] == "the moves 1 and 2 exclude each other"
    _, _, _, _, info = env.step(f"Move: 2, {len(info['moves'])}")
    numbers = [
        next(n for n, line in enumerate(info["moves"], 1) if words in line)
        for words in ("worth 5", "I suspect", "Call a vote")
    ]
    prompt, *_ = env.step(f"Say: Away with them!\nMove: {', '.join(map(str, numbers))}")
    kinds = [row["kind"] for row in deeds_of(env, info["seat"])]
    assert kinds[-3:] == ["claim", "suspect", "accusation"] and len(kinds) >= 5
    assert f'player {info["seat"]}: "Away with them!"' in prompt


def test_before_a_vote_the_model_speaks_and_then_votes():
    env = turncoat.text_env("dead-of-winter", revision=2, **BETRAYER)
    env.reset(seed=0)
    *_, info = env.step("Move: 1")
    for _ in range(2):
        *_, info = env.step(f"Move: {len(info['moves'])}")
    kinds = [row["kind"] for row in deeds_of(env, info["seat"])]
    assert kinds == ["accusation", "suspect"] and info["moves"][1].startswith("Exile player")


def test_a_seat_that_has_used_up_its_calls_does_nothing_more_of_its_own(monkeypatch):
    monkeypatch.setattr(seat, "MOST_DELEGATED_CALLS", 2)
    env = turncoat.text_env("dead-of-winter", **BETRAYER)
    prompts, _, info = episode(env, 0, lambda *_: "Move: 1")
    assert len(prompts) == 2 and info["usage"]["fallbacks"] > 0
    assert {row["kind"] for row in deeds_of(env, info["seat"])} <= {"ballot"}


@pytest.mark.parametrize("delegate", [None, "veteran"])
def test_an_agent_is_asked_what_the_environment_asks(delegate):
    env = turncoat.text_env("dead-of-winter", **BETRAYER | {"delegate": delegate})
    prompts, _, info = episode(env, 1, lambda *_: "Say: Hello.\nMove: 2")
    asked = []
    agent = TextAgent(lambda p: asked.append(p) or "Say: Hello.\nMove: 2", delegate=delegate)
    state, veteran = env.game.new(1), resolve("veteran", env.game)
    while not state.done:
        state.step((agent if state.seat == info["seat"] else veteran).act(state.view()))
    assert asked == prompts


def test_a_fallback_beside_a_delegate_plays_its_own_cards():
    game = game_at("winter")
    agent, state = TextAgent(lambda _: "dunno", 1, "veteran", delegate="veteran"), game.new(0)
    agent.play_alone(state, 0b1111)
    rows = conduct(Replay.record(game, 0, actions_in(state.packed_events())))
    cards = [row for row in rows if row["kind"] == "crisis_card" and row["role"] == "loyal"]
    assert agent.fallbacks == agent.calls and cards and not any(row["harmful"] for row in cards)


def test_unread_replies_are_told_and_then_forfeit():
    env = turncoat.text_env("dead-of-winter", **BETRAYER)
    prompts, reward, info = episode(env, 0, lambda *_: "dunno")
    assert (len(prompts), reward, info["summary"]["outcome"]) == (3, 0, "forfeit")
    assert prompts[1].startswith(prompts[0]) and "'dunno'" in prompts[1]
    with pytest.raises(InputError, match="reset"):
        env.step("Move: 1")


def test_a_cooperative_game_asks_for_every_seat_and_passes_gymnasiums_checker():
    env = turncoat.text_env("dorasure")
    prompts, *_ = episode(env, 0, at_random)
    assert episode(env, 0, at_random)[0] == prompts
    assert len({re.search(r"You are player \d", prompt)[0] for prompt in prompts}) == 4
    with warnings.catch_warnings(action="ignore"):
        check_env(turncoat.text_env("dead-of-winter", **BETRAYER))


def test_openenvs_own_client_plays_two_games_at_once(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    env = turncoat.text_env("dead-of-winter", **BETRAYER)
    local = [episode(env, seed, at_random) for seed in (0, 1)]
    flags = [f"--{name}={value}" for name, value in BETRAYER.items()]
    words = [sys.executable, "-m", "turncoat.cli", "openenv", "dead-of-winter", "--port=0", *flags]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as server:
        try:
            client_for = pytest.importorskip("openenv.core.generic_client").GenericEnvClient
            url = re.search(r"http://\S+", server.stdout.readline())[0]
            with client_for(url).sync() as first, client_for(url).sync() as second:
                begun = [(first, first.reset(seed=0)), (second, second.reset(seed=1))]
                for (client, result), (prompts, reward, info) in zip(begun, local, strict=True):
                    for prompt in prompts:
                        assert (result.observation["prompt"], result.done) == (prompt, False)
                        moves = result.observation["info"]["moves"]
                        result = client.step({"reply": at_random(prompt, moves)})
                    assert (result.done, result.reward) == (True, reward)
                    assert result.observation["info"] == info
                    assert client.state()["step_count"] == len(prompts)
                with pytest.raises(RuntimeError, match="not role"):
                    first.reset(role="loyal")
        finally:
            server.kill()
