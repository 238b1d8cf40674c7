"""How a model turns text into ids, and its ids back into words."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple

from summlab.models.batch import Batch, Example
from summlab.search.interface import Specials
from summlab.text import Tokens, Vocabulary, readable
from summlab.text.articles import article_tokens
from summlab.text.vocabulary import SPECIALS, UNK
from summlab.trace import Spans, Unit


class Output(NamedTuple):
    words: list[str]
    firsts: list[int]  # the step that began each word; the next one's, for a word inside another's piece
    forced: int  # how many of the words were given
    text: str
    spans: Spans  # of each word in `text`


def steps_of_words(firsts: list[int], count: int) -> list[slice]:
    """Each word's steps, out of `count`. A word that has none of its own lies in the step before."""
    return [slice(min(first, end - 1), end) for first, end in pairwise([*firsts, count])]


@dataclass
class Codec:
    """One id for each of summlab's words. Subclass it for pieces of words, phrases or other special ids."""

    vocabulary: Vocabulary
    generates: int
    copies: bool
    unit: Unit = "word"  # what attention is over
    specials = Specials()

    def read(self, article: str, limit: int) -> Tokens:
        """The words of an article that the model will read."""
        return article_tokens(article, limit)

    def batch(self, examples: Sequence[Example]) -> Batch:
        return Batch.of(examples, self.vocabulary, self.generates, self.copies)

    def positions(self, example: Example) -> Spans:
        """The stretch of source words behind each column of the batch. A word's pieces repeat its stretch."""
        return list(pairwise(range(len(example.source) + 1)))

    def units(self, example: Example) -> Spans:
        """The same for each column of the attention."""
        sentences = pairwise([*example.sentence_starts, len(example.source)])
        return list(sentences) if self.unit == "sentence" else self.positions(example)

    def unknown(self, words: Iterable[str]) -> list[str]:
        """Those that the model cannot generate."""
        return [word for word in words if self.vocabulary.ids.get(word, self.generates) >= self.generates]

    def continuation(self, token: str) -> str | None:
        """What this token adds to the word before it; None if it begins a word."""
        return None

    def decode(
        self, batch: Batch, row: int, ids: Sequence[int], source: Tokens, given: Sequence[str]
    ) -> Output:
        """The words of an article's summary. One that was `given` keeps its spelling where it became UNK."""
        words: list[str] = []
        firsts, forced, at = [], 0, 0
        for step, number in enumerate(ids):
            token = SPECIALS[UNK] if number == self.specials.unk else batch.word(row, number)
            if words and (rest := self.continuation(token)) is not None:
                words[-1] += rest
                continue
            words.append(given[at] if number == self.specials.unk and at < len(given) else token)
            firsts.append(step)
            forced, at = forced + (at < len(given)), at + len(token.split())
        parts = [word.split() for word in words]  # a word may be a phrase or a whole sentence
        text, spans = readable([piece for part in parts for piece in part], source)
        bounds = pairwise(accumulate(map(len, parts), initial=0))
        return Output(words, firsts, forced, text, [(spans[a][0], spans[b - 1][1]) for a, b in bounds])
