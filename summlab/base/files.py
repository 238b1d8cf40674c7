"""Reading text, and writing files so that neither a crash nor a wrong name loses anything."""

import codecs
import os
import re
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from summlab.base.errors import SummlabError

StrPath = str | os.PathLike[str]


def check_output(path: StrPath, ours: Callable[[Path], bool], inputs: Iterable[StrPath] = ()) -> Path:
    """Call before the work. summlab replaces only a file that is empty or `ours`, and never an input."""
    try:
        target = Path(path).expanduser()
        if target.is_dir():
            raise SummlabError(f"{path} is a folder; name a file to write.")
        home = next(folder for folder in target.absolute().parents if folder.exists())
        if not home.is_dir() or not os.access(home, os.W_OK):
            raise SummlabError(f"Cannot write {path}, as {home} is no writable folder; name another place.")
        if target.exists():
            if any(_same(source, target) for source in inputs):
                raise SummlabError(f"{path} is also an input, and would be lost; name another file to write.")
            if not target.is_file() or (target.stat().st_size and not ours(target)):
                raise SummlabError(f"{path} exists and summlab did not write it; move it, or name another.")
    except (OSError, RuntimeError) as error:  # the second is for a ~ that names no user
        cause = getattr(error, "strerror", error)
        raise SummlabError(f"Cannot write {path} ({cause}); name another place.") from None
    return target


def _same(source: StrPath, target: Path) -> bool:
    """An input may be any text, such as the name of a shipped corpus."""
    with suppress(OSError, ValueError, RuntimeError):
        return Path(source).expanduser().samefile(target)
    return False


def begins(pattern: str) -> Callable[[Path], bool]:
    """For `check_output`: whether a file's first 4 KB match this regular expression."""

    def matches(path: Path) -> bool:
        with path.open("rb") as file:
            return re.match(pattern.encode(), file.read(4096), re.DOTALL) is not None

    return matches


@contextmanager
def writing(path: StrPath) -> Iterator[None]:
    """Around a library that reports a failed write, such as a full disk, with an exception of its own."""
    try:
        yield
    except (SummlabError, OSError, MemoryError):
        raise
    except Exception as error:
        cause = str(error).partition("\n")[0]
        raise SummlabError(f"Cannot write {path} ({cause}); check the free space.") from error


@contextmanager
def atomic(path: StrPath) -> Iterator[Path]:
    """Yield a scratch path that replaces `path` only once the block has written all of it."""
    target = Path(path)
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(f".partial-{uuid.uuid4().hex[:8]}-{target.name}")
    try:
        yield scratch
        with scratch.open("rb+") as file:
            os.fsync(file.fileno())
        scratch.replace(target)
    except OSError as error:
        if error.errno and not error.filename:  # a full disk names no file
            error.filename = str(target)
        raise
    finally:
        scratch.unlink(missing_ok=True)


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    """Bytes as text: in the named encoding, or by a byte order mark, or else as UTF-8 or Windows-1252."""
    if encoding:
        try:
            return data.decode(encoding).removeprefix("\ufeff")
        except (LookupError, UnicodeDecodeError) as error:
            raise SummlabError(f"{name} cannot be read as {encoding} ({error}); name another.") from None
    if data in (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        return ""  # the library takes an empty text for a failure
    from bs4 import UnicodeDammit

    found = UnicodeDammit(data, user_encodings=(usual := ["utf-8", "windows-1252"]))
    allowed = [marked] if (marked := found.detector.sniffed_encoding) else usual
    if found.original_encoding not in allowed or found.contains_replacement_characters:
        raise SummlabError(f"{name} is not UTF-8, UTF-16 or Windows-1252 text; save it as UTF-8.")
    return str(found.unicode_markup)
