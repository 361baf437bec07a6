import os
import shutil

import numpy as np
import pytest
from playwright.sync_api import sync_playwright

from tests.play.web.browsing import DESK, PATIENCE, resize, serving
from tests.tables import game_at
from turncoat.agents.networks.mlp import CASES, Network, Tower
from turncoat.agents.networks.stack import Layer
from turncoat.agents.policy_file import About, write_policy
from turncoat.core.engine import Role
from turncoat.play.web.lobby import Lobby

OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]


def untrained_policy(game, path, roles):
    random = np.random.default_rng(0)

    def tower(outputs):
        sizes = [(game.observation_size, 64), (64, outputs)]
        return Tower([Layer(random.normal(0, 0.1, size), np.zeros(size[1])) for size in sizes])

    about = About(
        game=game.name,
        layout=game.layout_hash,
        roles=[role.name.lower() for role in roles],
        guide=None,
        sample=False,
        training={},
    )
    actions = len(game.action_names)
    networks = {role: Network(tower(actions + 1), tower(2 * CASES), None) for role in roles}
    write_policy(path, networks, about)
    return str(path)


@pytest.fixture(scope="session")
def policies(tmp_path_factory):
    """The path of a policy file for each game, and of one that plays only the loyal role."""
    folder = tmp_path_factory.mktemp("policies")
    wanted = {
        "dorasure": ("dorasure", [Role.LOYAL]),
        "loyal": ("winter", [Role.LOYAL]),
        "dead-of-winter": ("winter", list(Role)),
    }
    return {
        name: untrained_policy(game_at(table), folder / f"{name}.safetensors", roles)
        for name, (table, roles) in wanted.items()
    }


@pytest.fixture(scope="session")
def lobby(policies):
    return Lobby(list(policies.values()))


@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop(f"the browser tests need one of {', '.join(names)} on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=OFFLINE)
        yield browser
        browser.close()


@pytest.fixture(scope="module")
def tab(browser, lobby):
    """One for a whole module, since a new one costs more than most tests."""
    with serving(lobby) as address:
        page = browser.new_context(has_touch=True).new_page()
        page.set_default_timeout(PATIENCE)
        page.address, page.complaints = address, []
        complain, local = page.complaints.append, "http://127.0.0.1:"
        page.on("console", lambda message: complain(message.text))
        page.on("pageerror", lambda error: complain(str(error)))
        page.on("request", lambda request: request.url.startswith(local) or complain(request.url))
        yield page
        page.context.close()


@pytest.fixture
def page(tab):
    resize(tab, DESK)
    tab.complaints.clear()
    yield tab
    if tab.url.startswith("http"):
        tab.evaluate("localStorage.clear()")
    tab.goto("about:blank")
    tab.unroute_all()
    assert tab.complaints == []
