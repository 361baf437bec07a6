import random
import sys
from unittest import mock

import numpy as np
import pytest

from turncoat.agents.generators import generators_kept


def test_draws_follow_the_seed_and_the_callers_go_on_undisturbed():
    torch = pytest.importorskip("torch")

    def draws():
        return random.random(), np.random.random(), torch.rand(1).item()

    def around(seed):
        with generators_kept(1):
            with generators_kept(seed):
                inside = draws()
            return inside, draws()

    (first, after), (second, same) = around(2**62), around(2)
    assert around(2**62) == (first, after)
    assert after == same
    assert all(a != b for a, b in zip(first, second, strict=True))


@pytest.mark.parametrize("started", [False, True])
def test_cudas_generators_are_seeded_and_given_back(started, monkeypatch):
    torch = mock.Mock(**{"cuda.is_initialized.return_value": started})
    monkeypatch.setitem(sys.modules, "torch", torch)
    with generators_kept(7):
        torch.cuda.manual_seed_all.assert_called_once_with(7)
    if started:
        torch.cuda.set_rng_state_all.assert_called_once_with(torch.cuda.get_rng_state_all())
    else:
        torch.cuda.get_rng_state_all.assert_not_called()
        torch.cuda.manual_seed_all.assert_called_with(torch.initial_seed())
