"""What each version of each environment shows. Tuning must leave every byte of it alone."""

import hashlib

import numpy as np
import pytest

from tests.tables import game_at
from turncoat.agents.baselines import baseline
from turncoat.core.batch import Batch

DIGESTS = {
    "dorasure": "7289c1a539218a8a",
    "dorasure-2-easy": "c5e4493c41cd107b",
    "dorasure-5": "a9363f9359047237",
    "winter": "652337b2384a82ca",
    "winter-2": "aeb6b33ebb26a0f5",
    "winter-3-rulebook": "7541d79bbb32aca6",
    "winter-5-betrayed": "e3779da84a37a8f7",
}
REVISION_1 = {
    "winter": "eede2b3c79ffeaa9",
    "winter-2": "f87b47568f1aa91f",
    "winter-3-rulebook": "b134b589e367e5c4",
}
REVISION_2 = {
    "winter": "ca98911992676548",
    "winter-2": "ced795a5c936a229",
    "winter-3-rulebook": "01f10b565070eedc",
}


def digest(game):
    """Of every mask and every seat's observation, in games of `random` and of `expert`."""
    batch, found = Batch(game, 24), hashlib.sha256()
    batch.reset(np.arange(batch.size))
    while len(rows := np.flatnonzero(~batch.done)):
        for name, some in (("random", rows[rows % 3 > 0]), ("expert", rows[rows % 3 == 0])):
            batch.step(baseline(game, name).choose(batch, some), some)
        found.update(batch.masks)
        for seat in range(game.players):
            found.update(batch.observe(rows, np.full(len(rows), seat)))
    return found.hexdigest()[:16]


@pytest.mark.parametrize("table", DIGESTS)
def test_seeded_games_show_what_they_always_have(table):
    game = game_at(table)
    assert digest(game.with_options(**game.settings.as_stored({}))) == DIGESTS[table]


@pytest.mark.parametrize("table", REVISION_1)
def test_revision_1_shows_what_it_always_has(table):
    assert digest(game_at(table).with_options(revision=1)) == REVISION_1[table]


@pytest.mark.parametrize("table", REVISION_2)
def test_revision_2_shows_what_it_always_has(table):
    assert digest(game_at(table).with_options(revision=2)) == REVISION_2[table]
