"""From records to clean pairs, with a count of all that was left out."""

import hashlib
import logging
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice

import pyarrow as pa

from summlab.base import limits
from summlab.base.errors import SummlabError
from summlab.corpora.columns import ReadOptions, Record, as_text, choose_columns, peek
from summlab.corpora.marks import SplitRows

log = logging.getLogger(__name__)

Row = tuple[int, Record]  # a pair and its position in the source, counted before anything is dropped

BATCH_ROWS = 1024


@dataclass
class Tally:
    """What one pass over a split saw: sixteen bytes for each pair that it kept."""

    read: int = 0
    empty: int = 0
    duplicates: int = 0
    digests: array = field(default_factory=lambda: array("Q"))
    article_words: array = field(default_factory=lambda: array("I"))
    summary_words: array = field(default_factory=lambda: array("I"))


def read_pairs(label: str, rows: SplitRows, options: ReadOptions, tally: Tally, warn: bool) -> Iterator[Row]:
    """A split's records under summlab's column names. `warn` names doubtful columns."""
    present, head, records = peek(rows.source.records(options))
    if not head:
        return
    columns = choose_columns(present, label, options)
    for doubt in columns.doubts(present, head, options) if warn else ():
        log.warning("%s: %s; name a column to choose.", label, doubt)
    for position, record in enumerate(records):
        tally.read += 1
        if record.keys() - present and columns.article not in record:  # as in a shard from elsewhere
            columns = choose_columns(list(record), label, options)
        if rows.holds(record):
            pair = columns.pair(record, position)
            if max(len(pair["article"]), len(pair["summary"])) > limits.ARTICLE_CHARACTERS:
                place, most = f"{label}, record {position + 1}", limits.ARTICLE_CHARACTERS
                raise SummlabError(f"{place} has a text past the limit of {most:,} characters; shorten it.")
            yield position, pair


def article_digest(text: str) -> int:
    """Equal for texts that differ only in case and spacing. Runs store these, so it must never change."""
    return int.from_bytes(hashlib.sha256(" ".join(text.split()).lower().encode()).digest()[:8])


def clean(rows: Iterable[Row], tally: Tally, *, unique: bool, among: set[int] | None = None) -> Iterator[Row]:
    """The pairs that are not empty. `unique` drops repeats; `among` holds the only articles to keep."""
    seen: set[int] = set()
    for position, pair in rows:
        article, summary = pair["article"].split(), pair["summary"].split()
        if not article or not summary:
            tally.empty += among is None
            continue
        digest = article_digest(pair["article"])
        if among is not None and digest not in among:
            continue
        both = article_digest(f"{digest} {pair.get('query', '')} {pair['summary']}")
        if unique and both in seen:
            tally.duplicates += 1
            continue
        seen.add(both)
        tally.digests.append(digest)
        tally.article_words.append(len(article))
        tally.summary_words.append(len(summary))
        yield position, pair


def in_batches(rows: Iterator[Row]) -> Iterator[tuple[list[int], pa.RecordBatch]]:
    """Rows as Arrow batches, each with its rows' positions."""
    while pairs := dict(islice(rows, BATCH_ROWS)):
        names = dict.fromkeys(chain.from_iterable(pairs.values()))
        columns = {as_text(name): _array([pair.get(name) for pair in pairs.values()]) for name in names}
        yield list(pairs), pa.record_batch(columns)


def _array(values: Sequence[object]) -> pa.Array:
    """An extra field keeps its type, unless it mixes several."""
    try:
        return pa.array(values)
    except (pa.ArrowException, OverflowError, UnicodeError, TypeError):
        return pa.array([as_text(value) for value in values])
