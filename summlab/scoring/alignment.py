"""Whether summaries are of the articles that they are paired with, judged by their rarest words."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from heapq import nsmallest
from itertools import chain
from statistics import mean

from summlab.base.errors import SummlabError

_WORD = re.compile(r"\w{3,}")
_FEW = 5  # fewer summaries than this may all fit poorly by chance
_CLUES = 12  # the rarest words of each summary
_COMMON = 30  # a word in more articles than this points to none, which keeps the search linear
_REFERENCES = 1_000  # from the end, since a line lost from one of two files shifts all that follow it
_MEND = "check their order, their ids and the split, or give allow_misaligned=True (--allow-misaligned)."


def check_alignment(summaries: Sequence[str], sources: Sequence[str], ids: Sequence[str], kind: str) -> None:
    """Refuse summaries that clearly belong to other sources. `kind` is "outputs" or "references"."""
    if kind == "references":
        summaries, sources, ids = summaries[-_REFERENCES:], sources[-_REFERENCES:], ids[-_REFERENCES:]
    words = [set(_WORD.findall(summary.lower())) for summary in summaries]
    counts, sources = Counter(chain.from_iterable(words)), [source.lower() for source in sources]
    rarest = (nsmallest(_CLUES, own, lambda word: (counts[word], -len(word), word)) for own in words)
    clues = {at: own for at, own in enumerate(rarest) if own}
    fits = {at: _fit(own, sources[at]) for at, own in clues.items()}
    if strays := _strays(clues, fits, sources):
        at, home = next(iter(strays.items()))
        raise SummlabError(
            f"The {kind} match other articles better than their own in at least {len(strays):,} of "
            f"{len(ids):,} cases (that of id {ids[at]!r} is about id {ids[home]!r}); {_MEND}"
        )
    # Outputs for another split fit no article here. Those that are all alike are only a poor system's.
    if kind == "outputs" and len(set(map(tuple, clues.values()))) >= max(_FEW, len(clues) / 2):
        chance = mean(_fit(own, sources[at - len(sources) // 2]) for at, own in clues.items())
        if mean(fits.values()) < min(0.5, chance + 0.1) and len(set(sources)) >= _FEW:
            raise SummlabError(f"The outputs match their own articles no better than other articles; {_MEND}")


def _fit(clues: list[str], source: str) -> float:
    return sum(clue in source for clue in clues) / len(clues)


def _strays(clues: dict[int, list[str]], fits: dict[int, float], sources: list[str]) -> dict[int, int]:
    """The summaries that clearly belong to another source, each with that source. Empty, if few do."""
    poor = [at for at, fit in fits.items() if fit <= 0.5]
    wanted, homes = {clue for at in poor for clue in clues[at]}, defaultdict(list)
    for at, source in enumerate(sources):
        if fits.get(at, 0) <= 0.5:  # a source that its own summary fits is taken
            for word in wanted.intersection(_WORD.findall(source)):
                homes[word].append(at)
    found = {}
    for at in poor:
        votes = Counter(home for clue in clues[at] if len(homes[clue]) <= _COMMON for home in homes[clue])
        for home, count in votes.most_common(1):
            if count > 1 and _fit(clues[at], sources[home]) >= fits[at] + 0.5:
                found[at] = home
    # A weak system may write the same for many articles, and a large set has articles on one story.
    return found if len(set(found.values())) >= max(2, len(poor) / 10) else {}
