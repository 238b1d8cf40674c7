"""The ways through an article's sentences that a summary sentence may copy."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from summlab.search.grammar.clauses import Cuts, cuts, first_word
from summlab.search.grammar.outline import Outline, loose_quote
from summlab.search.grammar.words import REPORTING
from summlab.text.sentences import ENDS, QUOTES
from summlab.text.tokens import Tokens

Splicing = Literal["free", "sentence", "clauses", "asides"]
_BREAKS = frozenset(
    [",", ";", ":", "--", "(", ")", "and", "but", "who", "which", "that", "after", "when", "as"]
)
_LONGEST_SKIP = 40  # tokens


def sentence_cuts(source: Tokens, splicing: Splicing) -> list[Cuts]:
    """For each sentence. The first always has a start, so that there is something to write."""
    sentences = [source.words[part] for part in source.sentences]
    found = [cuts(words) if splicing == "asides" else _loose(words, splicing) for words in sentences]
    if source.truncated and not has_stop(sentences[-1]):  # what was not read may change its sense
        found[-1] = Cuts(
            found[-1].starts * (len(found) == 1), found[-1].skips, found[-1].ends[:-1] or found[-1].ends
        )
    for at in _quoted(sentences) if splicing == "asides" else ():
        found[at] = found[at]._replace(starts=())
    if not found[0].starts:
        shape = Outline(sentences[0])
        start = shape.places[first_word(shape, sentences[0])] if shape.is_balanced else 0
        found[0] = found[0]._replace(starts=(start if start < len(sentences[0]) else 0,))
    return found


def _quoted(sentences: Sequence[Sequence[str]]) -> list[int]:
    """The sentences in the middle of a longer quotation. Alone, they would not show who said them."""
    halves = [
        (at, mark == 0 or words[mark - 1] == ":" or words[mark - 2] in REPORTING)
        for at, words in enumerate(sentences)
        if (mark := loose_quote(words)) is not None
    ]
    return [at for (a, opens), (b, reopens) in pairwise(halves) if opens > reopens for at in range(a + 1, b)]


def has_stop(words: Sequence[str]) -> bool:
    return next((word in ENDS for word in reversed(words[-3:]) if word not in QUOTES and word != ")"), False)


def _loose(words: Sequence[str], splicing: Splicing) -> Cuts:
    """Cuts at any word, or on either side of any that may open a clause. They may leave anything."""
    size = len(words)
    places = [
        at
        for at in range(1, size - 1)
        if splicing == "sentence" or not _BREAKS.isdisjoint(words[at - 1 : at + 1])
    ]
    starts = [0, *(at for at in places if words[at][0].isalnum())]
    skips = [(a, b) for at, a in enumerate(places) for b in places[at + 1 : at + _LONGEST_SKIP]]
    return Cuts(tuple(starts), tuple(skips), (*(at for at in places if words[at - 1] not in _BREAKS), size))
