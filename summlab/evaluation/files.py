"""A folder of results, and what it records of how they were made.

The folder holds `examples.parquet`, with the setup in its metadata, and `notes.json`. Notes have a file of
their own so that each is written at once, and so that saving new results into the folder keeps them.
"""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from summlab.base.errors import SummlabError
from summlab.base.files import StrPath, atomic, check_output
from summlab.base.identity import Identity
from summlab.base.records import stamp, stamped, upgraded
from summlab.evaluation.exports import EXPORTS
from summlab.evaluation.notes import EXAMPLES, NOTES, read_notes
from summlab.scoring import COLUMNS

VERSION = 4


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


def check_folder(path: StrPath, inputs: Iterable[StrPath] = ()) -> Path:
    """Refuse a place to save results where that would fail, or would replace anything but results."""
    folder = Path(path).expanduser().resolve()
    if folder.suffix.lower() in EXPORTS or folder.is_file():
        raise SummlabError(f"Results are saved to a folder, not to {folder.name}; export writes a table.")
    check_output(folder / EXAMPLES, _is_saved, inputs)
    check_output(folder / NOTES, stamped("notes"))
    read_notes(folder)
    return folder


def check_replaceable(folder: Path, rows: pd.DataFrame, setup: Setup, overwrite: bool) -> None:
    """Refuse to replace results, unless these are the same system's on at least the same articles.

    Before decoding, `rows` has no outputs, and a system whose identity is unknown passes.
    """
    try:
        if overwrite or not pq.read_table(folder / EXAMPLES):
            return
    except (pa.ArrowException, OSError):  # there is nothing, or nothing that can be read
        return
    old, stored = read_examples(folder)
    was, now = stored.identity.exact, setup.identity.exact
    by_outputs = "output" in rows and not (was and was == now)
    columns = ["article", "reference", *["output"] * by_outputs]
    same_texts = set(old[columns].itertuples(index=False)) <= set(rows[columns].itertuples(index=False))
    if not same_texts or ("output" not in rows and stored.data and was and now and was != now):
        raise SummlabError(
            f"{folder} holds other results ({stored.system} on {len(old):,} articles); name another folder, "
            "or give overwrite=True (--overwrite)."
        )


def _is_saved(path: Path) -> bool:
    try:
        return b"summlab" in (pq.read_schema(path).metadata or {})
    except (pa.ArrowException, OSError):  # a damaged one is known by the notes that were saved with it
        return (notes := path.with_name(NOTES)).is_file() and stamped("notes")(notes)


def as_table(examples: pd.DataFrame, setup: Setup) -> pa.Table:
    try:
        table = pa.Table.from_pandas(examples, preserve_index=False)
    except (pa.ArrowException, ValueError) as error:
        raise SummlabError(f"Cannot save a column ({error.args[-1]}); make it text or drop it.") from None
    record = json.dumps(
        stamp("results", VERSION) | {"setup": asdict(setup)}, default=lambda v: np.asarray(v).tolist()
    )
    return table.replace_schema_metadata(table.schema.metadata | {b"summlab": record})


def write_examples(folder: Path, table: pa.Table) -> None:
    with atomic(folder / EXAMPLES) as scratch:
        pq.write_table(table, scratch, compression="zstd")


def read_examples(folder: Path) -> tuple[pd.DataFrame, Setup]:
    path = folder / EXAMPLES
    if not path.is_file():
        raise SummlabError(f"{folder} holds no saved results; give the folder that they were saved to.")
    try:
        table = pq.read_table(path)
        record = json.loads((table.schema.metadata or {}).get(b"summlab", "null"))
    except (pa.ArrowException, OSError, ValueError):
        raise SummlabError(f"{path} is damaged; evaluate and save again, which keeps the notes.") from None
    fields, rows = upgraded(record, "results", VERSION, path), table.to_pandas()
    try:
        setup = Setup(**fields["setup"] | {"identity": Identity(*fields["setup"].get("identity", ()))})
    except (TypeError, KeyError, AttributeError) as error:
        raise SummlabError(f"The results in {folder} are damaged ({error}); evaluate again.") from None
    if missing := {"id", "article", "output", "reference", *setup.columns}.difference(rows.columns):
        raise SummlabError(f"The results in {folder} lack the column {min(missing)}; evaluate again.")
    if "references" in rows:
        rows["references"] = rows["references"].map(list)
    return rows.assign(note="", tags=[[] for _ in rows.index]), setup
