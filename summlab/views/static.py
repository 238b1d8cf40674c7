"""What a reader sees where scripts do not run. Styles are inline, since Jupyter strips the rest."""

from collections.abc import Iterable, Sequence
from html import escape

import numpy as np

from summlab.analysis.causes import LEAST_CAUSE
from summlab.trace import Trace
from summlab.views.payload import Payload, clipped, whole

SHOWN_CHARACTERS = 8_000
HINT = "Static view. Allow scripts, or trust the notebook, to explore it."
_ORANGE, _BLUE = "240,150,30", "70,150,235"
_GREY = "color:gray"


def static_traces(traces: Sequence[Trace], panels: Sequence[Payload]) -> str:
    """`panels` are the traces' payloads."""
    size = f"width:{100 // min(len(traces), 4)}%;min-width:280px"
    column = f"display:inline-block;vertical-align:top;{size};text-align:left;word-wrap:break-word"
    columns = "".join(f'<div style="{column}">{body}</div>' for body in map(_column, traces, panels))
    return f'<div style="line-height:1.6">{columns}{section("", HINT, "")}</div>'


def _column(trace: Trace, panel: Payload) -> str:
    title = panel["label"] or ("Reference followed" if panel["followed"] else "Summary")
    reference = "" if panel["followed"] else clipped(trace.reference or "", SHOWN_CHARACTERS)
    sections = [
        (f"{title} by {panel['system']}" if panel["system"] else title, *_summary(trace)),
        ("Support", "each sentence with its doubtful words underlined, and its evidence", _support(trace)),
        ("Causes", "words, and the span whose removal lowers their probability most", _causes(trace)),
        ("Reference", "", _text(reference)),
        ("Article", *_article(trace, panel["read_from"])),
    ]
    return "".join(section(name, legend, body) for name, legend, body in sections if body)


def section(title: str, legend: str, body: str) -> str:
    return f'<div style="padding:6px 12px"><b>{escape(title)}</b> <small>{legend}</small><br>{body}</div>'


def _summary(trace: Trace) -> tuple[str, str]:
    if not trace.output:
        return "", "<i>Nothing was written.</i>"
    if trace.p_gen is None:
        return "", _text(trace.summary)
    tints = [_tint(_BLUE if gate > 0.5 else _ORANGE, abs(2 * gate - 1)) for gate in trace.p_gen.tolist()]
    legend = f"p_gen: {_mark('0, copy', _tint(_ORANGE, 1))} {_mark('1, generate', _tint(_BLUE, 1))}"
    return legend, _shaded(trace.summary, zip(trace.output_spans, tints, strict=True))


def _support(trace: Trace) -> str:
    lines = []
    for (start, end), score, supported, evidence, doubts in trace.support or []:
        marks = [
            ((max(first - start, 0), last - start), "text-decoration:underline") for first, last in doubts
        ]
        sentence = _shaded(trace.summary[start:end], sorted(marks))
        quotes = " … ".join(trace.article[slice(*place)] for place in evidence)
        lines += [f"<b>{'✓' if supported else '✗'} {score:.2f}</b> {sentence}", _mark(quotes, _GREY)]
    return "<br>".join(lines)


def _causes(trace: Trace) -> str:
    words: dict[str, list[str]] = {}
    for step, falls in enumerate(() if trace.influence is None else np.nan_to_num(trace.influence)):
        if falls.max() >= LEAST_CAUSE and trace.influence_spans:
            cause = trace.article[slice(*trace.influence_spans[falls.argmax()])]
            words.setdefault(cause, []).append(trace.summary[slice(*trace.output_spans[step])])
    return "<br>".join(f"{_text(' '.join(each))} ← {_mark(cause, _GREY)}" for cause, each in words.items())


def _article(trace: Trace, read_from: int) -> tuple[str, str]:
    text = clipped(trace.article, SHOWN_CHARACTERS)
    read = text[: trace.truncated_at]
    name, weights = "salience", trace.salience
    if trace.attention is not None:
        name, weights = "total attention", trace.attention.sum(axis=0)
    levels = np.zeros(len(trace.spans)) if weights is None else weights
    marks = [
        (span, _tint(_ORANGE, level)) for span, level in zip(trace.spans, levels, strict=True) if level > 0.08
    ]
    marks += [(span, "text-decoration:line-through") for span in trace.hidden or []] + [
        ((0, read_from), _GREY)
    ]
    body = _shaded(read, sorted(mark for mark in marks if mark[0][1] <= len(read)))
    if len(read) < len(text):
        body += f" <b>[reading stopped here]</b> {_mark(text[len(read) :], _GREY)}"
    if len(text) < len(trace.article):
        body += f" <i>… {len(trace.article) - len(text):,} more characters</i>"
    return "" if weights is None else _mark(name, _tint(_ORANGE, 1)), body


def _shaded(text: str, marks: Iterable[tuple[tuple[int, int], str]]) -> str:
    parts, at = [], 0
    listed = list(marks)
    for (start, end), (_, style) in zip(whole(text, [span for span, _ in listed]), listed, strict=True):
        if end > start >= at:
            parts += [_text(text[at:start]), _mark(text[start:end], style)]
            at = end
    return "".join([*parts, _text(text[at:])])


def _tint(colour: str, level: float) -> str:
    return f"background-color:rgba({colour},{0.55 * min(np.nan_to_num(level), 1):.2f})"


def _mark(text: str, style: str) -> str:
    return f'<span style="{style}">{_text(text)}</span>'


def _text(text: str) -> str:
    return escape(text, quote=False).replace("\n\n", "\n").replace("\n", "<br>")
