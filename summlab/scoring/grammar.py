"""Sentences that are broken, and pronouns whose referent was left out."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

from summlab.search.grammar.outline import Outline
from summlab.search.grammar.pronouns import PERSON, SPEAKER, kinds, unresolved
from summlab.search.grammar.words import (
    CONJUNCTIONS,
    FUNCTION_WORDS,
    QUOTATION,
    STEMS,
    WORDS,
    is_adverb,
    is_past,
    is_role,
)
from summlab.text import Tokens
from summlab.text.fragments import Overlap
from summlab.text.sentences import ENDS

_COPIED = 3  # words in a row; shorter matches happen by chance
_FURTHEST = 4  # sentences between a pronoun and its referent
_ARTICLES = frozenset(["a", "an", "the", "their", "its", "our", "my", "your"])
_GOVERNING = frozenset(["of", "to", "in", "at", "with", "from", "into", "during", "by", "for", "on"])
_TENSED = frozenset(["is", "are", "was", "were", "has", "would", "could", "should", "says"])
_SUBJECTS = frozenset(["he", "she", "they", "we"])
_STOPS = ENDS | {","}
_NEVER_AFTER = {
    **dict.fromkeys(_ARTICLES, _ARTICLES | _GOVERNING | _TENSED | _STOPS | CONJUNCTIONS | _SUBJECTS),
    **dict.fromkeys(_GOVERNING, _TENSED | _SUBJECTS),
    **dict.fromkeys(["of", "into", "during"], _TENSED | _SUBJECTS | _STOPS | _GOVERNING),
    **dict.fromkeys([*CONJUNCTIONS, ","], _STOPS),
    **dict.fromkeys(_SUBJECTS, _ARTICLES | _GOVERNING),
    **dict.fromkeys(["is", "are", "was", "were", "be", "been", "will", "would"], _TENSED | WORDS.pasts),
}


class Grammar:
    """An output read beside its article, whose own English is trusted."""

    def __init__(self, overlap: Overlap, written: Tokens, source: Tokens) -> None:
        self._overlap, self._source = overlap, source
        self._sentences = [
            (part, written.words[part], written.text[start:end])
            for part, (start, end) in zip(written.sentences, written.sentence_spans, strict=True)
        ]

    def broken_sentence(self) -> str:
        """The first sentence with a fault that rules can see, and the fault."""
        pairs = set(pairwise(self._source.words))
        for _, words, text in self._sentences:
            for fault in self._faults(words, [pair for pair in pairwise(words) if pair not in pairs]):
                return f"{text} ({fault})"
        return ""

    def dangling_pronoun(self) -> str:
        """The first sentence with a pronoun whose referent does not come before it, and the pronoun."""
        offered, said, has_role = set[str](), set[str](), False
        for part, words, text in self._sentences:
            shape = Outline(words)
            if not shape.is_balanced or not WORDS.saying.isdisjoint(words):
                offered.add(SPEAKER)
            at = unresolved(words, offered)
            if at is None and words[0] in ("he", "she", "his", "her"):
                is_lost = not has_role if said.isdisjoint(self._names) else self._means_another(part, said)
                at = 0 if is_lost else None
            if at is not None:
                return f'{text} ("{words[at]}")'
            offered |= kinds(words)
            has_role |= any(map(is_role, shape.words))
            said.update(words)
        return ""

    def _means_another(self, part: slice, said: set[str]) -> bool:
        """Whether the summary lacks the names that the sentence follows in the article."""
        copied = next(self._overlap.fragments(part), None)
        if copied is None or copied.length < _COPIED or copied.start > part.start:
            return False
        origin, starts = copied.origins[0], self._source.sentence_starts
        for index in reversed(range(bisect_right(starts, origin) - 1)[-_FURTHEST:]):
            if self._names.intersection(self._subjects[index]):
                return said.isdisjoint(self._names.intersection(self._source.words[starts[index] : origin]))
        return False

    @cached_property
    def _subjects(self) -> list[list[str]]:
        """The words before the main verb in each sentence of the article."""
        found = []
        for part in self._source.sentences:
            shape = Outline(self._source.words[part])
            verb = shape.main_verb(0, len(shape.words))
            found.append(self._source.words[part][: shape.places[verb or 0]])
        return found

    @cached_property
    def _verbless(self) -> set[tuple[str, str]]:
        return {pair for words in self._subjects for pair in pairwise(words)}

    @cached_property
    def _names(self) -> set[str]:
        """Without capitals, a name comes before a main verb or a comma there, and never after `the`."""
        common = {word for before, word in pairwise(self._source.words) if before in WORDS.determiners}
        heads = {
            word for words in self._subjects for word, after in pairwise([*words, ","]) if after in (",", "(")
        }
        return {word for word in heads - common if PERSON in kinds([word])}

    def _faults(self, words: Sequence[str], new_pairs: Sequence[tuple[str, str]]) -> Iterator[str]:
        for word, following in new_pairs:
            if (word == following and word.isalpha()) or following in _NEVER_AFTER.get(word, ()):
                yield f'"{word} {following}"'
        if new_pairs and words.count("(") != words.count(")"):
            yield "a lone bracket"
        shape = Outline(words)
        size = len(shape.words)
        is_speech = not shape.is_balanced or QUOTATION in (shape[0], shape[size - 1])
        is_statement = size > 1 and {":", "?", "!"}.isdisjoint(shape.words) and shape[0] not in STEMS
        if is_statement and not is_speech and shape.main_verb(0, size) is None:
            possible = [at for at in range(1, size) if _may_be_verb(shape, at)]
            if all(
                shape[at] not in STEMS and (shape[at - 1], shape[at]) in self._verbless for at in possible
            ):
                yield "no main verb"


def _may_be_verb(shape: Outline, at: int) -> bool:
    """A verb that the lists lack, or that its neighbours hide."""
    word, before = shape[at], shape[at - 1]
    if shape.tensed[at]:
        return any(shape[comma] == "," and shape[comma + 1] in WORDS.subjects for comma in (at - 2, at - 3))
    if word in FUNCTION_WORDS or not word.isalpha():
        return False
    if before in WORDS.subjects:
        return not word.endswith("ing")
    follows_noun = before[-1].isalpha() and (before not in FUNCTION_WORDS or is_adverb(before))
    return (follows_noun and (word in STEMS or word.endswith("s"))) or (before == "'s" and is_past(word))
