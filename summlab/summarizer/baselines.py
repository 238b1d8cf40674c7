"""Systems that nobody trains: a user's function, and the baselines to measure every model against."""

import inspect
import random
import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import pairwise

import numpy as np

from summlab.base.errors import SummlabError
from summlab.base.identity import Identity, of_code
from summlab.summarizer.parts import Input
from summlab.summarizer.system import System, TextSettings
from summlab.text import Tokens
from summlab.text.articles import article_tokens
from summlab.text.reasoning import without_reasoning
from summlab.trace import Trace

NAME = re.compile(r"(lead|first|random|textrank|oracle)-([1-9]\d{0,5})|(textrank|oracle)")
_USUAL = 3  # sentences, for TextRank
_DAMPING, _ITERATIONS = 0.85, 60


class Function(System):
    """`function` is given an article, and its query too if it has a parameter named `query`."""

    sees_all_inputs = False

    def __init__(self, function: Callable[..., str]) -> None:
        own_name = getattr(getattr(function, "func", function), "__name__", type(function).__name__)
        self.name, self._function = own_name.strip("<>"), function
        self._query: inspect.Parameter | None = None
        with suppress(ValueError):  # some built-in functions have no signature
            self._query = inspect.signature(function).parameters.get("query")

    def _write_one(self, given: Input, settings: TextSettings) -> list[Trace]:
        if self._query and self._query.default is self._query.empty and not given.query:
            raise SummlabError(f"{self.name} needs a query for each article; give one, or a query column.")
        read = article_tokens(given.article, settings.source_length)
        asked = {"query": given.query} if self._query and given.query else {}
        try:
            summary = self._function(read.text[: read.truncated_at], **asked)
        except Exception as error:
            cause = f"{type(error).__name__}: {error}".partition("\n")[0]
            message = f"{self.name} failed on the article {read.text[:40]!r} ({cause}); mend it."
            raise SummlabError(message) from error
        if not isinstance(summary, str):
            raise SummlabError(f"{self.name} gave {summary!r:.40}; make it return the summary as one string.")
        return [self._text_trace(given, read, without_reasoning(summary))]

    def _identity(self) -> Identity:
        code = of_code(self._function)
        return Identity(code, None, code)

    def _controls(self) -> dict[str, str]:
        return {"query": ""} if self._query else {}


class Baseline(System):
    """A rule that chooses sentences or tokens of the article. It is made from a match of `NAME`."""

    def __init__(self, name: re.Match[str]) -> None:
        self.name = self.origin = self.made_from = name[0]
        self._choose, self._count = _RULES[name[1] or name[3]], int(name[2] or 0)

    def _write_one(self, given: Input, settings: TextSettings) -> list[Trace]:
        source = article_tokens(given.article, settings.source_length)
        chosen = self._choose(source, self._count, given.reference)
        return [self._text_trace(given, source, "\n".join(_typed(source, part) for part in chosen))]


def _lead(source: Tokens, count: int, _reference: str | None) -> list[slice]:
    return source.sentences[:count]


def _first(source: Tokens, count: int, _reference: str | None) -> list[slice]:
    return [slice(part.start, min(part.stop, count)) for part in source.sentences if part.start < count]


def _random(source: Tokens, count: int, _reference: str | None) -> list[slice]:
    """The article seeds the draw, so it gets the same sentences in any company."""
    draw = random.Random(zlib.crc32(" ".join(source.words).encode(errors="replace")))
    sentences = source.sentences
    return [sentences[at] for at in sorted(draw.sample(range(len(sentences)), min(count, len(sentences))))]


def _textrank(source: Tokens, count: int, _reference: str | None) -> list[slice]:
    """Mihalcea and Tarau (2004): PageRank, with an edge of shared words over the two lengths' logarithms."""
    from scipy.sparse import csr_array

    from summlab.scoring.words import is_content

    sentences, columns = source.sentences, dict[str, int]()
    bags = [dict.fromkeys(_stems(filter(is_content, source.words[part]))) for part in sentences]
    words = [columns.setdefault(word, len(columns)) for bag in bags for word in bag]
    sizes = np.array([len(bag) for bag in bags], int)
    holds = csr_array((np.ones(len(words)), words, [0, *sizes.cumsum()]), (len(bags), len(columns)))
    # The edges are never listed, since a long document has too many. Sentences of one size share a divisor.
    is_size = sizes[:, None] == np.unique(sizes)  # (sentences, sizes)
    divisors = np.log(np.outer(sizes, np.unique(sizes)).clip(min=np.e))

    def along_edges(values: np.ndarray) -> np.ndarray:
        own = is_size * values[:, None]
        return ((holds @ (holds.T @ own) - own * sizes[:, None]) / divisors).sum(1)

    degrees, ranks = along_edges(np.ones(len(bags))), np.ones(len(bags))
    for _ in range(_ITERATIONS):
        ranks = 1 - _DAMPING + _DAMPING * along_edges(ranks / np.where(degrees > 0, degrees, np.inf))
    best = np.argsort(-ranks.round(9), kind="stable")[: count or _USUAL]
    return [sentences[at] for at in sorted(best)]


def _oracle(source: Tokens, count: int, reference: str | None) -> list[slice]:
    """Nallapati et al. (2017): add the sentence that most raises ROUGE-1 plus ROUGE-2 F1, while one does."""
    if not reference:
        raise SummlabError("The oracle chooses sentences by their reference; give one.")
    sentences, wanted = source.sentences, _stems([reference])
    grams: list[Counter] = [Counter(wanted), Counter(pairwise(wanted))]
    words = [_stems([_typed(source, part)]) for part in sentences]

    def gain(chosen: list[int]) -> float:
        written = [word for at in sorted(chosen) for word in words[at]]
        pairs = zip(list[Counter]([Counter(written), Counter(pairwise(written))]), grams, strict=True)
        return sum((a & b).total() / max(a.total() + b.total(), 1) for a, b in pairs)

    chosen: list[int] = []
    while left := [at for at in range(len(words)) if at not in chosen and len(chosen) != (count or -1)]:
        best = max(left, key=lambda at: gain([*chosen, at]))
        if chosen and gain([*chosen, best]) <= gain(chosen):
            break
        chosen.append(best)
    return [sentences[at] for at in sorted(chosen)]


_RULES = {"lead": _lead, "first": _first, "random": _random, "textrank": _textrank, "oracle": _oracle}


def _stems(texts: Iterable[str]) -> list[str]:
    from summlab.scoring.rouge import stems  # with pandas, which lead-3 need not wait for

    return [stem for text in texts for chunk in text.split() for stem in stems(chunk)]


def _typed(source: Tokens, part: slice) -> str:
    """A stretch of tokens on one line, spaced as in the article."""
    rest = (" " * source.is_spaced(at) + source.written(at) for at in range(part.start + 1, part.stop))
    return source.written(part.start) + "".join(rest)
