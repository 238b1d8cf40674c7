"""Where the records of a split come from."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import zip_longest
from pathlib import Path

from summlab.base import limits
from summlab.base.errors import SummlabError
from summlab.corpora.cnn_dailymail import download, untagged
from summlab.corpora.columns import ReadOptions, Record
from summlab.corpora.lines import read_text, stream_lines
from summlab.corpora.tables import records


class Source:
    """One table, or shards in order. It can be read again and again, and costs nothing until it is."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self.paths = paths

    def records(self, options: ReadOptions) -> Iterator[Record]:
        for path in self.paths:
            yield from records(path, options.encoding, options.columns)

    def digest(self) -> str:
        """A digest of the files' names and contents, which survives moving them."""
        digest = hashlib.sha256()
        for path in self.paths:
            with path.open("rb") as file:
                digest.update(ascii(path.name).encode() + hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()


class Download(Source):
    """A split of CNN/Daily Mail on the Hugging Face Hub."""

    def __init__(self, split: str) -> None:
        self.split = split

    @cached_property
    def paths(self) -> Sequence[Path]:  # type: ignore[override]
        return download(self.split)


class Aligned(Source):
    """A text file of articles, then files whose lines are their references."""

    def records(self, options: ReadOptions) -> Iterator[Record]:
        files = (stream_lines(path, options.encoding) for path in self.paths)
        for number, lines in enumerate(zip_longest(*files), 1):
            article, *references = texts = [(line or "").strip() for line in lines]
            if None in lines and any(texts):
                short, long = self.paths[lines.index(None)], self.paths[texts.index(max(texts))]
                raise SummlabError(f"{short} ends before line {number}, which {long.name} has; align them.")
            yield {"article": article, "summary": list(map(untagged, references))}


class Documents(Source):
    """A file for each article and each of its references, by id. None stands for a missing article."""

    def __init__(self, files: dict[str, list[Path | None]]) -> None:
        self.files, self.paths = files, [path for paths in files.values() for path in paths if path]

    def digest(self) -> str:
        return super().digest() + ascii(list(self.files))

    def records(self, options: ReadOptions) -> Iterator[Record]:
        for key, paths in self.files.items():
            texts = (read_text(path, options.encoding, limits.LINE_BYTES) if path else "" for path in paths)
            article, *summaries = map(str.strip, texts)
            if any(summary.count("\n") == article.count("\n") >= 50 for summary in summaries):
                raise SummlabError(f"In {paths[0]} each line may be an article; join such files into one.")
            yield {"id": key, "article": article, "summary": list(map(untagged, summaries))}


class InMemory(Source):
    """The rows of a DataFrame or a Hugging Face dataset, and the files that summlab read them from."""

    def __init__(self, rows: Iterable[Record], paths: Iterable[str] = ()) -> None:
        self.rows, self.paths = rows, list(map(Path, paths))

    def records(self, options: ReadOptions) -> Iterator[Record]:
        return iter(self.rows)

    def digest(self) -> str:
        digest = hashlib.sha256()
        for record in self.rows:
            digest.update(ascii(record).encode())
        return digest.hexdigest()
