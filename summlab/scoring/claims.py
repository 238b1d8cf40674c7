"""The sentences of a summary that state something, without the layout and the chat around them.

Summaries are read as Markdown, which leaves plain text as it is. Every span points into the text as given.
"""

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

from summlab.scoring.words import is_content
from summlab.search.grammar.outline import Outline
from summlab.text import Tokens, tokenize
from summlab.text.sentences import Span

LONGEST = 80  # tokens; text with no stops in it is taken in stretches
# Indented text, `<unk>` and Treebank's opening quotes are words here, and not code or HTML.
_MARKDOWN = MarkdownIt().disable(["code", "backticks", "html_block", "html_inline", "reference", "text_join"])
_ITEM_MARK = r"(?: \(? \d{1,2} [.)] | [•·▪◦–] ) (?:\s+|$)"
_SUMMARY = (
    r"(?: summar\w+ | recap | overview | synopsis | tl;?dr | takeaways? | highlights | (?:key|main)\ points )"
)
# What a writer puts before a claim: an item's mark, "Here is a summary:" or "Key points:".
_LEAD_IN = re.compile(
    rf"""(?: {_ITEM_MARK}
           | (?: (?:sure|certainly|of\ course|absolutely|okay|ok) (?:[,!]\s*|\.$) )
           | (?:here|below|the\ following) (?:['’]s|\ is|\ are) \b [^:]* \b {_SUMMARY} \b [^:]* (?::\s*|$)
           | (?: this\ is | i(?:['’]ve|\ have) | based\ on ) \b [^:]* \b {_SUMMARY} \b [^:]* :\s*
           | (?:[\w-]+\ ){{0,2}} {_SUMMARY} [^:,.]{{0,30}} :\s* )*""",
    re.VERBOSE | re.IGNORECASE,
)
_SIGN_OFF = re.compile(
    r"""\W* (?: (?:please\ )? (?: let\ me\ know | feel\ free ) | (?:i\ )? hope\ (?:this|that)\ (?:\w+\ )?help
              | (?: would\ you\ like | do\ you\ want | is\ there\ anything | shall\ i ) .* \?
              | if\ you (?:['’]d|\ would)?\ (?:like|want|need) .* \b(?:i|me)\b
              | word\ count | \d+\ words \W* $ )""",
    re.VERBOSE | re.IGNORECASE,
)


class Claim(NamedTuple):
    """One sentence. `tokens.text` is the sentence without markup; `places` are its tokens in the summary."""

    tokens: Tokens
    places: list[Span]

    @property
    def span(self) -> Span:
        return self.places[0][0], self.places[-1][1]

    @property
    def text(self) -> str:
        return self.tokens.text


def claims(summary: str) -> list[Claim]:
    found = []
    for offsets, is_heading in _blocks(summary):
        block = tokenize("".join(summary[at] for at in offsets), lines=True)
        for part in stretches(block):
            start, end = block.spans[part.start][0], block.spans[part.stop - 1][1]
            text = re.sub(r"\s", " ", block.text[start:end])
            lead_in = len(match[0]) if (match := _LEAD_IN.match(text)) else 0
            tokens, own = tokenize(text[lead_in:]), offsets[start + lead_in : end]
            if _is_claim(tokens, is_heading or text.endswith(":")):
                found.append(Claim(tokens, [(own[first], own[last - 1] + 1) for first, last in tokens.spans]))
    return found


def stretches(tokens: Tokens) -> Iterator[slice]:
    """The sentences, with any that is too long cut into equal parts."""
    for whole in tokens.sentences:
        size = whole.stop - whole.start
        count = -(-size // LONGEST)
        for ends in pairwise(whole.start + size * at // count for at in range(count + 1)):
            yield slice(*ends)


def _is_claim(tokens: Tokens, is_heading: bool) -> bool:
    """A heading that only names a topic claims nothing. One with a verb or a figure does."""
    if not any(map(is_content, tokens.words)) or _SIGN_OFF.match(tokens.text):
        return False
    if not is_heading:
        return True
    outline = Outline(tokens.words)
    size = len(outline.words)  # a last word in -s is a noun, as in "Future Plans"
    has_verb = outline.main_verb(0, size - tokens.words[-1].endswith("s")) is not None
    return has_verb or any(map(str.isdigit, tokens.text)) or sum(map(is_content, tokens.words)) > 4


def _blocks(summary: str) -> Iterator[tuple[list[int], bool]]:
    """The offsets of the characters of each paragraph, item or heading, and whether it is a heading."""
    lines = [0, *accumulate(map(len, re.findall(r"[^\r\n]*(?:\r\n|\r|\n|$)", summary)))]
    for before, block in pairwise([Token("", "", 0), *_MARKDOWN.parse(summary)]):
        if block.map and block.type == "fence":
            first = block.map[0] + 1
            last = first + block.content.rstrip("\n").count("\n") + bool(block.content)
            yield list(range(lines[first], lines[last])), False
        elif block.map and block.children:
            start, end = lines[block.map[0]], lines[block.map[1]]
            start = max(start, summary.find(block.content.partition("\n")[0], start, end))
            for line, offsets in _parts(summary, start, block.children):
                yield offsets, _is_bold(line) or before.type == "heading_open"


def _parts(summary: str, at: int, inline: list[Token]) -> Iterator[tuple[list[Token], list[int]]]:
    """A paragraph's text, found again in the summary. A line all in bold is a part of its own."""
    part, offsets = list[Token](), list[int]()
    for token in inline:
        if token.type.endswith("break"):
            at = match.start() if (match := re.compile(r"[\r\n]").search(summary, at)) else at
            if _is_bold(part):
                yield part, offsets
                part, offsets = [], []
            else:
                offsets.append(at)
        elif token.content or token.nesting:
            part.append(token)
            typed = token.markup if token.info == "entity" else token.content
            if typed and (start := summary.find(typed, at)) >= 0:
                offsets += range(start, at := start + len(typed))
    yield part, offsets


def _is_bold(line: list[Token]) -> bool:
    marks = [token.type for token in line if token.content != ":"]
    return marks == ["strong_open", "text", "strong_close"]
