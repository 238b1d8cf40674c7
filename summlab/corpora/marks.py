"""The names of splits, and the column in which a table says which split each row belongs to."""

import logging
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from summlab.base.errors import SummlabError
from summlab.corpora.columns import ReadOptions, Record, as_text, find_column, peek, plain
from summlab.corpora.sources import Source

log = logging.getLogger(__name__)

SPLITS = ("train", "validation", "test")
WHOLE = "whole"
SPLIT_NAMES = {
    **{"train": "train", "training": "train", "test": "test", "testing": "test"},
    **dict.fromkeys(("validation", "valid", "val", "dev"), "validation"),
}
# In a file's name these more often mean something else, as in eval_results.json.
_SPELLINGS = {
    **SPLIT_NAMES,
    **{"trn": "train", "tst": "test", "holdout": "test", "heldout": "test"},
    **dict.fromkeys(("development", "devel", "validate", "eval", "evaluation"), "validation"),
}
_SURE = re.compile(r"(?:data|dataset|traintest|trainvaltest)?splits?(?:name|type)?")
_LIKELY = ("set", "subset", "partition", "fold", "dataset", "data_type", "type", "usage", "phase", "mode")


@dataclass(frozen=True)
class SplitRows:
    """The rows of a source that make one split: all of them, or those with one of `cells` in `column`."""

    source: Source
    column: str | None = None
    cells: frozenset[str] = frozenset()

    def holds(self, record: Record) -> bool:
        return self.column is None or as_text(record.get(self.column)) in self.cells


def split_name(cell: object) -> str:
    """`validation` for a cell such as `Dev` or `val set`. Any other cell is only trimmed."""
    text = as_text(cell).strip()
    return _SPELLINGS.get(re.sub(r"(?:set|split|data)$", "", plain(text)), text)


def split_column(columns: list[str], head: list[Record]) -> str | None:
    """A column called `split`, or one with a vaguer name whose first cells all name splits."""
    sure = sorted((name for name in columns if _SURE.fullmatch(plain(name))), key=len)
    for column in (*sure, *filter(None, (find_column(columns, name) for name in _LIKELY))):
        known = [name in SPLITS for record in head if (name := split_name(record.get(column)))]
        if any(known) and (column in sure or all(known)):
            return column
    return next(iter(sure), None)


def splits_by_column(
    label: str, sources: Mapping[str, Source], named: str, options: ReadOptions
) -> dict[str, SplitRows]:
    """The splits into which a column divides the source `named`; none if there is nothing to divide.

    An empty cell means the split that the file is named for. Rows for another source's split are left out.
    """
    source, taken = sources.get(named, Source([])), sources.keys() - {named}
    columns, head, records = peek(source.records(options))
    column = split_column([name for name in columns if not find_column(options.columns, name)], head)
    if column is None:
        return {}
    counts = Counter(as_text(record.get(column)) for record in records)
    splits = {cell: split_name(cell) or named for cell in counts}
    found = {*splits.values()} & {*SPLITS} - taken
    strays = [(cell, count) for cell, count in counts.most_common() if splits[cell] not in found]
    left = ", ".join(f"{repr(cell[:30]) if cell else 'empty'} ({count:,})" for cell, count in strays[:6])
    if not any(split_name(cell) in SPLITS for cell in counts):
        log.warning(f"{label}: column '{column}' is not used, as it names no split: {left}.")
        return {}
    if ("train" not in found) if taken else (strays and found == {"train"}):
        raise SummlabError(
            f"{label}: column '{column}' leaves nothing to train or to test on (it has {left}); "
            "write train, validation or test in each row, or rename the column to have it ignored."
        )
    if strays:
        log.warning(f"{label}: rows are left out for what column '{column}' says of them: {left}.")
    elif found == {"train"} or (len(found) == 1 and named not in (WHOLE, "train")):
        return {}
    cells = {split: frozenset(cell for cell in counts if splits[cell] == split) for split in found}
    return {split: SplitRows(source, column, cells[split]) for split in found}
