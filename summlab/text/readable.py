"""A model's lower-cased tokens as text to read, with the article's own capitals and spacing."""

from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import accumulate, pairwise

from summlab.text.fragments import Overlap, places
from summlab.text.sentences import ENDS, QUOTES, Span, closing_quotes, sentence_starts
from summlab.text.spelling import usual_forms
from summlab.text.tokens import Tokens

# Marks with no space on one side.
_NONE_BEFORE = ENDS | {*",;:%)]}/-", "...", "'s", "n't", "'re", "'ve", "'ll", "'d", "'m"}
_NONE_AFTER = frozenset("([{$£€#/-")
_OPENING = QUOTES | {"--", ":"}


def readable(words: Sequence[str], source: Tokens) -> tuple[str, list[Span]]:
    """The text, a sentence a line, and where each word stands in it."""
    style = _style(source)
    origins = Overlap(words, source.words, style.places).origins()
    # Where a word follows the same word as in the article, the article says what comes between them.
    follows = {at: b for at, (a, b) in enumerate(pairwise(origins), 1) if a is not None and b == a + 1}
    in_runs = {at - 1: origin - 1 for at, origin in follows.items()} | follows
    typed = in_runs if style.is_typed else {}
    closes = {at: origin in style.closing for at, origin in typed.items() if words[at] in QUOTES}
    starts = _sentence_starts(words, closes)
    if style.is_typed:
        starts = (starts - follows.keys()) | {at for at, origin in follows.items() if origin in style.starts}
    as_copied = {at: origin for at, origin in in_runs.items() if origin not in style.starts or at in starts}
    forms = style.forms(words) | {at: style.written(origin) for at, origin in as_copied.items()}
    text, spans, is_open, capitalise = "", [], dict.fromkeys(QUOTES, False), False
    for at, word in enumerate(words):
        previous, form = words[at - 1] if at else "", forms[at]
        closing = word in QUOTES and closes.get(at, is_open[word] or (word == "'" and previous.endswith("s")))
        if at in starts:
            text += "\n" if at else ""
            capitalise = style.is_cased
        elif at in follows and (style.is_typed or not source.is_spaced(follows[at])):
            text += " " if source.is_spaced(follows[at]) else ""
        elif not (closing or word in _NONE_BEFORE or previous in _NONE_AFTER or is_open.get(previous)):
            text += " "
        if capitalise and word[0].isalnum():
            form, capitalise = (form[0].upper() + form[1:] if form.islower() else form), False
        if word in QUOTES:
            is_open[word] = not closing
        spans.append((len(text), len(text) + len(form)))
        text += form
    return text, spans


def _sentence_starts(words: Sequence[str], closes: dict[int, bool]) -> set[int]:
    offsets = accumulate((len(word) + 1 for word in words), initial=0)
    spans = [(start, end - 1) for start, end in pairwise(offsets)]
    shaped = [word if at not in closes else "”" if closes[at] else "“" for at, word in enumerate(words)]
    return set(sentence_starts(" ".join(shaped), words, spans))


class _Style:
    """How an article is written. It is worked out once, however many texts are then written from it."""

    def __init__(self, source: Tokens) -> None:
        self.source, self.places, self.is_cased = source, places(source.words), not source.text.islower()
        self.starts = set(source.sentence_starts)
        self.closing = closing_quotes(source.text, source.words, source.spans)
        marks = [at for mark in ",." for at in self.places.get(mark, ()) if at]
        self.is_typed = 2 * sum(map(source.is_spaced, marks)) <= len(marks)  # or else it was tokenised
        self._form = cache(self._find_form)

    def written(self, position: int) -> str:
        """A word in its own case. Treebank escapes such as -LRB- keep the token's spelling."""
        form, word = self.source.written(position), self.source.words[position]
        return form if form.lower() == word else word

    def forms(self, words: Sequence[str]) -> dict[int, str]:
        """Each word with the capitals that it has inside a sentence."""
        forms = {at: "[UNK]" if word == "[unk]" else self._form(word) for at, word in enumerate(words)}
        for at, pair in enumerate(pairwise(words) if self.is_cased else ()):
            if name := usual_forms().get(" ".join(pair)):  # "New York"
                forms[at], forms[at + 1] = name.split()
        return forms

    def _find_form(self, word: str) -> str:
        """The article's own form if that says anything, else English's, else that of a kindred word."""
        if not self.is_cased:
            return word
        usual, found = usual_forms().get(word), self.places.get(word, [])
        if telling := Counter(self.written(at) for at in found if self._is_telling(at, usual == word)):
            form = telling.most_common(1)[0][0]
            return usual if usual and usual.isupper() and form == word else form  # "US", though it has "us"
        if found and usual != word and not self.written(found[0]).isupper():
            return self.written(found[0])
        if usual or found:
            return usual or self.written(found[0])
        for kin in (word + "s", word[:-1], word[:-2]):  # "Tollbys", "Tollbyan"
            if len(kin) > 2 and kin in self.places and usual_forms().get(kin) != kin:
                return self._form(kin)[: len(word)] + word[len(kin) :]
        return word

    def _is_telling(self, at: int, is_ordinary: bool) -> bool:
        """A capital says nothing at a sentence's start, nor on an ordinary word within a name or a title."""
        if self.written(at).islower():
            return True
        if at in self.starts or (self.source.words[at - 1] in _OPENING and at - 1 not in self.closing):
            return False
        near = {at - 1, min(at + 1, len(self.source.words) - 1)} - self.starts - {at}
        return not (is_ordinary and any(self.written(other)[0].isupper() for other in near))


_style = lru_cache(maxsize=4)(_Style)
