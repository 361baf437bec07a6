import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests import invariants, odd_packs, soak
from tests.tables import both_games
from turncoat import Game
from turncoat.core.batch import Batch
from turncoat.errors import InputError


def test_seeded_games_at_every_table_keep_the_invariants_with_bounds_checked():
    done = subprocess.run(
        [sys.executable, "-m", "tests.soak", "1"],
        cwd=Path(__file__).parents[1],
        env=os.environ | {"NUMBA_BOUNDSCHECK": "1"},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stdout.count("all well")) == (0, 2), done.stderr


@both_games
def test_the_invariants_notice_a_broken_state(name):
    batch = Batch(Game(name), 2)
    batch.reset(np.arange(2))
    if name == "dorasure":
        batch.states["heroes"]["life"][1, 0] += 1
    else:
        batch.states["seats"]["hand"]["cards"][1, 0, 0] = 0
    with pytest.raises(AssertionError):
        invariants.check(batch)


VALUES = st.recursive(
    st.integers(-3, 130) | st.integers() | st.booleans() | st.floats() | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=6), inner, max_size=2)
    ),
    max_leaves=4,
)


@both_games
@settings(max_examples=60)
@given(data=st.data())
def test_a_pack_with_any_value_anywhere_is_refused_or_plays(name, data):
    path, _ = data.draw(st.sampled_from(odd_packs.shipped(name)[1]))
    path = path[: data.draw(st.integers(len(path) - 1, len(path))) or 1]
    try:
        game = Game(name, odd_packs.changed(name, [(path, data.draw(VALUES))]))
    except InputError as error:
        assert str(error).startswith("content")
    else:
        assert soak.play(game, 0) > 0
