"""ROUGE with rouge-score's tokeniser, stemmer and values, reading each word and each text only once."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import chain, islice, pairwise
from numbers import Integral
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd
from rouge_score.scoring import fmeasure
from rouge_score.tokenizers import DefaultTokenizer

from summlab.base.errors import SummlabError
from summlab.text import split_sentences
from summlab.text.marks import unmarked
from summlab.text.markup import without_html

METRICS = ("rouge1", "rouge2", "rougeL", "rougeLsum")
MEASURES = ("precision", "recall", "f1")
COLUMNS = tuple(f"{metric}_{measure}" for metric in METRICS for measure in MEASURES)

_TABLES = (Mapping, pd.DataFrame)  # which would be read as their keys
log = logging.getLogger(__name__)
_tokenizer = DefaultTokenizer(use_stemmer=True)
# A toolkit's prefix, a record, or a tag that `unmarked` does not know.
_NOT_TEXT = re.compile(
    r"""^(?:[STHD]-\d+(?:\t|[,;]-\d)|(?:PRED|GOLD) \d+:|\[?\{\s*["']\w+["']\s*:)"""
    r"""|</?(?!(?i:unk|[abipu]|em|strong|li|[ou]l)>)[A-Za-z]\w*>"""
)


def score(
    outputs: Sequence[str], references: Sequence[str | Sequence[str]], *, max_bytes: int | None = None
) -> pd.DataFrame:
    """A row of precision, recall and F1 (0-100) for each output: the mean over its references.

    The texts are split into sentences here, however their lines are broken. Toolkits' marks are taken out of
    outputs and references alike. `max_bytes` cuts the outputs, as DUC does.
    """
    check_count(max_bytes, "bytes")
    groups = reference_lists(references)
    outputs = list(outputs) if pd.api.types.is_list_like(outputs) and not isinstance(outputs, _TABLES) else []
    if len(outputs) != len(groups) or not all(isinstance(text, str) for text in outputs):
        counts = f"There are {len(outputs):,} outputs for {len(groups):,} references"
        raise SummlabError(f'{counts}; give two lists of texts, equally long, with "" for an empty output.')
    rows, unread, leftovers = np.zeros((len(outputs), len(COLUMNS))), [], []
    for row, (output, given) in enumerate(zip(unmarked(outputs), groups, strict=True)):
        written, wanted = _Text(output if max_bytes is None else cut(output, max_bytes)), [*map(_Text, given)]
        for reference in wanted:
            rows[row] += _rouge(reference, written)
        rows[row] *= 100 / len(wanted)
        if any(text.is_unread for text in (written, *wanted)):
            unread.append(row + 1)
        if found := next(filter(None, map(_NOT_TEXT.search, (output, *given))), None):
            leftovers.append(f"{found[0][:40]!r} in pair {row + 1:,}")
    if leftovers:
        which = f"{len(leftovers):,} of {len(rows):,} pairs (first: {leftovers[0]})"
        log.warning(f"A toolkit's prefix or tag is scored as words in {which}; take it out.")
    if unread:
        which = f"{len(unread):,} of {len(rows):,} pairs (first: pair {unread[0]:,})"
        log.warning(f"ROUGE reads only a-z and digits, so the scores of {which} mean little.")
    return pd.DataFrame(rows, columns=list(COLUMNS))


def check_count(limit: object, unit: str) -> None:
    if limit is not None and not (isinstance(limit, Integral) and int(limit) >= 1):
        raise SummlabError(f"Cannot score with a limit of {limit!r} {unit}; give a whole number from 1.")


def reference_lists(references: Iterable[Any]) -> list[list[str]]:
    """Each output's references, without toolkits' marks."""
    if isinstance(references, (str, *_TABLES)):
        raise SummlabError(f"The references are a {type(references).__name__}; give two lists of texts.")
    groups = [list(group) if pd.api.types.is_list_like(group) else [group] for group in references]
    for number, group in enumerate(groups, 1):
        if not group or not all(isinstance(text, str) for text in group):
            raise SummlabError(f"Output {number:,} has no reference that is text; give one or leave it out.")
    texts = iter(unmarked(list(chain.from_iterable(groups))))
    return [list(islice(texts, len(group))) for group in groups]


def cut(text: str, max_bytes: int) -> str:
    """The whole characters in a text's first bytes of UTF-8."""
    return text.encode(errors="replace")[:max_bytes].decode(errors="ignore")


@lru_cache(maxsize=2**18)
def stems(chunk: str) -> tuple[str, ...]:
    """ROUGE's tokens for a run of characters with no space in it."""
    return tuple(_tokenizer.tokenize(chunk))


class _Text:
    """What ROUGE sees of a text."""

    def __init__(self, text: str) -> None:
        lines = split_sentences(normalize("NFC", without_html(text)), lines=True)
        self.sentences = [list(chain.from_iterable(map(stems, line.split()))) for line in lines]
        self.words = list(chain.from_iterable(self.sentences))
        self.unigrams = Counter(self.words)
        self.bigrams = Counter(pairwise(self.words))
        letters = [] if text.isascii() else [letter.isascii() for letter in text if letter.isalpha()]
        self.is_unread = 2 * sum(letters) < len(letters) or (bool(text.strip()) and not self.words)


def _rouge(reference: _Text, output: _Text) -> list[float]:
    wanted, written = len(reference.words), len(output.words)
    on_lcs = Counter(chain.from_iterable(_on_lcs(part, output.sentences) for part in reference.sentences))
    return [
        *_measures((reference.unigrams & output.unigrams).total(), written, wanted),
        *_measures((reference.bigrams & output.bigrams).total(), written - 1, wanted - 1),
        *_measures(_lcs_length(reference.words, output.words), written, wanted),
        *_measures((on_lcs & output.unigrams).total(), written, wanted),
    ]


def _measures(hits: int, written: int, wanted: int) -> tuple[float, float, float]:
    precision, recall = hits / max(written, 1), hits / max(wanted, 1)
    return precision, recall, fmeasure(precision, recall)


def _lcs_length(reference: Sequence[str], output: Sequence[str]) -> int:
    """The longest common subsequence, a whole column of its table at a time (Crochemore et al., 2001).

    A column is one integer. Its bit `i` is clear where the subsequence grows between rows `i` and `i + 1`.
    """
    places = _places(reference)
    column = full = (1 << len(reference)) - 1
    for where in filter(None, map(places.get, output)):
        matches = column & where
        column = ((column + matches) | (column - matches)) & full
    return len(reference) - column.bit_count()


def _on_lcs(reference: Sequence[str], sentences: Iterable[Sequence[str]]) -> list[str]:
    """The reference's words that lie on its longest common subsequence with any of the sentences.

    Where several subsequences are longest the choice changes ROUGE-Lsum, so it is rouge-score's: from the
    last cell, take a match if there is one, else go up unless that would shorten the subsequence.
    """
    places = _places(reference)
    full, taken = (1 << len(reference)) - 1, 0
    for sentence in sentences:
        column, columns = full, []
        for word in sentence:
            if where := places.get(word, 0):
                matches = column & where
                column = ((column + matches) | (column - matches)) & full
            columns.append((where, where | (full ^ column)))
        rows_left = full
        for where, stops in reversed(columns):
            if not (stops := stops & rows_left):
                break
            row = 1 << (stops.bit_length() - 1)
            taken |= row & where
            rows_left = row - 1 if row & where else 2 * row - 1
    return [word for position, word in enumerate(reference) if taken >> position & 1]


def _places(words: Sequence[str]) -> dict[str, int]:
    """For each word, a bit for every position that it has."""
    places: dict[str, int] = {}
    for position, word in enumerate(words):
        places[word] = places.get(word, 0) | 1 << position
    return places
