"""What results record of how they were made."""

from dataclasses import dataclass, field
from typing import Any

from summlab.base.identity import Identity
from summlab.scoring import COLUMNS


@dataclass(frozen=True)
class Setup:
    """Who wrote the outputs, and how they were decoded and scored."""

    system: str
    max_bytes: int | None = None
    origin: str | None = None  # what `summlab.load` opens the model by; imported outputs have none
    decoding: dict[str, Any] = field(default_factory=dict)
    metrics: dict[str, str] = field(default_factory=dict)  # each score column beyond ROUGE's, with its method
    referenced: bool = True  # whether there were references, and so ROUGE
    identity: Identity = field(default_factory=Identity)  # of the system with its decoding settings
    data: str | None = None  # the identity of the articles and references
    scoring: str | None = None  # the identity of the metrics
    judge: str | None = None  # the first metric that marked sentences, unless a server did it

    @property
    def measure(self) -> str:
        """Recall is what is compared under a byte limit, as in DUC, and F1 otherwise."""
        return "f1" if self.max_bytes is None else "recall"

    @property
    def is_baseline(self) -> bool:
        """Whether nothing was trained or sampled, so that there is no seed to vary."""
        return self.identity.shared is not None and self.identity.seed is None

    @property
    def columns(self) -> list[str]:
        """Those that hold scores."""
        return [*(COLUMNS if self.referenced else ()), *self.metrics]

    def agrees(self, other: "Setup", column: str) -> bool:
        """Whether the other has this score of ours, by the same method."""
        return column in other.columns and self.metrics.get(column) == other.metrics.get(column)
