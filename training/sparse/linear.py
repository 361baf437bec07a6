"""Observations for a user's network, which stay sparse if a `Linear` layer is all that reads them.

That layer is most of an MLP's arithmetic. Any other operation gets the ordinary tensor, which is
made when it is first needed, and from then on is the only one used.
"""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
import torch
from torch.nn import functional
from torch.utils._pytree import tree_map_only

from turncoat.agents.networks.sparse import Sparse, Term
from turncoat.agents.networks.stack import Layer, Stack, new_lines
from turncoat.compiler.native import call
from turncoat.compiler.records import dtype
from turncoat.compiler.simd import LANES
from turncoat.training.sparse.products import BUCKET, add_linear_gradient
from turncoat.training.trainable import Trainable

Packer = Callable[[torch.Tensor, torch.Tensor | None, np.ndarray], Stack]

_TENSOR: Any = torch.Tensor
_NEED_NO_VALUES = {
    *(getattr(_TENSOR, name).__get__ for name in ("shape", "ndim", "dtype", "device")),
    *(getattr(_TENSOR, name) for name in ("__len__", "size", "dim", "flatten", "float")),
}


def packed(weight: torch.Tensor, bias: torch.Tensor | None, base: np.ndarray) -> Stack:
    """A `Linear` layer, for rows' terms alone: their `base` goes into its bias."""
    matrix = weight.detach()
    shift = functional.linear(torch.tensor(base), matrix, bias if bias is None else bias.detach())
    if more := -len(matrix) % LANES:
        matrix, shift = functional.pad(matrix, (0, 0, 0, more)), functional.pad(shift, (0, more))
    return Stack.of([Layer(matrix.numpy().T, shift.numpy())])


def _product(rows: Sparse, stack: Stack, width: int) -> torch.Tensor:
    outputs = stack.outputs(Sparse(np.zeros(len(rows.base), np.float32), *rows[1:]))
    return torch.from_numpy(np.ascontiguousarray(outputs[:, :width]))


class _Linear(torch.autograd.Function):
    @staticmethod
    def forward(
        context: Any, weight: torch.Tensor, bias: torch.Tensor | None, rows: Sparse, stack: Stack
    ) -> Any:
        context.rows, context.stack, context.biased = rows, stack, bias is not None
        return _product(rows, stack, len(weight))

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(context: Any, *gradients: torch.Tensor) -> Any:
        rows, stack, width = context.rows, context.stack, gradients[0].shape[1]
        given = functional.pad(gradients[0], (0, -width % LANES)) if width % LANES else gradients[0]
        inputs, found = len(rows.base), new_lines(len(stack.lines))
        found.fill(0)
        sorting = np.empty(inputs, np.int64), np.empty(inputs * BUCKET, dtype(Term))
        lines = given.contiguous().numpy().reshape(-1, LANES)
        call(add_linear_gradient, *rows.arrays(), lines, stack.room(), *sorting, found)
        tiles = found.reshape(-1, inputs + 1, LANES).swapaxes(1, 2)
        weights = torch.from_numpy(tiles[..., :-1].copy().reshape(-1, inputs)[:width])
        bias = torch.from_numpy(tiles[..., -1].flatten()[:width])
        weights.addr_(bias, torch.tensor(rows.base))
        return weights, bias if context.biased else None, None, None


class SparseInput(torch.Tensor):
    """A tensor of these rows. `pack` is `packed`, or something that remembers its results."""

    _rows: Sparse
    _pack: Packer
    _dense: torch.Tensor | None

    def __new__(cls, rows: Sparse, pack: Packer = packed) -> Self:
        shape = len(rows.starts), len(rows.base)
        tensor: Self = _TENSOR._make_wrapper_subclass(cls, shape, dtype=torch.float32, device="cpu")
        tensor._rows, tensor._pack, tensor._dense = rows, pack, None
        return tensor

    def _ordinary(self) -> torch.Tensor:
        if self._dense is None:
            self._dense = torch.from_numpy(self._rows.dense())
        return self._dense

    def _suits(self, weight: Any, bias: Any) -> bool:
        """Whether `linear` may skip zeros. If not, torch works it out or says what is wrong."""
        plain = all(
            type(each) in (torch.Tensor, torch.nn.Parameter)
            and (each.dtype, each.layout, each.is_cpu) == (torch.float32, torch.strided, True)
            for each in ([weight] if bias is None else [weight, bias])
        )
        return (
            plain
            and self._dense is None
            and weight.shape[1:] == self._rows.base.shape
            and weight.shape[0] > 0
            and (bias is None or bias.shape == weight.shape[:1])
            and not torch.is_autocast_enabled("cpu")
        )

    @classmethod
    def __torch_function__(cls, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func is functional.linear and len(args) == 3 and isinstance(args[0], cls):
            values, weight, bias = args
            if values._suits(weight, bias):
                stack = values._pack(weight, bias, values._rows.base)
                if not torch.is_grad_enabled():
                    return _product(values._rows, stack, weight.shape[0])
                return _Linear.apply(weight, bias, values._rows, stack)  # type: ignore[no-untyped-call]
        if func in _NEED_NO_VALUES:
            with torch._C.DisableTorchFunctionSubclass():
                return func(*args, **(kwargs or {}))
        return cls.__torch_dispatch__(func, types, args, kwargs)

    @classmethod
    def __torch_dispatch__(cls, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:  # type: ignore[override]
        args, kwargs = tree_map_only(cls, cls._ordinary, (args, kwargs or {}))
        return func(*args, **kwargs)


def _reader(module: torch.nn.Module) -> Callable[[Sparse], torch.Tensor]:
    """For a module whose parameters never change, so that each is packed once."""
    lasting = {id(None), *map(id, module.parameters())}
    known: dict[tuple[int, int, bytes], Stack] = {}

    def pack(weight: torch.Tensor, bias: torch.Tensor | None, base: np.ndarray) -> Stack:
        if not {id(weight), id(bias)} <= lasting:
            return packed(weight, bias, base)
        if (key := (id(weight), id(bias), base.tobytes())) not in known:
            known[key] = packed(weight, bias, base)
        return known[key]

    return lambda rows: SparseInput(rows, pack)


class SparseLinear(Trainable):
    reader = staticmethod(_reader)

    def read(self, rows: Sparse) -> torch.Tensor:
        return SparseInput(rows)
