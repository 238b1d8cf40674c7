"""A disk cache of an embedder's unmixed layers, so that training does not embed an article every epoch."""

import logging
import os
import random
import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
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
from summlab.embeddings.embedder import Embedder, check_sentences
from summlab.embeddings.store import FILES, HALF, INDEX_BYTES, RECORD, Store, sentence_key
from summlab.text.articles import article_tokens

log = logging.getLogger(__name__)

_SAMPLED_ARTICLES = 200
_TIMED_SENTENCES = 80
_ARTICLES_A_WRITE = 20  # worth a sync, and cheap to lose
readable_size = partial(tqdm.format_sizeof, suffix="B")
# Only folders that are named like a store are ever listed or removed.
_STORES = "[0-9a-f]" * 32 + "-*float[0-9][0-9]"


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
