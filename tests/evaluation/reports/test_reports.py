"""The command line, and its terminal, JSON, CSV and HTML reports."""

import base64
import contextlib
import csv
import functools
import json
import re
from statistics import fmean
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tests.evaluation import bots
from tests.evaluation.documents import damaged, resaved
from tests.evaluation.hostages import hostage_in
from tests.tables import both_games, game_at
from turncoat.cli import main
from turncoat.errors import InputError
from turncoat.evaluation import evaluate, print_results, read_results, resolve
from turncoat.evaluation.battle.regret import battle_regret
from turncoat.evaluation.reports.html import page
from turncoat.evaluation.reports.latex import latex
from turncoat.evaluation.reports.markdown import markdown
from turncoat.evaluation.reports.plots import short_labels
from turncoat.evaluation.reports.tables import headline, tables

AWKWARD = ["=1+1", "[red]x[/blue]", "<img src=x>", '$\\x$, "名"', "_a\x1b[2J\nb"]


@functools.cache
def everything():
    """Results with every kind of table."""
    runs = {"method": ["random", "greedy", "expert"]}
    return evaluate(game_at("kuhn"), bots.Fragile, runs=runs, games=40, cross_play=True)


@both_games
def test_the_command_writes_what_it_prints(name, tmp_path, capsys):
    path = tmp_path / "new" / "results.json"
    words = ["eval", name, "random", "expert", "--players", "3", "--games", "40", "--seed", "9"]
    papers = [f"--markdown={tmp_path}/a.md", f"--latex={tmp_path}/a.tex"]
    assert main([*words, "--json", str(path), *papers]) == 0
    assert (tmp_path / "a.md").read_text() == markdown(read_results(path))
    assert (tmp_path / "a.tex").read_text() == latex(read_results(path))
    found, printed = json.loads(path.read_text()), capsys.readouterr().out
    assert (found["version"], found["options"]["players"]) == (3, 3)
    assert found["content_hash"] and found["versions"]["turncoat"]
    for result in found["results"]:
        assert result["interval"][0] <= result["win_rate"] <= result["interval"][1]
        assert ("colony_rate" in result) == (name == "dead-of-winter")
        assert re.search(
            rf"{result['agent']} +{result['role']} +40 +{result['win_rate']:.1%}", printed
        )


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "name from 1 to 100 agents"),
        (["random", "--json", "."], "should be a file"),
        (["random", "--json", ""], "needs a path"),
        (["random", "--out", "bots.py"], "should be a folder"),
        (["random", "--html", "bots.py/page.html"], "not a folder that can be written"),
        (["random", "--json", "a", "--csv", "./a"], "would replace another file"),
        (["random", "--markdown", "a", "--latex", "a"], "would replace another file"),
        (["random", "--out", "a", "--json", "a/games.csv"], "would replace another file"),
        (
            ["random", "--others", "random", "bots.py:First@2", "--latex", "bots.py"],
            "would replace",
        ),
        (["bots.py:First", "--csv", "bots.py"], "would replace another file"),
        (["random", "--suite", "standard", "--players", "3"], "leave out players"),
        (["--runs", "a", "random", "--runs", "a", "random"], "a name of its own"),
    ],
)
def test_bad_input_gives_status_2_before_any_game(words, message, tmp_path, monkeypatch, capsys):
    hostage_in(tmp_path)
    monkeypatch.chdir(tmp_path)
    assert main(["eval", "dorasure", *words]) == 2
    printed = capsys.readouterr()
    assert message in printed.err
    assert not printed.out
    assert [path.name for path in tmp_path.iterdir()] == ["bots.py"]


def test_battle_regret_is_reported_for_each_agent_that_can_move(capsys):
    results = evaluate("dorasure", ["random", "expert", bots.Mute], games=1, battles=2)
    careless, expert, mute = results.battle_regret
    exact = battle_regret(
        game := game_at("dorasure").with_options(players=2), resolve("random", game), 2
    )
    assert (careless.players, careless.regret) == (2, exact.regret)
    assert careless.best_win_rate == expert.best_win_rate
    assert mute.regret is None
    print_results(results)
    assert "Mute failed to move: an action is a whole number" in capsys.readouterr().out


def test_users_words_stay_text_in_every_report(tmp_path, capsys):
    agents = dict.fromkeys(AWKWARD, bots.Fragile)
    results = evaluate("dorasure", agents, games=2, suite="standard-1", out=tmp_path)
    print_results(results)
    printed = capsys.readouterr().out
    assert "[red]x[/blue]" in printed
    assert "[bold]<script>" in printed
    assert "\x1b" not in printed

    with open(tmp_path / "games.csv", newline="", encoding="utf-8") as file:
        names = list(dict.fromkeys(row["agent"] for row in csv.DictReader(file)))
    assert names == ["'=1+1", *AWKWARD[1:4], "_a\\x1b[2J\\nb"]

    html = (tmp_path / "report.html").read_text("utf-8")
    assert "&lt;img src=x&gt;" in html
    assert "<img src=x>" not in html
    assert "<script" not in html


def renamed(name):
    text = everything().to_json().replace('"greedy"', json.dumps(name))
    return type(everything()).model_validate_json(text)


MARKED_UP = st.lists(
    st.sampled_from(
        [*"\\`*_{}[]()<>#+-!|~^&$%@\"' a", "http://a.b", "www.a.b", "&amp;", "\\input"]
    ),
    max_size=8,
).map(lambda parts: f"{''.join(parts).strip()}z")


@settings(max_examples=40)
@given(MARKED_UP)
def test_a_name_stays_text_in_markdown(name):
    results, parser = renamed(name), MarkdownIt().enable(["table", "strikethrough"])
    inline = [token.children for token in parser.parse(markdown(results)) if token.children]
    assert {part.type for parts in inline for part in parts} == {"text"}
    cells = ["".join(part.content for part in parts) for parts in inline]
    written = [cell for t in tables(results) for row in (t.columns, *t.rows) for cell in row]
    assert cells.count(name) == written.count(name) > 0
    assert not re.search(r"http://|www\.", markdown(results))


@settings(max_examples=40)
@given(MARKED_UP)
def test_a_name_stays_text_in_latex(name):
    def markup(results):
        text = re.sub(r"\\text[a-z]+\{(\\char34)?\}|\\[#$%&_{}]|\{[*[\]]?\}", "", latex(results))
        return re.findall(r"\\[a-z]*|[#$%&_{}^~<>|`*[\]]", text)

    assert markup(renamed(name)) == markup(everything())


def test_a_loss_is_named_by_why_the_seat_lost():
    results = evaluate("dead-of-winter", "expert", games=40)
    found = {table.key: table for table in tables(results)}
    for result in results.results:
        table = found[f"losses_{result.role}"]
        shares = {
            k: float(v[:-1]) for k, v in zip(table.columns[1:], table.rows[0][1:], strict=True)
        }
        assert "objective met" not in shares
        assert "seats" in table.title
        assert sum(shares.values()) == pytest.approx(100 * (1 - result.win_rate), abs=0.3)
    missed = found["losses_loyal"].columns.index("missed own objective")
    assert (
        found["losses_loyal"].rows[0][missed] == f"{results.results[0].losses['objective met']:.1%}"
    )


@pytest.mark.parametrize("betrayer", ["dealt", "always"])
def test_the_report_says_where_a_traitor_was_forced(betrayer):
    game = game_at("winter").with_options(betrayer=betrayer)
    found = {t.key: t for t in tables(evaluate(game, "random", games=4, cross_play=True))}
    assert "a traitor in every deal" in found["loyal"].title
    for key in ("win_rates", "loyal"):
        assert ("betrayer always" in found[key].note) == (betrayer == "dealt")
    assert found["loyal"].rows == [["random", "0.0 (0.0 to 49.0)"]]
    assert ("table of win rates differs" in found["loyal"].note) == (betrayer == "dealt")
    assert all(
        "Games to a cell: 4." in found[key].note for key in ("loyal", "traitor", "strangers")
    )


def test_each_average_is_over_the_games_that_it_names(tmp_path):
    results = evaluate("dead-of-winter", "expert", role="loyal", games=60, csv=tmp_path / "a.csv")
    with open(tmp_path / "a.csv", newline="") as file:
        games = list(csv.DictReader(file))
    counted = {
        "finished games": games,
        "those with a traitor": [game for game in games if int(game["traitor_present"])],
        "those with sabotage": [game for game in games if int(game["sabotage"])],
    }
    assert len(set(map(len, counted.values()))) == 3
    fields = {"traitor win rate": "traitor_won", "traitor exiled": "right_exiles"}
    [table] = [table for table in tables(results) if table.key == "averages"]
    for name, over, shown in table.rows:
        mean = fmean(int(game[fields.get(name, name.replace(" ", "_"))]) for game in counted[over])
        assert shown in (f"{mean:.2f}", f"{mean:.1%}"), name
    over = {name: over for name, over, _ in table.rows}
    assert over["right exiles"] == over["wrong exiles"]


def test_a_suites_scenarios_are_explained():
    results = evaluate("dorasure", "random", suite="standard-2", games=1)
    [table] = [table for table in tables(results) if table.key == "scenarios"]
    assert [row[0] for row in table.rows] == [result.scenario for result in results.by_scenario]
    assert ["easy", "cooperative", "players 4, difficulty easy", "", ""] in table.rows
    assert ["mixed-table", "cooperative", "players 4", "", "greedy expert"] in table.rows


@given(
    st.lists(
        st.lists(st.sampled_from(["a", "b", "c" * 20, "d" * 35]), min_size=1).map("".join),
        unique=True,
    )
)
def test_labels_are_short_and_differ(names):
    labels = short_labels(names).values()
    assert len(set(labels)) == len(names)
    assert all(len(label) <= 36 for label in labels)


def test_a_label_keeps_the_part_that_differs():
    names = [
        f"experiments/2026/{kind}/dead-of-winter/traitor/seed-1/final" for kind in ("gru", "mlp")
    ]
    assert list(short_labels(names).values()) == [
        "…ts/2026/gru/dea…or/seed-1/final",
        "…ts/2026/mlp/dea…or/seed-1/final",
    ]


def test_the_page_holds_its_plots_and_fetches_nothing():
    html = page(everything())
    links = re.findall(r'(?:src|href)="([^"]*)"', html)
    assert all(link.startswith("data:") for link in links)
    drawings = [base64.b64decode(link.split(",")[1]) for link in links if "svg" in link]
    assert [ElementTree.fromstring(svg).tag[-3:] for svg in drawings] == ["svg"] * 6
    assert all(table.title in html for table in tables(everything()))


def test_results_read_back_however_they_were_saved(tmp_path):
    path = tmp_path / "results.json"
    for data in (everything().to_json().encode(), *resaved(everything().to_json())):
        path.write_bytes(data)
        assert read_results(path) == everything()


@settings(max_examples=80)
@given(st.data())
def test_damaged_results_are_refused_or_can_still_be_shown(tmp_path_factory, data):
    path = tmp_path_factory.getbasetemp() / "damaged.json"
    path.write_bytes(data.draw(damaged(json.loads(everything().to_json()))))
    with contextlib.suppress(InputError):
        results = read_results(path)
        assert headline(results).isprintable()
        assert all(cell.isprintable() for t in tables(results) for row in t.rows for cell in row)
