"""Where a summary's words stand in its article: Newsroom's fragments (Grusky et al., 2018)."""

from collections.abc import Iterator, Sequence
from math import inf
from typing import NamedTuple

_QUICK = 100  # places of a word that a quick search tries; a later passage is found at its next rarer word


class Fragment(NamedTuple):
    """A run of summary words that the article has too."""

    start: int
    length: int
    origins: list[int]  # the places in the article where the run was found, in order


def places(words: Sequence[str]) -> dict[str, list[int]]:
    """Each word's positions."""
    found: dict[str, list[int]] = {}
    for position, word in enumerate(words):
        found.setdefault(word, []).append(position)
    return found


class Overlap:
    """A caller with many summaries of one article gives `places(article)` as `index`, for a quick search."""

    def __init__(self, summary: Sequence[str], article: Sequence[str], index: dict | None = None) -> None:
        self.summary, self.article, self._places = summary, article, index or places(article)
        self._most = None if index is None else _QUICK

    def fragments(self, part: slice = slice(None)) -> Iterator[Fragment]:
        """Greedy fragments. As in Newsroom's code, the scan of the article resumes after each match."""
        start, stop, _ = part.indices(len(self.summary))
        while start < stop:
            lengths, resume = {}, 0
            for position in self._places.get(self.summary[start], [])[: self._most]:
                if position >= resume:
                    length, most = 1, min(stop - start, len(self.article) - position)
                    while length < most and self.summary[start + length] == self.article[position + length]:
                        length += 1
                    lengths[position], resume = length, position + length
            if best := max(lengths.values(), default=0):
                yield Fragment(start, best, [at for at, length in lengths.items() if length == best])
            start += best or 1

    def origins(self) -> list[int | None]:
        """For each word of the summary, its position in the article where its fragment is first found."""
        origins: list[int | None] = [None] * len(self.summary)
        for start, length, (first, *_) in self.fragments():
            origins[start : start + length] = range(first, first + length)
        return origins

    def measures(self) -> dict[str, float]:
        """Coverage, density and compression. An empty summary gets zeros, as in Newsroom."""
        lengths, size = [fragment.length for fragment in self.fragments()], len(self.summary) or inf
        coverage, density = sum(lengths) / size, sum(n * n for n in lengths) / size
        return {"coverage": coverage, "density": density, "compression": len(self.article) / size}
