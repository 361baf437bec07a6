import pytest
import torch

from turncoat.training.networks.muon import muon_step


@pytest.mark.skipif(not hasattr(torch.optim, "Muon"), reason="this torch has no Muon")
@pytest.mark.parametrize("shape", [(96, 32), (32, 96), (32, 32)])
def test_a_step_is_that_of_torchs_muon(shape):
    weights = torch.nn.Parameter(torch.zeros(shape))
    weights.grad = torch.randn(shape, generator=torch.Generator().manual_seed(0))
    ours = muon_step(weights.grad.clone())
    torch.optim.Muon([weights], lr=1, weight_decay=0, adjust_lr_fn="match_rms_adamw").step()
    assert (ours + weights.detach()).norm() < 0.05 * ours.norm()  # Torch's rounds to bfloat16.


def test_no_momentum_gives_no_step():
    assert not muon_step(torch.zeros(8, 4)).any()
