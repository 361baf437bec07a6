"""A link opens what it was made from, or says why it cannot."""

import json
import shutil

import pytest
from playwright.sync_api import expect

from tests.play.sessions import played
from tests.play.web.browsing import client_of, refusal, refused, sees, settled, watch
from turncoat.core.engine import Role
from turncoat.play.replay_files import Folder
from turncoat.play.web.lobby import Lobby


def test_a_folders_link_never_leads_to_the_game_that_replaced_its_own(lobby, tmp_path, monkeypatch):
    def restarted():
        monkeypatch.setattr(lobby, "folder", Folder(tmp_path))
        monkeypatch.setattr(lobby, "recordings", type(lobby.recordings)("replay", 8))
        return client_of(lobby)

    def listed():
        return f"/api/replays/{client.get('/api/folder').json()['replays'][0]['key']}"

    old, new = played("dorasure", 1), played("dorasure", 2)
    old.save(file := tmp_path / "a.json")
    client = restarted()
    assert client.get(f"{(link := listed())}/file").text == old.to_json()
    assert restarted().get(f"{link}/file").text == old.to_json()
    new.save(file)
    assert client.get(f"{listed()}/file").text == new.to_json()
    assert client.get(f"{link}/file").text == old.to_json()
    assert "a.json may hold another game" in refusal(restarted().get(link))
    file.rename(tmp_path / "b.json")
    assert "not in the folder" in refusal(client.get(link), 404)


def test_of_two_runs_with_one_name_the_one_that_played_is_opened(policies, tmp_path):
    runs = [tmp_path / folder / "seed0" for folder in "ab"]
    for run in runs:
        run.mkdir(parents=True)
        shutil.copy(policies["dorasure"], run / "policy.safetensors")
    client = client_of(lobby := Lobby(list(map(str, runs))))
    for name, run in (("a/seed0", 0), ("../b/seed0/policy.safetensors", 1), ("c/seed0", None)):
        path = f"/api/replays/{lobby.watch(played('dorasure', agents=[name] * 4))}"
        policy = client.get(path).json()["policy"]
        trace = client.get(f"{path}/trace", params={"policy": policy}).json()
        assert (runs.index(tmp_path / policy) if trace["played"] else None) == run


def test_a_lost_game_opens_on_a_seat_that_lost(lobby):
    games = (played("winter", seed) for seed in range(60))
    replay = next(each for each in games if each.result.rewards[0] and not all(each.result.rewards))
    trace = client_of(lobby).get(f"/api/replays/{lobby.watch(replay)}/trace?policy=trained-1")
    assert replay.result.rewards[trace.json()["seat"]] == 0


@pytest.mark.parametrize(
    ("query", "message", "status"),
    [
        ("policy=runs%2Fgone", "'runs/gone' is not offered", 400),
        ("policy=trained&weights=0123abcd", "trained has changed since this link was made", 0),
        ("step=9999&view=7", "view 7, but this game has 0 to 3. This link asks for step 9999", 0),
    ],
)
def test_a_link_that_asks_for_what_is_not_there_says_so(page, lobby, query, message, status):
    watch(page, lobby, played("dorasure"), f"?{query}")
    sees(page.get_by_role("alert"), message)
    settled(page)
    assert query in page.url or "policy" not in query
    if status:
        expect(page.locator("figure")).to_have_count(0)
        refused(page, status)


def test_a_folder_is_filtered_by_what_its_rows_say_and_keeps_a_failed_open(
    page, lobby, tmp_path, monkeypatch
):
    replays = {
        "a": played("winter", agents=["greedy", *["expert"] * 3], role=Role.TRAITOR),
        "b": played("winter-3-rulebook", 3, ["expert"] * 3),
        "c": played("winter-revision-0", 3, ["random"] * 4),
    }
    for name, replay in replays.items():
        replay.save(tmp_path / f"{name}.json")
    odd = json.loads(replays["a"].to_json())
    odd["options"]["rules"] = "\ud800"
    (tmp_path / "d.json").write_text(json.dumps(odd))
    monkeypatch.setattr(lobby, "folder", Folder(tmp_path))
    page.goto(f"{page.address}#folder")
    rows, links = page.locator("#replays tr"), page.locator("#replays a")
    sees(rows, ["greedy betrayed and", "b.json", "c.json", "d.json: "])
    results = {n: list(zip(r.agents, r.result.rewards, strict=True)) for n, r in replays.items()}
    for words, names in {
        "hardcore: on": "c",
        "Players: 3": "b",
        "mode:standard, players: 4": "ac",
        "greedy betrayed": "a",
        "expert won": [name for name in replays if ("expert", 1) in results[name]],
        "expert lost": [name for name in replays if ("expert", 0) in results[name]],
    }.items():
        page.fill("#filter", words)
        expect(links).to_have_text([f"{name}.json" for name in names])
    page.fill("#filter", "players: 4")
    (tmp_path / "c.json").unlink()
    links.last.click()
    sees(page.get_by_role("alert"), "not in the folder")
    expect(links).to_have_text(["a.json"])
    assert "#folder?words=players" in page.url
    refused(page, 404)
