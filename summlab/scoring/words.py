"""Which words carry content, which are numbers, and which are names."""

from collections.abc import Container, Iterable, Iterator
from functools import cache
from importlib.resources import files
from itertools import groupby

from summlab.text import Tokens

_FUNCTION_WORDS = frozenset(
    "a about after all also an and any are as at be been before being both but by can could did do does "  # noqa: SIM905
    "during each for from had has have he her here him his how i if in into is it its just may me more "
    "most my n't no not now of off on only or other our out over said says she should so some than that "
    "the their them then there these they this those to under up was we were what when where which while "
    "who why will with would you your".split()
)
_CALENDAR = frozenset(
    "monday tuesday wednesday thursday friday saturday sunday january february april june july august "  # noqa: SIM905
    "september october november december".split()
)
# Not "one", which is more often a pronoun.
_NUMBERS = dict(
    zip(
        "two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "  # noqa: SIM905
        "seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety".split(),
        map(str, [*range(2, 20), *range(20, 100, 10)]),
        strict=True,
    )
)


def is_content(word: str) -> bool:
    return word[0].isalnum() and word not in _FUNCTION_WORDS


def number(word: str) -> str | None:
    """One spelling for `1,200` and `1200`, for `4th`, `4` and `four`; None for what is no number."""
    return word.replace(",", "").rstrip("stndrh") if word[0].isdigit() else _NUMBERS.get(word)


def content_words(words: Iterable[str]) -> list[str]:
    return [word for word in dict.fromkeys(words) if is_content(word)]


def names(tokens: Tokens, tagged: Container[int] | None = None) -> set[int]:
    """The positions that a tagger gave, or else of capitals inside a sentence; and of known names, since a
    model writes the words that it generates in lower case."""
    if tagged is None:
        tagged = {at for at, capital in enumerate(_capitals_inside(tokens)) if capital}
    return {
        at
        for at, word in enumerate(tokens.words)
        if word in _known_names() or (at in tagged and is_content(word))
    }


def missing(sentences: Iterable[Tokens], named: Iterable[Container[int]], source: Tokens) -> str:
    """The sentences' numbers, and their names (at the `named` positions), that the article lacks.

    A name is known by any of its words and by its first letters, so "Governor Lee" and "Venezuelan" pass
    beside "Lee" and "Venezuela". Initials and a count of two pass too: a writer works those out.
    """
    known = {_root(word) for word in {*source.words, "unk"}}
    numbers, found = {*map(number, set(source.words)), "2", None}, []
    for sentence, positions in zip(sentences, named, strict=True):
        for is_name, run in groupby(range(len(sentence.words)), positions.__contains__):
            words = [sentence.words[at] for at in run if not _is_initials(sentence.written(at))]
            is_new = is_name and known.isdisjoint(map(_root, words))
            found += [word for word in words if is_new or number(word) not in numbers]
    return " ".join(dict.fromkeys(found))


def _root(word: str) -> str:
    return word.replace(".", "").removesuffix("s")[:5]


def _is_initials(word: str) -> bool:
    return word.isupper() and len(word.replace(".", "")) <= 3


def _capitals_inside(tokens: Tokens) -> Iterator[bool | None]:
    """None where a capital would say nothing: at the start of a sentence, a quotation or a caption."""
    openers = set(tokens.sentence_starts)
    for position, (start, _) in enumerate(tokens.spans):
        before = tokens.words[position - 1]
        is_inside = position not in openers and (before[0].isalnum() or before == ",")
        yield tokens.text[start].isupper() if is_inside else None


@cache
def _known_names() -> frozenset[str]:
    lines = files("summlab.scoring").joinpath("names.txt").read_text("utf-8").splitlines()
    return _CALENDAR.union(*(line.split() for line in lines if not line.startswith("#")))
