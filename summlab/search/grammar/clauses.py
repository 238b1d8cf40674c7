"""Where an article's sentences can be cut so that what is left is still a sentence, and still true.

The rules prefer missing a cut to allowing a wrong one.
"""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from summlab.search.grammar import omissions
from summlab.search.grammar.outline import Outline, loose_quote, outside
from summlab.search.grammar.pronouns import unresolved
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
from summlab.text.sentences import ENDS, QUOTES, Span
from summlab.text.tokens import Tokens

_LONGEST = 120  # tokens; anything longer is a list or a table, and is left whole
_SHORTEST = 5  # words before an end, outside asides
_INTRODUCING = WORDS.subordinators - {"what", "how", "why", "whether"} | WORDS.prepositions | {"according"}
_SCENES = WORDS.circumstances - {"before", "when"} | WORDS.contrasts | {"speaking", "writing"}
_UNLIKE_LABELS = QUALIFIERS | REPORTING
Splicing = Literal["free", "sentence", "clauses", "asides"]
_BREAKS = frozenset(
    [",", ";", ":", "--", "(", ")", "and", "but", "who", "which", "that", "after", "when", "as"]
)
_LONGEST_SKIP = 40  # tokens


class Cuts(NamedTuple):
    """Any start, then any skips that neither overlap nor touch, then any end, make a sentence."""

    starts: tuple[int, ...]  # none for a caption, a question or half of a quotation
    skips: tuple[Span, ...]  # `words[a:b]` may be left out
    ends: tuple[int, ...]  # exclusive. The last is the sentence's own; the others need a full stop


def cuts(words: Sequence[str]) -> Cuts:
    """The cuts of one sentence of lower-cased tokens."""
    if len(words) > _LONGEST:
        return Cuts((0,), (), (len(words),))
    shape = Outline(words)
    first = first_word(shape, words)
    subject = _subject(shape, first)
    asides = list(omissions.asides(shape, subject))
    source = omissions.trailing_source(shape, subject)
    verb = shape.main_verb(subject, source, asides)
    is_statement = shape.is_balanced and "?" not in shape.words and verb != subject
    if verb is None or not is_statement or (shape[first - 1] == ":" and shape.is_doubtful(verb)):
        return Cuts((), (), (len(words),))

    opening = [shape.places[first]]
    if _sets_scene(shape, first, subject) and unresolved(words[shape.places[subject] :]) is None:
        opening.append(shape.places[subject])
    counted = outside(subject, len(shape.words), asides)[_SHORTEST:]
    stops = {shape.places[at] for at in omissions.ends(shape, subject, verb, source, asides) if at in counted}
    gaps = {(shape.places[a], shape.places[b]) for a, b in asides}
    if omissions.is_speech(shape, source):  # who said it is kept, so an early end leads on to that
        gaps, stops = gaps | {(stop, shape.places[source]) for stop in stops}, set()
    for a, b in reversed(shape.brackets):  # each joins the skip or the end that it touches
        if a > shape.places[first] and words[a + 1] not in QUALIFIERS:
            gaps |= {(a, b), *((a, stop) for start, stop in gaps if start == b)}
            stops |= {a} if b in stops else set()
    return Cuts(tuple(opening), tuple(sorted(gaps)), (*sorted(stops), len(words)))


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


def _subject(shape: Outline, start: int) -> int:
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


def _sets_scene(shape: Outline, first: int, start: int) -> bool:
    """Whether the one phrase before the subject only sets the scene, and so may be dropped."""
    words = shape.words[first : max(start - 1, 0)]
    if not words or "," in words or QUALIFIERS.intersection(words) or WORDS.modals.intersection(shape.words):
        return False
    is_subject = not (shape[start] in OPENERS or shape[start] in CONJUNCTIONS or is_gerund(shape[start]))
    if not is_subject or "," in shape.words[start : start + 3]:  # `In Paris, Texas, ...`
        return False
    is_time = len(words) < 8 and (words[-1] in DATES or words[-1].isdigit())
    is_dated = is_time and words[0] not in ("by", "for", "since", "before", "at", "until")
    is_story = len(words) > 2 and (words[0] in _SCENES or (words[0] == "when" and any(map(is_past, words))))
    return (is_dated or is_story) and "according" not in words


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
