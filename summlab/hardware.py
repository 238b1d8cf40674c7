"""Which device and precision to run in, and how to get the most from a CPU."""

import ctypes
import os
import platform
from contextlib import AbstractContextManager, nullcontext

import torch
from torch import Tensor, nn

from summlab.errors import SummlabError

Device = str | torch.device | None
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
# Enough rows that a product is bound by arithmetic, not by fetching its weights.
ROWS = 256


def choose_device(device: Device) -> torch.device:
    """The named device, or the best one present."""
    if device is None:
        device = "cuda" if torch.cuda.is_available() else "mps" if torch.mps.is_available() else "cpu"
    try:
        return torch.empty(0, device=device).device
    except (RuntimeError, AssertionError, ImportError):
        raise SummlabError(
            f"torch has no device '{device}' here; use cpu, or leave the device out."
        ) from None


def has_bfloat16(device: torch.device) -> bool:
    """Whether the hardware multiplies in bfloat16. Emulating it is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()


def plain() -> bool:
    """Whether the user has asked for torch's own operations only: none of our kernels, and no CUDA graphs."""
    return os.environ.get("SUMMLAB_PLAIN", "").strip().lower() not in ("", "0", "false", "no", "off")


def outside_cuda_autocast(tensor: Tensor) -> AbstractContextManager:
    """For an LSTM or a GRU, which CUDA's autocast runs in float16, where unscaled gradients underflow."""
    return torch.autocast("cuda", enabled=False) if tensor.is_cuda else nullcontext()


def keep_freed_memory() -> None:
    """Have glibc reuse large blocks. It would give each back, for every step to fault in again."""
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_THRESHOLD, 32 * 2**20)  # the most that it allows
        libc.mallopt(_M_TRIM_THRESHOLD, 2**30)


class Product(nn.Module):
    """x W + b in one precision. On a CPU, W is laid out for oneDNN once rather than at every call."""

    def __init__(self, weight: Tensor, bias: Tensor | None, dtype: torch.dtype) -> None:
        super().__init__()
        self.weight = weight.detach().to(dtype)
        self.bias = None if bias is None else bias.detach().to(dtype)

    def place(self, device: torch.device) -> None:
        self.weight = self.weight.to_dense().to(device)
        self.bias = None if self.bias is None else self.bias.to(device)
        if (
            device.type == "cpu"
            and torch.backends.mkldnn.is_available()
            and (self.weight.dtype == torch.float32 or torch.ops.mkldnn._is_mkldnn_bf16_supported())
        ):
            self.weight = torch.ops.mkldnn._reorder_linear_weight(self.weight, ROWS)

    def forward(self, x: Tensor) -> Tensor:
        x = x.to(self.weight.dtype)
        if self.weight.is_mkldnn:
            return torch.ops.mkldnn._linear_pointwise(x, self.weight, self.bias, "none", [], "")
        return nn.functional.linear(x, self.weight, self.bias)
