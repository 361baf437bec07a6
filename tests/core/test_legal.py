import numpy as np
import pytest

from turncoat.compiler.language import entry, local_ints
from turncoat.compiler.native import call
from turncoat.core.dice import scaled
from turncoat.core.engine import Mask
from turncoat.core.legal import packing


@pytest.mark.parametrize("actions", [2, 32, 33, 100, 175])
def test_a_packed_mask_allows_and_picks_what_the_mask_does(actions):
    bits = packing(actions)
    pack, allows, pick, words = bits.pack, bits.allows, bits.pick, bits.words

    @entry
    def picked(mask: Mask, draw: int) -> int:
        legal = local_ints(words)
        pack(mask, legal)
        for action in range(-70, actions + 70):
            if allows(legal, action) != (0 <= action < actions and mask[action] != 0):
                raise ValueError("the bits and the mask differ")
        return pick(legal, draw)

    random = np.random.default_rng(actions)
    for density in [0, 1, *random.random(100) ** 3]:
        mask, draw = (random.random(actions) < density).astype(np.int8), int(random.integers(2**63))
        legal = np.flatnonzero(mask).tolist() or [0]
        assert call(picked, mask, draw) == legal[scaled(draw, len(legal))]
