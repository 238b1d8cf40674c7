"""Static word vectors: GloVe by name, or any GloVe or word2vec text file."""

import re
import zipfile
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from summlab.base.errors import SummlabError, unknown
from summlab.base.files import StrPath
from summlab.base.folders import cache_dir
from summlab.corpora.lines import raw_lines
from summlab.embeddings.loading import download

ADDRESS = "https://huggingface.co/stanfordnlp/glove/resolve/main"
# Each name, and the archive that holds NAME.txt.
PUBLISHED = {
    **{f"glove.6B.{width}d": "glove.6B.zip" for width in (50, 100, 200, 300)},
    **{f"glove.twitter.27B.{width}d": "glove.twitter.27B.zip" for width in (25, 50, 100, 200)},
    **{name: f"{name}.zip" for name in ("glove.42B.300d", "glove.840B.300d")},
}
RAREST = 1_000  # the unknown word's vector is the mean of this many, from the end of the file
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
    path = _locate(name, width)
    wanted = {part for word in words for part in (word.replace(" ", "_"), *word.split())}
    exact: dict[str, NDArray] = {}
    vectors: dict[str, NDArray] = {}
    last: deque[tuple[int, str]] = deque(maxlen=RAREST)
    for number, line in _entries(path):
        if not last:
            width = _checked_width(path, len(_parse(number, line, path, len(line.split()) - 1)[1]), width)
        last.append((number, line))
        if line.split(None, 1)[0].lower() in wanted:
            word, vector = _parse(number, line, path, width)
            (exact if word == word.lower() else vectors).setdefault(word.lower(), vector)
    vectors |= exact
    unseen: NDArray = np.mean([_parse(*entry, path, width)[1] for entry in last], 0)
    table, found = np.tile(unseen, (len(words), 1)), np.zeros(len(words), bool)
    for row, word in enumerate(words):
        parts = [joined] if (joined := word.replace(" ", "_")) in vectors else word.split()
        if any(part in vectors for part in parts):
            table[row], found[row] = np.mean([vectors.get(part, unseen) for part in parts], 0), True
    return WordVectors(table, found)


def _locate(name: StrPath, width: int | None) -> Any:
    """The file, or the member of a zip file, that holds the vectors."""
    path = Path(name).expanduser()
    if not path.is_file():
        if not (known := {known.lower(): known for known in PUBLISHED}.get(str(name).lower())):
            raise unknown("file or name of vectors", str(name), PUBLISHED)
        width = _checked_width(known, int(known.rsplit(".")[-1][:-1]), width)  # before a gigabyte's download
        instead = "give the path of a file of vectors"
        path = download(f"{ADDRESS}/{PUBLISHED[known]}", cache_dir("glove"), zipfile.is_zipfile, instead)
    if not zipfile.is_zipfile(path):
        return path
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if not re.search(r"(?i)/$|/\.|readme|licen", name)]
    if len(chosen := [name for name in names if f".{width}d." in name] or names) != 1:
        raise SummlabError(f"{path} holds {', '.join(chosen[:6])}; set embedding to the width of one.")
    return zipfile.Path(path, chosen[0])


def _checked_width(name: object, found: int, width: int | None) -> int:
    if width not in (None, found):
        raise SummlabError(f"The vectors of {name} are {found:,} wide, not {width:,}; set embedding={found}.")
    return found


def _entries(path: Path) -> Iterator[tuple[int, str]]:
    """The numbered lines, without blank ones or word2vec's header."""
    count = promised = 0
    # word2vec cuts long words at a byte, so a few bad characters are usual.
    for number, line in enumerate(raw_lines(path, None, None, errors="replace"), 1):
        if not count and not promised and re.fullmatch(r"\s*\d+\s+\d+\s*", line):
            promised = int(line.split()[0])
        elif not line.isspace():
            count += 1
            yield number, line
    if not count:
        raise SummlabError(f"{path} holds no vectors; check the path.")
    if count < promised:
        raise SummlabError(f"{path} announces {promised:,} vectors and holds {count:,}; fetch all of it.")


def _parse(number: int, line: str, path: Path, width: Any) -> tuple[str, NDArray[np.float32]]:
    """The numbers are counted from the right, since a word may hold spaces (". . .") or be one."""
    fields = line.rsplit(None, width)
    if len(fields) == width and line[0].isspace():
        fields.insert(0, line[0])
    with suppress(ValueError):
        word, vector = fields[0].strip(), np.array(fields[1:], np.float32)
        if len(vector) == width > 0 and np.isfinite(vector).all() and not _ENDS_IN_A_NUMBER.search(word):
            return word, vector
    raise SummlabError(
        f"{path}, line {number:,} is not a word and {width:,} numbers ({line.strip()[:40]!r}); "
        "fetch the file again, or save it as text (in gensim, binary=False)."
    )
