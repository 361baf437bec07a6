"""Opening and studying replays in a real Chromium."""

import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests import kuhn
from tests.play.sessions import finished, played, seated
from tests.play.web.browsing import (
    PHONE,
    await_decision,
    fits_across,
    in_reach,
    refused,
    resize,
    sees,
    serving,
    settled,
    slow_answer,
    watch,
)
from tests.tables import game_at
from tests.training.extractors import Plain
from tests.training.tiny import tiny
from turncoat import Game
from turncoat.agents.names import resolve
from turncoat.core import registry
from turncoat.core.engine import Role
from turncoat.evaluation.replay import Replay
from turncoat.play.web.lobby import Lobby
from turncoat.training import train

MARKUP = "<img src=x>"
PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"


@pytest.fixture
def replay_file(tmp_path):
    """A game of one move."""
    game = Game("dorasure")
    move = game.new(1).legal_actions()[0]
    Replay.record(game, 1, [move]).save(file := tmp_path / "short.json")
    return file


def test_a_cooperative_game_has_one_legible_chart_whose_turning_points_are_links(page, lobby):
    watch(page, lobby, replay := played("dorasure"))
    figure, points = page.locator("figure"), page.locator(".moments.value a")
    sees(figure, "The team's chance of winning")
    expect(page.locator("#subject")).to_be_hidden()
    box = figure.locator("svg").bounding_box()
    assert box["width"] > 600 and box["height"] > 100
    sees(figure.locator(".plot"), "0%50%100%step 0")
    for link, point in (
        (points.first, points.first),
        (figure.locator(".marker", has_text="5"), points.last),
    ):
        link.click()
        sees(page.locator("#position"), f"{point.get_attribute('data-step')} /")
        sees(point, page.locator(".move.chosen span").evaluate("row => row.firstChild.data"))
        sees(page.locator(".move.chosen"), re.compile(r"played\d+%"))
    page.keyboard.press("End")
    sees(figure, f"winning {replay.result.rewards[0]:.0%}")
    resize(page, PHONE)
    page.tap("#tabs [data-pane=analysis]")
    assert figure.bounding_box()["width"] > 340
    assert fits_across(page)


def test_charts_open_on_the_agent_under_study_whatever_its_role(page, lobby):
    for agents, titles in (
        (
            ["trained-1"] * 4,
            ["Share of loyal players to win, as player 1", "Whom player 1 suspects"],
        ),
        (["trained-1", *["expert"] * 3], ["Player 0's chance of winning", "Who suspects player 0"]),
    ):
        watch(page, lobby, played("winter", agents=agents, role=Role.TRAITOR))
        sees(page.locator("figcaption b"), titles)


def test_the_charts_mark_the_betrayer_and_hide_neither_a_marker_nor_the_table(page, lobby):
    resize(page, (1024, 700))
    watch(page, lobby, played("winter", role=Role.TRAITOR), "?seat=1")
    sees(page.locator("figure.suspicion"), "P0 (betrayer)")
    assert (
        in_reach(page, ".marker")
        == page.locator(".moments u").count() - page.locator(".misdeeds u").count()
        > 5
    )
    page.fill("#scrub", "150")
    sees(page.locator("#position"), "150 /")
    assert in_reach(page, "#story li:not([hidden]):has(+ [hidden])") == 1
    assert page.locator("#stage").bounding_box()["height"] > 440
    page.select_option("#viewer", "1")
    expect(page.locator("figure.suspicion")).not_to_contain_text("betrayer")
    settled(page)


def test_a_policy_of_one_role_leaves_the_board_at_the_others_decisions(page, lobby, policies):
    replay = played("winter", agents=["expert", *[policies["loyal"]] * 3], role=Role.TRAITOR)
    watch(page, lobby, replay)
    expect(page.locator("figure")).to_have_count(2)
    sees(page.locator("#meaning"), "not trained for the betrayer role")
    sees(page.locator("#board"), "Player 0's secret objective: the betrayer")
    expect(page.locator(".move output")).to_have_count(0)
    page.fill("#scrub", str(replay.seats.index("1")))
    sees(page.locator(".move.chosen"), re.compile(r"played\d+%"))


@pytest.mark.parametrize("network", ["gru", Plain], ids=["gru", "torch"])
def test_a_run_of_any_network_is_charted(page, network, tmp_path, monkeypatch):
    monkeypatch.setitem(registry._registered, "kuhn", kuhn.ENGINE)
    game = game_at("kuhn")
    run = train(game, tmp_path / "run", "loyal", tiny(steps=100), network=network, quiet=True)
    name = str(run) if network == "gru" else f"torch:{run}"
    session, lobby = finished(seated(game, 1)), Lobby([name])
    replay = Replay.record(game, 1, session.actions, [name, "expert"])
    reading = resolve(name, game).inspect(game.new(1).view())
    with serving(lobby) as address:
        page.goto(f"{address}#replay/{lobby.watch(replay)}")
        sees(page.locator("figure.value"), f"chance of winning {reading.value:.0%}")
        sees(page.locator(".move.chosen"), f"{reading.probabilities[replay.actions[0]]:.0%}")
        sees(page.locator(".moments.value"), "Step")
        settled(page)
        page.goto("about:blank")


def test_the_address_keeps_the_step_the_view_and_the_policy(page, lobby, policies):
    watch(page, lobby, played("winter"))
    page.select_option("#policy", policies["dead-of-winter"])
    page.fill("#scrub", "40")
    sees(page.locator("#position"), "40 /")
    page.select_option("#viewer", "2")
    sees(page.locator("#board"), "Your secret objective")
    page.click("#next")
    sees(page.locator("#position"), "41 /")
    page.reload()
    sees(page.locator("#position"), "41 /")
    sees(page.locator("figure").first, re.compile("[Pp]layer 2"))
    lenses = page.input_value("#viewer"), page.input_value("#policy")
    assert lenses == ("2", policies["dead-of-winter"])
    page.go_back()
    sees(page.locator("#position"), "40 /")
    sees(page.locator("#board"), "'s secret objective")
    settled(page)


def test_the_board_is_there_while_the_policy_is_still_at_work(page, lobby):
    with slow_answer(page, "replays/.+/trace") as asked:
        watch(page, lobby, played("dorasure"))
        asked()
        sees(page.locator("#working"), "Asking the policy")
        page.click("#next")
        sees(page.locator("#position"), "1 /")
    sees(page.locator(".move.chosen"), re.compile(r"played\d+%"))


def test_a_forfeited_replay_says_why_it_stops(page, lobby):
    watch(page, lobby, Replay.record(game_at("dorasure"), 1, [], note="seat 2 forfeited: KeyError"))
    sees(page.locator("#caption"), "The replay stops here: seat 2 forfeited: KeyError")


def test_a_bad_upload_is_told_by_its_name_and_its_cause(page, replay_file):
    page.goto(page.address)
    for name, data, cause in (
        ("half.json", replay_file.read_bytes()[:150], "half.json is cut short"),
        ("board.png", PNG, "board.png is another kind of file"),
        ("none.json", b"", "none.json is empty"),
    ):
        page.set_input_files("#file", {"name": name, "mimeType": "text/plain", "buffer": data})
        sees(page.get_by_role("alert"), cause)
        refused(page, 400)


def test_serve_lists_a_folder_with_options_and_results(page, tmp_path):
    replays = {"a": played("dorasure"), "b": played("dorasure-2-easy")}
    for name, replay in replays.items():
        replay.save(tmp_path / f"{name}.json")
    (tmp_path / "c.json").write_text("{")
    command = [sys.executable, "-m", "turncoat.cli", "serve", tmp_path, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            page.goto(re.search(r"http://\S+", server.stdout.readline())[0])
            rows, outcome = page.locator("#replays tr"), replays["b"].result.outcome.capitalize()
            sees(rows, ["Players: 4. Difficulty: normal.", outcome, "c.json is cut short"])
            page.fill("#filter", "easy")
            sees(rows, ["b.json"])
            page.get_by_role("link", name="b.json").click()
            sees(page.locator("#position"), f"0 / {len(replays['b'].actions)}")
            sees(page.locator("figure"), "chance of winning")
            page.go_back()
            expect(rows).to_have_count(1)
            settled(page)
        finally:
            page.goto("about:blank")
            server.terminate()


def test_names_from_a_replay_and_its_pack_stay_text(page, tmp_path):
    game = Game("dorasure", {"heroes": {"ninja": {"title": MARKUP}}}, players=5)
    Replay.record(game, 1, [], [MARKUP] * 5, MARKUP).save(file := tmp_path / "odd.json")
    page.goto(page.address)
    page.set_input_files("#file", file)
    for part in ("#players", "#board", "#story", "#caption"):
        sees(page.locator(part), MARKUP)
    page.click("#show-text")
    sees(page.locator("#reader"), MARKUP)
    assert page.locator("img").count() == 1


def test_a_file_that_is_no_replay_is_explained_even_while_the_page_starts(page, tmp_path):
    (file := tmp_path / "notes.json").write_text("{}")
    with slow_answer(page, "games") as asked:
        page.goto(page.address)
        asked()
        page.set_input_files("#file", file)
        sees(page.get_by_role("alert"), "not a Turncoat replay file")
    sees(page.locator("#game-cards"), "DORASURE")
    sees(page.get_by_role("alert"), "not a Turncoat replay file")
    refused(page, 400)


def test_a_replay_opened_while_the_page_starts_keeps_its_place(page, replay_file):
    with slow_answer(page, "games") as asked:
        page.goto(page.address)
        asked()
        page.set_input_files("#file", replay_file)
        page.click("#next")
        sees(page.locator("#position"), "1 / 1")
    sees(page.locator("#game-cards"), "DORASURE")
    expect(page.locator("#scrub")).to_be_visible()
    assert page.input_value("#scrub") == "1"


def test_dealing_waits_for_the_form(page):
    with slow_answer(page, "games") as asked:
        page.goto(page.address)
        asked()
        assert page.is_disabled("#start")
    page.click("#start")
    assert await_decision(page)


@pytest.mark.parametrize("kind, path", [("play", "sittings"), ("replay", "replays")])
def test_a_failure_is_told_only_on_the_page_that_it_belongs_to(page, kind, path):
    page.goto(f"{page.address}#{kind}/gone")
    sees(page.get_by_role("alert"), "no longer open")
    refused(page, 404)
    with slow_answer(page, f"{path}/lost") as asked:
        page.goto(f"{page.address}#{kind}/lost")
        asked()
        page.click(".brand")
    assert page.is_hidden("#error")
    refused(page, 404)


def test_a_replay_that_is_loading_shows_nothing_of_the_table_before(page, replay_file):
    parts = page.locator("#players, #board, #caption, #moves, #charts, #position, #story")
    page.goto(page.address)
    page.set_input_files("#file", replay_file)
    sees(page.locator(".move.chosen"), "%")
    before = parts.all_text_contents()
    assert all(before)
    with slow_answer(page, "replays/.+/story") as asked:
        page.set_input_files("#file", replay_file)
        asked()
        assert not any(parts.all_text_contents())
    expect(parts).to_have_text(before)
