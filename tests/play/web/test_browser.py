"""The page in a real Chromium, against `turncoat serve` on loopback."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.tables import both_games
from turncoat import Game
from turncoat.evaluation.replay import Replay, read_replay

OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]
PATIENCE = 300_000
"""In milliseconds. The first deal may have to compile the rules."""
MARKUP = "<img src=x>"


@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop(f"the browser tests need one of {', '.join(names)} on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=OFFLINE)


@pytest.fixture(scope="module")
def address(browser, policies):
    command = [sys.executable, "-m", "turncoat.cli", "serve", "--port", "0"]
    command += [f"--agent={path}" for path in policies.values()]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
        finally:
            server.terminate()


@pytest.fixture
def page(browser, address):
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.set_default_timeout(PATIENCE)
    page.complaints = complaints = []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", lambda error: complaints.append(str(error)))
    page.on("request", lambda r: r.url.startswith(address) or complaints.append(r.url))
    page.goto(address)
    page.wait_for_selector("#game-cards input")
    yield page
    page.close()
    assert complaints == []


@pytest.fixture
def replay_file(tmp_path):
    """A game of one move."""
    game = Game("dorasure")
    move = game.new(1).legal_actions()[0]
    Replay.record(game, 1, [move]).save(file := tmp_path / "short.json")
    return file


def sees(locator, text):
    expect(locator).to_contain_text(text, timeout=PATIENCE / 10)


@contextmanager
def slow_answer(page, path):
    """Hold back the next request for `path` until the block ends, then wait for its answer.

    The block must cause the request, and then call what it is given to wait until it is made.
    """
    held = []
    page.route(re.compile(f"/api/{path}"), lambda route: held.append(route), times=1)

    def await_request():
        for _ in range(PATIENCE // 100):
            if held:
                return
            page.wait_for_timeout(10)
        pytest.fail(f"the page never asked for {path}")

    yield await_request
    with page.expect_response(lambda response: response.request == held[0].request) as answer:
        held[0].continue_()
    answer.value.finished()
    # A round trip of its own gives the page the time to act on that answer.
    page.evaluate("fetch('api/games').then(response => response.json())")


def refused(page, status):
    """Forgive the line that the browser logs for one refused request."""
    assert [str(status) in complaint for complaint in page.complaints] == [True]
    page.complaints.clear()


def deal(page, name, others="greedy"):
    page.check(f"[value={name}]")
    page.fill("[name=seed]", "5")
    for seat in range(1, 4):
        page.get_by_label(f"Who plays seat {seat}").select_option(others)
    page.click("#start")
    page.select_option("#pace", "0")


def await_decision(page):
    """Whether the person has a move to make, and not a finished game."""
    page.wait_for_selector("#dock:not([aria-busy=true]) :is(button.move, #ending p)")
    return page.locator("button.move").count() > 0


def fits_a_phone(page):
    page.set_viewport_size({"width": 390, "height": 800})
    width = page.evaluate("document.documentElement.scrollWidth")
    page.set_viewport_size({"width": 1366, "height": 768})
    return width <= 390


def overflowing(page):
    """The board's lines of text that pass the edge of their panel."""
    return page.eval_on_selector_all(
        "#board text",
        """lines => lines.filter(line => {
            const box = line.getBBox();
            return box.x < 0 || box.x + box.width > line.ownerSVGElement.viewBox.baseVal.width;
        }).map(line => line.textContent)""",
    )


@both_games
def test_a_whole_game_is_played_by_clicking_and_then_replayed(page, name, policies, tmp_path):
    deal(page, name)
    assert await_decision(page)
    assert fits_a_phone(page)
    on_board = 0
    while await_decision(page):
        spots = page.locator(".spot[role=button]")
        if on_board < 12 and spots.count():
            on_board += 1
            spots.last.click()
            if page.locator("#menu").is_visible():
                page.locator("#menu button").first.click()
        else:
            page.locator("button.move").first.click()
    assert on_board >= 3
    assert overflowing(page) == []
    story = page.locator("#story li").all_text_contents()

    page.click("#review")
    with page.expect_download() as download:
        page.click("#download")
    download.value.save_as(file := tmp_path / "game.json")
    replay = read_replay(file)
    assert story == list(filter(None, replay.verify().history(0)))

    page.get_by_text("New game").click()
    page.set_input_files("#file", file)
    steps, position = len(replay.actions), page.locator("#position")
    page.select_option("#policy", policies[name])
    expect(page.locator("figure")).to_have_count(1 if name == "dorasure" else 2, timeout=PATIENCE)
    page.click("#next")
    sees(position, f"1 / {steps}")
    sees(page.locator(".move.chosen"), re.compile(r"played\d+%"))
    page.fill("#scrub", "9")
    sees(position, f"9 / {steps}")
    truth = page.locator("#board").text_content()
    page.select_option("#viewer", "2")
    expect(page.locator("#board")).not_to_have_text(truth, timeout=PATIENCE / 10)
    assert fits_a_phone(page)
    page.locator("#caption").press("End")
    sees(page.locator("#caption"), re.compile(re.escape(replay.result.outcome), re.IGNORECASE))


def test_the_keyboard_plays_a_hint_and_a_reload_loses_nothing(page):
    deal(page, "dorasure")
    assert await_decision(page)
    page.press("#hint", "Enter")
    hex_name = re.search(r"[A-Z]\d", page.locator(".move.chosen").text_content())[0]
    page.press(".spot.chosen", "Enter")
    sees(page.locator("#story"), re.compile(f"Player 0 (moves from .. to|stays at) {hex_name}"))
    assert await_decision(page)
    expect(page.locator("button.move").first).to_be_focused()
    before = page.locator("#board, #moves, #story").all_text_contents()
    page.reload()
    assert await_decision(page)
    assert page.locator("#board, #moves, #story").all_text_contents() == before


def test_names_from_a_replay_and_its_pack_stay_text(page, tmp_path):
    game = Game("dorasure", {"heroes": {"ninja": {"title": MARKUP}}}, players=5)
    Replay.record(game, 1, [], [MARKUP] * 5, MARKUP).save(file := tmp_path / "odd.json")
    page.set_input_files("#file", file)
    for part in ("#players", "#board", "#story", "#caption"):
        sees(page.locator(part), MARKUP)
    page.click("#show-text")
    sees(page.locator("#reader"), MARKUP)
    assert page.locator("img").count() == 1


def test_a_file_that_is_no_replay_is_explained_even_while_the_page_starts(page, tmp_path):
    (file := tmp_path / "notes.json").write_text("{}")
    with slow_answer(page, "games") as asked:
        page.reload()
        asked()
        page.set_input_files("#file", file)
        sees(page.get_by_role("alert"), "not a Turncoat replay file")
    sees(page.locator("#game-cards"), "DORASURE")
    sees(page.get_by_role("alert"), "not a Turncoat replay file")
    refused(page, 400)


def test_a_replay_opened_while_the_page_starts_keeps_its_place(page, replay_file):
    with slow_answer(page, "games") as asked:
        page.reload()
        asked()
        page.set_input_files("#file", replay_file)
        page.click("#next")
        sees(page.locator("#position"), "1 / 1")
    sees(page.locator("#game-cards"), "DORASURE")
    expect(page.locator("#scrub")).to_be_visible(timeout=PATIENCE / 10)
    assert page.input_value("#scrub") == "1"


def test_dealing_waits_for_the_form(page):
    with slow_answer(page, "games") as asked:
        page.reload()
        asked()
        assert page.is_disabled("#start")
    page.click("#start")
    assert await_decision(page)


@pytest.mark.parametrize("kind, path", [("play", "sittings"), ("replay", "replays")])
def test_a_failure_is_told_only_on_the_page_that_it_belongs_to(page, address, kind, path):
    page.goto(f"{address}#{kind}/gone")
    sees(page.get_by_role("alert"), "no longer open")
    refused(page, 404)
    with slow_answer(page, f"{path}/lost") as asked:
        page.goto(f"{address}#{kind}/lost")
        asked()
        page.click(".brand")
    assert page.is_hidden("#error")
    refused(page, 404)


def test_a_replay_that_is_loading_shows_nothing_of_the_table_before(page, replay_file):
    parts = page.locator("#players, #board, #caption, #moves, #charts, #position, #story")
    page.set_input_files("#file", replay_file)
    expect(page.locator("#position")).to_have_text("0 / 1", timeout=PATIENCE)
    before = parts.all_text_contents()
    assert all(before)
    with slow_answer(page, "replays/.+/story") as asked:
        page.set_input_files("#file", replay_file)
        asked()
        assert not any(parts.all_text_contents())
    expect(parts).to_have_text(before, timeout=PATIENCE / 10)
