"""All that decides a run, and the schedule that follows from it."""

import inspect
import math
import sys
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, is_dataclass, replace
from typing import Any, Literal, NamedTuple

from summlab.base import limits
from summlab.base.errors import SummlabError, unknown
from summlab.base.settings import changed, names, require
from summlab.models.protocol import Trainable
from summlab.search.decoding import Decoding

GROUPS = ("model", "training", "decoding")
LENGTHS = "min_length", "max_length", "target_length"  # those that follow the data, unless they are set
_COVERAGE_RAMP = 0.1  # the part of the coverage phase over which its weight rises from 0


@dataclass(frozen=True)
class Training:
    """The defaults are See et al.'s. A *share* is a part of the budget, from 0 to 1."""

    steps: int | None = None
    minutes: float | None = None  # of training and validating; with `steps` too, whichever ends first
    seed: int = 0
    pairs: int | None = None  # train on only the first so many
    vocabulary: int = 50_000
    batch: int = 16  # for each process
    accumulate: int = 1  # batches whose gradients make one step
    target_length: int = 100
    growth: tuple[tuple[float, int, int], ...] = ()  # (until this share, source length, target length)
    coverage_from: float = 1.0  # the share at which the coverage phase starts
    coverage_weight: float = 1.0
    optimizer: Literal["adagrad", "adamw", "sgd"] = "adagrad"
    learning_rate: float = 0.15
    accumulator: float = 0.1  # Adagrad's first value
    weight_decay: float = 0.0
    clip: float | None = 2.0
    warmup: int = 0  # steps
    decay: float = 0.0  # the last share, over which the rate falls to 0
    halve: bool = False  # halve the rate whenever validation gets no better
    validations: int = 10  # evenly spaced over the budget
    validation_pairs: int = 512
    patience: int | None = None  # end a phase after so many validations that were no better
    precision: Literal["fastest", "float32", "bfloat16"] = "fastest"
    compile: bool = False  # fuse attention with torch.compile where the C++ kernel does not run: on a GPU

    def __post_init__(self) -> None:
        counts = "steps", "pairs", "batch", "accumulate", "validations", "validation_pairs", "patience"
        require(self, 1, math.inf, *counts)
        require(self, 5, math.inf, "vocabulary")
        require(self, 0, 2**32, "seed")
        require(self, 1, limits.OUTPUT_TOKENS, "target_length")
        require(self, 0, 1, "coverage_from", "decay")
        require(
            self, 0, math.inf, "coverage_weight", "learning_rate", "accumulator", "weight_decay", "warmup"
        )
        for name in ("minutes", "clip"):
            if (value := getattr(self, name)) is not None and value <= 0:
                raise SummlabError(f"{name} is {value}; make it more than 0.")
        if any(min(lengths) < 1 for _, *lengths in self.growth):
            raise SummlabError(
                "growth has a length below 1; give [share, source length, target length] lists."
            )


class Stage(NamedTuple):
    source_length: int
    target_length: int
    coverage_weight: float
    rate: float


@dataclass(frozen=True)
class Settings:
    """A change needs no prefix. A name that two groups have, such as `seed`, means the earlier group's."""

    architecture: type[Trainable]
    model: Any
    training: Training = field(default_factory=Training)
    decoding: Decoding = field(default_factory=Decoding)

    def changed(self, changes: Mapping[str, Any]) -> "Settings":
        known = {name: group for group in GROUPS[::-1] for name in names(getattr(self, group))}
        for name in changes.keys() - known.keys():
            raise unknown("setting", name, known)
        groups = {
            group: changed(
                getattr(self, group), {name: changes[name] for name in changes if known[name] == group}
            )
            for group in GROUPS
        }
        return replace(self, **groups)

    def for_class(self, kind: type[Trainable] | None) -> "Settings":
        """With the dataclass that a user's class names as `settings`. Shared fields keep their values."""
        if kind is None or (theirs := _settings_of(kind)) is None or isinstance(self.model, theirs):
            return self
        shared = {
            name: getattr(self.model, name) for name in set(names(theirs)).intersection(names(self.model))
        }
        if taken := set(names(theirs)).intersection([*names(self.training), *LENGTHS, "source_length"]):
            raise SummlabError(
                f"{theirs.__name__} has {min(taken)}, as training or decoding does; rename it."
            )
        try:
            return replace(self, model=theirs(**shared))
        except TypeError as error:
            raise SummlabError(
                f"Cannot make {theirs.__name__} ({error}); give each field a default."
            ) from None

    def flat(self) -> dict[str, Any]:
        return {name: value for group in GROUPS[::-1] for name, value in asdict(getattr(self, group)).items()}

    @property
    def coverage_from(self) -> float:
        """The share at which the coverage phase starts, which for a model without coverage is never."""
        covers = getattr(self.model, "coverage", False) and self.training.coverage_from < 1
        return self.training.coverage_from if covers else math.inf

    def stage(self, share: float, step: int) -> Stage:
        """The schedule: how to take step number `step`, when `share` of the budget is spent."""
        training = self.training
        full = self.decoding.source_length, training.target_length
        source, target = next((lengths for until, *lengths in sorted(training.growth) if share < until), full)
        coverage = 0.0
        if share >= self.coverage_from:
            ramp = (share - self.coverage_from) / (_COVERAGE_RAMP * (1 - self.coverage_from))
            coverage = training.coverage_weight * min(1, max(ramp, 0.01))
        rate = training.learning_rate * min(1, (step + 1) / (training.warmup + 1))
        if training.decay:
            rate *= min(1, max(0, 1 - share) / training.decay)
        return Stage(min(source, full[0]), min(target, full[1]), coverage, rate)


def _settings_of(kind: type[Trainable]) -> Any:
    """The nearest annotation of `settings`, if a user wrote it and it is a dataclass."""
    for base in kind.__mro__:
        if (hint := inspect.get_annotations(base).get("settings")) and not base.__module__.startswith(
            "summlab."
        ):
            hint = getattr(sys.modules.get(base.__module__), hint, None) if isinstance(hint, str) else hint
            return hint if is_dataclass(hint) else None
    return None
