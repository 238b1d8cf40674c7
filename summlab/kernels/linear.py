"""Linear layers for writing with a large model: a step has few rows, which torch's own product does badly."""

import copy
from collections.abc import Callable
from itertools import chain

import torch
from torch import Tensor, nn

from summlab.base.hardware import has_bfloat16
from summlab.kernels import native
from summlab.kernels.cpu import Product

_FEW = 32  # rows, up to which the C++ kernel beats oneDNN
_INT8 = 127


def for_inference(network: nn.Module, precision: str) -> nn.Module:
    """A twin with other linear layers. It shares all else, and in float32 their weights too.

    In a lower precision they give bfloat16, so attention runs in that. Sums between layers stay in float32.
    """
    shared = {id(tensor): tensor for tensor in chain(network.parameters(), network.buffers())}
    twin = copy.deepcopy(network, shared)
    kinds: dict[str, Callable] = {"float32": Float32, "bfloat16": _bfloat16, "int8": Int8}
    for module in list(twin.modules()):
        for name, layer in module.named_children():
            if type(layer) is nn.Linear:
                setattr(module, name, kinds[precision](layer))
    return twin.eval()


class Float32(nn.Module):
    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self.weight = layer.weight
        self.bias = layer.weight.new_zeros(layer.out_features) if layer.bias is None else layer.bias

    def forward(self, x: Tensor) -> Tensor:
        weight, bias, rows = self.weight, self.bias, x.numel() // x.shape[-1]
        if rows <= _FEW and len(weight) >= 4 and (kernel := native.library_for(x)):
            out = x.new_empty(*x.shape[:-1], len(weight))
            native.call(
                kernel.few_rows, (rows, *weight.shape), x.contiguous(), weight.contiguous(), bias, out
            )
            return out
        if x.is_cpu and torch.backends.mkldnn.is_available():  # torch's default, MKL, is slow on AMD's
            return torch.ops.mkldnn._linear_pointwise(x, weight, bias, "none", [], "")
        return nn.functional.linear(x, weight, bias)


def _bfloat16(layer: nn.Linear) -> Product:
    product = Product(layer.weight, layer.bias, torch.bfloat16)
    product.place(layer.weight.device)
    return product


class Int8(nn.Module):
    """Each row of the weights, and of the input, is rounded on a scale of its own."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self.weight, scale = _rounded(layer.weight.detach().float())
        self.scale = scale[:, 0]
        self.gives = torch.bfloat16 if has_bfloat16(scale.device) else torch.float32
        self.bias = torch.zeros_like(self.scale) if layer.bias is None else layer.bias.detach().float()

    def forward(self, x: Tensor) -> Tensor:
        rows, scale = _rounded(x.flatten(0, -2).float())
        out = torch._int_mm(rows, self.weight.T) * scale
        return torch.addcmul(self.bias, out, self.scale, out=out).unflatten(0, x.shape[:-1]).to(self.gives)


def _rounded(rows: Tensor) -> tuple[Tensor, Tensor]:
    scale = rows.abs().amax(1, keepdim=True).clamp_(min=1e-20) / _INT8
    return (rows / scale).round_().to(torch.int8), scale
