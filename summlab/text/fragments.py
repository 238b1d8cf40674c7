"""Where a summary's words stand in its article: Newsroom's fragments (Grusky et al., 2018)."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

_MANY = 100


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
        self._is_quick = index is not None

    def fragments(self, part: slice = slice(None)) -> Iterator[Fragment]:
        """Greedy fragments. As in Newsroom's code, the scan of the article resumes after each match."""
        start, stop, _ = part.indices(len(self.summary))
        while start < stop:
            lengths, resume = {}, 0
            for position in self._candidates(start, stop):
                if position >= resume:
                    length, most = 1, min(stop - start, len(self.article) - position)
                    while length < most and self.summary[start + length] == self.article[position + length]:
                        length += 1
                    lengths[position], resume = length, position + length
            if best := max(lengths.values(), default=0):
                yield Fragment(start, best, [at for at, length in lengths.items() if length == best])
            start += best or 1

    def _candidates(self, start: int, stop: int) -> list[int]:
        """Where a fragment may start. A quick search places a common word by the rarest that follows it."""
        own, *later = (self._places.get(word, []) for word in self.summary[start : min(stop, start + 8)])
        if not self._is_quick or len(own) <= _MANY:
            return own
        gap, rare = min(enumerate([own, *later]), key=lambda each: len(each[1]) or len(own))
        near = (
            at - gap for at in rare[:_MANY] if at >= gap and self.article[at - gap] == self.summary[start]
        )
        return sorted({*own[:_MANY], *near})

    def origins(self) -> list[int | None]:
        """For each word of the summary, its position in the article where its fragment is first found."""
        origins: list[int | None] = [None] * len(self.summary)
        for start, length, (first, *_) in self.fragments():
            origins[start : start + length] = range(first, first + length)
        return origins

    def measures(self) -> dict[str, float]:
        """Coverage, density and compression. An empty summary gets zeros, as in Newsroom."""
        lengths, size = [fragment.length for fragment in self.fragments()], len(self.summary)
        totals = {
            "coverage": sum(lengths),
            "density": sum(n * n for n in lengths),
            "compression": len(self.article),
        }
        return {name: total / size if size else 0.0 for name, total in totals.items()}
