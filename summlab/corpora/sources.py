"""Where the records of a split come from, and how they are to be read."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass
from functools import cached_property
from itertools import repeat, zip_longest
from pathlib import Path

import pandas as pd

from summlab.base import limits
from summlab.base.errors import SummlabError
from summlab.corpora.cnn_dailymail import download, untagged
from summlab.corpora.columns import Record
from summlab.corpora.lines import mixes_line_endings, read_text, stream_lines
from summlab.corpora.tables import records

Table = tuple[str, Iterator[Record]]  # a name for messages, and records that share their columns


@dataclass(frozen=True)
class ReadOptions:
    """What the user said about the files."""

    id: str | None = None
    article: str | None = None
    summaries: tuple[str, ...] = ()
    encoding: str | None = None

    def described(self) -> str:
        """As it stands in a fingerprint."""
        return "Reading(id={!a}, article={!a}, summaries={!a}, encoding={!a})".format(*astuple(self))


class Source:
    """Records that can be read again and again, and that cost nothing until they are."""

    paths: Sequence[Path]

    def tables(self, reading: ReadOptions) -> Iterator[Table]:
        expected = [name for name in (reading.id, reading.article, *reading.summaries) if name]
        for path in self.paths:
            yield str(path), records(path, reading.encoding, expected)

    def digest(self, reading: ReadOptions) -> str:
        """A digest of the files' names and contents, which survives moving them."""
        digest = hashlib.sha256()
        for path in self.paths:
            with path.open("rb") as file:
                digest.update(ascii(path.name).encode() + hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()


@dataclass(frozen=True)
class Files(Source):
    """One table, or shards in order."""

    paths: tuple[Path, ...]


@dataclass(frozen=True)
class Download(Source):
    """A split of CNN/Daily Mail on the Hugging Face Hub."""

    split: str

    @cached_property
    def paths(self) -> Sequence[Path]:  # type: ignore[override]
        return download(self.split)


@dataclass(frozen=True)
class Aligned(Source):
    """A text file of articles, then files whose lines are their references."""

    paths: tuple[Path, ...]

    def tables(self, reading: ReadOptions) -> Iterator[Table]:
        yield str(self.paths[0]), self._records(reading.encoding)

    def digest(self, reading: ReadOptions) -> str:
        # A run or a cache from when every carriage return ended a line holds other pairs of such files.
        mixed = any(mixes_line_endings(path, reading.encoding) for path in self.paths)
        return super().digest(reading) + (" by line feeds" if mixed else "")

    def _records(self, encoding: str | None) -> Iterator[Record]:
        paths = self.paths
        blank = 0  # lines blank in every file are rows only if something follows them
        for number, lines in enumerate(zip_longest(*(stream_lines(path, encoding) for path in paths)), 1):
            article, *references = texts = [(line or "").strip() for line in lines]
            if not any(texts):
                blank += 1
                continue
            if None in lines:
                short, long = paths[lines.index(None)], paths[texts.index(max(texts))]
                raise SummlabError(
                    f"{short} ends before line {number}, which {long.name} has; "
                    "give each file one line for each article."
                )
            yield from repeat({"article": "", "summary": ""}, blank)
            blank = 0
            summaries = [untagged(reference) for reference in references]
            yield {"article": article, "summary": summaries if len(summaries) > 1 else summaries[0]}


@dataclass(frozen=True)
class Documents(Source):
    """A file for each article and each of its references, by id. None stands for a missing article."""

    folder: Path
    files: dict[str, tuple[Path | None, tuple[Path, ...]]]

    @cached_property
    def paths(self) -> Sequence[Path]:  # type: ignore[override]
        return [path for article, others in self.files.values() for path in (article, *others) if path]

    def tables(self, reading: ReadOptions) -> Iterator[Table]:
        yield str(self.folder), self._records(reading.encoding)

    def digest(self, reading: ReadOptions) -> str:
        return super().digest(reading) + ascii(list(self.files))

    def _records(self, encoding: str | None) -> Iterator[Record]:
        def text(path: Path | None) -> str:
            return read_text(path, encoding, limits.LINE_BYTES).strip() if path else ""

        for key, (article, references) in self.files.items():
            body, summaries = text(article), [untagged(text(path)) for path in references]
            if any(summary.count("\n") == body.count("\n") >= 50 for summary in summaries):
                raise SummlabError(
                    f"{article} has as many lines as its summary, so each line may be an article; "
                    "if so, join such files into a pair such as train.src and train.tgt."
                )
            yield {"id": key, "article": body, "summary": summaries}


@dataclass(frozen=True, eq=False)
class Frame(Source):
    """A DataFrame, and the files that summlab read it from."""

    frame: pd.DataFrame
    paths: tuple[Path, ...]

    def tables(self, reading: ReadOptions) -> Iterator[Table]:
        yield "The DataFrame", self._records()

    def digest(self, reading: ReadOptions) -> str:
        digest = hashlib.sha256()
        for record in self._records():
            digest.update(ascii(record).encode())
        return digest.hexdigest()

    def _records(self) -> Iterator[Record]:
        names = [str(name) for name in self.frame.columns]
        for start in range(0, len(self.frame), 1024):
            part = self.frame.iloc[start : start + 1024].astype(object)
            for row in part.where(part.notna(), None).itertuples(index=False, name=None):
                cells = (cell.tolist() if hasattr(cell, "tolist") else cell for cell in row)
                yield dict(zip(names, cells, strict=True))
