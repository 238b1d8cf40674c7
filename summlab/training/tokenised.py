"""A split, tokenised once into the user's cache and then read a pair at a time, so that memory stays flat."""

import copy
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

import joblib
import numpy as np
from filelock import FileLock
from tqdm import tqdm

from summlab.base import identity
from summlab.base.errors import SummlabError
from summlab.base.files import atomic
from summlab.base.folders import cache_dir
from summlab.base.records import read_record, write_record
from summlab.corpora import Corpus
from summlab.models.batch import Example
from summlab.text.numbering import Numbered, number_pairs
from summlab.text.tokens import TOKENIZER_VERSION

VERSION = 1
_PAIRS_PER_JOB = 1_000


class Tokenised(Sequence[Example]):
    """`tokens.bin` holds the pairs end to end (see `Numbered`); `index.json` is written last."""

    def __init__(self, folder: Path) -> None:
        index = read_record(folder / "index.json", "tokens", VERSION)
        self.folder = folder
        self.words = np.array(index["words"], dtype=object)
        self.counts = dict(zip(index["words"], index["counts"], strict=True))
        self.lengths = np.fromfile(folder / "lengths.bin", ("<i8", 2))
        self.offsets = self.lengths.sum(1).cumsum() - self.lengths.sum(1)
        if self.lengths.sum() * 4 != (folder / "tokens.bin").stat().st_size:
            raise SummlabError(f"The token cache {folder} is damaged; delete that folder.")

    @classmethod
    def of(cls, corpus: Corpus, split: str, source_length: int, progress: bool = False) -> "Tokenised":
        key = identity.digest(corpus.fingerprint(split), split, source_length, TOKENIZER_VERSION, VERSION)
        folder = cache_dir("tokens") / key
        folder.mkdir(exist_ok=True)
        with FileLock(folder / ".lock"):
            if not (folder / "index.json").exists():
                for scratch in folder.glob(".partial-*"):  # left by a kill
                    scratch.unlink()
                _write(folder, _numbered(corpus, split, source_length), split, progress)
        return cls(folder)

    def __len__(self) -> int:
        return len(self.lengths)

    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):  # a part keeps the whole split's counts
            part = copy.copy(self)
            part.lengths, part.offsets = self.lengths[index], self.offsets[index]
            return part
        source, target = self.lengths[index]
        tokens = np.fromfile(
            self.folder / "tokens.bin", "<i4", source + target, offset=4 * self.offsets[index]
        )
        words = self.words[tokens >> 1].tolist()
        return Example(words[:source], np.flatnonzero(tokens & 1).tolist(), words[source:])


def _numbered(corpus: Corpus, split: str, source_length: int) -> Iterator[Numbered]:
    parts = (
        batch.slice(start, _PAIRS_PER_JOB)
        for batch in corpus.batches(split)
        for start in range(0, len(batch), _PAIRS_PER_JOB)
    )
    jobs = (
        joblib.delayed(number_pairs)(part["article"].to_pylist(), part["summary"].to_pylist(), source_length)
        for part in parts
    )
    first = list(islice(jobs, 16))
    workers = min(joblib.cpu_count(), 8) if len(first) == 16 else 1  # starting them takes a second
    return joblib.Parallel(workers, return_as="generator", batch_size=1)(chain(first, jobs))


def _write(folder: Path, parts: Iterator[Numbered], split: str, progress: bool) -> None:
    numbers: dict[str, int] = {}
    counts = np.zeros(0, np.int64)
    with (
        atomic(folder / "tokens.bin") as tokens_path,
        atomic(folder / "lengths.bin") as lengths_path,
        tokens_path.open("wb") as tokens,
        lengths_path.open("wb") as lengths,
        tqdm(desc=f"Tokenising {split}", unit=" pairs", disable=not progress, delay=1, leave=False) as bar,
    ):
        for part in parts:
            renumbered = np.array([numbers.setdefault(word, len(numbers)) for word in part.words], np.int64)
            words = renumbered[part.tokens >> 1]
            counts = np.pad(counts, (0, len(numbers) - len(counts)))
            counts += np.bincount(words, minlength=len(numbers))
            tokens.write((2 * words + (part.tokens & 1)).astype("<i4").tobytes())
            lengths.write(part.lengths.astype("<i8").tobytes())
            bar.update(len(part.lengths))
    write_record(
        folder / "index.json", "tokens", VERSION, {"words": list(numbers), "counts": counts.tolist()}, None
    )
