"""The column in which a table says which split each row belongs to."""

import logging
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain, islice

from summlab.base.errors import SummlabError
from summlab.corpora.columns import Record, as_text, find_column, plain
from summlab.corpora.sources import ReadOptions, Source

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
class Part:
    """The rows of a source that make one split: all of them, or those with one of `marks` in `column`."""

    source: Source
    column: str | None = None
    marks: frozenset[str] = frozenset()

    def holds(self, record: Record) -> bool:
        return self.column is None or _mark(record, self.column) in self.marks


def marked_parts(
    label: str, sources: Mapping[str, Source], named: str, reading: ReadOptions
) -> dict[str, Part]:
    """The splits into which a column divides the source `named`; none if there is nothing to divide.

    An empty cell means the split that the file is named for. Rows for another source's split are left out.
    """
    source, taken = sources[named], sources.keys() - {named}
    records = (record for _, table in source.tables(reading) for record in table)
    head = list(islice(records, 20))
    if (column := _column(head, reading)) is None:
        return {}
    counts = Counter(_mark(record, column) for record in chain(head, records))
    splits = {mark: _split(mark) if mark else SPLIT_NAMES.get(named) for mark in counts}
    strays = {mark: count for mark, count in counts.most_common() if splits[mark] in (None, *taken)}
    listing = ", ".join(f"{f'{m[:30]!r}' if m else 'empty'} ({n:,})" for m, n in islice(strays.items(), 6))
    if not any(map(_split, counts)):
        if strays:
            log.warning(f"{label}: column '{column}' is not used, as it names no split: {listing}.")
        return {}
    found = {split for mark, split in splits.items() if split and mark not in strays}
    mend = "write train, validation or test in each row, or rename the column to have it ignored."
    if taken and "train" not in found:
        raise SummlabError(f"{label}: column '{column}' marks no row of the training files as train; {mend}")
    if strays and not taken and found == {"train"}:
        raise SummlabError(f"{label}: column '{column}' has, besides train, only {listing}; {mend}")
    if strays:
        log.warning(f"{label}: rows are left out for what column '{column}' says of them: {listing}.")
    elif found == {"train"} or (len(found) == 1 and named not in (WHOLE, "train")):
        return {}
    if len(found) > 1:
        log.info(f"{label} is split by its column '{column}'.")
    return {
        split: Part(source, column, frozenset(mark for mark in counts if splits[mark] == split))
        for split in found
    }


def split_name(cell: object) -> str:
    """`validation` for a cell such as `Dev` or `val set`. Any other cell is only trimmed."""
    return _split(as_text(cell)) or as_text(cell).strip()


def _mark(record: Record, column: str) -> str:
    return as_text(record.get(column)).strip()


def _split(mark: str) -> str | None:
    """The split that a cell names, as `Train`, `dev` or `test set`."""
    return _SPELLINGS.get(re.sub(r"(?:set|split|data)$", "", plain(mark)))


def _column(head: list[Record], reading: ReadOptions) -> str | None:
    """A column called `split`, or one with a vaguer name whose first cells all name splits."""
    named = {plain(name) for name in (reading.id, reading.article, *reading.summaries) if name}
    present = [name for name in dict.fromkeys(chain.from_iterable(head)) if plain(name) not in named]
    sure = sorted((name for name in present if _SURE.fullmatch(plain(name))), key=len)
    for column in (*sure, *filter(None, (find_column(present, name) for name in _LIKELY))):
        splits = [_split(mark) for record in head if (mark := _mark(record, column))]
        if any(splits) and (column in sure or all(splits)):
            return column
    return next(iter(sure), None)
