"""Torch modules with fixed weights, as the towers of a policy. Needs torch."""

import functools
import itertools
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import torch
from torch import nn

from turncoat.agents.networks.histories import Histories, Memories, by_time
from turncoat.agents.networks.mlp import CASES
from turncoat.agents.networks.modules import Blueprint, memory_size, remembered, run
from turncoat.agents.networks.sparse import Sparse

Reader = Callable[[Sparse], torch.Tensor]


class ModuleTower:
    """In another process it runs on the CPU.

    Args:
        reader: Given the module, what makes its input of some rows, in place of a plain tensor.
    """

    def __init__(
        self,
        blueprint: Blueprint,
        state: Mapping[str, np.ndarray],
        reader: Callable[[nn.Module], Reader] | None = None,
        device: str = "cpu",
    ) -> None:
        self.blueprint, self.state = blueprint, dict(state)
        self._reader, self._device, self._memories = reader, device, Memories()
        depths = itertools.takewhile(state.__contains__, map("biases.{}".format, itertools.count()))
        self.widths = [state[name].size for name in depths]

    @functools.cached_property
    def module(self) -> nn.Module:
        with torch.random.fork_rng(devices=[]):
            module = self.blueprint.build(self.widths)
        module.load_state_dict({name: torch.tensor(array) for name, array in self.state.items()})
        return module.to(self._device).eval()

    @property
    def remembers(self) -> bool:
        return memory_size(self.module) > 0

    def __call__(
        self, rows: Sparse, histories: Histories | None = None, masks: np.ndarray | None = None
    ) -> np.ndarray:
        return self.outputs(rows, histories, None).cpu().numpy()

    @torch.no_grad()
    def outputs(self, rows: Sparse, histories: Histories | None, masks: np.ndarray | None) -> Any:
        memory, size = [], memory_size(self.module)
        if size:
            states = np.zeros((len(rows.starts), size), np.float32)
            if histories is not None:
                states = (histories.memories or self._memories).after(
                    histories, size, self._advance
                )
            memory = [self._tensor(states)]
        legal = None if masks is None else self._tensor(masks.astype(bool))
        return run(self.module, self._read(rows), legal, *memory)

    @functools.cached_property
    def _read(self) -> Reader:
        if self._reader:
            return self._reader(self.module)
        return lambda rows: self._tensor(rows.dense()[:, : self.blueprint.game.observation_size])

    def _advance(self, tokens: np.ndarray, counts: np.ndarray, states: np.ndarray) -> np.ndarray:
        events = by_time(tokens, counts.cumsum() - counts, counts)
        given = map(self._tensor, (events, states, counts, np.arange(len(counts))))
        return remembered(self.module, *given).cpu().numpy()

    def _tensor(self, array: np.ndarray) -> torch.Tensor:
        return torch.from_numpy(np.ascontiguousarray(array)).to(self._device)

    def tensors(self, prefix: str) -> dict[str, np.ndarray]:
        return {f"{prefix}.{name}": array for name, array in self.state.items()}

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.blueprint, self.state, self._reader)


class WholeActor(ModuleTower):
    """An `ActorCritic`'s logits.

    Attributes:
        trust: Its last output, which is above 0 only while it clones a teacher.
    """

    trust = 0.0

    def __call__(
        self, rows: Sparse, histories: Histories | None = None, masks: np.ndarray | None = None
    ) -> np.ndarray:
        return self.with_values(rows, histories, masks)[0]

    def with_values(
        self, rows: Sparse, histories: Histories | None, masks: np.ndarray | None
    ) -> tuple[np.ndarray, np.ndarray]:
        """With no `masks`, every action is legal."""
        count, actions = len(rows.starts), len(self.blueprint.game.action_names)
        masks = np.ones((count, actions), bool) if masks is None else masks
        logits, values, *_ = self.outputs(rows, histories, masks)
        outputs = np.empty((count, actions + 1), np.float32)
        outputs[:, :-1], outputs[:, -1] = logits.detach().cpu().numpy(), self.trust
        return outputs, values.detach().cpu().numpy()

    def __reduce__(self) -> tuple[Any, ...]:
        return *super().__reduce__(), {"trust": self.trust}


class WholeCritic:
    """The same module's values, as a critic gives them: one for every case, and no belief."""

    def __init__(self, actor: WholeActor) -> None:
        self._actor, self.widths = actor, [2 * CASES]

    @property
    def remembers(self) -> bool:
        return self._actor.remembers

    def __call__(
        self, rows: Sparse, histories: Histories | None = None, masks: np.ndarray | None = None
    ) -> np.ndarray:
        values = torch.from_numpy(self._actor.with_values(rows, histories, masks)[1])
        return np.kron(values.logit(eps=1e-6)[:, None] * torch.tensor([1, 0]), np.ones(CASES))

    def tensors(self, prefix: str) -> dict[str, np.ndarray]:
        return {}
