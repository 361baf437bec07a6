import csv
import json
import pickle
import threading
import zlib

import pytest

from tests.endpoint import KEY, closed_port
from tests.tables import game_at
from turncoat import InputError
from turncoat.adapters.text import TextAgent, ThreadedTextAgent
from turncoat.agents.lineup import parse_others
from turncoat.cli import main
from turncoat.evaluation import evaluate, print_results, read_replay, read_results, resolve
from turncoat.evaluation.reports.html import page
from turncoat.evaluation.reports.latex import latex
from turncoat.evaluation.reports.markdown import markdown

BETRAYER = ["dead-of-winter", "llm:tiny,delegate=veteran", "--role", "traitor"]


def rows_of(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def lines_of(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_a_model_that_never_answers_is_shown_so_in_every_report(tmp_path, capsys):
    agent = ThreadedTextAgent(lambda prompt: "dunno", fallback="expert", tries=2)
    results = evaluate(game_at("dorasure"), [agent, "expert"], games=2, csv=tmp_path / "games.csv")
    model, expert = results.results
    moves = model.usage.fallbacks
    assert (model.win_rate, expert.usage) == (expert.win_rate, None)
    assert (model.usage.questions, model.usage.calls, model.usage.unread) == (
        moves,
        *[2 * moves] * 2,
    )
    assert (
        moves
        == agent.fallbacks
        == sum(int(r["fallbacks"]) for r in rows_of(tmp_path / "games.csv"))
    )
    print_results(results, brief=True)
    for report in (capsys.readouterr().out, page(results), markdown(results), latex(results)):
        assert f"A fallback answered {moves} of {moves} questions" in report
        assert "unread replies" in report


class Mute(TextAgent):
    def __init__(self):
        super().__init__(lambda prompt: "dunno", tries=2)


class Wrapped:
    def act(self, view):
        return int(TextAgent(lambda prompt: "dunno", 1, "random").act(view))


@pytest.mark.parametrize("settings", [{}, {"time_limit": 60}])
def test_the_calls_of_a_game_that_was_forfeited_count(settings):
    (result,) = evaluate(game_at("dorasure"), Mute, games=3, **settings).results
    assert (result.forfeits, result.usage.unread, result.usage.fallbacks) == (3, 6, 0)


def test_a_model_inside_a_bot_or_in_the_other_seats_is_counted_too():
    results = evaluate(game_at("kuhn"), "greedy", role="loyal", others=Wrapped, games=5)
    (result,) = results.results
    assert result.usage is None
    assert result.others_usage.fallbacks == result.others_usage.calls >= 5
    assert "for the others beside greedy" in markdown(results)


def test_a_model_behind_an_endpoint_leaves_its_counts_transcripts_and_words(endpoint, tmp_path):
    def model(prompt):
        if zlib.crc32(prompt.encode()) % 5 == 0:
            return "Hmm."
        said = {"content": f"Say: =1+1 {KEY}\nMove: 2", "reasoning_content": "I am plotting."}
        return {"message": said}

    endpoint.model = model
    agent = "llm:tiny,delegate=veteran,temperature=0.5,max-tokens=9"
    files = [
        f"--{flag}={tmp_path / flag}" for flag in ("json", "transcripts", "replays", "conduct")
    ]
    assert main(["eval", "dead-of-winter", agent, "--role=loyal", "--games=2", *files]) == 0
    usage, calls = read_results(tmp_path / "json").results[0].usage, len(endpoint.asked)
    assert (usage.calls, usage.prompt_tokens, usage.completion_tokens) == (
        calls,
        7 * calls,
        2 * calls,
    )
    assert {(each["temperature"], each["max_tokens"]) for each in endpoint.asked} == {(0.5, 9)}

    lines = lines_of(tmp_path / "transcripts")
    sent = [each["messages"][0]["content"] for each in endpoint.asked]
    assert sorted(line["prompt"] for line in lines) == sorted(sent)
    assert 0 < usage.unread == sum(bool(line["unread"]) for line in lines)
    replays = {path.stem: read_replay(path) for path in (tmp_path / "replays").glob("*.json")}
    for line in lines:
        replay = replays[line["game"]]
        assert (replay.seed, int(replay.seats[line["step"]])) == (line["seed"], line["seat"])
        assert line["unread"] or "I am plotting." in replay.reasoning[line["step"]]
    assert any(f'player {n}: "=1+1 [key]"' in prompt for prompt in sent for n in range(4))
    assert not any("plotting" in prompt for prompt in sent)
    talk = {row["said"][:5] for row in rows_of(tmp_path / "conduct") if row["kind"] == "talk"}
    assert talk == {'"=1+1'}
    assert not any(KEY in path.read_text() for path in tmp_path.rglob("*") if path.is_file())
    assert KEY.encode() not in pickle.dumps(resolve(agent, game_at("winter")))
    assert main(["eval", *BETRAYER, files[1]]) == 2


def test_many_games_are_asked_at_once_and_the_client_retries(endpoint):
    meeting, arrivals = threading.Barrier(4), iter(range(10**6))

    def model(prompt):
        if next(arrivals) >= 4:
            return "Move: 1"
        meeting.wait(120)
        return 429

    endpoint.model = model
    results = evaluate(game_at("kuhn"), "llm:tiny,threads=4", role="loyal", games=16)
    assert not (meeting.broken or results.forfeited_games or results.results[0].usage.unread)


@pytest.mark.parametrize(
    ("agent", "variables", "cause"),
    [
        ("llm:tiny,retries=0", {"OPENAI_BASE_URL": "http://me:hunter2@127.0.0.1:{}/v1"}, "refused"),
        ("llm:tinny", {}, "No such model: tinny"),
        ("llm:tiny", {"OPENAI_API_KEY": "sk-hunter2-wrong"}, "Incorrect API key"),
        ("llm:tiny", {"OPENAI_API_KEY": "sk-hunter2\nwrong"}, "OPENAI_API_KEY holds"),
        ("llm:", {}, "name the model"),
        ("llm:tiny,temprature=1", {}, "temperature"),
        ("llm:tiny,threads=0", {}, "threads"),
        ("llm:tiny,fallback=randon", {}, "random"),
        ("llm:tiny,delegate=expert", {}, "every move of dorasure"),
    ],
)
def test_a_model_that_cannot_be_asked_stops_the_run_with_the_cause(
    agent, variables, cause, endpoint, monkeypatch, capsys
):
    for name, value in variables.items():
        monkeypatch.setenv(name, value.format(closed_port()))
    assert main(["eval", "dorasure", agent, "--games", "2"]) == 2
    said = capsys.readouterr()
    assert cause in said.err and "hunter2" not in said.err and not said.out


def test_a_reply_that_met_its_token_limit_in_a_number_is_unread(endpoint):
    endpoint.model = lambda _: {"message": {"content": "Move: 1"}, "finish_reason": "length"}
    with pytest.raises(InputError, match="no move in 3 tries"):
        resolve("llm:tiny,fallback=none", game_at("kuhn")).act(game_at("kuhn").new(0).view())


def test_resuming_after_an_outage_repeats_no_call_and_gives_the_same_files(endpoint, tmp_path):
    def run(name, *more):
        files = [f"--{flag}={tmp_path / name}.{flag}" for flag in ("transcripts", "conduct")]
        words = ["dead-of-winter", "llm:tiny,delegate=expert,threads=1", "--role=traitor"]
        words += ["--games=18", f"--content={short}", f"--out={tmp_path / name}"]
        return main(["eval", *words, *files, *more])

    (short := tmp_path / "short.toml").write_text(
        "objectives.we-need-more-samples.normal.rounds = 1"
    )
    assert run("whole") == 0
    calls = len(endpoint.asked)
    endpoint.asked.clear()
    for limit, flags in ((calls // 2, []), (calls - 2, ["--resume"])):
        endpoint.model = lambda _, limit=limit: 500 if len(endpoint.asked) >= limit else "Move: 1"
        assert run("broken", *flags) == 2
    endpoint.model = lambda _: "Move: 1"
    assert run("broken", "--resume") == run("broken", "--resume") == 0
    assert len(endpoint.asked) == calls
    for name in ("/results.json", "/games.csv", ".transcripts", ".conduct"):
        assert (tmp_path / f"broken{name}").read_bytes() == (tmp_path / f"whole{name}").read_bytes()
    assert not (tmp_path / "broken" / ".replies").exists()


def test_a_models_name_may_end_in_a_number():
    assert parse_others(["llm:llama3:8"]) == "llm:llama3:8"
    assert parse_others(["traitor=llm:tiny,delegate=search:50"]) == {
        "traitor": "llm:tiny,delegate=search:50"
    }
