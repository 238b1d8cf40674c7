"""Text files as people save them: gzipped or not, in any usual encoding and with any line ending."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO
from zipfile import BadZipFile

from summlab.base import limits
from summlab.base.errors import SummlabError
from summlab.base.files import decode

GUESS_BYTES = 32 * 2**20  # a longer file is streamed, so its encoding is UTF-8 unless another is named


def suffix(path: Path) -> str:
    """The ending that tells a file's format: `.jsonl` for `train.JSONL.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def check_size(what: object, size: int, limit: int, mend: str) -> None:
    if size > limit:
        stated = f"{limit / 2**30:g} GB" if limit >= 2**30 else f"{limit / 2**20:g} MB"
        raise SummlabError(f"{what} passes the limit of {stated}; {mend}.")


@contextmanager
def _opened(path: Path, encoding: str | None, newline: str | None, errors: str) -> Iterator[TextIO]:
    """The file as text. `newline` is as for `open`, but a file with no line feed has carriage returns."""
    try:
        with path.open("rb") as raw:
            file: Any = gzip.GzipFile(fileobj=raw) if raw.peek(2)[:2] == b"\x1f\x8b" else raw
            if len(head := file.read(GUESS_BYTES + 1)) <= GUESS_BYTES:
                head = decode(head, str(path), encoding).encode()
                file, encoding = io.BytesIO(head), None
            file.seek(0)
            yield io.TextIOWrapper(file, encoding or "utf-8-sig", errors, newline if b"\n" in head else None)
    except (OSError, EOFError, zlib.error, BadZipFile) as error:
        cause = getattr(error, "strerror", None) or f"it is cut short or damaged: {error}"
        raise SummlabError(f"Cannot read {path} ({cause}); check the path, or fetch it again.") from None
    except (UnicodeError, LookupError):
        raise SummlabError(f"{path} is not {encoding or 'UTF-8'}; name its encoding, as cp1252.") from None


def raw_lines(path: Any, encoding: str | None, newline: str | None, errors: str = "strict") -> Iterator[str]:
    """A file's lines with their own endings. Blank lines count towards the size of the next one."""
    total = run = 0
    with _opened(path, encoding, newline, errors) as file:
        for number, line in enumerate(iter(lambda: file.readline(limits.LINE_BYTES + 1), ""), 1):
            total, run = total + len(line), run + len(line)
            if run > limits.LINE_BYTES or total > limits.DECOMPRESSED_BYTES:
                check_size(f"{path}, line {number}", run, limits.LINE_BYTES, "put one record on each line")
                check_size(path, total, limits.DECOMPRESSED_BYTES, "split it into shards")
            run *= line.isspace()
            yield line.removeprefix("\ufeff")


def stream_lines(path: Path, encoding: str | None = None) -> Iterator[str]:
    """A file's lines as `wc -l` counts them, without their endings. A carriage return in one is a space."""
    return (line.rstrip("\r\n").replace("\r", " ") for line in raw_lines(path, encoding, "\n"))


def read_start(path: Path, encoding: str | None, characters: int) -> str:
    """The first characters of a file."""
    with _opened(path, encoding, None, "strict") as file:
        return file.read(characters).removeprefix("\ufeff")


def read_text(path: Path, encoding: str | None, limit: int) -> str:
    """A whole file of at most `limit` characters."""
    text = read_start(path, encoding, limit + 1)
    check_size(path, len(text), limit, "split it, or save it as JSON Lines")
    return text
