"""The text of a web page, and of plain text that has HTML tags, entities or Markdown left in it."""

import html
import re
import warnings

import lxml.etree
import lxml.html
from markdown_it import MarkdownIt

_PAGE = re.compile(
    r"[\s\ufeff]*+(?:(?:<\?xml.*?>|<!--.*?-->)\s*)*+"
    r"(?=<(?:!doctype\s+html|html|head|meta|body|article|div(?=.*>\s*\Z))[\s>])",
    re.IGNORECASE | re.DOTALL,
)
_AROUND_AN_ARTICLE = ["//nav", "//h1", "//figure", "//footer"]
_BLOCKS = "p|div|h1|h2|h3|h4|h5|h6|li|ol|ul|dl|dd|dt|tr|table|section|blockquote|pre|figcaption|hr|br"
_INLINE = "a|b|i|u|em|strong|span|font|small|su[bp]|code|cite|abbr|img|t[dh]|tbody|thead|script|style"
# Only HTML's own tags: `a<b`, `<unk>`, `<s>` and `<ann@example.org>` are text.
_TAG = re.compile(rf"(?i)(</?(?:{_BLOCKS}|{_INLINE})(?:\s+[\w:-]+=[^<>]{{1,2000}})?\s*/?>|<!--[^<>]*-->)")
_GAPS = dict.fromkeys(_BLOCKS.split("|"), "\n\n") | {"br": "\n", "td": " ", "th": " "}
_NOT_IN_HTML = re.compile(r"[\0-\x08\v\f\x0e-\x1f\ud800-\udfff]")
_ENTITY = re.compile(r"&#?\w{1,32};")
# Bold type, a link, a heading or a fence; but not `f**k`, nor Gigaword's `# killed`.
_MARKDOWN = re.compile(
    r"\*\*(?<![\w*]\*\*)\w[^*\n]{0,300}(?<!\s)\*\*(?!\w)|\]\((?:https?:|[/#])|^#{1,6} [A-Z].*\n|^```",
    re.MULTILINE,
)


class PlainText(str):
    """Text whose markup is already gone, such as a part of a long document. It is never cleaned again."""


def main_text(text: str) -> str:
    """A web page's article, or any other text without its markup. Plain text is returned as it is."""
    if isinstance(text, PlainText):
        return text
    if text.lstrip("\ufeff \t\r\n").startswith("<") and (prologue := _PAGE.match(text)):
        return _article(text[prologue.end() :])
    if any(sign in text for sign in ("**", "](", "# ", "```")) and _MARKDOWN.search(text):
        text = MarkdownIt().enable("table").render(text)
    return without_html(text)


def without_html(text: str) -> str:
    """Tags are dropped, a block such as `<p>` or `<li>` stands apart, and entities become characters."""
    for _ in range(3):  # scraped text has often been escaped more than once
        if "<" in text and _TAG.search(text):
            text = _rendered(text)
        elif "&" in text:
            text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    return text


def _rendered(text: str) -> str:
    parts = _TAG.split(_NOT_IN_HTML.sub(" ", text))
    parts[::2] = [part.replace("<", "&lt;") for part in parts[::2]]
    # Each block's tags become blank lines first, so that an unclosed or a stray one loses no text.
    parts[1::2] = [_GAPS.get(re.findall(r"\w+|--", tag)[0].lower(), tag) for tag in parts[1::2]]
    root = lxml.html.document_fromstring(f"<div>{''.join(parts)}</div>", lxml.html.HTMLParser(huge_tree=True))
    lxml.etree.strip_elements(root, "script", "style", with_tail=False)
    return re.sub(r"\n\s*\n\s*", "\n\n", root.text_content()).strip()


def _article(page: str) -> str:
    with warnings.catch_warnings(action="ignore"):  # about proxies, for downloads that we never ask for
        from trafilatura import extract
        from trafilatura.settings import Extractor

    options = Extractor(comments=False)
    options.min_extracted_size = 1  # or a short article is taken for a failure, and scraped more crudely
    # It takes no fragment of a page, and stops reading at half of a surrogate pair.
    page = "<!doctype html>" + page.encode(errors="replace").decode()
    return extract(page, options=options, prune_xpath=_AROUND_AN_ARTICLE) or ""
