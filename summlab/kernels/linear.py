"""Linear layers for writing with a large model: a step has few rows, which torch's own product does badly."""

import copy
import ctypes
from itertools import chain
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from summlab.base.hardware import has_bfloat16
from summlab.kernels import native
from summlab.kernels.cpu import Product, unmap_unchanged

_LARGE = 50_000_000  # weights, from which one summary repays building the kernels and packing the weights
_STORED = torch.float32, torch.float16, torch.bfloat16  # the first three kinds of `linear.cpp`
_BFLOAT16, _INT8 = 3, 4


def twin(network: nn.Module, replaced: dict[int, nn.Module] | None = None) -> Any:
    """A copy in evaluation mode that shares the weights. `replaced` has new modules, by the old ones' ids."""
    shared = {id(tensor): tensor for tensor in chain(network.parameters(), network.buffers())}
    return copy.deepcopy(network, {**shared, **(replaced or {})}).eval()


def for_inference(network: nn.Module, precision: str) -> Any:
    """A float32 network's twin with faster linear layers. Sums between layers stay in float32.

    A lower precision for which the hardware has nothing faster runs in float32.
    """
    weights = list(network.parameters())
    device, large = weights[0].device, sum(map(torch.numel, weights)) >= _LARGE
    if precision == "bfloat16" and not has_bfloat16(device):
        precision = "float32"
    repays = device.type == "cpu" and (large or precision != "float32")
    kernel = native.library(build=True) if repays else None
    packs = kernel and kernel.panel_outputs() and (precision != "bfloat16" or kernel.multiplies_bfloat16())

    def faster(layer: nn.Linear) -> nn.Module:
        if kernel and packs:
            return Packed(layer, precision, kernel)
        if precision != "bfloat16":
            return Product(layer.weight, layer.bias, torch.float32)
        return Product(layer.weight, layer.bias, torch.bfloat16).place(device)

    layers = {id(layer): faster(layer) for layer in network.modules() if type(layer) is nn.Linear}
    if large:
        unmap_unchanged(weights)
    return twin(network, layers)


class Packed(nn.Module):
    """A linear layer in `linear.cpp`, with its own copy of the weights.

    Many float32 checkpoints were trained in 16 bits. Their weights are then kept in 16, which loses nothing
    and halves what a step reads. In int8, each row of the weights and of the input has a scale of its own.
    """

    def __init__(self, layer: nn.Linear, precision: str, kernel: ctypes.CDLL) -> None:
        super().__init__()
        self.weight, self.bias = layer.weight, layer.bias  # some models look at these
        weight, panel = layer.weight.detach(), kernel.panel_outputs()
        terms = weight.new_zeros(3, len(weight))
        terms[0] = 0 if layer.bias is None else layer.bias.detach()
        if precision == "int8":
            terms[1] = weight.abs().amax(1).clamp(min=1e-20) / kernel.largest_int8_weight()
            weight = (weight / terms[1, :, None]).round_()
            terms[2] = weight.sum(1)
            self.kind, weight, cell = _INT8, weight.to(torch.int8), 4
        elif precision == "bfloat16":
            self.kind, weight, cell = _BFLOAT16, weight.bfloat16(), 2
        else:
            exact = (narrow for dtype in _STORED[1:] if torch.equal(narrow := weight.to(dtype), weight))
            weight = next(exact, weight)
            self.kind, cell = _STORED.index(weight.dtype), 1
        outputs, depth = self.sizes = weight.shape
        weight = F.pad(weight, (0, -depth % cell, 0, -outputs % panel))
        self.panels = weight.view(len(weight) // panel, panel, -1, cell).transpose(1, 2).contiguous()
        self.terms = F.pad(terms, (0, -outputs % panel)).view(3, -1, panel).transpose(0, 1).contiguous()
        self.kernel = kernel.linear

    def forward(self, x: Tensor) -> Tensor:
        x = x.float().contiguous()
        out = x.new_empty(*x.shape[:-1], self.sizes[0])
        sizes = self.kind, x.numel() // self.sizes[1], *self.sizes
        native.call(self.kernel, sizes, x, self.panels, self.terms, out)
        return out
