"""A sentence without its brackets, with one word for each quotation and for each hyphenated compound."""

from collections.abc import Sequence
from itertools import pairwise

from summlab.search.grammar.words import (
    CONJUNCTIONS,
    DASH,
    DATES,
    FUNCTION_WORDS,
    MAYBE,
    OPENERS,
    PAUSES,
    QUOTATION,
    REPORTING,
    SURE,
    WORDS,
    is_adverb,
    is_gerund,
    is_year,
    tenses,
)
from summlab.text.sentences import ENDS, QUOTES, Span

_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_AFTER_DASHES = FUNCTION_WORDS - WORDS.prepositions | {"including", "despite", "with"}
_FRONTED = WORDS.prepositions - WORDS.subordinators | WORDS.connectives | DATES | {"last", "here"}


class Outline:
    """`words[i]` starts at `places[i]` in the sentence; every method counts in `words`."""

    def __init__(self, sentence: Sequence[str]) -> None:
        self.words: list[str] = []
        self.places: list[int] = []
        self.brackets: list[Span] = []  # in the sentence
        self.is_balanced = True
        at, closed = 0, _closings(sentence)
        while at < len(sentence):
            word, after = sentence[at], closed.get(at, at + 1)
            if at in closed and word in _CLOSERS:
                self.brackets.append((at, after))
            elif word == "-" and self.words and after < len(sentence) and not _is_dash(sentence, at):
                if after not in closed:
                    self.words[-1], after = f"{self.words[-1][-20:]}-{sentence[after]}", after + 1
            else:
                self.is_balanced &= at in closed or _is_possessive(sentence, at) or word not in "\"'()[]"
                self.words.append(QUOTATION if at in closed else DASH if word == "-" else word)
                self.places.append(at)
            at = after
        self.places.append(len(sentence))
        self.tensed = tenses(self.words)

    def __getitem__(self, at: int) -> str:
        """A full stop stands on both sides of the sentence."""
        return self.words[at] if 0 <= at < len(self.words) else "."

    def parts(self, start: int) -> list[Span]:
        """The stretches between pauses. The comma of `May 3, 2015` is no pause."""
        stop = len(self.words) - (self[len(self.words) - 1] in ENDS)
        pauses = [
            at
            for at in range(start, stop)
            if self[at] in PAUSES
            and not (is_year(self[at + 1]) and {self[at - 2], self[at - 1]} & WORDS.months)
        ]
        return [(a + 1, b) for a, b in pairwise([start - 1, *pauses, stop]) if a + 1 < b]

    def main_verb(
        self, start: int, stop: int, asides: Sequence[Span] = (), claimed: bool = False
    ) -> int | None:
        """The first tensed verb that no lesser clause claims. A doubtful one yields to a sure one."""
        doubtful, before = None, ""
        lacks_subject = not claimed and self[start] in _FRONTED  # `In 2011 he moved`
        for at in outside(start, stop, asides):
            word, tensed = self.words[at], self.tensed[at]
            if tensed and claimed:
                claimed = tensed == MAYBE and self.is_sure(at + 1)
            elif tensed and before not in CONJUNCTIONS:
                if tensed == SURE:
                    return at
                doubtful = at if doubtful is None else doubtful
            elif word in PAUSES:
                claimed = False
            elif doubtful is not None:
                claimed |= word in CONJUNCTIONS or self.opens_clause(at)
            elif word in WORDS.subjects or word == "that":
                claimed |= bool(before) and self.opens_clause(at) and (word == "that" or not lacks_subject)
            else:
                claimed |= self.opens_clause(at)
            before = before if is_adverb(word) else word
        return doubtful

    def is_sure(self, verb: int | None) -> bool:
        return verb is not None and verb < len(self.words) and self.tensed[verb] == SURE

    def is_doubtful(self, verb: int) -> bool:
        """`A man arrested in ...` may be a whole clause, or only its subject."""
        return self.tensed[verb] == MAYBE and self[verb + 1] in FUNCTION_WORDS

    def opens_clause(self, at: int) -> bool:
        """Whether a verb must follow this word. `After` and `as` are as often prepositions."""
        word, following = self[at], self[at + 1]
        if word in WORDS.subjects:
            return word not in ("it", "you") or any(self.tensed[at + 1 : at + 2])
        if word not in OPENERS or word in WORDS.prepositions:
            return False
        if word == "once":
            return not any(self.tensed[at + 1 : at + 2])
        points = word == "that" and (self[at - 1] in WORDS.prepositions or following in DATES)
        return not (points or is_gerund(following) or following in ("to", "of"))

    def past_adverbs(self, at: int) -> int:
        while is_adverb(self[at]):
            at += 1
        return at

    def starts_predicate(self, at: int) -> bool:
        at = self.past_adverbs(at)
        return any(self.tensed[at : at + 1])


def outside(start: int, stop: int, asides: Sequence[Span]) -> list[int]:
    skipped = {at for aside in asides for at in range(*aside)}
    return [at for at in range(start, stop) if at not in skipped]


def loose_quote(words: Sequence[str]) -> int | None:
    """The position of the last quotation mark that has no mate in this sentence."""
    closed = _closings(words)
    mated = {*closed, *(end - 1 for end in closed.values())}
    marks = [at for at, word in enumerate(words) if word in QUOTES and not _is_possessive(words, at)]
    return max(set(marks) - mated, default=None)


def _closings(words: Sequence[str]) -> dict[int, int]:
    """For each bracket or quotation mark that opens and is closed, the position after its mate."""
    closed: dict[int, int] = {}
    opened: dict[str, list[int]] = {mark: [] for mark in [*_CLOSERS.values(), *QUOTES]}
    for at, word in enumerate(words):
        if word in _CLOSERS:
            opened[_CLOSERS[word]].append(at)
        elif opened.get(word):
            closed[opened[word].pop()] = at + 1
        elif word in QUOTES and not _is_possessive(words, at):
            opened[word].append(at)
    return closed


def _is_possessive(words: Sequence[str], at: int) -> bool:
    before = words[at - 1] if at and words[at] == "'" else ""
    return before.endswith("s") and not (
        before in REPORTING or before in FUNCTION_WORDS or before[:-1] in WORDS.verbs
    )


def _is_dash(words: Sequence[str], at: int) -> bool:
    """Tokens do not tell a dash from a hyphen, but few compounds end in `and` or `the`."""
    is_inner = "-" in words[at + 2 : at + 3] or (
        at > 1 and words[at - 2] == "-" and words[at - 1] in FUNCTION_WORDS
    )
    return not words[at - 1][-1].isalnum() or (words[at + 1] in _AFTER_DASHES and not is_inner)
