"""What can be left off the front of a sentence."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise

from summlab.search.grammar.outline import Outline
from summlab.search.grammar.words import (
    CONJUNCTIONS,
    DASH,
    DATES,
    FUNCTION_WORDS,
    OPENERS,
    QUALIFIERS,
    QUOTATION,
    REPORTING,
    SURE,
    WORDS,
    is_adverb,
    is_age,
    is_gerund,
    is_past,
)

_INTRODUCING = WORDS.subordinators - {"what", "how", "why", "whether"} | WORDS.prepositions | {"according"}
_SCENES = WORDS.circumstances - {"before", "when"} | WORDS.contrasts | {"speaking", "writing"}
_UNLIKE_LABELS = QUALIFIERS | REPORTING


def first_word(shape: Outline, sentence: Sequence[str]) -> int:
    """After a dateline, a caption's label, and a word that ties the sentence to the last."""
    start = 0
    for a, b in shape.brackets[:1]:
        if a < 7 and (WORDS.agencies.intersection(sentence[a:b]) or (a == 0 and DASH in sentence[b : b + 1])):
            start = bisect_left(shape.places, b)
            start += shape[start] == DASH
    if ":" in shape.words[:6]:
        colon = shape.words.index(":")
        if SURE not in shape.tensed[:colon] and _UNLIKE_LABELS.isdisjoint(shape.words[:colon]):
            start = colon + 1
    while shape[start] in WORDS.connectives:
        if shape[start + 1] != "," and shape[start] not in ("and", "but", "yet", "however", "meanwhile"):
            break
        start += 1 + (shape[start + 1] == ",")
    return start


def subject(shape: Outline, start: int) -> int:
    """Where the subject starts, after the phrases that a comma sets before it."""
    for (a, b), (following, _) in pairwise(shape.parts(start)):
        first = shape[a]
        is_time = shape[b - 1] in DATES and b - a < 6 and QUOTATION not in shape.words[a:b]
        is_participle = (is_gerund(first) or is_past(first)) and shape[a + 1] in FUNCTION_WORDS
        is_word = b - a == 1 and (is_adverb(first) or first in WORDS.connectives)
        if shape[b] != "," or not (is_time or is_participle or is_word or first in _INTRODUCING):
            break
        has_aside = shape[following] in WORDS.relatives or (
            is_age(shape[following]) and shape[following + 1] == ","
        )
        verb = shape.main_verb(a + 1, b, claimed=first in WORDS.subordinators)
        if has_aside or shape.starts_predicate(following) or shape.is_sure(verb):
            break  # `On Monday Ann Lee, 34, left`
        start = following
    return start


def after_scene(shape: Outline, first: int, start: int) -> Iterator[int]:
    """The subject, if the one phrase before it only sets the scene."""
    words = shape.words[first : max(start - 1, 0)]
    if not words or "," in words or QUALIFIERS.intersection(words) or WORDS.modals.intersection(shape.words):
        return
    is_subject = not (shape[start] in OPENERS or shape[start] in CONJUNCTIONS or is_gerund(shape[start]))
    if not is_subject or "," in shape.words[start : start + 3]:  # `In Paris, Texas, ...`
        return
    is_time = len(words) < 8 and (words[-1] in DATES or words[-1].isdigit())
    is_dated = is_time and words[0] not in ("by", "for", "since", "before", "at", "until")
    is_story = len(words) > 2 and (words[0] in _SCENES or (words[0] == "when" and any(map(is_past, words))))
    if (is_dated or is_story) and "according" not in words:
        yield start
