"""Static word vectors: GloVe by name, or any GloVe or word2vec text file."""

import codecs
import gzip
import io
import re
import zipfile
import zlib
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from summlab.base.errors import SummlabError, unknown
from summlab.base.files import StrPath, decode
from summlab.base.folders import cache_dir
from summlab.corpora.lines import limited_lines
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
        for number, line in _entries(file, path):
            if not last:
                width = _checked_width(path, len(_parse(number, line, path, len(line.split()) - 1)[1]), width)
            last.append((number, line))
            if (key := line.split(None, 1)[0].lower()) in wanted and key not in exact:
                word, vector = _parse(number, line, path, width)
                if word == key:
                    exact.add(key)
                if word == key or word.lower() not in vectors:
                    vectors[word.lower()] = vector
    if not last:
        raise SummlabError(f"{path} holds no vectors; check the path.")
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
        _checked_width(known, int(known.rsplit(".")[-1][:-1]), width)  # before a download of a gigabyte
        folder, instead = cache_dir("glove"), "give the path of a file of vectors"
        return download(f"{ADDRESS}/{PUBLISHED[known]}", folder, _check_zip, instead), f"{known}.txt"
    if path.is_dir():
        raise SummlabError(f"{name} is a folder; name the file of vectors in it.")
    if path.name != str(name) or path.suffix.lower() in (".txt", ".vec", ".gz", ".zip", ".bin"):
        raise SummlabError(f"There is no file {name}; check the path.")
    raise unknown("vectors", str(name), PUBLISHED)


def _check_zip(path: Path) -> None:
    if not zipfile.is_zipfile(path):
        raise SummlabError(f"{path} is no zip file.")


def _checked_width(name: object, found: int, width: int | None) -> int:
    if width not in (None, found):
        raise SummlabError(f"The vectors of {name} are {found:,} wide, not {width:,}; set embedding={found}.")
    return found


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
    except (OSError, zipfile.BadZipFile, EOFError, KeyError, RuntimeError, zlib.error) as error:
        raise SummlabError(f"{path} is cut short or unreadable ({error}); fetch or unzip it again.") from None


def _member(archive: zipfile.ZipFile, path: Path, width: int | None) -> str:
    files = [Path(entry.filename) for entry in archive.infolist() if not entry.is_dir()]
    files = [file for file in files if not file.name.lower().startswith((".", "readme", "licen"))]
    chosen = [file for file in files if f".{width}d." in file.name] or files
    if len(chosen) != 1:
        listed = ", ".join(file.name for file in chosen[:6]) or "no vectors"
        raise SummlabError(f"{path} holds {listed}; set embedding to the width of one, or unzip it.")
    return chosen[0].as_posix()


def _entries(file: Any, path: Path) -> Iterator[tuple[int, str]]:
    """The numbered lines, without blank ones or word2vec's header."""
    count = promised = 0
    for number, line in enumerate(limited_lines(file, path), 1):
        if not count and not promised and re.fullmatch(r"\s*\d+\s+\d+\s*", line):
            promised = int(line.split()[0])
        elif not line.isspace():
            count += 1
            yield number, line
    if 0 < count < promised:
        raise SummlabError(f"{path} announces {promised:,} vectors and holds {count:,}; fetch all of it.")


def _parse(number: int, line: str, path: Path, width: Any) -> tuple[str, NDArray[np.float32]]:
    """The numbers are counted from the right, since a word may hold spaces (". . .") or be one."""
    fields = line.rsplit(None, width)
    if len(fields) == width and line[0].isspace():
        fields.insert(0, line[0])
    try:
        vector = np.array(fields[1:], np.float32)
    except ValueError:
        vector = np.empty(0, np.float32)
    surplus = _ENDS_IN_A_NUMBER.search(fields[0].strip())
    if len(vector) != max(width, 1) or surplus or not np.isfinite(vector).all():
        raise SummlabError(
            f"{path}, line {number:,} is not a word and {width:,} numbers with spaces between "
            f"({line.strip()[:40]!r}); mend it or fetch the file again."
        )
    return fields[0].strip(), vector
