"""The folder that a run is being trained in, and the checkpoint there that resuming needs."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path

import pandas as pd
import torch
from filelock import FileLock, Timeout

from summlab.base.errors import SummlabError
from summlab.base.files import atomic
from summlab.base.tensors import read_tensors, write_tensors
from summlab.models.protocol import Trainable
from summlab.training.run import CHECKPOINT, FILES, HISTORY, RECORD, fill, holds_a_run


class Folder:
    """A run's files are written in `current`. That is apart from `path` while an older run still stands."""

    def __init__(self, path: Path) -> None:
        self.path = self.current = path
        self._apart = path / ".next-run"

    @contextmanager
    def claimed(self, may_hold_a_run: bool) -> Iterator[None]:
        if self.path.is_file():
            raise SummlabError(f"{self.path} is a file; name a folder to train in.")
        if holds_a_run(self.path) and not may_hold_a_run:
            raise SummlabError(
                f"{self.path} already holds a run; resume it, overwrite it, or name another folder."
            )
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(self.path / ".lock").acquire(blocking=False)
        except Timeout:
            raise SummlabError(
                f"Another process is training in {self.path}; wait, or name another folder."
            ) from None
        with lock:
            for scratch in self.path.glob(".partial-*"):  # left by a kill
                scratch.unlink()
            shutil.rmtree(self._apart, ignore_errors=True)
            try:
                yield
            finally:
                shutil.rmtree(self._apart, ignore_errors=True)

    def begin_apart(self) -> None:
        self.current = self._apart

    def replace_older_run(self) -> None:
        """The record goes first and comes back last, so that no mixture of two runs opens."""
        (self.path / RECORD).unlink(missing_ok=True)
        for name in FILES:
            if (self.current / name).exists():
                (self.current / name).replace(self.path / name)
            else:
                (self.path / name).unlink(missing_ok=True)
        self.current = self.path


@dataclass
class TrainerState:
    step: int = 0
    seconds: float = 0.0
    skipped: float = 0.0  # the share of the budget that early stopping passed over
    validations: int = 0  # the last of the evenly spaced ones that was due
    covering: bool = False
    best: float | None = None  # this phase's lowest validation nll
    stale: int = 0  # validations since then
    halvings: int = 0
    history: list[dict[str, float]] = field(default_factory=list)


def save(folder: Path, model: Trainable, optimizer: torch.optim.Optimizer, state: TrainerState) -> None:
    """The latest weights, the optimiser and the trainer's state go into one file, so they always agree."""
    tensors = {f"model/{name}": tensor for name, tensor in model.state_dict().items()}
    for index, moments in optimizer.state_dict()["state"].items():
        tensors |= {f"{index}/{name}": value for name, value in moments.items() if value is not None}
    write_tensors(folder / CHECKPOINT, tensors, asdict(state))
    if state.history:
        with atomic(folder / HISTORY) as scratch:
            pd.DataFrame(state.history).to_csv(scratch, index=False, float_format="%.6g")


def restore(folder: Path, model: Trainable, optimizer: torch.optim.Optimizer) -> TrainerState:
    path = folder / CHECKPOINT
    if not path.exists():
        return TrainerState()
    mend = f"restore it from a copy, or go on from the best weights in a new run with start_from={folder}"
    tensors, notes = read_tensors(path, mend)
    groups: dict[str, dict[str, torch.Tensor]] = {}
    for key, tensor in tensors.items():
        group, _, name = key.partition("/")
        groups.setdefault(group, {})[name] = tensor
    fill(model, groups.pop("model", {}), path)
    try:
        optimizer.load_state_dict(optimizer.state_dict() | {"state": {int(k): v for k, v in groups.items()}})
        return TrainerState(**notes)
    except (TypeError, ValueError, KeyError) as error:
        raise SummlabError(f"{path} is damaged ({error}); restore it from a copy.") from None
