"""The viewer as HTML that needs no kernel, server or network."""

import json
import re
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from html import escape
from importlib.resources import files
from pathlib import Path
from typing import Any

from summlab.base.errors import SummlabError
from summlab.base.files import StrPath, atomic, begins, check_output
from summlab.trace import Trace
from summlab.views.payload import Payload, payloads
from summlab.views.static import static_traces

_UNNEEDED = re.compile(r"^ *(//.*\n|/\*.*\*/\n|\n)?", re.MULTILINE)  # indents, comments and empty lines
_SPACED = re.compile(r"(?<=[{};,:])\s+| (?=[{}])")
# Half of a surrogate pair, which broken JSON corpora hold, cannot be written as UTF-8.
_encodable = partial(re.compile("[\ud800-\udfff]").sub, "\ufffd")
_OUR_PAGE = begins(
    r'<!doctype html>\r?\n<html lang="en">.*?summlab</title></head>\r?\n<body [^>]*><div class="summlab '
)


def fragment(traces: Trace | Sequence[Trace], labels: Sequence[str] | None = None) -> str:
    """The explorer of one trace, or of several side by side, to put in a notebook's output or any page."""
    panels = payloads(listed := _listed(traces), labels)
    return embed({"traces": panels}, static_traces(listed, panels))


def page(traces: Trace | Sequence[Trace]) -> str:
    """The explorer as a whole HTML file."""
    panels = payloads(listed := _listed(traces))
    title = " · ".join([*dict.fromkeys(trace.system for trace in listed if trace.system), "summlab"])
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        '<meta name="color-scheme" content="light dark"><link rel="icon" href="data:,">'
        f"<title>{_encodable(escape(title))}</title></head>\n"
        '<body style="margin:0;font-family:sans-serif">'
        f"{embed({'traces': panels, 'whole_page': True}, static_traces(listed, panels))}</body></html>\n"
    )


def check_page(path: StrPath, inputs: Iterable[StrPath] = ()) -> Path:
    """Refuse a path that holds anything but an earlier explorer."""
    return check_output(path, _OUR_PAGE, inputs)


def to_page(traces: Trace | Sequence[Trace], path: StrPath | None) -> str:
    html = page(traces)
    if path is not None:
        with atomic(check_page(path)) as scratch:
            scratch.write_text(html, "utf-8")
    return html


@dataclass(frozen=True)
class SideBySide:
    traces: list[Trace]

    def _repr_html_(self) -> str:
        return fragment(self.traces)

    def to_html(self, path: StrPath | None = None) -> str:
        """One page that needs no network; also written to `path`, if that is given."""
        return to_page(self.traces, path)


def side_by_side(*summaries: Any, **named: Any) -> SideBySide:
    """Summaries, or traces, in one explorer for a notebook's output. A keyword replaces the system's name."""
    traces = _listed([getattr(summary, "trace", summary) for summary in [*summaries, *named.values()]])
    names = [*(trace.system for trace in traces[: len(summaries)]), *named]
    return SideBySide([replace(trace, system=name) for trace, name in zip(traces, names, strict=True)])


def embed(data: Payload, static: str) -> str:
    """Data, the script that draws it, and the form that shows until (or unless) the script runs.

    The script draws in a shadow root, where neither the page's styles nor MathJax reach. It finds its hosts
    by a class named after its own text, so outputs of different summlab versions can share a notebook.
    """
    code = script(browser="slices" in data)
    name = f"summlab-{zlib.crc32(code.encode()):08x}"
    return (
        f'<div class="summlab {name} tex2jax_ignore mathjax_ignore">{_encodable(static)}'
        f'<script type="application/json">{to_json(data)}</script></div>\n'
        f'<script>(() => {{\n{code}\nmountAll(".{name}");\n}})();</script>'
    )


def to_json(data: Payload) -> str:
    """JSON in which no text can close a script element."""
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    return _encodable(text).replace("<", "\\u003c")


@cache
def script(browser: bool) -> str:
    """The viewer's files as one script, with its styles in the constant `STYLES`."""
    assets = sorted((files("summlab.views") / "assets").iterdir(), key=str)
    wanted = [file for file in assets if browser or not file.name.startswith("browser")]
    styles, code = (
        _UNNEEDED.sub("", "".join(file.read_text("utf-8") for file in wanted if file.name.endswith(kind)))
        for kind in (".css", ".js")
    )
    return f'"use strict";\nconst STYLES = {json.dumps(_SPACED.sub("", styles))};\n{code}'


def _listed(traces: Trace | Sequence[Trace]) -> list[Trace]:
    listed = list(traces) if isinstance(traces, Sequence) else [traces]
    if not listed or not all(isinstance(trace, Trace) for trace in listed):
        raise SummlabError("The explorer shows a trace or a list of traces; pass `summary.trace`.")
    return listed
