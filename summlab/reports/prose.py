"""Markdown as HTML, its equations as MathML, which browsers draw with no script and no network."""

import base64
import html
import logging
import mimetypes
import os
import re
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

log = logging.getLogger(__name__)

# As in JupyterLab, equations are lifted out before Markdown is read, so they work in tables and in raw HTML.
_MATH = re.compile(
    r"""(?P<ticks>`+).+?(?P=ticks) | \\\$
    | \$\$(?P<block>.+?)\$\$
    | (?P<environment>\\begin\{(?P<name>[a-z]+\*?)\}.+?\\end\{(?P=name)\})
    | \$(?P<inline>(?:\\.|[^$\\\n]|\n(?!\n))+)\$(?!\d)""",
    re.DOTALL | re.VERBOSE,
)
_NOTEBOOK = re.compile(r'<a href="([^":]+\.ipynb)(?:#[^"]*)?">(.*?)</a>', re.DOTALL)
_PICTURE = re.compile(r"""(<img\b[^<>]*?\ssrc\s*=\s*)("[^"]*"|'[^']*'|[^\s>]+)""", re.IGNORECASE)


class _Renderer(IPythonRenderer):
    """Leaves pictures to `_embedded`: nbconvert raises on a missing one, and on a space in a name."""

    def image(self, *parts: Any, **named: Any) -> str:
        return super(IPythonRenderer, self).image(*parts, **named)


def markdown(source: str, folder: Path, attachments: Any = None, reports: Collection[str] = ()) -> str:
    """Pictures that are attached, or lie under `folder`, are embedded.

    A link to a notebook leads to its page, if that is among the `reports`, and is otherwise plain text.
    """
    equations: list[str] = []

    def lift(match: re.Match[str]) -> str:
        tex = match["block"] or match["environment"] or match["inline"]
        if tex is None:
            return match[0]
        equations.append(mathml(tex, "inline" if match["inline"] else "block"))
        return f"LiftedMath{len(equations) - 1}x"

    def embed(match: re.Match[str]) -> str:
        address = _embedded(html.unescape(match[2].strip("\"'")), folder, attachments or {})
        return f'{match[1]}"{html.escape(address)}"'

    def link(match: re.Match[str]) -> str:
        name = Path(unquote(match[1])).stem
        return f'<a href="../{quote(name)}/report.html">{match[2]}</a>' if name in reports else match[2]

    page = MarkdownWithMath(renderer=_Renderer(escape=False)).render(_MATH.sub(lift, source))
    # An equation in a heading also lands in that heading's anchor, where it is left alone.
    page = re.sub(r'LiftedMath(\d+)x(?![^<>]*">)', lambda match: equations[int(match[1])], page)
    return _NOTEBOOK.sub(link, _PICTURE.sub(embed, page))


def _embedded(address: str, folder: Path, attachments: Any) -> str:
    """A picture as a data address. One that is on the web, or is not found, keeps its own."""
    if re.match(r"data:|(https?:)?//", address):
        return address
    for name in (address, unquote(address)):
        for kind, data in attachments.get(name.removeprefix("attachment:"), {}).items():
            return f"data:{kind};base64,{data}"
        with suppress(OSError, ValueError):
            if not os.path.relpath(path := folder / name, folder).startswith(os.pardir) and path.is_file():
                data = base64.b64encode(path.read_bytes()).decode()
                return f"data:{mimetypes.guess_type(name)[0]};base64,{data}"
    log.warning("The picture %s is neither attached nor under the notebook's folder.", address)
    return address


def mathml(tex: str, display: str) -> str:
    """The equation, or its source where it cannot be converted."""
    # latex2mathml lays out only the starred forms of these environments.
    known = re.sub(r"\{(?:aligned|gathered|gather\*?)\}", "{align*}", tex)
    known = re.sub(r"\\arg(?![A-Za-z])", r"\\operatorname{arg}", known)  # and it lacks this command
    try:
        root = convert_to_element(known, display=display)
        for element in root.iter():
            element.text = re.sub(r"\\([_%#&$])", r"\1", html.unescape(element.text or ""))
            if re.match(r"\\[A-Za-z]", element.text):
                raise ValueError(f"unknown command {element.text}")
            if element.tag in ("mi", "mo") and re.fullmatch(r"[a-z]{2,}", element.text):  # log, softmax
                element.tag = "mo"
                element.attrib |= {"lspace": "0.12em", "rspace": "0.12em"}
    except Exception as error:  # latex2mathml's errors share no base class
        log.warning("An equation is shown as its source (%r): %s", error, " ".join(tex.split()))
        return f'<code class="tex">{html.escape(tex)}</code>'
    return tostring(root, encoding="unicode", short_empty_elements=False)
