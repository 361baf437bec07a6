"""A user's features extractor with our layers on top, as it trains and as it plays. Needs torch."""

import functools
import inspect
import itertools
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from torch import nn

from turncoat.agents.networks.histories import Histories
from turncoat.agents.networks.network_code import NetworkCode
from turncoat.agents.networks.sparse import Sparse
from turncoat.core.game import Game
from turncoat.errors import InputError


class Layers(nn.Module):
    """Linear layers with ReLUs between them. The last starts near 0, so that play starts even."""

    def __init__(self, sizes: Sequence[int]) -> None:
        super().__init__()
        drawn = [torch.randn(*shape) / shape[0] ** 0.5 for shape in itertools.pairwise(sizes)]
        drawn[-1] *= 0.01
        self.weights = nn.ParameterList(drawn)
        self.biases = nn.ParameterList(torch.zeros(size) for size in sizes[1:])

    def forward(self, values: torch.Tensor) -> torch.Tensor:
        layers = zip(self.weights.parameters(False), self.biases.parameters(False), strict=True)
        for depth, (weights, bias) in enumerate(layers):
            values = torch.addmm(bias, values.relu_() if depth else values, weights)
        return values


class ExtractorNetwork(Layers):
    """`Class(observation_space)`, and then layers of these `widths`, the outputs' included.

    A class that has a parameter called `game` also gets the `Game`, for its observation's fields.
    """

    def __init__(self, code: NetworkCode, game: Game, widths: Sequence[int]) -> None:
        extractor_class = code.load()
        space = spaces.Box(0, 1, (game.observation_size,), np.float32)
        wants_game = "game" in inspect.signature(extractor_class).parameters
        extractor = extractor_class(space, **({"game": game} if wants_game else {}))
        super().__init__([int(extractor.features_dim), *widths])
        self.extractor, self._features = extractor, int(extractor.features_dim)

    def forward(self, values: torch.Tensor) -> torch.Tensor:
        features, shape = self.extractor(values), (len(values), self._features)
        is_tensor = isinstance(features, torch.Tensor)
        if not is_tensor or features.shape != shape or features.dtype != torch.float32:
            found = f"a {type(features).__name__}"
            if is_tensor:
                found = f"{features.dtype} of shape {tuple(features.shape)}"
            raise InputError(
                f"forward gave {found} for {len(values)} observations, but its features_dim of "
                f"{self._features} calls for {torch.float32} of shape {shape}"
            )
        return super().forward(features)


def arrays_of(tensors: Mapping[str, torch.Tensor]) -> dict[str, np.ndarray]:
    """Copies, in the computer's own memory."""
    return {name: tensor.detach().cpu().numpy().copy() for name, tensor in tensors.items()}


class ExtractorTower:
    """An `ExtractorNetwork` with fixed weights. In another process it runs on the CPU."""

    remembers = False

    def __init__(
        self, code: NetworkCode, game: Game, state: Mapping[str, np.ndarray], device: str = "cpu"
    ) -> None:
        self.code, self.state, self._game, self._device = code, dict(state), game, device
        depths = itertools.takewhile(state.__contains__, map("biases.{}".format, itertools.count()))
        self.widths = [state[name].size for name in depths]

    @functools.cached_property
    def module(self) -> ExtractorNetwork:
        with torch.random.fork_rng(devices=[]):
            module = ExtractorNetwork(self.code, self._game, self.widths)
        module.load_state_dict({name: torch.tensor(array) for name, array in self.state.items()})
        return module.to(self._device).eval()

    def __call__(self, observations: Sparse, histories: Histories | None = None) -> np.ndarray:
        module = self.module
        with torch.no_grad():
            return module(self._input(observations)).cpu().numpy()

    def _input(self, observations: Sparse) -> torch.Tensor:
        return torch.from_numpy(observations.dense()).to(self._device)

    def tensors(self, prefix: str) -> dict[str, np.ndarray]:
        return {f"{prefix}.{name}": array for name, array in self.state.items()}

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.code, self._game, self.state)
