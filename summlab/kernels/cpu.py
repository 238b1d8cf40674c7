"""Getting the most from a CPU with torch's own operations."""

import mmap
import platform
from collections.abc import Sequence
from ctypes import CDLL, c_size_t

import psutil
import torch
from torch import Tensor, nn

from summlab.base.hardware import has_bfloat16

_HAS_ONEDNN = torch.backends.mkldnn.is_available()
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
# Enough rows that a product is bound by arithmetic, not by fetching its weights.
ROWS = 256


def keep_freed_memory() -> None:
    """Have glibc reuse large blocks. It would give each back, for every step to fault in again."""
    if platform.libc_ver()[0] == "glibc":
        libc = CDLL(None)
        libc.mallopt(_M_MMAP_THRESHOLD, 32 * 2**20)  # the most that it allows
        libc.mallopt(_M_TRIM_THRESHOLD, 2**30)


def unmap_unchanged(weights: Sequence[Tensor]) -> None:
    """Free the memory of weights that are mapped from a file. Linux reads them again if they are used."""
    for region in psutil.Process().memory_maps(grouped=False) if platform.system() == "Linux" else ():
        start, end = (int(address, 16) for address in region.addr.split("-"))
        unchanged = region.path.startswith("/") and not region.anonymous and not region.swap
        if unchanged and any(start <= weight.data_ptr() < end for weight in weights):
            CDLL(None).madvise(c_size_t(start), c_size_t(end - start), mmap.MADV_DONTNEED)


class Product(nn.Module):
    """x W + b in one precision. On a CPU, `place` lays W out for oneDNN once rather than at every call."""

    def __init__(self, weight: Tensor, bias: Tensor | None, dtype: torch.dtype) -> None:
        super().__init__()
        self.weight = weight.detach().to(dtype)
        self.bias = None if bias is None else bias.detach().to(dtype)

    def place(self, device: torch.device) -> "Product":
        self.weight = self.weight.to_dense().to(device)
        self.bias = None if self.bias is None else self.bias.to(device)
        supported = self.weight.dtype == torch.float32 or has_bfloat16(device)
        if device.type == "cpu" and _HAS_ONEDNN and supported:
            self.weight = torch.ops.mkldnn._reorder_linear_weight(self.weight, ROWS)
        return self

    def forward(self, x: Tensor) -> Tensor:
        x = x.to(self.weight.dtype)
        # torch's default for float32, MKL, is slow on AMD's processors.
        if self.weight.is_mkldnn or (x.is_cpu and x.dtype == torch.float32 and _HAS_ONEDNN):
            return torch.ops.mkldnn._linear_pointwise(x, self.weight, self.bias, "none", [], "")
        return nn.functional.linear(x, self.weight, self.bias)
