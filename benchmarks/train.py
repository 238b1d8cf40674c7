"""One training step of `pointer-paper` with coverage: batching, both passes, clipping and Adagrad."""

import tempfile
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import torch

from benchmarks.paper import PAPER, SOURCE, TARGET, Workload, build_kernel
from benchmarks.timing import Work, figures, take_turns
from summlab.base.hardware import choose_device
from summlab.kernels.cpu import keep_freed_memory
from summlab.models.batch import Example
from summlab.training.checkpoint import Folder
from summlab.training.distributed import Processes
from summlab.training.loop import Trainer, uses_bfloat16
from summlab.training.settings import Stage

TRAINING = PAPER.training
MOST_ERROR = {"float32": 1e-3, "bfloat16": 0.01}


def run(quick: bool, data: Path, device: str) -> dict:
    """Both sides train on one batch from the same weights, so their losses agree only if their updates do."""
    precision = "bfloat16" if uses_bfloat16(TRAINING, choose_device(device)) else "float32"
    workload, kernel = Workload.of(data, TRAINING.batch, device), build_kernel(device)
    sides = {"baseline": partial(_plain, workload), "summlab": partial(_ours, workload)}
    # On CUDA the first steps load kernels, and the median must fall after them.
    timed = take_turns(sides, 20 if device.startswith("cuda") else 3 if quick else 10, device)
    # Later steps drift apart by rounding alone.
    ours, plain = (np.array(timed[name].answers[:4]) for name in ("summlab", "baseline"))
    np.testing.assert_allclose(ours, plain, rtol=MOST_ERROR[precision], err_msg="The losses differ.")
    return {
        "pairs": len(workload.sources),
        "source_tokens": max(map(len, workload.sources)),
        "target_tokens": min(TARGET, max(map(len, workload.targets))),
        "precision": precision,
        **kernel,
        "loss_relative_error": float(abs(ours / plain - 1).max()),
        **figures(timed, device),
    }


def _plain(workload: Workload) -> Work:
    model = workload.reference()
    optimizer = torch.optim.Adagrad(
        model.parameters(), TRAINING.learning_rate, initial_accumulator_value=TRAINING.accumulator
    )

    def step(_: bool) -> float:
        optimizer.zero_grad()
        loss = model.loss(workload.sources, workload.targets, TARGET, 1.0)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), TRAINING.clip or np.inf)
        optimizer.step()
        return loss.item()

    return step


def _ours(workload: Workload) -> Work:
    """The trainer's own step."""
    keep_freed_memory()
    build_kernel(workload.device)
    pairs = zip(workload.sources, workload.targets, strict=True)
    examples = [Example(source, [0], target) for source, target in pairs]
    batches: Any = SimpleNamespace(data=examples, at=lambda _: range(len(examples)))
    with tempfile.TemporaryDirectory() as folder:
        trainer = Trainer(
            Folder(Path(folder)), PAPER, workload.model(), batches, [], Processes(workload.device)
        )

    def step(_: bool) -> float:
        trainer._step(Stage(SOURCE, TARGET, 1.0, TRAINING.learning_rate))
        return trainer._recent.pop()["loss"]

    return step
