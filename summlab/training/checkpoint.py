"""What resuming needs: the latest weights, the optimiser and the trainer's state, in one atomic file."""

from dataclasses import asdict, dataclass, field
from pathlib import Path

import pandas as pd
import torch

from summlab.base.errors import SummlabError
from summlab.base.files import atomic
from summlab.base.tensors import read_tensors, write_tensors
from summlab.models.protocol import Trainable
from summlab.training.run import CHECKPOINT, HISTORY, fill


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
