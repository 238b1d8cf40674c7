"""Sharing the processor with other programs.

Between operations, torch's OpenMP threads spin for some milliseconds. That is quickest on an idle machine.
On a busy one, a spinning thread holds the core that its partner is waiting for, and small operations take
ten times as long. GNU OpenMP spins only briefly while it manages more threads than there are cores (see
GOMP_SPINCOUNT in its manual), so for as long as the cores are crowded it is given a team that sleeps.
The number of working threads stays the same, and so does every result.
"""

import ctypes
import os
import sys
import time
from collections.abc import Iterator
from functools import cache
from itertools import groupby, pairwise
from threading import Thread

import psutil
import torch

_SECONDS = 0.25  # between looks
_SLACK = 0.3  # of a core, which other programs may take from the working threads


@cache
def share_cores() -> None:
    """From now on, spin only while there are cores to spare."""
    if sys.platform != "linux" or {"OMP_WAIT_POLICY", "GOMP_SPINCOUNT"} & os.environ.keys():
        return
    cores, threads = os.sched_getaffinity(0), torch.get_num_threads()
    if threads > 1 and hasattr(ctypes.CDLL(None), "GOMP_parallel"):
        crowded = (load > len(cores) - threads + _SLACK for load in others_load(cores))
        Thread(target=give_way, args=(crowded, len(cores)), name="summlab-cores", daemon=True).start()


def others_load(cores: set[int]) -> Iterator[float]:
    """How many of these cores other processes kept busy, in each short while from now on."""

    def readings() -> Iterator[tuple[float, float]]:
        while True:
            times = [each for core, each in enumerate(psutil.cpu_times(percpu=True)) if core in cores]
            yield time.monotonic(), sum(t.user + t.nice + t.system for t in times) - time.process_time()
            time.sleep(_SECONDS)

    return ((used - before) / (now - then) for (then, before), (now, used) in pairwise(readings()))


def give_way(crowded: Iterator[bool], cores: int) -> None:
    """Keep a sleeping team through each stretch of true values. It ends with the thread that began it."""
    library = ctypes.CDLL(None)
    for is_crowded, stretch in groupby(crowded):
        holder = Thread(target=_hold, args=(library, cores + 1 if is_crowded else 1, stretch), daemon=True)
        holder.start()
        holder.join()


def _hold(library: ctypes.CDLL, size: int, stretch: Iterator[bool]) -> None:
    library.GOMP_parallel(library.free, None, size, 0)  # each member frees nothing
    for _ in stretch:
        pass
