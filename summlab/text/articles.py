"""An article as it was saved: what format it is in, and which part of it a system reads."""

import re
from bisect import bisect_left

from summlab.base.errors import SummlabError
from summlab.text.markup import main_text
from summlab.text.sentences import LABEL
from summlab.text.tokens import Tokens, tokenize

_FORMATS = {
    "a PDF": r"%PDF-\d",
    "an RTF document": r"\{\\rtf\d",
    "a zip archive, such as a .docx, .odt or .epub file": r"PK\x03\x04",
    "a Word .doc or another Office file": r"\xd0\xcf\x11\xe0",
    "a web archive": r"bplist00|From: <Saved by |MIME-Version: .*\s+Content-Type: multipart/related",
    "a gzip archive": r"\x1f\x8b",
    "an image": r"\x89PNG|\xff\xd8\xff|GIF8[79]a",
    "LaTeX source": r"(?:%.*\s+)*+\\documentclass\b",
    "XML": r"(?is:<\?xml\b(?!.*<html))",
}
_BYLINE = r"(?:By|BY|Written by):? [A-Z][\w.'’-]*(?: [A-Z][\w.'’-]*)+(?:(?:,| and| \|| -) [^\n.!?]{1,60})?"
_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z.]*"
_DATE = rf"(?:Published:? |Updated:? )?(?:\w+day,? )?(?:(?:\d+ {_MONTH}|{_MONTH} \d+,?) \d+|\d+-\d+-\d+)"
# A byline shows that the line above it, if that has no stop, is a headline.
_SIGNED = re.compile(rf"\s*+(?:.{{1,150}}(?<![.!?\s])\s*\n)?{_BYLINE}\s*\n(?:{_DATE}\s*\n)?(?= *[^\sa-z])")
_FILLERS = ("a", "an", "the", "of", "in", "on", "at", "to", "for", "and", "as", "is")
_LONGEST_HEADLINE, _OPENING = 20, 120  # tokens


def check_format(saved: str | bytes, name: str) -> None:
    """Refuse, by its name, a format that would be read as nonsense."""
    head = saved[:4096].decode("latin-1") if isinstance(saved, bytes) else saved[:4096]
    for kind, signature in _FORMATS.items():
        if re.match(signature, head.lstrip()):
            raise SummlabError(f"{name} is {kind}, not plain text or a web page; save it as text first.")


def article_tokens(article: str, limit: int | None = None) -> Tokens:
    """The first `limit` tokens of an article's body. Their `text` is the article without its markup."""
    text = main_text(article)
    tokens = tokenize(text, limit)
    if not (skipped := heading(tokens if limit is None or limit >= _OPENING else tokenize(text, _OPENING))):
        return tokens
    tokens = tokenize(text, None if limit is None else skipped + limit)
    starts = [0, *(start - skipped for start in tokens.sentence_starts if start > skipped)]
    return Tokens(text, tokens.words[skipped:], tokens.spans[skipped:], starts, tokens.truncated)


def heading(opening: Tokens) -> int:
    """How many opening tokens are surely not content. A line that may be content is read.

    That leaves a byline with its headline and date, and a first line whose words the body soon repeats.
    """
    text, words, spans = opening.text, opening.words, opening.spans
    if signed := _SIGNED.match(text):
        return bisect_left(spans, (signed.end(),)) % len(words)
    count = opening.sentence_starts[1] if len(opening.sentence_starts) > 1 else 0
    if not 1 < count <= _LONGEST_HEADLINE or "\n" not in text[spans[count - 1][1] : spans[count][0]]:
        return 0
    repeated = {*_FILLERS, *(word[:4] for word in words[count:_OPENING])} - {"no", "not", "n't", "neve"}
    is_repeated = all(word[:4] in repeated for word in words[:count] if word[0].isalnum())
    return count if is_repeated and words[count - 1].isalnum() and not LABEL.match(text) else 0
