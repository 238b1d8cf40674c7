"""Static word vectors: GloVe by name, or any GloVe or word2vec text file."""

import codecs
import gzip
import io
import logging
import re
import zipfile
import zlib
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from summlab.base import limits
from summlab.base.errors import SummlabError, unknown
from summlab.base.files import StrPath, decode
from summlab.base.folders import cache_dir
from summlab.embeddings.downloads import download

ADDRESS = "https://huggingface.co/stanfordnlp/glove/resolve/main"
# Each name, and the archive that holds NAME.txt.
PUBLISHED = {
    **{f"glove.6B.{width}d": "glove.6B.zip" for width in (50, 100, 200, 300)},
    **{f"glove.twitter.27B.{width}d": "glove.twitter.27B.zip" for width in (25, 50, 100, 200)},
    **{name: f"{name}.zip" for name in ("glove.42B.300d", "glove.840B.300d")},
}
RAREST = 1_000  # the unknown word's vector is the mean of this many, from the end of the file
_SAMPLE_BYTES = 2**20  # a smaller file has its encoding guessed
_ENDS_IN_A_NUMBER = re.compile(r"[ \t]-?\d+\.\d+$")

log = logging.getLogger(__name__)


class WordVectors(NamedTuple):
    table: NDArray[np.float32]  # (words, width)
    found: NDArray[np.bool_]  # (words,) False where the row is the unknown word's vector


def load_vectors(name: StrPath, words: Sequence[str], width: int | None = None) -> WordVectors:
    """The vectors of lower-cased `words`, from one pass over a file that is never held in memory.

    `name` is a key of `PUBLISHED`, or a text file: plain, gzipped or in a zip. A `width` is checked, and
    chooses among a zip's files. A word takes its lower-case entry, or else its first in any case. A phrase
    ("new york") takes the entry `new_york`, or else the mean of its words.
    """
    path, member = _locate(name, width)
    wanted = {part for word in words for part in (word.replace(" ", "_"), *word.split())}
    vectors: dict[str, NDArray] = {}
    exact: set[str] = set()
    last: deque[tuple[int, str]] = deque(maxlen=RAREST)
    with _opened(path, member, width) as file:
        lines, width = _entries(file, path, width)
        for number, line in lines:
            last.append((number, line))
            if (key := line.split(None, 1)[0].lower()) in wanted and key not in exact:
                word, vector = _parse(number, line, path, width)
                if word == key:
                    exact.add(key)
                    vectors[key] = vector
                else:
                    vectors.setdefault(word.lower(), vector)
    unseen: NDArray = np.mean([_parse(*entry, path, width)[1] for entry in last], 0)
    table, found = np.tile(unseen, (len(words), 1)), np.zeros(len(words), bool)
    for row, word in enumerate(words):
        parts = [joined] if (joined := word.replace(" ", "_")) in vectors else word.split()
        if any(part in vectors for part in parts):
            table[row], found[row] = np.mean([vectors.get(part, unseen) for part in parts], 0), True
    return WordVectors(table, found)


def _locate(name: StrPath, width: int | None) -> tuple[Path, str | None]:
    path = Path(name).expanduser()
    if path.is_file():
        return path, None
    if known := next((known for known in PUBLISHED if known.lower() == str(name).lower()), None):
        _check_width(known, int(known.rsplit(".")[-1][:-1]), width)  # before a download of a gigabyte

        def check(archive: Path) -> None:
            if not zipfile.is_zipfile(archive):
                raise SummlabError(f"{archive} is no zip file.")

        folder, instead = cache_dir("glove"), "give the path of a file of vectors"
        return download(f"{ADDRESS}/{PUBLISHED[known]}", folder, check, instead), f"{known}.txt"
    if path.is_dir():
        raise SummlabError(f"{name} is a folder; name the file of vectors in it.")
    if path.name != str(name) or path.suffix.lower() in (".txt", ".vec", ".gz", ".zip", ".bin"):
        raise SummlabError(f"There is no file {name}; check the path.")
    raise unknown("vectors", str(name), PUBLISHED)


def _check_width(name: object, found: int, width: int | None) -> None:
    if width not in (None, found):
        raise SummlabError(f"The vectors of {name} are {found:,} wide, not {width:,}; set embedding={found}.")


@contextmanager
def _opened(path: Path, member: str | None, width: int | None) -> Iterator[IO[str]]:
    try:
        with ExitStack() as stack:
            file: Any = stack.enter_context(path.open("rb"))
            if file.peek(4)[:4] == b"PK\x03\x04":
                archive = stack.enter_context(zipfile.ZipFile(file))
                file = stack.enter_context(archive.open(member or _member(archive, path, width)))
            if file.peek(2)[:2] == b"\x1f\x8b":
                file = gzip.GzipFile(fileobj=file)
            sample = file.read(_SAMPLE_BYTES)
            if b"\0" in sample and not sample.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
                raise SummlabError(f"{path} is not text; in gensim, use save_word2vec_format(binary=False).")
            if len(sample) < _SAMPLE_BYTES:
                yield io.StringIO(decode(sample, str(path)), newline=None)
            else:  # word2vec cuts long words at a byte, so a few bad characters are usual
                file.seek(0)
                encoding = "utf-16" if b"\0" in sample else "utf-8-sig"
                yield stack.enter_context(io.TextIOWrapper(file, encoding, "replace"))
    except (zipfile.BadZipFile, gzip.BadGzipFile, EOFError, KeyError, zlib.error) as error:
        raise SummlabError(f"{path} is cut short or damaged ({error}); fetch it again.") from None
    except RuntimeError as error:  # a password, or a compression that Python lacks
        raise SummlabError(f"Cannot open {path} ({error}); unzip it first.") from None
    except OSError as error:
        raise SummlabError(f"Cannot read {path} ({error.strerror}); check the path.") from None


def _member(archive: zipfile.ZipFile, path: Path, width: int | None) -> str:
    files = [Path(entry.filename) for entry in archive.infolist() if not entry.is_dir()]
    files = [file for file in files if not file.name.lower().startswith((".", "readme", "licen"))]
    chosen = [file for file in files if f".{width}d." in file.name] or files
    if len(chosen) != 1:
        listed = ", ".join(file.name for file in chosen[:6]) or "no vectors"
        raise SummlabError(f"{path} holds {listed}; set embedding to the width of one, or unzip it.")
    return chosen[0].as_posix()


def _entries(file: IO[str], path: Path, width: int | None) -> tuple[Iterator[tuple[int, str]], int]:
    """The numbered lines after word2vec's header, if there is one, and their width."""
    lines = _lines(file, path)
    first, promised = next(lines, None), None
    if first and len(header := first[1].split()) == 2 and all(map(str.isdecimal, header)):
        first, promised = next(lines, None), int(header[0])
    if not first:
        raise SummlabError(f"{path} holds no vectors; check the path.")
    found = len(first[1].split()) - 1
    _parse(*first, path, max(found, 1))
    _check_width(path, found, width)

    def counted() -> Iterator[tuple[int, str]]:
        count = 0
        for count, entry in enumerate(chain([first], lines), 1):  # noqa: B007
            yield entry
        if promised is not None and count < promised:
            log.warning(f"{path} announces {promised:,} vectors and holds {count:,}; it may be cut short.")

    return counted(), found


def _lines(file: IO[str], path: Path) -> Iterator[tuple[int, str]]:
    total = blank = 0
    for number, line in enumerate(iter(lambda: file.readline(limits.LINE_BYTES + 1), ""), 1):
        total += len(line)
        if blank + len(line) > limits.LINE_BYTES or total > limits.DECOMPRESSED_BYTES:
            raise SummlabError(f"{path}, line {number:,} passes the size limit; put one vector on each line.")
        blank = blank + len(line) if line.isspace() else 0
        if not blank:
            yield number, line


def _parse(number: int, line: str, path: Path, width: int) -> tuple[str, NDArray[np.float32]]:
    """The numbers are counted from the right, since a word may hold spaces (". . .") or be one."""
    fields = line.rsplit(None, width)
    if len(fields) == width and line[0].isspace():
        fields.insert(0, line[0])
    try:
        vector = np.array(fields[1:], np.float32)
    except ValueError:
        vector = np.empty(0, np.float32)
    surplus = _ENDS_IN_A_NUMBER.search(fields[0].strip())
    if len(vector) != width or surplus or not np.isfinite(vector).all():
        raise SummlabError(
            f"{path}, line {number:,} is not a word and {width:,} numbers with spaces between "
            f"({line.strip()[:40]!r}); mend it or fetch the file again."
        )
    return fields[0].strip(), vector
