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
from summlab.corpora.columns import SUMMARIES, TITLES, Columns, Record, as_text, choose_columns, find_column
from summlab.corpora.marks import Part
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


def read_pairs(part: Part, reading: ReadOptions, tally: Tally, *, advise: bool) -> Iterator[Row]:
    """A split's records under summlab's column names. `advise` warns of doubtful columns."""
    for table, records in part.source.tables(reading):
        head = list(islice(records, 20))  # a JSON record may leave a field out
        if not head:
            continue
        present = list(dict.fromkeys(chain.from_iterable(head)))
        columns = choose_columns(present, table, reading.id, reading.article, reading.summaries)
        if advise and not tally.read:
            for doubt in _doubts(columns, present, head, reading):
                log.warning("%s: %s; name a column to choose.", table, doubt)
        for number, record in enumerate(chain(head, records), 1):
            position, tally.read = tally.read, tally.read + 1
            if not part.holds(record):
                continue
            pair = columns.pair(record, position)
            longest = max(map(len, [pair["article"], pair["summary"], *pair.get("references", ())]))
            if longest > limits.ARTICLE_CHARACTERS:
                raise SummlabError(
                    f"{table}, record {number} has a text of {longest:,} characters, past the limit of "
                    f"{limits.ARTICLE_CHARACTERS:,}; shorten or remove it."
                )
            yield position, pair


def _doubts(
    columns: Columns, present: Sequence[str], head: list[Record], reading: ReadOptions
) -> Iterator[str]:
    """Why a column that was chosen by its name alone may not be the one meant, going by the first rows."""

    def words(cell: object) -> int:
        return len(as_text(cell).split())

    pairs = [columns.pair(record, 0) for record in head]
    article, summary = (median(words(pair[name]) for pair in pairs) for name in ("article", "summary"))
    others = [name for name in present if name not in (columns.article, *columns.summaries, "references")]
    lengths = {name: median(words(record.get(name)) for record in head) for name in others}
    longer = [name for name in others if lengths[name] > 1.5 * article]
    if not reading.article and (longer or summary > 1.5 * article > 0):
        rival = max(longer, key=lengths.__getitem__, default=columns.summaries[0])
        yield f"the articles are taken from '{columns.article}', though '{rival}' is longer"
    if not reading.summaries:
        taken = f"the summaries are taken from '{columns.summaries[0]}'"
        if claimant := find_column(others, *(name for name in SUMMARIES if name not in TITLES)):
            yield f"{taken}, not '{claimant}'"
        elif find_column(columns.summaries, *TITLES):
            yield taken
        elif summary == 1 and "summar" not in columns.summaries[0].lower():  # labels, or addresses
            yield f"{taken}, which holds single words"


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


def in_batches(rows: Iterable[Row]) -> Iterator[tuple[list[int], pa.RecordBatch]]:
    """Rows as Arrow batches of bounded size, each with its rows' positions."""
    positions: list[int] = []
    pairs: list[Record] = []
    characters = 0
    for position, pair in rows:
        positions.append(position)
        pairs.append(pair)
        characters += len(pair["article"])
        if len(pairs) == BATCH_ROWS or characters > BATCH_CHARACTERS:
            yield positions, _batch(pairs)
            positions, pairs, characters = [], [], 0
    if pairs:
        yield positions, _batch(pairs)


def _batch(pairs: Sequence[Record]) -> pa.RecordBatch:
    names = dict.fromkeys(chain.from_iterable(pairs))
    return pa.record_batch({as_text(name): _array([pair.get(name) for pair in pairs]) for name in names})


def _array(values: Sequence[object]) -> pa.Array:
    """An extra field keeps its type, unless it mixes several."""
    try:
        return pa.array(values)
    except (pa.ArrowException, OverflowError, UnicodeError, TypeError):
        return pa.array([as_text(value) for value in values])
