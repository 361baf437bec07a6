import csv
from collections import Counter

import pytest

from tests.tables import game_at
from turncoat.cli import main
from turncoat.dead_of_winter.events import Saw
from turncoat.evaluation import conduct, evaluate, read_replay

KINDS = {
    Saw.CLAIMED: "claim",
    Saw.CONTRIBUTION: "crisis_card",
    Saw.UNEQUIPPED: "crisis_card",
    Saw.SUSPECTS: "suspect",
    Saw.ACCUSED: "accusation",
}


def rows_of(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("table", ["winter", "winter-3-rulebook", "winter-revision-0"])
def test_every_deed_has_a_row_that_agrees_with_the_rules_own_counts(table, tmp_path):
    evaluate(game_at(table), ["random", "veteran"], others="random", games=4, replays=tmp_path)
    seen = Counter()
    for path in tmp_path.glob("*.json"):
        state, rows = read_replay(path).verify(), conduct(path)
        for seat, player in enumerate(list(state.record.seats)[: state.game.players]):
            own = [row for row in rows if row["seat"] == seat]
            events = Counter(KINDS.get(e.kind) for e in state.events() if e.seat == seat)
            assert Counter(r["kind"] for r in own if r["kind"] != "ballot") == events - Counter(
                {None: events[None]}
            )
            assert {r["role"] for r in own} <= {"traitor" if player.secrets.betrayer else "loyal"}
            assert sum(r["lie"] for r in own) == player.secrets.lies
            cards = [r["harmful"] for r in own if r["kind"] == "crisis_card"]
            assert sum(cards) == player.secrets.sabotage
            ties = [e for e in state.events() if e.kind == Saw.BROKE_TIE and e.seat == seat]
            counted = sum(player.conduct.votes_against) + sum(player.conduct.votes_for)
            assert counted <= sum(r["kind"] == "ballot" for r in own) <= counted + len(ties)
        for row in rows:
            seen[row["kind"], row["role"]] += 1
            if row["kind"] == "claim":
                assert row["lie"] == (row["stated"] != min(row["actual"], 5))
            if row["target"] is not None:
                guilty, against = state.roles()[row["target"]], row["stated"] != 0
                assert (row["actual"], row["harmful"]) == (guilty, against != guilty)
    assert len(seen) == 10


def test_the_flag_python_and_stored_replays_give_one_table(tmp_path):
    played, stored, replays = (tmp_path / name for name in ("played.csv", "stored.csv", "replays"))
    words = ["dead-of-winter", "veteran:saboteur", "--games=6", f"--replays={replays}"]
    assert main(["eval", *words, f"--conduct={played}"]) == 0
    assert main(["replay", str(replays), f"--conduct={stored}"]) == 0
    python = [{k: "" if v is None else str(v) for k, v in row.items()} for row in conduct(replays)]
    assert rows_of(stored) == python
    rows = rows_of(played)
    assert sorted([row[key] for key in python[0]] for row in rows) == sorted(
        list(row.values()) for row in python
    )
    assert {(row["agent"], row["own_seat"]) for row in rows} == {
        ("veteran:saboteur", "1"),
        ("expert", "0"),
    }
    assert any(row["lie"] == "1" for row in rows)
    assert main(["replay", str(replays), f"--conduct={next(replays.glob('*.json'))}"]) == 2
