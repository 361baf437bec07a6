"""Finding out, before a run starts, that its device or its network cannot work."""

import copy

import numpy as np
import torch
from stable_baselines3.common.utils import get_device

from turncoat.agents.networks.extractor import arrays_of
from turncoat.agents.networks.sparse import Sparse
from turncoat.errors import InputError

ROWS = 7
"""Unlike any layer's width, so that a swapped axis cannot pass."""


def checked_device(name: str | torch.device) -> torch.device:
    """`auto` is CUDA if there is any. No other name falls back to the CPU."""
    text = str(name).strip().lower()
    try:
        device = get_device() if text == "auto" else torch.device(text)
        torch.ones(1, device=device).cpu()
    except Exception as error:
        cause = str(error).strip().split("\n")[0].split(". ")[0][:300]
        raise InputError(f"cannot use the device {str(name)!r}: {cause}; try cpu") from None
    return device


def rehearse(module: torch.nn.Module, sample: Sparse, device: torch.device) -> None:
    """Do to a copy of a user's network all that a run will."""
    rows = np.linspace(0, len(sample.starts) - 1, ROWS, dtype=np.int64)
    observations = torch.from_numpy(sample.rows(rows).dense()).to(device)
    state = arrays_of(module.state_dict())
    module = copy.deepcopy(module).eval()
    module.load_state_dict({name: torch.tensor(array) for name, array in state.items()})

    def features(rows: torch.Tensor) -> torch.Tensor:
        torch.manual_seed(0)
        return module.get_submodule("extractor")(rows.clone())

    with torch.no_grad():
        for some in (observations, observations[:1]):
            if not module(some.clone()).isfinite().all():
                raise InputError("forward gave NaN or infinity")
        alike = features(observations)[0], features(observations[:1].repeat(ROWS, 1))[0]
    if not torch.isclose(*alike, atol=1e-4, rtol=1e-3).all():
        raise InputError(
            "a row's features depend on the other rows of its batch, which are other seats' and "
            "games'; for an attention or a recurrent layer, set batch_first=True"
        )
    module.train()(observations.clone()).sum().backward()
