"""A server on loopback, and what tests do on its page in a real Chromium."""

import re
import socket
import threading
from contextlib import contextmanager

import pytest
import uvicorn
from fastapi.testclient import TestClient
from playwright.sync_api import expect

from turncoat.play.web.app import create_app

PATIENCE = 300_000
"""In milliseconds. The first deal may have to compile the rules."""
DESK, TABLET, PHONE = (1366, 768), (768, 1024), (390, 720)
SMALL_PHONE, ON_ITS_SIDE = (360, 600), (740, 340)

expect.set_options(timeout=PATIENCE / 5)


@contextmanager
def serving(lobby):
    """Gives the page's address."""
    server = uvicorn.Server(uvicorn.Config(create_app(lobby), log_level="warning", ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/"
        finally:
            server.should_exit = True
            thread.join()


def client_of(lobby, host="127.0.0.1"):
    return TestClient(create_app(lobby, host), base_url="http://127.0.0.1:8000")


def refusal(response, status=400):
    assert response.status_code == status
    return response.json()["error"]


def resize(page, size):
    page.set_viewport_size({"width": size[0], "height": size[1]})


def sees(locator, text):
    expect(locator).to_contain_text(text)


def move(page, name):
    return page.locator("#moves").get_by_role("button", name=name)


def await_decision(page):
    """Whether the person has a move to make, and not a finished game."""
    page.wait_for_selector(
        "#dock:not([aria-busy=true]) :is(button.move, #ending p)", state="attached"
    )
    return page.locator("button.move").count() > 0


def sit(page, lobby, session):
    """Open a game that the test has dealt, and perhaps played some way."""
    page.goto(f"{page.address}#play/{(key := lobby.sessions.add(session))}")
    await_decision(page)
    page.evaluate("document.getElementById('pace').value = 0")
    return key


def watch(page, lobby, replay, query=""):
    page.goto(f"{page.address}#replay/{lobby.watch(replay)}{query}")
    sees(page.locator("#position"), "/")


def settled(page):
    """Wait until no request is out."""
    expect(page.locator("#working")).to_be_empty()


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
    """Forgive the line that the browser logs for one failed request."""
    assert [str(status) in complaint for complaint in page.complaints] == [True]
    page.complaints.clear()


def overflowing(page):
    """The board's lines of text that pass the edge of their panel."""
    return page.eval_on_selector_all(
        "#board text",
        """lines => lines.filter(line => {
            const box = line.getBBox();
            return box.x < 0 || box.x + box.width > line.ownerSVGElement.viewBox.baseVal.width;
        }).map(line => line.textContent)""",
    )


def smallest_text(page):
    """In pixels on the screen."""
    return page.eval_on_selector_all(
        "#board text",
        """lines => Math.min(...lines.map(
            line => line.getAttribute("font-size") * line.getScreenCTM().a))""",
    )


def in_reach(page, selector):
    """How many of these elements are wholly on the screen, with nothing over or clipping them."""
    return page.eval_on_selector_all(
        selector,
        """elements => elements.filter(element => {
            const { left, top, right, bottom } = element.getBoundingClientRect();
            return [top + 2, bottom - 2].every(
                y => element.contains(document.elementFromPoint((left + right) / 2, y)));
        }).length""",
    )


def fits_across(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")
