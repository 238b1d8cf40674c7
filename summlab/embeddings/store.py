"""One embedder's cached vectors on disk.

`vectors.f16` holds little-endian half-precision rows, (tokens, layers, width), and only grows.
`index.sqlite` says where each sentence starts. Rows are synced before the transaction that names them
commits, so a kill leaves at worst a tail that the next writer overwrites. That transaction is also the lock
between writers.
"""

import hashlib
import json
import os
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from summlab.base.errors import SummlabError
from summlab.base.records import read_record, write_record

KIND, VERSION = "features", 1
RECORD = "features.json"
# All that a store may hold. The record is removed first, so that readers never meet half a store.
FILES = (RECORD, "vectors.f16", "index.sqlite", "index.sqlite-journal", f".partial-*-{RECORD}")
HALF = np.dtype("<f2")
INDEX_BYTES = 40  # for each sentence, rounded up
_SCHEMA = """
    CREATE TABLE IF NOT EXISTS sentences (key BLOB PRIMARY KEY, start INTEGER, tokens INTEGER) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS totals AS SELECT 0 AS sentences, 0 AS tokens;
"""


def sentence_key(words: Sequence[str]) -> bytes:
    return hashlib.blake2b(json.dumps(list(words)).encode(), digest_size=16).digest()


@dataclass(frozen=True)
class Store:
    """It holds nothing open between calls, so it is safe across threads and forks."""

    folder: Path
    embedder: str
    precision: str
    layers: int
    width: int

    @classmethod
    def open(cls, folder: Path) -> "Store":
        record = read_record(folder / RECORD, KIND, VERSION)
        try:
            return cls(folder, **record)
        except TypeError:
            raise SummlabError(f"{folder / RECORD} is damaged; run summlab cache --clear.") from None

    def create(self) -> None:
        """Make whatever is missing. The record comes last, so that readers never meet half a store."""
        self.folder.mkdir(parents=True, exist_ok=True)
        self._vectors.touch()
        with self._index("rwc") as index:
            index.executescript(f"BEGIN IMMEDIATE; {_SCHEMA} COMMIT;")
        with self._writing():
            fields = {name: value for name, value in asdict(self).items() if name != "folder"}
            write_record(self.folder / RECORD, KIND, VERSION, fields)

    @property
    def token_bytes(self) -> int:
        return self.layers * self.width * HALF.itemsize

    def size(self) -> int:
        """The bytes that it takes on disk."""
        return _size(self._vectors) + _size(self.folder / "index.sqlite")

    def totals(self) -> tuple[int, int]:
        """How many sentences and tokens it holds."""
        with self._index() as index:
            return index.execute("SELECT sentences, tokens FROM totals").fetchone()

    def read(self, keys: Sequence[bytes]) -> dict[bytes, np.ndarray]:
        """A memory-mapped (tokens, layers, width) for each of the keys that it holds."""
        with self._index() as index:
            index.execute("BEGIN")
            places, rows = self._places(index, keys), self._rows()
            if not places:
                return {}
            vectors = np.asarray(np.memmap(self._vectors, HALF, "r", shape=(rows, self.layers, self.width)))
        held = {key: vectors[start : start + tokens] for key, (start, tokens) in places.items()}
        # An interrupted copy leaves zeros, which no embedder gives.
        return {key: rows for key, rows in held.items() if rows[:1].any() and rows[-1].any()}

    def append(self, sentences: Mapping[bytes, np.ndarray], budget: float) -> bool:
        """Add all of these (tokens, layers, width) that fit in `budget` bytes, and say whether all did."""
        with self._writing() as index, self._vectors.open("rb+") as file:
            count, end = index.execute("SELECT sentences, tokens FROM totals").fetchone()
            file.seek(end * self.token_bytes)
            room, present = budget - self.size(), self._places(index, list(sentences))
            for key, vectors in sentences.items():
                if key in present:
                    continue
                room -= len(vectors) * self.token_bytes + INDEX_BYTES
                if room < 0:
                    break
                file.write(np.ascontiguousarray(vectors, HALF).data)
                index.execute("INSERT INTO sentences VALUES (?, ?, ?)", (key, end, len(vectors)))
                count, end = count + 1, end + len(vectors)
            index.execute("UPDATE totals SET sentences = ?, tokens = ?", (count, end))
            file.flush()
            os.fsync(file.fileno())
        return room >= 0

    @property
    def _vectors(self) -> Path:
        return self.folder / "vectors.f16"

    def _rows(self) -> int:
        return _size(self._vectors) // self.token_bytes

    def _places(self, index: sqlite3.Connection, keys: Sequence[bytes]) -> dict[bytes, tuple[int, int]]:
        """Each held key's first row and length. Rows lost from a file that was cut short are not held."""
        query = "SELECT start, tokens FROM sentences WHERE key = ? AND start + tokens <= ?"
        rows = self._rows()
        return {key: place for key in keys if (place := index.execute(query, (key, rows)).fetchone())}

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        """The writers' lock, with the index and the vectors brought into step."""
        with self._index() as index:
            index.execute("BEGIN IMMEDIATE")
            (end,) = index.execute("SELECT tokens FROM totals").fetchone()
            if end > self._rows():
                index.execute("DELETE FROM sentences WHERE start + tokens > ?", (self._rows(),))
                count, end = index.execute(
                    "SELECT count(*), ifnull(sum(tokens), 0) FROM sentences"
                ).fetchone()
                index.execute("UPDATE totals SET sentences = ?, tokens = ?", (count, end))
                # Committed at once: were a later failure to undo it, lost sentences would point at new rows.
                index.execute("COMMIT")
                index.execute("BEGIN IMMEDIATE")
                (end,) = index.execute("SELECT tokens FROM totals").fetchone()
            os.truncate(self._vectors, end * self.token_bytes)
            try:
                yield index
            except BaseException:
                if index.in_transaction:
                    os.truncate(self._vectors, end * self.token_bytes)
                raise
            index.execute("COMMIT")

    @contextmanager
    def _index(self, mode: str = "rw") -> Iterator[sqlite3.Connection]:
        address = f"{(self.folder / 'index.sqlite').absolute().as_uri()}?mode={mode}"
        try:
            with closing(sqlite3.connect(address, uri=True, timeout=600, isolation_level=None)) as index:
                yield index
        except sqlite3.Error as error:
            if error.sqlite_errorname.startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY")):
                raise OSError(None, str(error), str(self.folder)) from None
            raise SummlabError(
                f"The feature cache in {self.folder} is damaged or was removed ({error}); "
                "run summlab cache --clear and fill it again."
            ) from None


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0
