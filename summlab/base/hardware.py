"""Which device and precision to run in."""

import logging
import os
from contextlib import AbstractContextManager, nullcontext
from functools import cache

import torch
from torch import Tensor

from summlab.base.errors import SummlabError
from summlab.base.threads import share_cores

Device = str | torch.device | None


def choose_device(device: Device) -> torch.device:
    """The named device, or the best one that works."""
    share_cores()
    if device is None:
        return _best_device()
    try:
        probe = torch.ones(1, device=device)
        probe.add(1).item()  # a GPU that this torch has no kernels for can still allocate
    except (RuntimeError, AssertionError, ImportError) as error:
        cause = str(error).strip().partition("\n")[0][:120]
        raise SummlabError(f"torch has no device '{device}' that works here ({cause}); use cpu.") from None
    return probe.device


@cache
def _best_device() -> torch.device:
    try:
        if torch.cuda.is_available():
            rank = os.environ.get("LOCAL_RANK")  # a launcher gives each of its processes one, and so a GPU
            return choose_device(f"cuda:{rank}" if rank else "cuda")
        return choose_device("mps" if torch.mps.is_available() else "cpu")
    except SummlabError as error:
        logging.getLogger(__name__).warning("Running on the CPU, as %s", str(error).replace("; use cpu", ""))
        return torch.device("cpu")


def forget_shapes(device: torch.device) -> None:
    """MPS keeps a compiled graph and buffers for every shape that it has seen."""
    if device.type == "mps":
        torch.mps.empty_cache()


def has_bfloat16(device: torch.device) -> bool:
    """Whether the hardware multiplies in bfloat16. Emulating it is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    native = device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
    return native and torch.ops.mkldnn._is_mkldnn_bf16_supported()  # ONEDNN_MAX_CPU_ISA can forbid it


def recurrent_autocast(tensor: Tensor) -> AbstractContextManager:
    """Leave autocast on for an LSTM or a GRU only on a CPU that has bfloat16.

    On other CPUs oneDNN's LSTM fails. CUDA runs them in float16, where unscaled gradients underflow.
    """
    suits = tensor.is_cpu and has_bfloat16(tensor.device)
    return nullcontext() if suits else torch.autocast(tensor.device.type, enabled=False)
