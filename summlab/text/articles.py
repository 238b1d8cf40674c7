"""An article as it was saved: what format it is in, and which part of it a system reads."""

import re
import warnings
from itertools import pairwise

from summlab.base.errors import SummlabError
from summlab.text.lines import LABEL
from summlab.text.sentences import ENDS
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
_PAGE = re.compile(
    r"[\s\ufeff]*+(?:(?:<\?xml.*?>|<!--.*?-->)\s*)*+"
    r"(?=<(?:!doctype\s+html|html|head|meta|body|article|div|h1|p)[\s>])",
    re.IGNORECASE | re.DOTALL,
)
_AROUND_AN_ARTICLE = ["//nav", "//h1", "//figure", "//footer"]
_HEADING_LINES, _HEADING_TOKENS = 4, 50  # a headline, a standfirst, a byline and a date


def check_format(saved: str | bytes, name: str) -> None:
    """Refuse, by its name, a format that would be read as nonsense."""
    head = saved[:4096].decode("latin-1") if isinstance(saved, bytes) else saved[:4096]
    for kind, signature in _FORMATS.items():
        if re.match(signature, head.lstrip()):
            raise SummlabError(f"{name} is {kind}, not plain text or a web page; save it as text first.")


def main_text(text: str) -> str:
    """A web page's article, a paragraph a line. Any other text is returned as it is."""
    if not (prologue := _PAGE.match(text)):
        return text
    with warnings.catch_warnings(action="ignore"):  # about proxies, for downloads that we never ask for
        from trafilatura import extract
        from trafilatura.settings import Extractor

    options = Extractor(comments=False)
    options.min_extracted_size = 1  # or a short article is taken for a failure, and scraped more crudely
    # It takes no fragment of a page, and stops reading at half of a surrogate pair.
    page = "<!doctype html>" + text[prologue.end() :].encode(errors="replace").decode()
    return extract(page, options=options, prune_xpath=_AROUND_AN_ARTICLE) or ""


def article_tokens(article: str, limit: int | None = None) -> Tokens:
    """The first `limit` tokens of an article's body. For a web page, their `text` is its main text."""
    text = main_text(article)
    tokens = tokenize(text, limit)
    shows_heading = limit is None or limit > 2 * _HEADING_TOKENS
    if not (skipped := heading(tokens if shows_heading else tokenize(text, 2 * _HEADING_TOKENS + 1))):
        return tokens
    tokens = tokenize(text, None if limit is None else skipped + limit)
    starts = [start - skipped for start in tokens.sentence_starts if start >= skipped]
    return Tokens(text, tokens.words[skipped:], tokens.spans[skipped:], starts, tokens.truncated)


def heading(opening: Tokens) -> int:
    """How many tokens stand above the first sentence of prose, in a few short lines that have no stop."""
    text, words, spans = opening.text, opening.words, opening.spans
    for above, part in pairwise(opening.sentences[: _HEADING_LINES + 1]):
        end, start = spans[part.start - 1][1], spans[part.start][0]
        ends_a_line = len(text[end - 1 : start + 1].splitlines()) > 1
        if part.start > _HEADING_TOKENS or not ends_a_line or _has_stop(words[above]) or text.islower():
            break
        if _has_stop(words[part]) or part.stop - part.start > _HEADING_TOKENS:
            return 0 if LABEL.match(text) and LABEL.match(text, start) else part.start  # turns, or a list
    return 0


def _has_stop(words: list[str]) -> bool:
    return not ENDS.isdisjoint(words) or words[-1].endswith((".", ":"))
