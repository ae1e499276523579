"""Readying a transformer for dynamic int8, which has one scale for a whole input.

A few channels, and a few pieces such as `[SEP]`, hold values many times larger than the rest, and
would leave those only a step or two. Both changes here leave the fp32 result as it was.
"""

from collections.abc import Callable

import torch
from torch import Tensor, nn


class _EvenLinear(nn.Module):
    """Channels share their range with the weights, as in SmoothQuant (Xiao et al., 2023)."""

    def __init__(self, linear: nn.Linear, peaks: Tensor) -> None:
        super().__init__()
        peaks = peaks.clamp(min=0.1 * peaks.median().item() + 1e-6)
        share = (peaks / linear.weight.abs().amax(dim=0).clamp(min=1e-6)).sqrt()
        self.shrink = nn.Buffer(1 / share)
        self.weight, self.bias = nn.Buffer(linear.weight * share), linear.bias
        # Only the output of a feed-forward block differs much from piece to piece.
        self.scales_rows = linear.in_features > linear.out_features

    def forward(self, states: Tensor) -> Tensor:
        states = states * self.shrink
        if not self.scales_rows:
            return nn.functional.linear(states, self.weight, self.bias)
        peaks = states.abs().amax(dim=-1, keepdim=True).clamp(min=0.1)
        product = nn.functional.linear(states / peaks, self.weight) * peaks
        return product if self.bias is None else product + self.bias


@torch.no_grad()
def even_out(encoder: nn.Module, read_sample: Callable[[], object]) -> None:
    """Replace the linear layers that `read_sample` runs, by the sizes of what they get."""
    peaks: dict[nn.Module, Tensor] = {}

    def note(layer: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        peaks[layer] = inputs[0].abs().flatten(0, -2).amax(dim=0)

    layers = {name: m for name, m in encoder.named_modules() if isinstance(m, nn.Linear)}
    hooks = [layer.register_forward_pre_hook(note) for layer in layers.values()]
    read_sample()
    for hook in hooks:
        hook.remove()
    for name, layer in layers.items():
        if layer in peaks:
            encoder.set_submodule(name, _EvenLinear(layer, peaks[layer]))
