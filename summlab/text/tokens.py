"""Lower-cased tokens that remember where they came from.

Corpora arrive raw, CoreNLP-tokenised or spaCy-tokenised. All three give the same tokens here, because every
piece is cut as finely as the finest of them cuts it and has one spelling. NLTK's Treebank tokeniser then
splits the clitics.
"""

from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import regex
from nltk.tokenize import NLTKWordTokenizer

from summlab.base.errors import SummlabError
from summlab.base.limits import ARTICLE_CHARACTERS
from summlab.text.sentences import ABBREVIATIONS, ENDS, QUOTES, Span, is_one_sentence, sentence_starts
from summlab.text.spelling import INVISIBLE, spelled, unbroken

# Part of every cache key: raise it when a text's tokens or sentences change.
TOKENIZER_VERSION = 4

_SAME_LENGTH = str.maketrans("‘’‚′“”„″–‐‑−", "''''\"\"\"\"----")
_SPELLINGS = {
    **dict(zip(["-lrb-", "-rrb-", "-lsb-", "-rsb-", "-lcb-", "-rcb-"], "()[]{}", strict=True)),
    **{"``": '"', "''": '"', "`": "'", "—": "--", "―": "--", "…": "..."},
}
_PIECE = regex.compile(
    r"""
      -[lr][rsc]b- | \[unk\] | `` | '' | -{2,} | \.{3,}
    | (?: \L<abbreviations> | \p{Latin} (?:\.\p{Latin})* ) \. (?![\w.])
    | (?<![\p{L}]) '(?:s|re|ve|ll|d|m) \b (?![.-]\w)
    | \d+ (?:[.,:/]\d+)* (?: (?:st|nd|rd|th|s) \b )?
    | [\p{Han}\p{Hiragana}]
    | [\w--[\p{Han}\p{Hiragana}]]+ (?: ['.&] \p{L}\w* )*
    | [^\p{Cc}\p{Cf}\p{Cs}]
    """,
    regex.VERBOSE | regex.IGNORECASE | regex.V1,
    abbreviations=ABBREVIATIONS,
)
# A stop that lacks its space: `Monday.Engineers`, `the U.S.The`, but not `Ph.D`, `ASP.NET` or `Amazon.Com`.
_CRAMPED = regex.compile(
    r"""(?<= \w\w\. | \.\p{Lu}\. ) (?= \p{Lu}\p{Ll} | [AI]\b(?!\.) | (?<=\p{Ll}\.) \p{Lu}{2} )
        (?! (?i: com|org|net|gov|edu|js|pdf|txt|jpg ) \b )""",
    regex.VERBOSE,
)
_ADDRESS = regex.compile(r"://|www\.|\w@")
_FUSED = frozenset(["cannot", "gonna", "gotta", "wanna", "gimme", "lemme"])
_LONGEST_REMEMBERED = 40  # in a script without spaces, a chunk is a whole paragraph
_treebank = NLTKWordTokenizer()
_Pieces = tuple[tuple[str, int, int], ...]


@dataclass(frozen=True)
class Tokens:
    """`words[i]` was written as `text[start:end]`, where `(start, end) = spans[i]`."""

    text: str
    words: list[str]
    spans: list[Span]
    sentence_starts: list[int]
    truncated: bool = False

    def __hash__(self) -> int:
        return hash((self.text, len(self.words)))

    @property
    def sentences(self) -> list[slice]:
        """Each sentence's stretch of `words`."""
        return [slice(*pair) for pair in pairwise([*self.sentence_starts, len(self.words)])]

    @property
    def sentence_spans(self) -> list[Span]:
        """Each sentence's stretch of `text`."""
        return [(self.spans[part.start][0], self.spans[part.stop - 1][1]) for part in self.sentences]

    @property
    def truncated_at(self) -> int | None:
        """The character at which reading stopped, if before the end."""
        return self.spans[-1][1] if self.truncated else None

    def written(self, position: int) -> str:
        """A token in its own case and marks."""
        start, end = self.spans[position]
        return spelled(self.text[start:end])

    def is_spaced(self, position: int) -> bool:
        """Whether a space parts a token from the one before. A line that wraps at a hyphen leaves none."""
        (before, end), start = self.spans[position - 1], self.spans[position][0]
        gap = self.text[end:start]
        wrapped = self.words[position - 1] in ("-", "--") and self.text[before - 1 : before].strip()
        return any(map(str.isspace, gap)) and not (wrapped and ("\n" in gap or "\r" in gap))


def tokenize(text: str, limit: int | None = None, *, lines: bool = False) -> Tokens:
    """The first `limit` tokens of a text.

    Use `lines` for a summary, which may have a sentence on each line with no stops. A line break in the
    middle of a sentence is a space either way.
    """
    if len(text) > ARTICLE_CHARACTERS:
        raise SummlabError(
            f"A text has {len(text):,} characters and the limit is {ARTICLE_CHARACTERS:,}; split it."
        )
    words: list[str] = []
    spans: list[Span] = []
    at, joined, most = 0, text if lines else unbroken(text), len(text) if limit is None else limit
    for chunk in joined.split():
        at = joined.find(chunk, at)
        for word, start, end in _remembered(chunk) if len(chunk) <= _LONGEST_REMEMBERED else _pieces(chunk):
            words.append(word)
            spans.append((at + start, at + end))
        at += len(chunk)
        if len(words) > most:
            break
    truncated = len(words) > most
    words, spans = words[:limit], spans[:limit]
    return Tokens(text, words, spans, sentence_starts(text, words, spans, lines), truncated)


def split_sentences(text: str, *, lines: bool = False) -> list[str]:
    """A text's sentences, as they were written."""
    if all(map(is_one_sentence, plain := [line.strip() for line in text.split("\n")])):
        return plain  # most summaries, for which ROUGE would otherwise take half as long again
    return [text[start:end] for start, end in tokenize(text, lines=lines).sentence_spans]


def summary_words(summary: str) -> list[str]:
    """A reference as a model should write it: each of several sentences ends in a stop, as in See et al."""
    tokens = tokenize(summary, lines=True)
    if "\n" not in summary.strip():
        return tokens.words
    words: list[str] = []
    for part in tokens.sentences:
        words += tokens.words[part]
        if words[-1] not in ENDS and not (words[-1] in QUOTES and ENDS.intersection(words[-2:])):
            words.append(".")
    return words


def _pieces(chunk: str) -> _Pieces:
    """The tokens of a run of characters with no space in it, and their offsets there."""
    if not chunk.isascii() and (hidden := {match.start() for match in INVISIBLE.finditer(chunk)}):
        shown = [at for at in range(len(chunk)) if at not in hidden]
        visible = _cut("".join(chunk[at] for at in shown))
        return tuple((word, shown[start], shown[end - 1] + 1) for word, start, end in visible)
    return _cut(chunk)


def _cut(chunk: str) -> _Pieces:
    chunk = chunk if chunk.isascii() else chunk.translate(_SAME_LENGTH)
    cramped = "." in chunk[:-1] and not _ADDRESS.search(chunk)
    edges = [0, *(match.start() for match in _CRAMPED.finditer(chunk)), len(chunk)] if cramped else [0, None]
    pieces = []
    for match in (match for edge in pairwise(edges) for match in _PIECE.finditer(chunk, *edge)):
        piece, at = match.group(), match.start()
        has_clitic = ("'" in piece and piece[0].isalpha() and len(piece) < 64) or piece.lower() in _FUSED
        for part in _treebank.tokenize(piece.replace("&", "_")) if has_clitic else [piece]:  # AT&T's
            word = piece[at - match.start() :][: len(part)]
            word = (word if word.isascii() else spelled(word)).lower()
            if word.startswith(("--", "...")):
                word = "--" if word[0] == "-" else "..."
            pieces.append((_SPELLINGS.get(word, word), at, at + len(part)))
            at += len(part)
    return tuple(pieces)


_remembered = lru_cache(maxsize=2**18)(_pieces)  # tokenising is mostly this look-up
