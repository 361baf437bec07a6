"""A pack that only removes or reorders entries changes neither what they mean nor the games."""

import json
from pathlib import Path

import numpy as np
import pytest

from tests.tables import both_games
from tests.training.tiny import tiny
from turncoat import Game
from turncoat.agents.base import play_out
from turncoat.core.batch import Batch
from turncoat.core.packs import shipped_tables
from turncoat.core.registry import find_engine
from turncoat.dead_of_winter.content import numbers
from turncoat.errors import InputError
from turncoat.evaluation import read_replay, resolve
from turncoat.training import train

SAMPLES = Path(__file__).parents[1] / "samples"


def sorted_pack(name):
    engine = find_engine(name)
    tables = shipped_tables(engine.pack, engine.pack_file, len(engine.pack.REVISIONS))
    return json.loads(json.dumps(tables, sort_keys=True)) | {"complete": True}


def games_of_trained(game):
    batch = Batch(game, 12, events=True)
    batch.reset(np.arange(batch.size))
    play_out(batch, [(resolve("trained", game), np.full(batch.size, 0b11111))])
    return [batch.actions(row) for row in range(batch.size)], batch.rewards().tolist()


@both_games
def test_a_sorted_pack_gives_the_same_games(name):
    mine = Game(name, sorted_pack(name))
    shipped = Game(name, **mine.options)
    assert (mine.content_hash, bytes(mine.content)) == (
        shipped.content_hash,
        bytes(shipped.content),
    )
    assert games_of_trained(mine) == games_of_trained(shipped)


def test_removing_another_objective_leaves_the_games_as_they_were():
    shipped = Game("dead-of-winter", mode="cooperative", objective="raiding-party")
    mine = Game(shipped, {"remove": ["objectives.we-need-more-samples"]})
    assert games_of_trained(mine) == games_of_trained(shipped)


@pytest.mark.parametrize(
    ("table", "field"),
    [
        ("objectives", "objective.which"),
        ("loyal", "me.objective"),
        ("betrayal", "me.objective"),
        ("crises", "stories.crisis"),
        ("survivors", "own.party"),
    ],
)
def test_an_entry_keeps_its_place_in_the_observation_when_an_earlier_one_is_removed(table, field):
    shipped = Game("dead-of-winter", objective="random", betrayer="always", revision=2)
    first, *rest = getattr(shipped.pack, table)
    cards = [name for name, card in shipped.pack.crossroads.items() if card.survivor == first]
    mine = Game(shipped, {"remove": [f"{table}.{first}", *(f"crossroads.{c}" for c in cards)]})
    labels, own = (game.observation_fields[field].labels for game in (shipped, mine))
    assert [labels.index(name) for name in rest] == [own.index(name) for name in rest]
    for seed in range(10):
        state = mine.new(seed)
        while state.record.round == 0:
            state.step(state.legal_actions()[0])
        for seat in range(4):
            view = state.view(seat)
            shown = {labels[place] for place in view.field(field).nonzero()[0]}
            if field == "me.objective":
                (name,) = shown
                kind = "betrayal" if state.roles()[seat] else "loyal"
                number = getattr(numbers(mine.pack), kind)[name.removeprefix("betrayal.")]
                assert number == view.record.seats[seat].secrets.objective
            else:
                assert shown and all(name.replace("-", " ") in view.text for name in shown)


@pytest.mark.parametrize("name", ["dorasure", "winter"])
def test_a_stored_replay_of_a_reordered_pack_verifies(name):
    replay = read_replay(SAMPLES / f"replay-1-{name}-reordered.json")
    game = replay.make_game()
    assert replay.verify().rewards() == replay.result.rewards
    assert game.content_hash != Game(replay.game, replay.content, **replay.options).content_hash
    with pytest.raises(InputError, match="it was played with content 0"):
        replay.model_copy(update={"content_hash": "0"}).make_game()


def test_a_stored_run_on_a_reordered_pack_resumes_with_its_order(tmp_path):
    pack, plan = sorted_pack("dorasure"), tmp_path / "run" / "run.json"
    written = Game("dorasure", pack | {"by_position": True})
    train(written, plan.parent, recipe=tiny(steps=200), quiet=True)
    stored = json.loads(plan.read_text())
    del stored["content"]["by_position"]
    plan.write_text(json.dumps(stored))
    game = Game("dorasure", pack)
    train(game, plan.parent, recipe=tiny(steps=400), resume=True, quiet=True)
    assert json.loads(plan.read_text())["content_hash"] == written.content_hash != game.content_hash


def test_by_position_keeps_the_order_written():
    game = Game("dead-of-winter", sorted_pack("dead-of-winter") | {"by_position": True})
    labels = game.observation_fields["objective.which"].labels
    assert list(labels[:10]) == sorted(game.pack.objectives)
    with pytest.raises(InputError, match="by_position"):
        Game("dorasure", {"by_position": "yes"})
