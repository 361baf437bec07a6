"""Muon's step for a matrix: its momentum, with every singular value brought close to 1.

`torch.optim.Muon` takes only whole parameters, and works in bfloat16, which most CPUs emulate. The
coefficients and the scale are its defaults, with `match_rms_adamw`.
"""

import torch

COEFFICIENTS = 3.4445, -4.7750, 2.0315
ITERATIONS = 5
ADAMS_RMS = 0.2
"""About the size of an entry of Adam's step, so that one learning rate suits both."""


def muon_step(momentum: torch.Tensor) -> torch.Tensor:
    """By the Newton-Schulz iteration, on the smaller Gram matrix so that it is quick."""
    if len(momentum) < momentum.shape[1]:
        return muon_step(momentum.T).T.contiguous()
    unit = momentum / momentum.norm().clamp(min=1e-12)
    gram, product, (a, b, c) = unit.T @ unit, None, COEFFICIENTS
    for left in reversed(range(ITERATIONS)):
        factor = torch.addmm(gram, gram, gram, beta=b, alpha=c)
        factor.diagonal().add_(a)
        product = factor if product is None else product @ factor
        gram = factor @ gram @ factor if left else gram
    return unit @ (product * (ADAMS_RMS * len(momentum) ** 0.5))
