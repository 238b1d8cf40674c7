"""A disk cache of an embedder's unmixed layers, so that training does not embed an article every epoch.

For each embedder, `vectors.f16` holds little-endian half-precision rows, (tokens, layers, width), and only
grows. `index.sqlite` says where each sentence starts. Rows are synced before the transaction that names them
commits, so a kill leaves at worst a tail that the next writer overwrites. That transaction is also the lock
between writers.
"""

import hashlib
import json
import logging
import os
import random
import sqlite3
import time
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict, dataclass
from datetime import timedelta
from functools import partial
from heapq import nsmallest
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from tqdm import tqdm

import summlab
from summlab.base.errors import SummlabError
from summlab.base.files import StrPath
from summlab.base.folders import cache_dir
from summlab.base.records import read_record, write_record
from summlab.embeddings.embedder import Embedder, check_sentences
from summlab.text.articles import article_tokens

log = logging.getLogger(__name__)

_SAMPLED_ARTICLES = 200
_TIMED_SENTENCES = 80
_ARTICLES_A_WRITE = 20  # worth a sync, and cheap to lose
readable_size = partial(tqdm.format_sizeof, suffix="B")
# Only folders that are named like a store are ever listed or removed.
_STORES = "[0-9a-f]" * 32 + "-*float[0-9][0-9]"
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
    """One embedder's vectors. It holds nothing open between calls, so it is safe in threads and forks."""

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


class CacheEstimate(NamedTuple):
    """What caching some articles will take, judged from a sample of them."""

    articles: int
    tokens: int
    size: int  # bytes still to be written
    seconds: float

    def __str__(self) -> str:
        work = f"{readable_size(self.size)} to write, in about {timedelta(seconds=round(self.seconds))}"
        return f"{self.articles:,} articles, about {self.tokens:,} tokens: {work}"


class Cached(NamedTuple):
    """What the cache holds for one embedder."""

    embedder: str
    precision: str
    sentences: int
    tokens: int
    size: int  # bytes on disk
    folder: Path

    def __str__(self) -> str:
        held = f"{self.sentences:,} sentences, {self.tokens:,} tokens, {readable_size(self.size)}"
        return f"{self.embedder} ({self.precision}): {held} in {self.folder}"


class FeatureCache:
    """Sentences' vectors in half precision, keyed by the embedder's weights and the sentence's tokens.

    `folder` is by default in the user's cache, which `SUMMLAB_CACHE` relocates.
    """

    def __init__(self, folder: StrPath | None = None) -> None:
        self.folder = cache_dir("features") if folder is None else Path(folder).expanduser().absolute()

    def features(self, embedder: Embedder, articles: Iterable[Sequence[Sequence[str]]]) -> list[Tensor]:
        """A float32 (layers, tokens, width) on the embedder's device for each list of sentences.

        What is not cached is embedded now, rounded as if it had been, and not written.
        """
        given = [check_sentences(article) for article in articles]
        keys = [[sentence_key(words) for words in article] for article in given]
        sentences = {k: s for pair in zip(keys, given, strict=True) for k, s in zip(*pair, strict=True)}
        found = self._read(embedder, sentences)
        found |= _embed(embedder, {key: words for key, words in sentences.items() if key not in found})
        nothing = np.empty((0, embedder.layers, embedder.width), HALF)
        joined = (torch.from_numpy(np.concatenate([nothing, *(found[key] for key in row)])) for row in keys)
        moved = (vectors.to(embedder.device).transpose(0, 1) for vectors in joined)
        return [layers.to(torch.float32, memory_format=torch.contiguous_format) for layers in moved]

    def estimate(self, embedder: Embedder, data: Any, **which: Any) -> CacheEstimate:
        """The size and time of `fill`, with no budget, less what is cached already. It writes nothing."""
        chosen, chance = _Articles(data, **which), random.Random(0)
        count = sum(1 for _ in chosen.articles())
        sample = nsmallest(_SAMPLED_ARTICLES, chosen.articles(), lambda _: chance.random())
        sentences, scale = chosen.sentences(sample), count / len(sample)
        missing = list(self._missing(embedder, sentences).values())
        size = sum(map(len, missing)) * self._store(embedder).token_bytes + len(missing) * INDEX_BYTES
        seconds = _seconds(embedder, missing) if missing else 0
        tokens = round(scale * sum(map(len, sentences)))
        return CacheEstimate(count, tokens, round(scale * size), scale * seconds)

    def fill(self, embedder: Embedder, data: Any, *, budget_gb: float = 20, **which: Any) -> Cached:
        """Cache articles, going on from where it last stopped, until this embedder has `budget_gb` gigabytes.

        `data` is whatever `load_corpus` takes. The other keywords are `split` (by default train and
        validation), `limit` (articles of each split) and `source_length` (tokens of each, 400 by default).
        """
        if not budget_gb > 0:
            raise SummlabError(f"The budget is {budget_gb} GB; give more than 0.")
        chosen, store = _Articles(data, **which), self._store(embedder)
        plan = self.estimate(embedder, chosen.corpus, **which)
        log.info("%s. The budget is %g GB.", plan, budget_gb)
        articles = iter(tqdm(chosen.articles(), "Caching", plan.articles, disable=None))
        try:
            store.create()
            while group := list(islice(articles, _ARTICLES_A_WRITE)):
                missing = self._missing(embedder, chosen.sentences(group))
                if missing and not store.append(_embed(embedder, missing), budget_gb * 1e9):
                    log.warning("Stopped at the budget of %g GB; training embeds the rest live.", budget_gb)
                    break
        except OSError as error:
            raise SummlabError(
                f"Cannot write to {store.folder} ({error.strerror}). What is cached so far is kept; "
                "free some space and run this again, or point SUMMLAB_CACHE at a writable disk."
            ) from None
        return _describe(store)

    def contents(self) -> list[Cached]:
        """What is cached, for each embedder."""
        records = sorted(self.folder.glob(f"{_STORES}/{RECORD}"))
        return [_describe(Store.open(path.parent)) for path in records]

    def clear(self, embedder: Embedder | None = None) -> int:
        """Remove one embedder's vectors, in every precision, or all. Gives the bytes freed."""
        freed = 0
        for folder in list(self.folder.glob(_STORES if embedder is None else f"{embedder.fingerprint}-*")):
            for path in [path for pattern in FILES for path in folder.glob(pattern)]:
                freed += path.stat().st_size
                path.unlink()
            with suppress(OSError):  # it holds something of the user's
                folder.rmdir()
        return freed

    def _store(self, embedder: Embedder) -> Store:
        folder = self.folder / f"{embedder.fingerprint}-{embedder.precision}"
        return Store(folder, embedder.name, embedder.precision, embedder.layers, embedder.width)

    def _read(self, embedder: Embedder, keys: Collection[bytes]) -> dict[bytes, np.ndarray]:
        folder = self._store(embedder).folder
        return Store.open(folder).read(keys) if os.access(folder / RECORD, os.R_OK) else {}

    def _missing(self, embedder: Embedder, sentences: list[list[str]]) -> dict[bytes, Sequence[str]]:
        keyed = {sentence_key(words): words for words in sentences}
        found = self._read(embedder, keyed)
        return {key: words for key, words in keyed.items() if key not in found}


class _Articles:
    """The part of a corpus that is to be cached."""

    def __init__(self, data: Any, split: str | None = None, source_length: int = 400, limit: Any = None):
        if min(source_length, 1 if limit is None else limit) < 1:
            raise SummlabError(f"The source length is {source_length} and the limit {limit}; give 1 or more.")
        self.corpus, self.source_length, self.limit = summlab.load_corpus(data), source_length, limit
        self.splits = [split] if split else [one for one in self.corpus.splits if one != "test"] or ["test"]

    def articles(self) -> Iterator[str]:
        for split in self.splits:
            texts = (text for batch in self.corpus.batches(split) for text in batch["article"].to_pylist())
            yield from islice(texts, self.limit)

    def sentences(self, articles: Iterable[str]) -> list[list[str]]:
        read = (article_tokens(article, self.source_length) for article in articles)
        return [tokens.words[part] for tokens in read for part in tokens.sentences]


def _embed(embedder: Embedder, sentences: dict[bytes, Sequence[str]]) -> dict[bytes, np.ndarray]:
    """Sentences' vectors as they are stored: (tokens, layers, width) in half precision."""
    embedded = zip(sentences, embedder.embed(sentences.values()), strict=True)
    return {key: layers.half().transpose(0, 1).cpu().numpy() for key, layers in embedded}


def _seconds(embedder: Embedder, sentences: list[Sequence[str]]) -> float:
    """To embed them all. It is timed on those of middling length, since `fill` batches like with like."""
    timed, start = sorted(sentences, key=len)[len(sentences) // 2 :][:_TIMED_SENTENCES], time.perf_counter()
    embedder.embed(timed)[-1].cpu()
    return (time.perf_counter() - start) * sum(map(len, sentences)) / sum(map(len, timed))


def _describe(store: Store) -> Cached:
    return Cached(store.embedder, store.precision, *store.totals(), store.size(), store.folder)
