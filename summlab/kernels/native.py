"""Build and load the C++ kernels. They use no torch headers, so they compile in a few seconds."""

import ctypes
import hashlib
import logging
import os
import platform
import shutil
import subprocess
from collections.abc import Callable
from functools import cache
from pathlib import Path

import torch
from torch import Tensor

from summlab.base.files import atomic
from summlab.base.folders import cache_dir

log = logging.getLogger(__name__)
_SOURCES = sorted(Path(__file__).parent.glob("*.cpp"))
_HEADERS = sorted(Path(__file__).parent.glob("*.h"))
# Not -ffinite-math-only: it lets the kernel turn a NaN into a number, and so hide a broken weight.
_FLAGS = ["-O3", "-std=c++17", "-march=native", "-fno-math-errno", "-fno-trapping-math", "-shared", "-fPIC"]
if platform.machine() == "x86_64":
    _FLAGS.append("-mprefer-vector-width=512")  # compilers stop at 256 bits unless asked
    if torch.backends.cpu.get_cpu_capability() != "AVX512":
        _FLAGS.append("-mno-avx512f")  # so that ATEN_CPU_CAPABILITY limits these kernels as it does torch's
_kernels: dict[str, ctypes.CDLL | None] = {}  # by compiler; None once it is known that there will be none


def plain() -> bool:
    """Whether the user has asked for torch's own operations only, and none of our kernels."""
    return os.environ.get("SUMMLAB_PLAIN", "").strip().lower() not in ("", "0", "false", "no", "off")


def library(build: bool = False) -> ctypes.CDLL | None:
    """The kernels, if this machine has them. Only a long job should ask to `build` them."""
    if plain():
        return None
    name = os.environ.get("CXX", "c++")
    if name not in _kernels:
        try:
            compiler = shutil.which(name)
            if compiler and not _path(compiler).exists():
                if not build:
                    return None
                _compile(compiler)
            _kernels[name] = ctypes.CDLL(str(_path(compiler))) if compiler else None
        except (subprocess.CalledProcessError, OSError) as error:
            log.warning("The C++ kernels did not build or load; attention runs in torch (%s).", error)
            _kernels[name] = None
    return _kernels[name]


@cache
def _path(compiler: str) -> Path:
    # -march=native ties the file to a processor, and a cache folder may be shared between machines.
    machine = platform.node(), platform.machine(), torch.backends.cpu.get_cpu_capability()
    code = b"".join(path.read_bytes() for path in (*_SOURCES, *_HEADERS))
    key = hashlib.sha256(code + repr((compiler, _FLAGS, machine)).encode()).hexdigest()
    return cache_dir("kernels") / f"kernels-{key[:16]}.so"


def _compile(compiler: str) -> None:
    # Elsewhere than Linux a second OpenMP runtime beside torch's aborts the process, so one thread it is.
    openmp = "-fopenmp" if platform.system() == "Linux" else "-fopenmp-simd"
    with atomic(_path(compiler)) as scratch:
        subprocess.run([compiler, *_FLAGS, openmp, *_SOURCES, "-o", scratch], check=True, capture_output=True)


def library_for(tensor: Tensor) -> ctypes.CDLL | None:
    """The kernels, if they are built and can read this tensor."""
    return library() if tensor.device.type == "cpu" and tensor.dtype == torch.float32 else None


def call(function: Callable[..., object], sizes: tuple[int, ...], *arrays: Tensor) -> None:
    """Call a kernel on contiguous CPU tensors, with torch's number of threads."""
    numbers = map(ctypes.c_int64, (torch.get_num_threads(), *sizes))
    function(*numbers, *(ctypes.c_void_p(array.data_ptr()) for array in arrays))
