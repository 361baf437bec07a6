"""The torch modules that a user's class becomes, and the one way of calling each. Needs torch."""

import inspect
import itertools
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from gymnasium import spaces
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from torch import nn

from turncoat.agents.networks.histories import TOKENS, VOCABULARY
from turncoat.agents.networks.network_code import NetworkCode
from turncoat.core.game import Game
from turncoat.errors import InputError


class ActorCritic(nn.Module):
    """A whole network of your own. Subclass it, and write `forward`.

        class Mine(ActorCritic):
            def __init__(self, game):
                super().__init__(game)
                self.layer = torch.nn.Linear(game.observation_size, len(game.action_names) + 1)

            def forward(self, observations, action_masks):
                outputs = self.layer(observations)
                return outputs[:, :-1], outputs[:, -1]

    Attributes:
        memory_size: Above 0, `remember` reads the seat's events, and `forward` gets its last
            state as a third argument, of shape `(rows, memory_size)`.
        vocabulary: Every token of an event is below this.
    """

    memory_size = 0
    vocabulary = VOCABULARY

    def __init__(self, game: Game) -> None:
        super().__init__()
        self.game = game

    def forward(self, observations: torch.Tensor, action_masks: torch.Tensor) -> Any:
        """Logits of shape `(rows, actions)`, before masking, and values of shape `(rows,)`.

        A value is the seat's expected reward, from 0 to 1. Any further results go to `loss`.
        """
        raise InputError("it has no forward(observations, action_masks)")

    def remember(self, events: torch.Tensor, memory: torch.Tensor) -> torch.Tensor:
        """The state after each event, of shape `(time, rows, memory_size)`.

        `events` are tokens, of shape `(time, rows, 8)`, and `memory` the state before the first.
        """
        raise InputError("it has a memory_size, but no remember(events, memory)")

    def loss(self, outputs: Any, batch: Any) -> torch.Tensor | None:
        """A term to add to the loss, from what `forward` gave and a `losses.Decisions`."""
        return None


class ExtractorNetwork(nn.Module):
    """A features extractor, and then layers of these `widths`, the outputs' included."""

    def __init__(self, extractor: nn.Module, widths: Sequence[int]) -> None:
        super().__init__()
        self._features = int(extractor.features_dim)  # type: ignore[arg-type]
        self.weights, self.biases = new_layers([self._features, *widths])
        self.extractor = extractor

    def forward(self, observations: torch.Tensor) -> torch.Tensor:
        values, shape = self.extractor(observations), (len(observations), self._features)
        check_result(values, shape, f"forward, whose features_dim is {self._features},")
        for depth, (weights, bias) in enumerate(zip(self.weights, self.biases, strict=True)):
            values = torch.addmm(bias, values.relu_() if depth else values, weights)
        return values


def new_layers(sizes: Sequence[int]) -> tuple[nn.ParameterList, nn.ParameterList]:
    """Weights, by input and output, and biases. The last start near 0, so that play starts even."""
    drawn = [torch.randn(*shape) / shape[0] ** 0.5 for shape in itertools.pairwise(sizes)]
    drawn[-1] *= 0.01
    return nn.ParameterList(drawn), nn.ParameterList(torch.zeros(size) for size in sizes[1:])


def check_result(found: Any, shape: tuple[int, ...], source: str) -> None:
    is_tensor = isinstance(found, torch.Tensor)
    if not is_tensor or found.shape != shape or found.dtype != torch.float32:
        was = f"{found.dtype} of shape {tuple(found.shape)}" if is_tensor else type(found).__name__
        raise InputError(f"{source} gave {was}, and should give {torch.float32} of shape {shape}")


def memory_size(module: nn.Module) -> int:
    return int(getattr(module, "memory_size", 0))


def remembered(
    module: Any, events: torch.Tensor, memory: torch.Tensor, seen: torch.Tensor, rows: torch.Tensor
) -> torch.Tensor:
    """For each of `rows`, the state after the first `seen` of its `events`."""
    states = module.remember(events, memory)
    check_result(states, (len(events), *memory.shape), "remember")
    return (
        torch.cat([memory[None], states]).flatten(0, 1).index_select(0, seen * len(memory) + rows)
    )


def run(module: nn.Module, observations: torch.Tensor, masks: Any, *memory: torch.Tensor) -> Any:
    """All that an `ActorCritic` gives, once checked; or any other module's table of outputs."""
    if not isinstance(module, ActorCritic):
        return module(observations, *memory)
    outputs = module(observations, masks, *memory)
    if not isinstance(outputs, tuple | list) or len(outputs) < 2:
        raise InputError(f"forward gave {type(outputs).__name__}, and not (logits, values)")
    check_result(outputs[0], tuple(masks.shape), "for the logits, forward")
    check_result(outputs[1], (len(masks),), "for the values, forward")
    return outputs


def arrays_of(tensors: Mapping[str, torch.Tensor]) -> dict[str, np.ndarray]:
    """Copies, in the computer's own memory."""
    return {name: tensor.detach().cpu().numpy().copy() for name, tensor in tensors.items()}


class Blueprint(NamedTuple):
    """How to build a module from a class: an `ActorCritic`, an extractor, or one of `models.py`.

    Attributes:
        arguments: Keywords for its constructor.
    """

    code: NetworkCode
    game: Game
    arguments: Mapping[str, Any]

    @property
    def whole(self) -> bool:
        return issubclass(self.code.load(), ActorCritic)

    def build(self, widths: Sequence[int]) -> nn.Module:
        """An `ActorCritic` has no use for `widths`."""
        kind, size, keywords = self.code.load(), self.game.observation_size, dict(self.arguments)
        given: tuple[Any, ...] = (self.game,) if self.whole else (size, widths)
        if extracts := issubclass(kind, BaseFeaturesExtractor):
            given = (spaces.Box(0, 1, (size,), np.float32),)
            keywords |= {"game": self.game} if "game" in inspect.signature(kind).parameters else {}
        try:
            inspect.signature(kind).bind(*given, **keywords)
        except TypeError as error:
            how = "its constructor gets the recipe's network_args, as in network_args.width=64"
            raise InputError(f"{error}; {how}") from None
        module: nn.Module = kind(*given, **keywords)
        module = ExtractorNetwork(module, widths) if extracts else module
        if any(map(nn.parameter.is_lazy, module.state_dict(keep_vars=True).values())):
            self._give_shapes(module)
        return module

    @torch.no_grad()
    def _give_shapes(self, module: Any) -> None:
        memory = [torch.zeros(1, memory_size(module))] if memory_size(module) else []
        module.eval()
        if memory:
            module.remember(torch.zeros(1, 1, TOKENS, dtype=torch.int64), *memory)
        masks = torch.ones(1, len(self.game.action_names), dtype=torch.bool)
        run(module, torch.zeros(1, self.game.observation_size), masks, *memory)
