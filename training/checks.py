"""Finding out, before a run starts, whether its device and its network work, and by what means."""

import random
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import torch
from stable_baselines3.common.utils import get_device
from torch import nn

from turncoat.agents.generators import repeatable
from turncoat.agents.networks.export import exported
from turncoat.agents.networks.histories import Sequences
from turncoat.agents.networks.module_tower import ModuleTower, WholeActor
from turncoat.agents.networks.modules import Blueprint, arrays_of, check_result
from turncoat.agents.networks.sparse import OutputIndex, Sparse
from turncoat.core.cores import ONE_CORE
from turncoat.core.engine import MAX_PLAYERS
from turncoat.errors import InputError
from turncoat.training import losses, sample
from turncoat.training.experience import Choices, Inputs
from turncoat.training.trainable import Trainable

CPU = torch.device("cpu")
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


class Findings(NamedTuple):
    """About a kind of module.

    Attributes:
        stateless: Whether a pass changes nothing and draws nothing, so that threads can share one.
        exports: Whether the towers that need no torch give its outputs.
        backend: The fastest that gives its outputs and gradients.
    """

    stateless: bool
    exports: bool
    backend: Callable[[nn.Module, torch.device], Trainable]


def examine(blueprint: Blueprint, widths: list[int], built_in: bool, sparse: bool) -> Findings:
    """Do all that a run will to a spare module, on real observations, and refuse a faulty one."""
    with repeatable(0, 1):
        trial = _Trial(blueprint, widths)
        trial.check_results()
        trial.scramble()
        trial.check_independence()
        stateless = trial.is_stateless()
        exports = built_in and stateless and trial.plays_alike(exported)
        backend: Any = Trainable
        if sparse and not built_in:
            from turncoat.training.sparse.linear import SparseLinear as backend
        elif sparse and exports and not trial.tower().remembers:
            from turncoat.training.sparse.mlp import SparseMlp as backend
        return Findings(stateless, exports, backend if trial.learns_alike(backend) else Trainable)


class _Trial:
    """Each sampled row comes twice: having seen half of its events, and having seen all."""

    def __init__(self, blueprint: Blueprint, widths: list[int]) -> None:
        self.blueprint, self.widths = blueprint, widths
        self.module: Any = blueprint.build(widths)
        self.plain = Trainable(self.module, CPU)
        self.rows, self.masks, whole = sample.moment(blueprint.game, ROWS)
        self.histories = whole._replace(counts=whole.counts // 2), whole
        starts = np.tile(whole.counts.cumsum() - whole.counts, 2)
        ends = starts + np.hstack([each.counts for each in self.histories])
        events = Sequences(starts, ends, whole.tokens())
        self.inputs = Inputs(self.rows.rows(np.tile(np.arange(ROWS), 2)), events)

    def tower(self) -> ModuleTower:
        kind = WholeActor if self.blueprint.whole else ModuleTower
        return kind(self.blueprint, arrays_of(self.module.state_dict()))

    def outputs(self, rows: Any = slice(None), network: Trainable | None = None) -> torch.Tensor:
        """As training works them out. For an `ActorCritic`, the legal logits and then the value."""
        network, inputs = network or self.plain, self.inputs.rows(rows)
        if not self.blueprint.whole:
            every = np.tile(np.arange(self.widths[-1]), (len(inputs.observations.starts), 1))
            choices = Choices(OutputIndex.of_table(every))
            return network.outputs(network.weights(inputs), inputs, choices)
        masks = torch.from_numpy(np.tile(self.masks, (2, 1))[rows])
        logits, values, *_ = self.last = network.run(inputs, masks)
        return torch.cat([logits.where(masks, 0), values[:, None]], dim=1)

    def check_results(self) -> None:
        self.module.eval()
        if not all(self.outputs(slice(count)).isfinite().all() for count in (ROWS, 1)):
            raise InputError("forward gave NaN or infinity")
        self.module.train()
        total = self.outputs(slice(ROWS)).sum()
        if self.blueprint.whole:
            zeros, actions = np.zeros((ROWS, MAX_PLAYERS), np.float32), self.masks.argmax(axis=1)
            arrays = self.rows.dense(), self.masks, actions, zeros[:, 0], zeros[:, 0], zeros
            batch = losses.Decisions(*map(torch.from_numpy, arrays))
            if (own := self.module.loss(self.last, batch)) is not None:
                check_result(own, (), "loss")
                total = total + own
        total.backward()  # type: ignore[no-untyped-call]

    @torch.no_grad()
    def scramble(self) -> None:
        """A new network's outputs are nearly 0 whatever it does, and would hide any difference."""
        for parameter in self.module.parameters():
            parameter += torch.randn(parameter.shape) / max(parameter.shape, default=1) ** 0.5
        if not self.blueprint.whole and "gain" in (buffers := dict(self.module.named_buffers())):
            buffers["mean"].uniform_(0, 0.5)
            buffers["gain"].uniform_(1, 20)

    @torch.no_grad()
    def check_independence(self) -> None:
        self.module.eval()
        with repeatable(0, 1):
            among_others = self.outputs(np.arange(ROWS, 2 * ROWS))[0]
        with repeatable(0, 1):
            among_copies = self.outputs(np.full(ROWS, ROWS))[0]
        if not _close(among_others, among_copies):
            raise InputError(
                "a row's results depend on the other rows of its batch, which are other seats' and "
                "games'; for attention over a row's parts, set batch_first=True"
            )
        if self.tower().remembers and not self.plays_alike(lambda _: self.tower()):
            raise InputError(
                "remember should give the same states for events in one run or in several, and no "
                "state should depend on a later event"
            )

    @torch.no_grad()
    def plays_alike(self, tower_of: Callable[[Any], Any]) -> bool:
        tower, found = tower_of(arrays_of(self.module.eval().state_dict())), []
        for histories in self.histories:
            rows = Sparse.of_values(self.rows.dense())
            outputs = tower(rows, histories, self.masks)
            found.append(outputs[:, :-1] * self.masks if self.blueprint.whole else outputs)
        played = torch.from_numpy(np.nan_to_num(np.vstack(found)))
        return _close(played, self.outputs()[:, : played.shape[1]])

    def is_stateless(self) -> bool:
        def state() -> tuple[list[Any], Any]:
            kept = [value for each in self.module.modules() for value in vars(each).values()]
            numbers = [*self.module.buffers(), torch.get_rng_state()]
            drawn = random.getstate(), repr(np.random.get_state())
            return kept, (list(map(id, kept)), [t.numpy().tobytes() for t in numbers], drawn)

        self.module.train()
        before = state()
        self.outputs()
        return state()[1] == before[1]

    def learns_alike(self, backend: Callable[[nn.Module, torch.device], Trainable]) -> bool:
        found = []
        for network in (self.plain, backend(self.module.eval(), CPU)):
            with repeatable(0, 1):
                outputs = self.outputs(network=network)
                terms = {"loss": (outputs * torch.randn(outputs.shape)).sum()}
            network.backward(self.inputs, lambda *_, own=terms: own, [np.arange(1)], [1], ONE_CORE)
            found.append([outputs, *(p.grad for p in network.parameters if p.grad is not None)])
        return len(found[0]) == len(found[1]) and all(map(_close, *found))


def _close(ours: torch.Tensor, theirs: torch.Tensor) -> bool:
    margin = 1e-4 * theirs.nan_to_num().abs().max().item() + 1e-6
    return ours.shape == theirs.shape and ours.allclose(theirs, 0, margin, equal_nan=True)
