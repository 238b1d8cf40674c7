"""Text files, plain or gzipped, read within the limits."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from summlab.base import limits
from summlab.base.errors import SummlabError
from summlab.base.files import StrPath, decode

GUESS_BYTES = 32 * 2**20  # a longer file is streamed, so its encoding is UTF-8 unless another is named


def suffix(path: Path) -> str:
    """The ending that tells a file's format: `.jsonl` for `train.JSONL.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def size(count: int) -> str:
    """A limit as the manual states it."""
    return f"{count / 2**30:g} GB" if count >= 2**30 else f"{count / 2**20:g} MB"


@contextmanager
def _opened(path: Path, encoding: str | None, newline: str | None = None) -> Iterator[TextIO]:
    """The file as text. `newline` is as for `open`, but a file with no line feed has carriage returns."""
    try:
        with path.open("rb") as raw:
            file: Any = gzip.GzipFile(fileobj=raw) if raw.peek(2)[:2] == b"\x1f\x8b" else raw
            if len(head := file.read(GUESS_BYTES + 1)) <= GUESS_BYTES:
                head = decode(head, str(path), encoding).encode()
                file, encoding = io.BytesIO(head), None
            newline = newline if b"\n" in head else None
            del head
            file.seek(0)
            with io.TextIOWrapper(file, encoding or "utf-8", newline=newline) as text:
                yield text
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise SummlabError(f"{path} is cut short or damaged ({error}); fetch it again.") from None
    except OSError as error:
        raise SummlabError(f"Cannot read {path} ({error.strerror}); check the path.") from None
    except (UnicodeError, LookupError):
        raise SummlabError(
            f"{path} is not {encoding or 'UTF-8'} text, and is too large for a guess; "
            "name its encoding, such as cp1252 or utf-16."
        ) from None


def stream_lines(path: Path, encoding: str | None = None) -> Iterator[str]:
    """A file's lines as `wc -l` counts them, each with a line feed. A carriage return in one is a space."""
    return (line.rstrip("\r\n").replace("\r", " ") + "\n" for line in raw_lines(path, encoding, "\n"))


def mixes_line_endings(path: Path, encoding: str | None) -> bool:
    """Whether a file has line feeds, and also carriage returns that stand alone."""
    with _opened(path, encoding) as file:
        while file.read(2**20):
            pass
        return isinstance(file.newlines, tuple) and "\r" in file.newlines


def raw_lines(path: Path, encoding: str | None, newline: str) -> Iterator[str]:
    """A file's lines with their own endings. Blank lines count towards the size of the next one."""
    total = run = 0
    with _opened(path, encoding, newline) as file:
        for number, line in enumerate(iter(lambda: file.readline(limits.LINE_BYTES + 1), ""), 1):
            total += len(line)
            run += len(line)
            if run > limits.LINE_BYTES:
                raise SummlabError(
                    f"{path}, line {number} passes the limit of {size(limits.LINE_BYTES)} a line; "
                    "put one record on each line."
                )
            if total > limits.DECOMPRESSED_BYTES:
                raise SummlabError(
                    f"{path} passes the limit of {size(limits.DECOMPRESSED_BYTES)} of text; "
                    "split it into shards."
                )
            if not line.isspace():
                run = 0
            yield line.removeprefix("\ufeff")


def read_start(path: Path, encoding: str | None, characters: int) -> str:
    """The first characters of a file."""
    with _opened(path, encoding) as file:
        return file.read(characters).removeprefix("\ufeff")


def read_text(path: Path, encoding: str | None, limit: int) -> str:
    """A whole file of at most `limit` characters."""
    pieces, total = [], 0
    with _opened(path, encoding) as file:
        while piece := file.read(2**20):
            pieces.append(piece)
            if (total := total + len(piece)) > limit:
                raise SummlabError(
                    f"{path} passes the limit of {size(limit)} for a file that is read whole; "
                    "split it, or save it as JSON Lines."
                )
    return "".join(pieces).removeprefix("\ufeff")


def read_lines(path: StrPath, *, encoding: str | None = None) -> list[str]:
    """A text file with an item on each line. A blank line is an empty item, so that files stay aligned."""
    return [line.strip() for line in stream_lines(Path(path).expanduser(), encoding)]
