"""The training loop that all the networks share."""

import logging
from collections.abc import Callable

import torch
from torch import Tensor, nn

_LOG = logging.getLogger(__name__)


def optimise(network: nn.Module, losses: Callable[[], dict[str, Tensor]], steps: int) -> None:
    """Minimises the sum of `losses()`, which draws a new batch each time."""
    network.train().to(memory_format=torch.channels_last)
    # Muon learns far more from each batch than Adam does, but takes only matrices.
    kernels = [
        module.weight
        for module in network.modules()
        if isinstance(module, nn.Conv2d) and module.bias is None
    ]
    matrices = [nn.Parameter(_as_matrix(kernel.data)) for kernel in kernels]
    others = [p for p in network.parameters() if not any(p is kernel for kernel in kernels)]
    optimisers = (
        torch.optim.Muon(matrices, lr=0.012, weight_decay=0.03),
        torch.optim.AdamW(others, lr=0.005, betas=(0.9, 0.99), weight_decay=0.0),
    )
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda step: min((step + 1) / 40, 1, 1.25 * (1 - step / steps) + 0.005)
        )
        for optimiser in optimisers
    ]
    has_bfloat16 = torch.cpu._is_avx512_bf16_supported()
    running: dict[str, float] = {}
    for step in range(1, steps + 1):
        network.zero_grad()
        with torch.autocast("cpu", enabled=has_bfloat16):
            parts = losses()
        sum(parts.values()).backward()
        for matrix, kernel in zip(matrices, kernels, strict=True):
            matrix.grad = _as_matrix(kernel.grad)
        for optimiser, schedule in zip(optimisers, schedules, strict=True):
            optimiser.step()
            schedule.step()
        for name, value in parts.items():
            running[name] = 0.98 * running.get(name, value.item()) + 0.02 * value.item()
        if step % max(steps // 10, 1) == 0:
            report = ", ".join(f"{name} {value:.3f}" for name, value in running.items())
            _LOG.info("step %d of %d: %s", step, steps, report)
    network.eval()


def _as_matrix(kernel: Tensor) -> Tensor:
    """A view of a channels-last kernel, so that updating one updates the other."""
    return kernel.permute(0, 2, 3, 1).view(len(kernel), -1)
