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
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from summlab.base.errors import SummlabError
from summlab.base.records import read_record, write_record

KIND, VERSION = "features", 1
RECORD, VECTORS, INDEX = "features.json", "vectors.f16", "index.sqlite"
# All that a store may hold. The record is removed first and written last, so no reader meets half a store.
FILES = (RECORD, VECTORS, INDEX, f"{INDEX}-journal", f".partial-*-{RECORD}")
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
        return cls(folder, **read_record(folder / RECORD, KIND, VERSION))

    def create(self) -> None:
        """Make whatever is missing."""
        self.folder.mkdir(parents=True, exist_ok=True)
        (self.folder / VECTORS).touch()
        with self._index("rwc") as index:
            index.executescript(f"BEGIN IMMEDIATE; {_SCHEMA} COMMIT;")
        fields = {name: value for name, value in asdict(self).items() if name != "folder"}
        write_record(self.folder / RECORD, KIND, VERSION, fields)

    @property
    def token_bytes(self) -> int:
        return self.layers * self.width * HALF.itemsize

    def size(self) -> int:
        """The bytes that it takes on disk."""
        return sum(path.stat().st_size for name in (VECTORS, INDEX) for path in self.folder.glob(name))

    def totals(self) -> tuple[int, int]:
        """How many sentences and tokens it holds."""
        with self._index() as index:
            return index.execute("SELECT sentences, tokens FROM totals").fetchone()

    def read(self, keys: Collection[bytes]) -> dict[bytes, np.ndarray]:
        """A memory-mapped (tokens, layers, width) for each of the keys that it holds."""
        with self._index() as index:
            index.execute("BEGIN")
            return self._held(index, keys)

    def append(self, sentences: Mapping[bytes, np.ndarray], budget: float) -> bool:
        """Add all of these (tokens, layers, width) that fit in `budget` bytes, and say whether all did."""
        with self._index() as index, (self.folder / VECTORS).open("rb+") as file:
            index.execute("BEGIN IMMEDIATE")
            count, end = index.execute("SELECT sentences, tokens FROM totals").fetchone()
            file.truncate(min(end, file.seek(0, os.SEEK_END) // self.token_bytes) * self.token_bytes)
            file.seek(end * self.token_bytes)
            room, held = budget - self.size(), self._held(index, sentences)
            for key in [key for key in sentences if key not in held]:
                if (room := room - len(sentences[key]) * self.token_bytes - INDEX_BYTES) < 0:
                    break
                file.write(np.ascontiguousarray(sentences[key], HALF).data)
                index.execute("REPLACE INTO sentences VALUES (?, ?, ?)", (key, end, len(sentences[key])))
                count, end = count + 1, end + len(sentences[key])
            index.execute("UPDATE totals SET sentences = ?, tokens = ?", (count, end))
            file.flush()
            os.fsync(file.fileno())
            index.execute("COMMIT")
        return room >= 0

    def _held(self, index: sqlite3.Connection, keys: Collection[bytes]) -> dict[bytes, np.ndarray]:
        """An interrupted copy cuts rows off or leaves zeros, which no embedder gives. Those are not held."""
        rows = sum(path.stat().st_size for path in self.folder.glob(VECTORS)) // self.token_bytes
        query = "SELECT start, tokens FROM sentences WHERE key = ? AND start + tokens <= ?"
        if not (places := {key: at for key in keys if (at := index.execute(query, (key, rows)).fetchone())}):
            return {}
        shape = rows, self.layers, self.width
        vectors = np.asarray(np.memmap(self.folder / VECTORS, HALF, "r", shape=shape))
        held = {key: vectors[start : start + tokens] for key, (start, tokens) in places.items()}
        return {key: found for key, found in held.items() if found[:1].any() and found[-1].any()}

    @contextmanager
    def _index(self, mode: str = "rw") -> Iterator[sqlite3.Connection]:
        address = f"{(self.folder / INDEX).absolute().as_uri()}?mode={mode}"
        try:
            with closing(sqlite3.connect(address, uri=True, timeout=600, isolation_level=None)) as index:
                yield index
        except sqlite3.Error as error:
            if error.sqlite_errorname.startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY")):
                raise OSError(None, str(error)) from None
            raise SummlabError(f"{self.folder} is damaged ({error}); run summlab cache --clear.") from None
