"""Muon's step for a matrix: its momentum, with every singular value brought close to 1.

`torch.optim.Muon` takes only whole parameters, and the sparse back end packs its layers into one.
The coefficients and the scale are that class's, with `match_rms_adamw`. Its bfloat16 is not used,
since a processor without that arithmetic takes many times as long.
"""

import torch

COEFFICIENTS = 3.4445, -4.7750, 2.0315
ITERATIONS = 5
ADAMS_RMS = 0.2
"""About the size of an entry of Adam's step, so that one learning rate suits both."""


def muon_step(momentum: torch.Tensor) -> torch.Tensor:
    """By the Newton-Schulz iteration."""
    if len(momentum) < momentum.shape[1]:
        return muon_step(momentum.T).T.contiguous()
    step, (a, b, c) = momentum / momentum.norm().clamp(min=1e-12), COEFFICIENTS
    for _ in range(ITERATIONS):
        gram = step.T @ step
        step = torch.addmm(step, step, torch.addmm(gram, gram, gram, beta=b, alpha=c), beta=a)
    return step.mul_(ADAMS_RMS * len(momentum) ** 0.5)
