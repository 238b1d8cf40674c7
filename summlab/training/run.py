"""A run: the folder that training writes, and that `load` opens on any device."""

import hashlib
import shutil
from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import torch
from torch import Tensor

from summlab.base import hub, identity
from summlab.base.errors import SummlabError, unknown
from summlab.base.files import StrPath, atomic
from summlab.base.folders import bundled
from summlab.base.hardware import Device, choose_device
from summlab.base.identity import Identity
from summlab.base.records import RUN_VERSION, WEIGHTS, read_record, stamped, write_record
from summlab.base.settings import changed, names
from summlab.base.tensors import read_tensors, write_tensors
from summlab.models.protocol import ModelClass, Trainable, class_of
from summlab.text import Vocabulary
from summlab.training.presets import presets
from summlab.training.settings import GROUPS, Settings

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

VOCABULARY_VERSION = 1
RECORD, VOCABULARY, HISTORY = "run.json", "vocabulary.json", "history.csv"
CHECKPOINT, BEFORE_COVERAGE = "checkpoint.safetensors", "before-coverage.safetensors"
FILES = WEIGHTS, CHECKPOINT, BEFORE_COVERAGE, HISTORY, VOCABULARY, RECORD


class Run:
    """`settings` say how it was trained, and `provenance` from what data and with which versions."""

    def __init__(self, folder: Path, model: type[Trainable] | None = None) -> None:
        record = read_record(folder / RECORD, "run", RUN_VERSION)
        self.folder, self._model = folder, model
        self.interrupted = False  # set by the `train` call that returns it
        try:
            self._custom: str | None = record["custom"]
            self.settings = _restore(record)
            self.provenance: dict[str, Any] = dict(record["provenance"])
        except (KeyError, TypeError, AttributeError, ValueError) as error:
            raise SummlabError(f"{folder / RECORD} is damaged ({error}); restore it from a copy.") from None
        if model is not None:
            self._take_class(model, record["model"])

    def _take_class(self, model: type[Trainable], stored: Mapping[str, Any]) -> None:
        trained = self._custom or self.settings.architecture.__name__
        if model.__name__ != trained:
            raise SummlabError(
                f"{self.folder} was trained as {trained}, not {model.__name__}; give that class, "
                "or use start_from to carry its weights into another."
            )
        settings = self.settings.for_class(model)
        if lacking := stored.keys() - names(settings.model):
            raise SummlabError(
                f"{self.folder} has the setting {min(lacking)}, which this {trained} lacks; add it."
            )
        self.settings = replace(settings, model=changed(settings.model, stored))

    @property
    def identity(self) -> Identity:
        """What decided the run: its class, settings, data and starting weights."""
        facts, settings = self.provenance, self.settings.flat()
        seed = settings.pop("seed")
        data = facts.get("fingerprint"), facts.get("validation_fingerprint")
        shared = identity.combine(
            identity.digest(self.settings.kind, settings, data, facts.get("earlier_budgets")),
            facts.get("class_identity") if self._custom else "",
            facts.get("start_identity") if facts.get("start_from") else "",
        )
        return Identity(
            shared, seed, identity.combine(shared, str(seed), identity.of_path(self.folder / WEIGHTS))
        )

    @property
    def recipe(self) -> str:
        """A digest of all that decided the run but its seed, which the seeds of one system share."""
        facts = [self.provenance.get(name) for name in ("fingerprint", "start_from")]
        described = [self.settings.kind, self._custom, self.settings.flat() | {"seed": None}, facts]
        return hashlib.sha256(repr(described).encode()).hexdigest()[:16]

    def __repr__(self) -> str:
        return f"<Run of {self.provenance.get('preset')} on {self.provenance.get('data')} in {self.folder}>"

    def __fspath__(self) -> str:
        return str(self.folder)

    @property
    def history(self) -> "pd.DataFrame":
        """A row of mean losses for each few steps. Some rows have `validation_` columns too."""
        import pandas as pd

        if not (self.folder / HISTORY).exists():
            return pd.DataFrame(columns=["step", "minutes", "pairs", "loss", "nll"])
        try:
            return pd.read_csv(self.folder / HISTORY)
        except ValueError as error:
            raise SummlabError(
                f"{self.folder / HISTORY} is damaged ({str(error).strip()}); training on rewrites it."
            ) from None

    def plot(self) -> "Figure":
        """The loss curves."""
        from summlab.training.curves import curves

        return curves(self.history)

    @property
    def vocabulary(self) -> Vocabulary:
        words = read_record(self.folder / VOCABULARY, "vocabulary", VOCABULARY_VERSION).get("words")
        if not isinstance(words, list) or not all(isinstance(word, str) and word.strip() for word in words):
            raise SummlabError(f"{self.folder / VOCABULARY} is damaged; restore it from a copy.")
        return Vocabulary(words)

    def untrained(self) -> Trainable:
        if self._custom and self._model is None:
            raise SummlabError(
                f"{self.folder} was trained with a class of your own, and a run holds no code; "
                f"pass model={self._custom}, or --class FILE.py:{self._custom}."
            )
        kind = self._model or self.settings.architecture
        return kind.reopened(self.settings.model, self.vocabulary, self.folder).with_decoding(
            self.settings.decoding
        )

    def model(self, device: Device = None, *, before_coverage: bool = False) -> Trainable:
        """The model with its best weights, or with the best before the coverage phase."""
        name = BEFORE_COVERAGE if before_coverage else WEIGHTS
        weights = self.weights(name)
        with torch.random.fork_rng(devices=[]):
            model = self.untrained()
        fill(model, weights, self.folder / name)
        return model.to(choose_device(device)).eval()

    def weights(self, name: str = WEIGHTS) -> dict[str, Tensor]:
        if not (self.folder / name).exists():
            raise SummlabError(f"{self.folder} has no {name}; it has not trained that far, so resume it.")
        return read_tensors(self.folder / name)[0]

    def export(self, folder: StrPath, **decoding: Any) -> "Run":
        """A small copy to share: half precision, no optimiser state, and perhaps other decoding settings."""
        target = Path(folder).expanduser().resolve()
        if holds_a_run(target) and (target / CHECKPOINT).exists():
            raise SummlabError(f"{target} holds a run that exporting would spoil; name another folder.")
        record = read_record(self.folder / RECORD, "run", RUN_VERSION)
        settings = changed(self.settings.decoding, decoding)
        record["decoding"] = asdict(settings)
        if parent := record["provenance"].get("start_from"):
            record["provenance"]["start_from"] = _shareable(parent)
        model = self.model("cpu").with_decoding(settings)
        if model.reads_text:  # its tokenizer's files
            model.check_export(target)
            model.export(target)
            record["model"]["checkpoint"] = _shareable(record["model"]["checkpoint"])
        weights = model.state_dict()
        write_tensors(
            target / WEIGHTS, {k: v.half() if v.is_floating_point() else v for k, v in weights.items()}
        )
        for name in (VOCABULARY, HISTORY):
            if (self.folder / name).exists():
                with atomic(target / name) as scratch:
                    shutil.copyfile(self.folder / name, scratch)
            else:
                (target / name).unlink(missing_ok=True)
        write_record(target / RECORD, "run", RUN_VERSION, record)
        return Run(target, self._model)


def load_run(name: StrPath, *, model: ModelClass = None) -> Run:
    """A run folder, or a shipped model's. `model` is the class, for a run that was trained with your own."""
    model = class_of(model)
    if isinstance(name, Run):
        return Run(name.folder, model or name._model)
    shipped = {path.parent.name: path.parent for path in bundled("data").glob(f"models/*/{RECORD}")}
    folder = Path(name).expanduser()
    if isinstance(name, str) and name.lower() in shipped:
        return Run(shipped[name.lower()], model)
    if (folder / RECORD).exists():
        return Run(folder.resolve(), model)
    if folder.exists():
        raise SummlabError(
            f"{name} is not a run, which is a folder with {RECORD}; name one that train wrote."
        )
    if folder.name != name:
        raise SummlabError(f"There is no folder {name}; check the path.")
    raise unknown("model", folder.name, [*shipped, "lead-3", "first-20", "random-3", "textrank", "oracle"])


def holds_a_run(folder: Path) -> bool:
    """Refuses a folder with a file that a run would replace, unless a run is known to have written there."""
    present = [name for name in FILES if (folder / name).exists()]
    known = [
        name for name in {RECORD, VOCABULARY}.intersection(present) if stamped(Path(name).stem)(folder / name)
    ]
    if present and not known:
        raise SummlabError(
            f"{folder / present[0]} exists and summlab did not write it; move it, or name another folder."
        )
    return bool(present)


def write_run(
    folder: Path,
    settings: Settings,
    model: type[Trainable] | None,
    provenance: Mapping[str, Any],
    vocabulary: Vocabulary | None,
) -> None:
    if vocabulary is not None:
        write_record(folder / VOCABULARY, "vocabulary", VOCABULARY_VERSION, {"words": vocabulary.words}, None)
    record = {"architecture": settings.kind, "custom": model and model.__name__}
    groups = {group: asdict(getattr(settings, group)) for group in GROUPS}
    write_record(folder / RECORD, "run", RUN_VERSION, record | groups | {"provenance": provenance})


def fill(model: Trainable, weights: Mapping[str, Tensor], path: Path) -> None:
    try:
        model.load_state_dict(weights)
    except RuntimeError as error:
        cause = str(error).splitlines()[-1].strip()
        raise SummlabError(
            f"{path} does not fit the model; keep its run's model settings. ({cause})"
        ) from None


def _shareable(name: str) -> str:
    """Without its place on this machine."""
    return Path(name).name if Path(name.removeprefix(hub.PREFIX)).is_absolute() else name


def _restore(record: Mapping[str, Any]) -> Settings:
    """From the fields' defaults, not a preset's: a setting added later must default to the old behaviour."""
    for _, settings in presets():
        if settings.kind == record["architecture"]:
            stored = {group: dict(record[group]) for group in GROUPS}
            if record["custom"]:  # its own settings wait for its class
                stored["model"] = {k: v for k, v in stored["model"].items() if k in names(settings.model)}
            groups = {group: changed(type(getattr(settings, group))(), stored[group]) for group in GROUPS}
            return Settings(settings.architecture, **groups)
    raise ValueError(f"this summlab has no model {record['architecture']!r}")
