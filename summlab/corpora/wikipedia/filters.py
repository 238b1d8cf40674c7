"""The one set of filters that pages from the API and from dumps both go through."""

import re
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import accumulate

from summlab.text import tokenize
from summlab.text.spelling import INVISIBLE

ARTICLE_WORDS = 10
SUMMARY_WORDS = 4


class Dropped(StrEnum):
    """Why a page gave no pair, in the funnel's order. The values are stored in a scrape's state."""

    MISSING = "missing page"
    NOT_ARTICLE = "not an article"
    REDIRECT = "redirect"
    LIST = "list"
    DATE = "year or date"
    DISAMBIGUATION = "disambiguation"
    UNMATCHED = "no match"
    EMPTY = "no text"
    FRAGMENT = "fragment"
    DUPLICATE = "duplicate"


@dataclass(frozen=True)
class Page:
    """A page of either wiki. `text` is its first paragraph, or after `screen` its half of a pair."""

    id: int
    title: str
    revision: int
    url: str
    text: str
    is_disambiguation: bool = False


_MONTH = "(?:January|February|March|April|May|June|July|August|September|October|November|December)"
_PERIOD = r"(?:AD )?\d{1,4}s?(?:[–-]\d{2,4})?|\d{1,2}(?:st|nd|rd|th) (?:century|millennium)"
_TITLES = {
    Dropped.LIST: re.compile(
        r"(?:Lists?|Outline|Timeline|Glossary) of .*|Index of .* articles|(?:Deaths|Births) in .*\d{4}"
    ),
    Dropped.DATE: re.compile(
        rf"(?:{_PERIOD})(?: (?:BCE?|AD|CE))?(?: \((?:year|decade)\)| in .+)?"
        rf"|{_MONTH} \d{{1,4}}(?:, \d{{4}})?|\d{{1,2}} {_MONTH}(?: \d{{4}})?"
    ),
    Dropped.DISAMBIGUATION: re.compile(r".* \(disambiguation\)"),
}
_OPENINGS = {
    Dropped.LIST: re.compile(r"^(?:This|The following|Below|Here) is an? (?:\w+ )?list of "),
    Dropped.DISAMBIGUATION: re.compile(r"\b(?:may|can|could|might) (?:also )?(?:refer to|mean|be):?$"),
}
_FINISHED = re.compile(r"""[.!?]["'”’)]*$""")
_MARKUP = re.compile(r"\{\{|\}\}|\[\[|\]\]|\{\||\|\}|</?ref\b|\\[a-z]{2}|^[|!,;.)]")
_REPAIRS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"\((?: ?(?:[,;:/]|or\b(?= ?[,;)])))+ ?|\( ", "("),  # "(; born 1950)", "( or ; born 1950)"
        (r"(?<=[(;,]) ?(?:\w[\w /]{0,30}:|pronounced|named) ?(?=[,;)])", ""),  # "(Greek: ; born 1950)"
        (r"(?<![,;:])(?<![,;:] )(?: ?[,;:])++ ?\)| \)", ")"),  # tried once for each run
        (r"(?<!\S)(?:\(\)|\[ ?\])", ""),  # but not the brackets of "printf()"
        (r" (?=[,;:.](?!\w|\.))", ""),
        (r"[,;](?=[,;.])(?!\.\w)", ""),
        (r"  +", " "),
    ]
]
_PASSES = 8  # each mends one level of brackets


def screen_title(title: str, namespace: int = 0, is_redirect: bool = False) -> Dropped | None:
    """What rules a page out before any text is fetched or parsed."""
    if namespace or is_redirect:
        return Dropped.NOT_ARTICLE if namespace else Dropped.REDIRECT
    return next((reason for reason, pattern in _TITLES.items() if pattern.fullmatch(title)), None)


def screen(page: Page, *, simple: bool) -> Page | Dropped:
    """The page cut to its half of a pair, or the reason why it cannot be one."""
    if page.is_disambiguation:
        return Dropped.DISAMBIGUATION
    text = first_sentence(tidy(page.text)) if simple else tidy(page.text)
    if not text:
        return Dropped.EMPTY
    for reason, pattern in _OPENINGS.items():
        if pattern.search(text):
            return reason
    is_short = len(text.split()) < (SUMMARY_WORDS if simple else ARTICLE_WORDS)
    if is_short or not _FINISHED.search(text) or _MARKUP.search(text):
        return Dropped.FRAGMENT
    return replace(page, text=text)


def tidy(text: str) -> str:
    """One line of text without the empty brackets and stray punctuation that templates leave."""
    text = " ".join(INVISIBLE.sub("", text).split())
    for _ in range(_PASSES):
        before = text
        for pattern, replacement in _REPAIRS:
            text = pattern.sub(replacement, text)
        if text == before:
            break
    return text.strip()


def first_sentence(paragraph: str) -> str:
    """The text up to the first sentence end that is not inside brackets."""
    ends = [end for _, end in tokenize(paragraph).sentence_spans]
    depths = [0, *accumulate((character == "(") - (character == ")") for character in paragraph)]
    return paragraph[: min((end for end in ends if depths[end] <= 0), default=None)]
