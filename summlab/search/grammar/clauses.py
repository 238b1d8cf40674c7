"""Where one sentence can be cut so that what is left is still a sentence, and still true.

The rules prefer missing a cut to allowing a wrong one.
"""

from collections.abc import Sequence
from typing import NamedTuple

from summlab.search.grammar import ends, skips, starts
from summlab.search.grammar.outline import Outline, outside
from summlab.search.grammar.pronouns import unresolved
from summlab.search.grammar.words import QUALIFIERS
from summlab.text.sentences import Span

_LONGEST = 120  # tokens; anything longer is a list or a table, and is left whole
_SHORTEST = 5  # words before an end, outside asides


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
    first = starts.first_word(shape, words)
    subject = starts.subject(shape, first)
    asides = list(skips.asides(shape, subject))
    source = ends.trailing_source(shape, subject)
    verb = shape.main_verb(subject, source, asides)
    is_statement = shape.is_balanced and "?" not in shape.words and verb != subject
    if verb is None or not is_statement or (shape[first - 1] == ":" and shape.is_doubtful(verb)):
        return Cuts((), (), (len(words),))

    later = [
        at
        for at in starts.after_scene(shape, first, subject)
        if unresolved(words[shape.places[at] :]) is None
    ]
    counted = outside(subject, len(shape.words), asides)[_SHORTEST:]
    stops = {shape.places[at] for at in ends.ends(shape, subject, verb, source, asides) if at in counted}
    gaps = {(shape.places[a], shape.places[b]) for a, b in asides}
    if ends.is_speech(shape, source):  # who said it is kept, so an early end leads on to that
        gaps, stops = gaps | {(stop, shape.places[source]) for stop in stops}, set()
    for a, b in reversed(shape.brackets):  # each joins the skip or the end that it touches
        if a > shape.places[first] and words[a + 1] not in QUALIFIERS:
            gaps |= {(a, b), *((a, stop) for start, stop in gaps if start == b)}
            stops |= {a} if b in stops else set()
    opening = tuple(shape.places[at] for at in [first, *later])
    return Cuts(opening, tuple(sorted(gaps)), (*sorted(stops), len(words)))
