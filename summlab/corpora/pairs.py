"""From records to clean pairs, with a count of all that was left out."""

import hashlib
import logging
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from statistics import median

import pyarrow as pa

from summlab.base import limits
from summlab.base.errors import SummlabError
from summlab.corpora.columns import (
    SUMMARIES,
    TITLES,
    Columns,
    Record,
    as_text,
    choose_columns,
    find_column,
    peek,
)
from summlab.corpora.marks import SplitRows
from summlab.corpora.sources import ReadOptions

log = logging.getLogger(__name__)

Row = tuple[int, Record]  # a pair and its position in the source, counted before anything is dropped

BATCH_ROWS = 1024
BATCH_CHARACTERS = 16 * 2**20


@dataclass
class Tally:
    """What one pass over a split saw: sixteen bytes for each pair that it kept."""

    read: int = 0
    empty: int = 0
    duplicates: int = 0
    digests: array = field(default_factory=lambda: array("Q"))
    article_words: array = field(default_factory=lambda: array("I"))
    summary_words: array = field(default_factory=lambda: array("I"))


def read_pairs(
    label: str, rows: SplitRows, options: ReadOptions, tally: Tally, advise: bool
) -> Iterator[Row]:
    """A split's records under summlab's column names. `advise` warns of doubtful columns."""
    present, head, records = peek(rows.source.records(options))
    if not head:
        return
    columns = choose_columns(present, label, options.id, options.article, options.summaries)
    for doubt in _doubts(columns, present, head, options) if advise else ():
        log.warning("%s: %s; name a column to choose.", label, doubt)
    for position, record in enumerate(records):
        tally.read += 1
        if record.keys() - present and columns.article not in record:  # as in a shard from elsewhere
            columns = choose_columns(list(record), label, options.id, options.article, options.summaries)
        if rows.holds(record):
            pair = columns.pair(record, position)
            longest = max(map(len, [pair["article"], pair["summary"], *pair.get("references", ())]))
            if longest > limits.ARTICLE_CHARACTERS:
                raise SummlabError(
                    f"{label}, record {position + 1} has a text of {longest:,} characters, past the limit of "
                    f"{limits.ARTICLE_CHARACTERS:,}; shorten or remove it."
                )
            yield position, pair


def _doubts(columns: Columns, present: list[str], head: list[Record], options: ReadOptions) -> Iterator[str]:
    """Why a column that was chosen by its name alone may not be the one meant, going by the first rows."""
    words = {name: median(len(as_text(row.get(name)).split()) for row in head) for name in present}
    summary, others = columns.summaries[0], [name for name in present if name not in columns.summaries]
    longest = max(present, key=lambda name: 0 if isinstance(head[0].get(name), list) else words[name])
    if not options.article and words[longest] > 1.5 * words[columns.article]:
        yield f"the articles are taken from '{columns.article}', though '{longest}' is longer"
    if not options.summaries:
        if rival := find_column(others, *(name for name in SUMMARIES if name not in (*TITLES, "references"))):
            yield f"the summaries are taken from '{summary}', not '{rival}'"
        elif find_column([summary], *TITLES) or (words[summary] == 1 and "summar" not in summary.lower()):
            yield f"the summaries are taken from '{summary}', which holds titles or single words"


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
        if unique:
            if (both := article_digest(f"{digest} {pair.get('query', '')} {pair['summary']}")) in seen:
                tally.duplicates += 1
                continue
            seen.add(both)
        tally.digests.append(digest)
        tally.article_words.append(len(article))
        tally.summary_words.append(len(summary))
        yield position, pair


def in_batches(rows: Iterator[Row]) -> Iterator[tuple[list[int], pa.RecordBatch]]:
    """Rows as Arrow batches of bounded size, each with its rows' positions."""
    while True:
        pairs, characters = {}, 0
        for position, pair in islice(rows, BATCH_ROWS):
            pairs[position] = pair
            if (characters := characters + len(pair["article"])) > BATCH_CHARACTERS:
                break
        if not pairs:
            return
        names = dict.fromkeys(chain.from_iterable(pairs.values()))
        columns = {as_text(name): _array([pair.get(name) for pair in pairs.values()]) for name in names}
        yield list(pairs), pa.record_batch(columns)


def _array(values: Sequence[object]) -> pa.Array:
    """An extra field keeps its type, unless it mixes several."""
    try:
        return pa.array(values)
    except (pa.ArrowException, OverflowError, UnicodeError, TypeError):
        return pa.array([as_text(value) for value in values])
