"""Trains a small classifier through the kernels of soft_threshold.cu. Run it with cu2python."""

import sys
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.utils.cpp_extension import load

kernels = load("soft_threshold", [str(Path(__file__).with_name("soft_threshold.cu"))])


class SoftThresholdFunction(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, x: Tensor, threshold: Tensor) -> Tensor:
        context.save_for_backward(x, threshold)
        return kernels.forward(x, threshold)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> Any:
        return kernels.backward(gradient, *context.saved_tensors)


class SoftThreshold(nn.Module):
    def __init__(self, features: int) -> None:
        super().__init__()
        self.log_threshold = nn.Parameter(torch.zeros(features))

    def forward(self, x: Tensor) -> Tensor:
        return SoftThresholdFunction.apply(x, self.log_threshold.exp())


def make_batch(size: int) -> tuple[Tensor, Tensor]:
    """Points in the plane, and whether each lies outside a circle, which no line can tell."""
    points = torch.randn(size, 2, device="cuda")
    return points, (points.norm(dim=1) > 1.2).long()


def main() -> None:
    torch.manual_seed(0)
    x = torch.randn(3, 5, device="cuda", dtype=torch.double, requires_grad=True)
    threshold = torch.linspace(0.5, 2, 5, device="cuda", dtype=torch.double, requires_grad=True)
    torch.autograd.gradcheck(SoftThresholdFunction.apply, (x, threshold))

    model = nn.Sequential(nn.Linear(2, 64), SoftThreshold(64), nn.Linear(64, 2)).cuda()
    optimiser = torch.optim.Adam(model.parameters(), lr=0.02)
    for step in range(201):
        points, labels = make_batch(256)
        loss = nn.functional.cross_entropy(model(points), labels)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        if step % 50 == 0:
            print(f"step {step:3}: loss {loss.item():.3f}")

    points, labels = make_batch(2000)
    accuracy = (model(points).argmax(dim=1) == labels).float().mean().item()
    print(f"accuracy on new points: {accuracy:.1%}")
    sys.exit(accuracy < 0.9)


if __name__ == "__main__":
    main()
