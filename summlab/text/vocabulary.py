"""Words as numbers."""

from collections.abc import Iterable, Mapping
from itertools import repeat

UNK, PAD, START, STOP = range(4)
SPECIALS = ("[unk]", "[pad]", "[start]", "[stop]")


class Vocabulary:
    """The four special tokens, then words from the commonest down."""

    def __init__(self, words: Iterable[str]) -> None:
        self.words = list(dict.fromkeys([*SPECIALS, *words]))
        self.ids = {word: index for index, word in enumerate(self.words)}

    @classmethod
    def commonest(cls, counts: Mapping[str, int], size: int) -> "Vocabulary":
        """At most `size` entries, the special tokens among them."""
        ranked = sorted(counts.keys() - SPECIALS, key=lambda word: (-counts[word], word))
        return cls(ranked[: size - len(SPECIALS)])

    def __len__(self) -> int:
        return len(self.words)

    def __contains__(self, word: str) -> bool:
        return word in self.ids

    def encode(self, words: Iterable[str]) -> list[int]:
        return list(map(self.ids.get, words, repeat(UNK)))
