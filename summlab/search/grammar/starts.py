"""What can be left off the front of a sentence."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise

from summlab.search.grammar.outline import Outline, outside
from summlab.search.grammar.words import (
    CONJUNCTIONS,
    DASH,
    DATES,
    FUNCTION_WORDS,
    OPENERS,
    PAUSES,
    QUALIFIERS,
    QUOTATION,
    REPORTING,
    SURE,
    WORDS,
    is_adverb,
    is_age,
    is_gerund,
    is_past,
    opens_noun,
)
from summlab.text.sentences import Span

_INTRODUCING = WORDS.subordinators - {"what", "how", "why", "whether"} | WORDS.prepositions | {"according"}
_SCENES = WORDS.circumstances - {"before", "when"} | WORDS.contrasts | {"speaking", "writing"}
_UNLIKE_LABELS = QUALIFIERS | REPORTING
_UNLIKE_TITLES = FUNCTION_WORDS - {"the", "'s"} | QUALIFIERS | PAUSES | {QUOTATION}
_UNLIKE_NAMES = FUNCTION_WORDS | WORDS.persons
_REPORTS = WORDS.showing | WORDS.saying - {"told", "tells"}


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
    if is_dated or is_story or (words[0] == "according" and WORDS.authorities.intersection(words)):
        yield start


def after_title(shape: Outline, start: int, verb: int, asides: Sequence[Span]) -> Iterator[int]:
    """The name in `City's former manager Ann Lee`, but not in `the son of manager Ann Lee`."""
    stop = min([verb, *(a for a, _ in asides)])
    *before, title, first, last = ["", "", "", *shape.words[start:stop]]
    is_name = (first + last).isalpha() and _UNLIKE_NAMES.isdisjoint([first, last])
    if (
        title in WORDS.titles
        and is_name
        and _UNLIKE_TITLES.isdisjoint(before)
        and not (is_past(first) or is_adverb(last))
    ):
        yield stop - 2


def after_source(shape: Outline, verb: int, stop: int, asides: Sequence[Span]) -> Iterator[int]:
    """The clause after `police said that`, if nothing later goes back to the police."""
    speaker = shape[verb - 1]
    verb += shape[verb] in ("has", "have")
    is_fact = shape[verb].startswith(("confirm", "reveal", "announce", "emerge"))
    is_report = shape[verb] in _REPORTS and speaker in WORDS.authorities
    if not (is_fact or is_report) or QUALIFIERS.intersection(shape.words[:verb]):
        return
    start = 1 + next((at for at in (verb + 2, verb + 1) if shape[at] in WORDS.days), verb)
    has_that = shape[start] == "that"
    start += has_that
    inner = shape.main_verb(start, stop, asides)
    if inner is None or not shape.is_sure(inner) or shape.tensed[start] or stop - start < 5:
        return
    is_plain = has_that or not any(
        shape[at] in OPENERS or shape[at] in PAUSES for at in outside(start, inner, asides)
    )
    goes_back = any(
        shape[at] == "that" or shape[at] in REPORTING or shape.starts_predicate(at)
        for at in range(inner + 1, stop)
        if shape[at - 1] in CONJUNCTIONS or shape[at - 1] == ","
    )
    if is_plain and not goes_back and (opens_noun(shape[start]) or shape[start] == "there"):
        yield start
