"""A run: the folder that training writes, and that `load` opens on any device."""

import shutil
from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import torch
from torch import Tensor

from summlab.base import hub, identity
from summlab.base.errors import SummlabError, unknown
from summlab.base.files import StrPath, atomic, writing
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
ARTICLES = "articles.safetensors"  # a digest of each article of the training and validation splits
FILES = WEIGHTS, CHECKPOINT, BEFORE_COVERAGE, ARTICLES, HISTORY, VOCABULARY, RECORD
_DECISIVE = "fingerprint", "validation_fingerprint", "processes", "earlier_budgets"  # of the provenance


class Run:
    """`settings` say how it was trained, and `provenance` from what data and with which versions."""

    def __init__(self, folder: Path, model: type[Trainable] | None = None) -> None:
        record = read_record(folder / RECORD, "run", RUN_VERSION)
        self.folder, self.model_class = folder, model  # the class, if it is the user's own
        self.interrupted = False  # set by the `train` call that returns it
        try:
            self.class_name: str | None = record["custom"]
            self.settings = _restore(record)
            self.provenance: dict[str, Any] = dict(record["provenance"])
        except (KeyError, TypeError, AttributeError, ValueError) as error:
            raise SummlabError(f"{folder / RECORD} is damaged ({error}); restore it from a copy.") from None
        if model is not None:
            self._take_class(model, record["model"])

    def _take_class(self, model: type[Trainable], stored: Mapping[str, Any]) -> None:
        trained = self.class_name or self.settings.architecture.__name__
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
        facts, settings = self.provenance, self.settings
        training = asdict(settings.training) | {"seed": None}
        network = settings.architecture.__name__, asdict(settings.model), settings.decoding.source_length
        own = identity.digest(network, training, [facts.get(name) for name in _DECISIVE])
        shared, seed = identity.combine(own, *facts.get("inputs", {}).values()), settings.training.seed
        weights = identity.of_path(self.folder / WEIGHTS)
        return Identity(shared, seed, identity.combine(shared, str(seed), weights))

    @property
    def articles(self) -> dict[str, Tensor]:
        """The digests of the articles in "train" and in "validation", where the run has recorded them."""
        return read_tensors(self.folder / ARTICLES)[0] if (self.folder / ARTICLES).exists() else {}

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
        except ValueError:
            raise SummlabError(f"{self.folder / HISTORY} is damaged; resuming rewrites it.") from None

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
        if self.class_name and self.model_class is None:
            raise SummlabError(
                f"{self.folder} was trained with a class of your own, and a run holds no code; "
                f"pass model={self.class_name}, or --class FILE.py:{self.class_name}."
            )
        kind, settings = self.model_class or self.settings.architecture, self.settings
        return kind.reopened(settings.model, self.vocabulary, self.folder).with_decoding(settings.decoding)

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

    def export(self, folder: StrPath, *, overwrite: bool = False, **decoding: Any) -> "Run":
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
        weights = {k: v.half() if v.is_floating_point() else v for k, v in model.state_dict().items()}
        is_taken = (target / WEIGHTS).exists() and not overwrite
        if is_taken and identity.digest(read_tensors(target / WEIGHTS)[0]) != identity.digest(weights):
            raise SummlabError(f"{target} holds another model; name another folder, or give overwrite=True.")
        if model.reads_text:  # its tokenizer's files
            model.check_export(target)
            with writing(target):
                model.export(target)
            record["model"]["checkpoint"] = _shareable(record["model"]["checkpoint"])
        write_tensors(target / WEIGHTS, weights)
        for name in (VOCABULARY, HISTORY, ARTICLES):
            if (self.folder / name).exists():
                with atomic(target / name) as scratch:
                    shutil.copyfile(self.folder / name, scratch)
            else:
                (target / name).unlink(missing_ok=True)
        write_record(target / RECORD, "run", RUN_VERSION, record)
        return Run(target, self.model_class)


def load_run(name: StrPath, *, model: ModelClass = None) -> Run:
    """The run in a folder, or else the shipped model of that name.

    `model` is the class, for a run that was trained with your own.
    """
    model = class_of(model)
    if isinstance(name, Run):
        return Run(name.folder, model or name.model_class)
    shipped = {path.parent.name: path.parent for path in bundled("data").glob(f"models/*/{RECORD}")}
    folder = Path(name).expanduser()
    if (folder / RECORD).exists():
        return Run(folder.resolve(), model)
    if isinstance(name, str) and name.lower() in shipped:
        return Run(shipped[name.lower()], model)
    if folder.exists():
        raise SummlabError(f"{name} is not a run, as it has no {RECORD}; name one that train wrote.")
    if folder.name != name:
        raise SummlabError(f"There is no folder {name}; check the path.")
    raise unknown("model", folder.name, [*shipped, "lead-3", "first-20", "random-3", "textrank", "oracle"])


def holds_a_run(folder: Path) -> bool:
    """Refuses a folder with a file that a run would replace, unless a run is known to have written there."""
    present = [folder / name for name in FILES if (folder / name).exists()]
    if present and not any(stamped(path.stem)(path) for path in present if path.suffix == ".json"):
        raise SummlabError(f"{present[0]} exists and summlab did not write it; move it, or name another.")
    return bool(present)


def write_run(folder: Path, settings: Settings, model: type[Trainable] | None, provenance: object) -> None:
    record = {"architecture": settings.architecture.__name__, "custom": model and model.__name__}
    groups = {group: asdict(getattr(settings, group)) for group in GROUPS}
    write_record(folder / RECORD, "run", RUN_VERSION, record | groups | {"provenance": provenance})


def write_data(folder: Path, vocabulary: Vocabulary, articles: Mapping[str, Tensor]) -> None:
    write_record(folder / VOCABULARY, "vocabulary", VOCABULARY_VERSION, {"words": vocabulary.words}, None)
    write_tensors(folder / ARTICLES, articles)


def fill(model: Trainable, weights: Mapping[str, Tensor], path: Path) -> None:
    try:
        model.load_state_dict(weights)
    except RuntimeError as error:
        cause = str(error).splitlines()[-1].strip()
        raise SummlabError(f"{path} does not fit the model ({cause}); keep its settings.") from None


def _shareable(name: str) -> str:
    """Without its place on this machine."""
    return Path(name).name if Path(name.removeprefix(hub.PREFIX)).is_absolute() else name


def _restore(record: Mapping[str, Any]) -> Settings:
    """A setting that the record lacks takes its default; `base/migrations.py` fills in any other value."""
    for _, settings in presets():
        if settings.architecture.__name__ == record["architecture"]:
            stored = {group: dict(record[group]) for group in GROUPS}
            if record["custom"]:  # its own settings wait for its class
                stored["model"] = {k: v for k, v in stored["model"].items() if k in names(settings.model)}
            groups = {group: changed(type(getattr(settings, group))(), stored[group]) for group in GROUPS}
            return Settings(settings.architecture, **groups)
    raise ValueError(f"this summlab has no model {record['architecture']!r}")
