"""The training loop."""

import math
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import torch
from torch import Tensor

from summlab.base.errors import SummlabError
from summlab.base.files import writing
from summlab.base.hardware import forget_shapes, has_bfloat16
from summlab.base.tensors import read_tensors, write_tensors
from summlab.models.batch import Example
from summlab.models.protocol import Trainable
from summlab.training import checkpoint
from summlab.training.batches import Batches
from summlab.training.checkpoint import Folder
from summlab.training.distributed import Processes
from summlab.training.progress import Report
from summlab.training.run import BEFORE_COVERAGE, WEIGHTS
from summlab.training.settings import Settings, Stage, Training

_CHECKPOINT_SECONDS = 60
_ROWS = 500  # about the most that a history has
_MOST_NON_FINITE = 20  # steps in a row


class Trainer:
    def __init__(
        self,
        folder: Folder,
        settings: Settings,
        model: Trainable,
        batches: Batches,
        validation: list[list[Example]],
        processes: Processes,
    ):
        self.folder, self.settings, self.training = folder, settings, settings.training
        self.model, self.processes = model.to(processes.device), processes
        self.batches, self.validation = batches, validation
        self.model.compiled = self.training.compile
        self.bfloat16 = uses_bfloat16(self.training, processes.device)
        self.optimizer = make_optimizer(model, self.training)
        self.state = checkpoint.restore(folder.current, model, self.optimizer)
        self._autocast = partial(torch.autocast, processes.device.type, torch.bfloat16, enabled=self.bfloat16)
        self.shared = processes.share(model)
        self._recent: list[dict[str, float]] = []
        self._non_finite = 0

    @property
    def share(self) -> float:
        """How much of the budget is spent."""
        steps, minutes = self.training.steps or math.inf, self.training.minutes or math.inf
        return max(self.state.step / steps, self.state.seconds / 60 / minutes) + self.state.skipped

    def fit(self, report: Report) -> bool:
        """Train to the end of the budget, or until interrupted. Says whether it reached the end."""
        state = self.state
        state.validations = min(state.validations, int(self.share * self.training.validations + 1e-9))
        if state.covering and self.share < self.settings.coverage_from:  # resumed under a larger budget
            state.covering, state.best, state.stale = False, None, 0
        began, saved, logged = time.monotonic() - state.seconds, state.seconds, self.share
        report(min(self.share, 1), state.history)
        with _deferred_interrupt() as interrupted:
            while self.share < 1:
                if not state.covering and self.share >= self.settings.coverage_from:
                    self._begin_coverage()
                self._step(self.settings.stage(self.share, state.step))
                state.seconds, stopping = self.processes.mean(time.monotonic() - began, bool(interrupted))
                due = int(min(self.share, 1) * self.training.validations + 1e-9)
                validating, saving = due > state.validations, state.seconds - saved > _CHECKPOINT_SECONDS
                if validating or saving or stopping or self.share - logged >= 1 / _ROWS:
                    self._log()
                    logged = self.share
                if validating:
                    state.validations = due
                    self._review()
                elif (saving or stopping) and state.best is None and not state.covering:
                    self._keep_weights()  # nothing is validated yet, so the latest weights are the best known
                if validating or saving or stopping:
                    self._save()
                    saved = state.seconds
                report(min(self.share, 1), state.history)
                if stopping:
                    break
        return self.share >= 1

    def _step(self, stage: Stage) -> None:
        processes, state = self.processes, self.state
        torch.manual_seed(hash((self.training.seed, state.step, processes.rank)))
        self.model.train()
        losses = self._accumulate(stage)
        norm = torch.nn.utils.clip_grad_norm_(self.model.parameters(), self.training.clip or math.inf)
        values = _floats(losses | {"gradient_norm": norm})
        values = dict(zip(values, processes.mean(*values.values()), strict=True))
        state.step += 1
        if not all(map(math.isfinite, (values["loss"], values["gradient_norm"]))):
            self._non_finite += 1
            if self._non_finite >= _MOST_NON_FINITE:
                raise self._diverged()
            return
        self._non_finite = 0
        self.optimizer.param_groups[0]["lr"] = rate = stage.rate / 2**state.halvings
        self.optimizer.step()
        schedule = {"source_length": stage.source_length, "coverage_weight": stage.coverage_weight}
        self._recent.append(values | schedule | {"learning_rate": rate})

    def _accumulate(self, stage: Stage) -> dict[str, Tensor]:
        """The gradients and losses of this process's pairs for the step, taken a batch at a time."""
        chosen = self.batches.at(self.state.step)[self.processes.rank :: self.processes.size]
        examples = [self.batches.data[at].cut(stage.source_length, stage.target_length) for at in chosen]
        self.optimizer.zero_grad()
        totals: dict[str, Tensor] = {}
        for first in range(0, len(examples), size := self.training.batch):
            part = examples[first : first + size]
            with self._autocast():
                losses = self.shared(self.model.batch(part), stage.coverage_weight)
            (losses["loss"] * (share := len(part) / len(examples))).backward()
            totals = {name: totals.get(name, 0) + value.detach() * share for name, value in losses.items()}
        return totals

    def _log(self) -> None:
        state, recent = self.state, self._recent
        row = {"step": state.step, "minutes": state.seconds / 60, "pairs": state.step * self.batches.size}
        means = {
            name: sum(step[name] for step in recent) / len(recent) for name in (recent[0] if recent else ())
        }
        state.history.append(row | means | self.model.logged())
        self._recent = []

    def _review(self) -> None:
        """Validate, keep the weights if they are the best, and end the phase if patience has run out."""
        state = self.state
        if self._validate():
            return
        state.stale += 1
        state.halvings += self.training.halve
        if state.stale >= (self.training.patience or math.inf):
            ahead = self.settings.coverage_from if self.share < self.settings.coverage_from < 1 else 1
            state.skipped += max(0, ahead - self.share) + 1e-9
            state.validations = int(min(self.share, 1) * self.training.validations)

    @torch.no_grad()
    def _validate(self) -> bool:
        """Whether the weights are this phase's best so far, in which case they are kept."""
        self.model.eval()
        lengths = self.settings.decoding.source_length, self.training.target_length
        weight = self.training.coverage_weight * self.state.covering
        totals: dict[str, float] = {}
        for examples in self.validation:
            with self._autocast():
                losses = self.model(self.model.batch([example.cut(*lengths) for example in examples]), weight)
            for name, value in _floats(losses).items():
                totals[name] = totals.get(name, 0) + value * len(examples) / sum(map(len, self.validation))
        means = dict(zip(totals, self.processes.mean(*totals.values()), strict=True))
        if not math.isfinite(means["nll"]):
            raise self._diverged()
        self.state.history[-1] |= {f"validation_{name}": value for name, value in means.items()}
        if self.state.best is not None and means["nll"] >= self.state.best:
            return False
        self.state.best, self.state.stale = means["nll"], 0
        self._keep_weights()
        return True

    def _begin_coverage(self) -> None:
        """Coverage raises the validation loss, so the search for the best weights restarts here."""
        if self.state.step:
            if self._recent or not self.state.history:
                self._log()
            self._validate()
            if self.processes.is_main:
                best = read_tensors(self.folder.current / WEIGHTS)[0]
                write_tensors(self.folder.current / BEFORE_COVERAGE, best)
        self.state.covering, self.state.best, self.state.stale = True, None, 0
        if self.training.optimizer == "adagrad":  # as See et al. do
            self.optimizer = make_optimizer(self.model, self.training)
        self._save()

    def _keep_weights(self) -> None:
        self._require_finite()
        if self.processes.is_main:
            write_tensors(self.folder.current / WEIGHTS, self.model.state_dict())
            self._export()

    def _save(self) -> None:
        self._require_finite()
        forget_shapes(self.model.device)
        if self.processes.is_main:
            checkpoint.save(self.folder.current, self.model, self.optimizer, self.state)
            if self.folder.current != self.folder.path and (self.folder.current / WEIGHTS).exists():
                self.folder.replace_older_run()
                self._export()

    def _export(self) -> None:
        if self.folder.current == self.folder.path:  # or else once the older run is replaced
            with writing(self.folder.path):
                self.model.export(self.folder.path)

    def _require_finite(self) -> None:
        if not all(weights.isfinite().all() for weights in self.model.parameters()):
            raise self._diverged()

    def _diverged(self) -> SummlabError:
        return SummlabError(
            f"The loss is not finite at step {self.state.step:,}. What {self.folder.path} held is untouched; "
            "train again with a lower learning_rate."
        )


@contextmanager
def _deferred_interrupt() -> Iterator[list[int]]:
    """Gives the presses of Ctrl-C, or of a notebook's Stop. Two let the step end, and a third raises."""
    interrupted: list[int] = []

    def note(number: int, _: object) -> None:
        if len(interrupted) == 2:
            raise KeyboardInterrupt
        interrupted.append(number)

    is_main = threading.current_thread() is threading.main_thread()  # no other may handle a signal
    before = signal.signal(signal.SIGINT, note) if is_main else None
    try:
        yield interrupted
    finally:
        if before is not None:
            signal.signal(signal.SIGINT, before)


def uses_bfloat16(training: Training, device: torch.device) -> bool:
    return training.precision != "float32" and has_bfloat16(device)


def make_optimizer(model: Trainable, training: Training) -> torch.optim.Optimizer:
    weights = [tensor for tensor in model.parameters() if tensor.requires_grad]
    rate, decay, device = training.learning_rate, training.weight_decay, model.device.type
    if training.optimizer == "adagrad":
        first = training.accumulator
        return torch.optim.Adagrad(weights, rate, 0, decay, first, fused=device == "cpu" or None)
    if training.optimizer == "adamw":
        return torch.optim.AdamW(
            weights, rate, (0.9, 0.98), weight_decay=decay, fused=device != "mps" or None
        )
    return torch.optim.SGD(weights, rate, weight_decay=decay)


def _floats(scalars: dict[str, Tensor]) -> dict[str, float]:
    """In one transfer from the device."""
    values = torch.stack([value.detach().float() for value in scalars.values()])
    return dict(zip(scalars, values.tolist(), strict=True))
