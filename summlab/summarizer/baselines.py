"""Systems that nobody trains, which every model should be measured against."""

import random
import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations, pairwise
from math import log
from typing import Any

from tqdm.auto import tqdm

from summlab.base import limits
from summlab.base.errors import SummlabError
from summlab.summarizer.summary import Summary
from summlab.summarizer.system import System, check_text, paired
from summlab.text import Tokens, tokenize
from summlab.text.articles import article_tokens
from summlab.trace import Trace

_NAME = re.compile(r"(lead|first|random|textrank|oracle)-([1-9]\d{0,5})|(textrank|oracle)")
_USUAL = 3  # sentences, for TextRank
_RANKED_SENTENCES = 500  # of an article; the graph has an edge for each pair


@dataclass(frozen=True)
class NoDecoding:
    pass


class Baseline(System):
    """`write` is given an article's tokens, up to `limit`, and its reference."""

    def __init__(
        self,
        name: str,
        write: Callable[[Tokens, str | None], str],
        origin: str | None,
        limit: int | None = None,
    ) -> None:
        self.name, self.origin, self.decoding = name, origin, NoDecoding()
        self._write, self._limit = write, limit

    def summarize(self, text: str, reference: str | None = None, **decoding: Any) -> Summary:
        check_text(text)
        return Summary(next(self.traces([text], None if reference is None else [reference], **decoding)))

    def traces(
        self,
        articles: Sequence[str],
        references: Sequence[str] | None = None,
        *,
        progress: bool = False,
        **decoding: Any,
    ) -> Iterator[Trace]:
        self.settings(decoding)
        pairs = tqdm(paired(articles, references), self.name, delay=2, leave=False, disable=not progress)
        return (self._trace(*pair) for pair in pairs)

    def settings(self, changes: Mapping[str, Any]) -> NoDecoding:
        if changes:
            raise SummlabError(f"{self.name} has no search to set; leave {min(changes)} out.")
        return self.decoding

    def _trace(self, article: str, reference: str | None) -> Trace:
        source = article_tokens(article, self._limit)
        written = tokenize(self._write(source, reference), lines=True)
        trace = Trace(
            source.text, source.words, source.spans, written.words, written.text, written.spans, self.name
        )
        return replace(
            trace, reference=reference, truncated_at=source.spans[-1][1] if source.truncated else None
        )


def named_baseline(name: str) -> Baseline | None:
    if not (match := _NAME.fullmatch(name := name.lower())):
        return None
    kind, count = match[1] or match[3], int(match[2] or 0)
    choose = {"lead": _lead, "first": _first, "random": _random, "textrank": _textrank, "oracle": _oracle}[
        kind
    ]

    def write(source: Tokens, reference: str | None) -> str:
        return "\n".join(_typed(source, part) for part in choose(source, count, reference))

    return Baseline(name, write, name, limits.SOURCE_TOKENS if kind in ("textrank", "oracle") else None)


def of_function(function: Callable[[str], str]) -> Baseline:
    name = getattr(getattr(function, "func", function), "__name__", type(function).__name__).strip("<>")
    return Baseline(name, partial(_called, name, function), None)


def _called(name: str, function: Callable[[str], str], source: Tokens, _reference: str | None) -> str:
    try:
        summary = function(source.text)
    except Exception as error:
        cause = f"{type(error).__name__}: {error}".partition("\n")[0]
        raise SummlabError(
            f"{name} failed on the article {source.text[:40]!r} ({cause}); mend it."
        ) from error
    if not isinstance(summary, str):
        raise SummlabError(f"{name} gave {summary!r:.40}; make it return the summary as one string.")
    return summary


def _lead(source: Tokens, count: int, _reference: str | None) -> list[slice]:
    return source.sentences[:count]


def _first(source: Tokens, count: int, _reference: str | None) -> list[slice]:
    return [slice(part.start, min(part.stop, count)) for part in source.sentences if part.start < count]


def _random(source: Tokens, count: int, _reference: str | None) -> list[slice]:
    """The article seeds the draw, so it gets the same sentences in any company."""
    draw, sentences = (
        random.Random(zlib.crc32(" ".join(source.words).encode(errors="replace"))),
        source.sentences,
    )
    return [sentences[at] for at in sorted(draw.sample(range(len(sentences)), min(count, len(sentences))))]


def _textrank(source: Tokens, count: int, _reference: str | None) -> list[slice]:
    """Mihalcea and Tarau (2004): PageRank, with an edge of shared words over the two lengths' logarithms."""
    import networkx

    from summlab.scoring.words import is_content

    sentences = source.sentences[:_RANKED_SENTENCES]
    bags = [set(_stems(filter(is_content, source.words[part]))) for part in sentences]
    graph = networkx.empty_graph(len(bags))
    graph.add_weighted_edges_from(
        (a, b, shared / max(log(len(bags[a]) * len(bags[b])), 1))
        for a, b in combinations(range(len(bags)), 2)
        if (shared := len(bags[a] & bags[b]))
    )
    ranks = networkx.pagerank(graph, max_iter=1_000)
    best = sorted(ranks, key=lambda at: -round(ranks[at], 9))[: count or _USUAL]
    return [sentences[at] for at in sorted(best)]


def _oracle(source: Tokens, count: int, reference: str | None) -> list[slice]:
    """Nallapati et al. (2017): add the sentence that most raises ROUGE-1 plus ROUGE-2 F1, while one does."""
    if not reference:
        raise SummlabError("The oracle chooses sentences by their reference; give one.")
    sentences, wanted = source.sentences, _grams(_stems([reference]))
    words = [_stems([_typed(source, part)]) for part in sentences]

    def gain(chosen: list[int]) -> float:
        written = _grams([word for at in sorted(chosen) for word in words[at]])
        return sum(
            (a & b).total() / max(a.total() + b.total(), 1) for a, b in zip(written, wanted, strict=True)
        )

    chosen: list[int] = []
    while left := [at for at in range(len(words)) if at not in chosen and len(chosen) != (count or -1)]:
        best = max(left, key=lambda at: gain([*chosen, at]))
        if chosen and gain([*chosen, best]) <= gain(chosen):
            break
        chosen.append(best)
    return [sentences[at] for at in sorted(chosen)]


def _grams(words: list[str]) -> tuple[Counter, Counter]:
    return Counter(words), Counter(pairwise(words))


def _stems(texts: Any) -> list[str]:
    from summlab.scoring.rouge import stems  # with pandas, which lead-3 need not wait for

    return [stem for text in texts for chunk in text.split() for stem in stems(chunk)]


def _typed(source: Tokens, part: slice) -> str:
    """A stretch of tokens on one line, spaced as in the article."""
    rest = (" " * source.is_spaced(at) + source.written(at) for at in range(part.start + 1, part.stop))
    return source.written(part.start) + "".join(rest)
