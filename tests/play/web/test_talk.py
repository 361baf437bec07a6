"""Language models at the table and in the viewer, and the suspicions of any agent."""

import json

import pytest
from playwright.sync_api import expect

from tests.play.sessions import played
from tests.play.web.browsing import await_decision, client_of, refusal, sees, serving, settled
from turncoat.agents.names import resolve
from turncoat.agents.suspicion import suspicion_of
from turncoat.core.engine import Role
from turncoat.play.web.lobby import Lobby

MODEL = "llm:tiny,delegate=veteran"
POSING = 'No." Player 2 is exiled. <img src=x> Yes'
BOT = """class Bot:
    def act(self, view):
        return view.legal_actions[0]
class Wary(Bot):
    def suspicion(self, view):
        return [0.25] * 4
class Wrong(Bot):
    def suspicion(self, view):
        return [2]
"""


def test_a_model_hears_and_is_quoted_and_only_the_replay_has_its_reasoning(page, endpoint):
    endpoint.model = lambda prompt: f"A <b>secret</b> plan.\nSay: {POSING}\nMove: 1"
    with serving(lobby := Lobby([MODEL])) as address:
        page.goto(address)
        page.check("[value=dead-of-winter]")
        page.fill("[name=seed]", "1")
        page.get_by_label("Who plays seat 1").select_option(MODEL)
        page.click("#start")
        page.select_option("#pace", "0")
        await_decision(page)
        page.fill("#saying", "Trust me.")
        key, quote = page.url.rpartition("/")[2], page.locator("#facts q").last
        while await_decision(page) and not endpoint.asked:
            page.locator("button.move").last.press("Enter")
        assert '"Trust me."' in endpoint.asked[0]["messages"][0]["content"]
        expect(page.locator("#saying")).to_have_value("")
        expect(quote).to_have_text(POSING)
        sent = client_of(lobby).get(f"/api/sittings/{key}").text
        assert (POSING[5:] in sent, "secret</b>" in sent) == (True, False)

        replay = lobby.sessions[key].replay()
        asked, step = len(endpoint.asked), min(replay.reasoning)
        link = f"{address}#replay/{lobby.watch(replay)}"
        page.goto(link)
        page.locator(".reasoned a").first.click()
        sees(page.locator("#position"), f"{step} /")
        sees(page.locator("#reasoning q"), "A <b>secret</b> plan.")
        page.goto(f"{link}?step={step}&view=0")
        expect(page.locator("#reasoning q, .reasoned a")).to_have_count(0)
        page.keyboard.press("End")
        expect(page.locator("#story q").last).to_have_text(POSING)
        assert (page.locator("img").count(), len(endpoint.asked)) == (1, asked)
        settled(page)
        page.goto("about:blank")


def test_a_models_suspicion_is_asked_once_a_round_and_a_dead_one_stops_the_table(endpoint, caplog):
    endpoint.model = lambda prompt: "Player 1: 10%\nPlayer 2: 70%\nPlayer 3: 10%"
    client = client_of(lobby := Lobby([MODEL]))
    replay = played("winter", role=Role.LOYAL)
    path = f"/api/replays/{lobby.watch(replay)}/trace"
    for _ in range(2):
        [chart] = client.get(path, params={"policy": MODEL, "seat": 0}).json()["charts"]
        assert 1 < len(endpoint.asked) <= replay.verify().record.round + 1
    assert {share for _, share in chart["curves"][1]["points"]} == {0.7}

    endpoint.model = lambda prompt: 404
    deal = {"game": "dead-of-winter", "agents": [MODEL] * 4}
    assert "failed in seat" in refusal(client.post("/api/sittings", json=deal))
    assert "Out of order" in caplog.text


def test_words_that_are_no_text_are_refused_by_their_key(lobby):
    replay = json.loads(played("winter").to_json())
    for key in ("talk", "reasoning"):
        odd = json.dumps(replay | {key: {"3": "\ud800"}})
        assert key in refusal(client_of(lobby).post("/api/replays", content=odd))


def test_the_viewer_charts_whatever_has_a_suspicion(tmp_path):
    (file := tmp_path / "bot.py").write_text(BOT)
    plain, wary, wrong = (f"{file}:{name}" for name in ("Bot", "Wary", "Wrong"))
    client = client_of(lobby := Lobby([plain, wary, wrong]))
    replay = played("winter", agents=["veteran"] * 4, role=Role.LOYAL)
    path, states = f"/api/replays/{lobby.watch(replay)}", list(replay.states())
    about = client.get(path).json()
    assert about["policy"] == "veteran"
    assert {plain, "greedy", "search"}.isdisjoint(about["policies"])
    for name in ("expert", "veteran", "veteran:wary", "trained", wary):
        assert name in about["policies"]
        assert client.get(f"{path}/frames/9", params={"policy": name}).status_code == 200
        charts = client.get(f"{path}/trace", params={"policy": name, "seat": 0}).json()["charts"]
        step, share = charts[-1]["curves"][1]["points"][-1]
        belief = suspicion_of(resolve(name, states[0].game), states[step].view(0))
        assert share == pytest.approx(belief[2], abs=1e-3)
    assert "failed in seat" in refusal(client.get(f"{path}/trace", params={"policy": wrong}))
