"""A corpus: named splits of clean pairs, read when they are used."""

import hashlib
import logging
import random
from collections import deque
from collections.abc import Iterator, Mapping
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
from tqdm import tqdm

from summlab.base.errors import SummlabError, unknown
from summlab.corpora.columns import ReadOptions
from summlab.corpora.lines import suffix
from summlab.corpora.marks import SPLIT_NAMES, SPLITS, WHOLE, SplitRows, splits_by_column
from summlab.corpora.pairs import Row, Tally, clean, in_batches, read_pairs
from summlab.corpora.sources import Source
from summlab.corpora.tables import TABLES

log = logging.getLogger(__name__)

MOST_HELD_OUT = 10_000
READER_VERSION = 1  # raising it stops every stored run from resuming; TOKENIZER_VERSION rebuilds caches


class Corpus:
    """Pairs of articles and summaries, made by `load_corpus`.

    A split is a DataFrame with the text columns `id`, `article` and `summary`, a list column `references`
    where there are several, and the source's other fields. Its index is each pair's position in the source,
    and `attrs["rows_read"]` is how many rows the source has, both counted before any was dropped.
    `attrs["files"]` names the tables that it was read from, which results made of it will not replace.
    """

    def __init__(self, name: str, sources: Mapping[str, Source], options: ReadOptions, seed: int = 0) -> None:
        self.name = name
        self._sources, self._options, self._seed = dict(sources), options, seed
        self._frames: dict[str, pd.DataFrame] = {}
        self._tallies: dict[str, Tally] = {}

    @property
    def presplit(self) -> bool:
        """Whether files or a column give the splits. If not, they are drawn from the source by the seed."""
        return WHOLE not in self._sources or bool(self._divided)

    @property
    def splits(self) -> tuple[str, ...]:
        """The names of the splits that are present."""
        return tuple(filter(self._has, SPLITS))

    @property
    def train(self) -> pd.DataFrame:
        return self["train"]

    @property
    def validation(self) -> pd.DataFrame:
        return self["validation"]

    @property
    def test(self) -> pd.DataFrame:
        return self["test"]

    @property
    def whole(self) -> pd.DataFrame:
        """What is scored when no split is named: all of an unsplit source, else the test split."""
        return self[WHOLE]

    def __getitem__(self, split: str) -> pd.DataFrame:
        """A split by name; `dev`, `val` and `valid` mean validation."""
        split = self._resolve(split)
        if split not in self._frames:
            frame = pd.concat(batch.to_pandas().set_axis(at) for at, batch in in_batches(self._rows(split)))
            if "references" in frame:
                cells = zip(frame["references"], frame["summary"], strict=True)
                frame["references"] = [list(c) if isinstance(c, np.ndarray) else [s] for c, s in cells]
            # Tables only: summlab writes no other kind, and pandas copies the list at every step.
            files = [str(path) for path in self._part(split).source.paths if suffix(path) in TABLES]
            frame.attrs = {"rows_read": self._tallies[split].read, "files": files, "split": split}
            self._frames[split] = frame
        return self._frames[split]

    def batches(self, split: str) -> Iterator[pa.RecordBatch]:
        """The same rows as the split's DataFrame, a thousand at a time, in flat memory."""
        return (batch for _, batch in in_batches(self._rows(self._resolve(split))))

    def article_digests(self, split: str) -> np.ndarray:
        """The `article_digest` of each pair of a split."""
        return np.array(self._tally(self._resolve(split)).digests, np.uint64)

    def fingerprint(self, split: str) -> str:
        """A digest of all that decides a split's rows: the files' contents and how they are read.

        Runs store it and resume by it, so the recipe is part of their format.
        """
        split = self._resolve(split)
        part, seed = self._part(split), None if self.presplit or split == WHOLE else self._seed
        digest = part.source.digest() + (f" by {part.column}" if part.column else "")
        options = ascii(self._options).replace("ReadOptions", "Reading", 1)
        facts = f"({READER_VERSION}, {digest!a}, {options}, {split!a}, {seed})"
        return hashlib.sha256(facts.encode()).hexdigest()[:32]

    def statistics(self, *splits: str) -> pd.DataFrame:
        """A row for each of these splits, by default all that the source came with.

        `empty` and `duplicates` count the rows dropped, `overlap` the pairs whose article is also in another
        of these splits, and the lengths are medians, in words between spaces.
        """
        names = [self._resolve(split) for split in splits] or list(self.splits if self.presplit else [WHOLE])
        tallies = {name: self._tally(name) for name in names}
        rows = {
            name: {
                "pairs": len(tally.digests),
                "empty": tally.empty,
                "duplicates": tally.duplicates,
                "overlap": _shared(tally, *(other for other in tallies.values() if other is not tally)),
                "article_words": round(np.median(tally.article_words)),
                "summary_words": round(np.median(tally.summary_words)),
            }
            for name, tally in tallies.items()
        }
        return pd.DataFrame.from_dict(rows, orient="index").rename_axis("split")

    def __repr__(self) -> str:
        drawn = "" if self.presplit else f", drawn by seed {self._seed}"
        return f"<Corpus {self.name!r}: {', '.join(self.splits)}{drawn}; counted by .statistics()>"

    def _resolve(self, split: str) -> str:
        if split == WHOLE:
            return next(filter(self._has, reversed(SPLITS))) if self.presplit else WHOLE
        if not (name := SPLIT_NAMES.get(str(split).lower())):
            raise unknown("split", str(split), SPLITS)
        if not self._has(name):
            raise SummlabError(
                f"{self.name} has no {name} split, only {' and '.join(self.splits)}; "
                f"write '{name}' in a file's name or in the column of splits."
            )
        return name

    def _has(self, split: str) -> bool:
        if len(self._sources) > 1 and split in self._sources:  # known without reading any file
            return True
        return split in self._divided if self._divided else split in self._sources or WHOLE in self._sources

    @cached_property
    def _divided(self) -> dict[str, SplitRows]:
        """The splits that a column makes of a lone source, or of the training files among several."""
        named = next(iter(self._sources)) if len(self._sources) == 1 else "train"
        return splits_by_column(self.name, self._sources, named, self._options)

    def _part(self, split: str) -> SplitRows:
        if len(self._sources) > 1 and split in self._sources and split != "train":
            return SplitRows(self._sources[split])
        return self._divided.get(split) or SplitRows(self._sources[split if self.presplit else WHOLE])

    def _rows(self, split: str) -> Iterator[Row]:
        among = None if self.presplit or split == WHOLE else self._drawn[split]
        tally, label = Tally(), self.name if split == WHOLE else f"{self.name} ({split})"
        pairs = read_pairs(label, self._part(split), self._options, tally, warn=not self._tallies)
        yield from clean(pairs, tally, unique=split == "train", among=among)
        if not tally.digests:
            raise SummlabError(f"{label} has no pairs, as each row lacks an article or a summary; check it.")
        if split not in self._tallies:
            if dropped := tally.empty + tally.duplicates:
                kinds = f"{tally.empty:,} empty and {tally.duplicates:,} duplicate"
                log.warning(f"{label}: dropped {kinds} of {len(tally.digests) + dropped:,} pairs.")
            for name, other in self._tallies.items():
                if self.presplit and (shared := _shared(tally, other)):
                    log.warning(f"{label}: pairs whose article is also in {name}: {shared}.")
        self._tallies[split] = tally

    def _tally(self, split: str) -> Tally:
        if split not in self._tallies:
            deque(tqdm(self._rows(split), split, unit=" pairs", delay=2, leave=False, disable=None), maxlen=0)
        return self._tallies[split]

    @cached_property
    def _drawn(self) -> dict[str, set[int]]:
        """The articles of each split of an unsplit source. Copies of an article stay together."""
        articles = sorted(set(self._tally(WHOLE).digests))
        if len(articles) < len(SPLITS):
            raise SummlabError(f"{self.name} has too few different articles ({len(articles)}) to be split.")
        random.Random(self._seed).shuffle(articles)
        held = min(max(1, len(articles) // 10), MOST_HELD_OUT)
        parts = (articles[2 * held :], articles[held : 2 * held], articles[:held])
        return {split: set(part) for split, part in zip(SPLITS, parts, strict=True)}


def _shared(tally: Tally, *others: Tally) -> int:
    """How many pairs have an article that one of the others has too."""
    return sum(map(set().union(*(other.digests for other in others)).__contains__, tally.digests))
