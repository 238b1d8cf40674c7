"""`summlab summarize`."""

import json
import sys
from collections.abc import Sequence
from itertools import groupby, product
from pathlib import Path
from textwrap import shorten
from typing import TYPE_CHECKING, Annotated, Any

import typer

from summlab.base import limits
from summlab.base.errors import SummlabError
from summlab.cli.options import Assignments, Device, Encoding, ModelClass, assignments, summarizer

if TYPE_CHECKING:
    from summlab.summarizer import Summary
    from summlab.trace import Trace

_MOST_BYTES = 20 * limits.ARTICLE_CHARACTERS  # a saved web page is mostly scripts and styles


def summarize(
    files: Annotated[
        list[Path] | None,
        typer.Argument(help="Text or web pages, an article each; by default standard input."),
    ] = None,
    model: Annotated[
        list[str] | None,
        typer.Option(help="A shipped model, baseline, run or hf:NAME; by default news. May be repeated."),
    ] = None,
    reference: Annotated[
        list[Path] | None, typer.Option(help="A file with the reference summary; once for each article.")
    ] = None,
    html: Annotated[Path | None, typer.Option(help="Write the explorer to this page.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each summary.")] = False,
    judge: Annotated[str | None, typer.Option(help="Judge each sentence: support or entailment.")] = None,
    explain: Annotated[bool, typer.Option("--explain", help="Measure what each word depends on.")] = False,
    by: Annotated[
        str | None, typer.Option(help="What --explain hides: sentence, word or occurrences.")
    ] = None,
    model_class: ModelClass = None,
    settings: Assignments = None,
    device: Device = None,
    encoding: Encoding = None,
) -> None:
    """Summarize articles."""
    from summlab.views.markup import check_page, to_page

    decoding = assignments(settings)
    if misplaced := decoding.keys() & {"text", "self", "reference"}:
        raise SummlabError(f"--set is for decoding settings, and {min(misplaced)} is not one; see --help.")
    if not files and sys.stdin.isatty():
        raise SummlabError("There is no article; name a file, or pipe text in.")
    if html is not None:
        check_page(html, [*(files or []), *(reference or [])])
    articles = [_read(path, encoding) for path in files or [Path("-")]]
    given: Sequence[Path | None] = reference or [None for _ in articles]
    references = [_read(path, encoding)[1].strip() if path else None for path in given]
    if len(references) != len(articles):
        raise SummlabError(f"{len(articles)} articles have {len(references)} references; give one for each.")
    systems = [summarizer(name, model_class, device) for name in model or ["news"]]
    # Beside a trained model, a baseline is there to be compared with, and is spared what it cannot do.
    trained = [system for system in systems if system.device is not None] or systems
    traces = []
    for number, (((name, text), wanted), system) in enumerate(
        product(zip(articles, references, strict=True), systems)
    ):
        summary = system.summarize(text, wanted, **(decoding if system in trained else {}))
        summary = summary.judge(judge) if judge else summary
        if (explain or by) and system in trained:
            summary = system.explain(summary, by or "sentence")
        fields = {"file": name, "model": system.name, **_fields(summary)}
        if as_json:
            print(json.dumps(fields))
        else:
            title = ", ".join([name] * (len(articles) > 1) + [system.name] * (len(systems) > 1))
            print(
                *[f"{chr(10) * bool(number)}==> {title} <=="] * bool(title),
                _text(fields, summary.trace),
                sep="\n",
            )
        if html is not None:
            traces.append(summary.trace)
    if html is not None:
        to_page(traces, html)


def _fields(summary: "Summary") -> dict[str, Any]:
    trace = summary.trace
    fields: dict[str, Any] = {"summary": trace.summary, "tokens": trace.output}
    if trace.support is not None:
        fields["support"] = _verdicts(trace)
    if summary.others:
        fields["others"] = list(map(str, summary.others))
    if trace.reference:
        from summlab.scoring import METRICS, score

        scores = score([trace.summary], [trace.reference]).iloc[0]
        fields["rouge"] = {metric: scores[f"{metric}_f1"] for metric in METRICS}
    if trace.influence is not None:
        fields["influence"] = trace.influence.astype(float).round(6).tolist()
        fields["influence_spans"] = trace.influence_spans
    return fields


def _text(fields: dict[str, Any], trace: "Trace") -> str:
    marked = [
        f"{'✓' if v['supported'] else '✗'} {v['score']:.2f} {v['sentence']}"
        for v in fields.get("support", [])
    ]
    scores = "  ".join(f"{metric} {value:.2f}" for metric, value in fields.get("rouge", {}).items())
    parts = ["\n".join(marked) or trace.summary, *fields.get("others", []), scores, _causes(trace)]
    return "\n\n".join([parts[0], *filter(None, parts[1:])])


def _causes(trace: "Trace") -> str:
    """A line for each run of words with one cause: their mean fall in probability without it, and it."""
    from summlab.analysis.causes import LEAST_CAUSE

    if trace.influence is None or trace.influence_spans is None:
        return ""
    falls, lines = trace.influence.max(1), []
    causes = [
        at if fall >= LEAST_CAUSE else None for at, fall in zip(trace.influence.argmax(1), falls, strict=True)
    ]
    for cause, run in groupby(range(len(causes)), causes.__getitem__):
        steps = list(run)
        words = trace.summary[trace.output_spans[steps[0]][0] : trace.output_spans[steps[-1]][1]]
        span = "(no one span)" if cause is None else trace.article[slice(*trace.influence_spans[cause])]
        lines.append(
            " ".join(f"{falls[steps].mean():.2f} {words} ← {shorten(span, 100, placeholder=' …')}".split())
        )
    return "\n".join(lines)


def _verdicts(trace: "Trace") -> list[dict[str, Any]]:
    return [
        {
            "sentence": trace.summary[slice(*span)],
            "score": score,
            "supported": supported,
            "evidence": [trace.article[slice(*place)] for place in evidence],
        }
        for span, score, supported, evidence in trace.support or []
    ]


def _read(path: Path, encoding: str | None) -> tuple[str, str]:
    from summlab.base.files import decode
    from summlab.text.articles import check_format, main_text

    piped = str(path) == "-"
    name = "standard input" if piped else str(path)
    with sys.stdin.buffer if piped else path.open("rb") as file:
        data = file.read(_MOST_BYTES + 1)
    check_format(data, name)
    text = main_text(decode(data, name, encoding)) if len(data) <= _MOST_BYTES else None
    if text is None or len(text) > limits.ARTICLE_CHARACTERS:
        raise SummlabError(f"{name} is past the limit of {limits.ARTICLE_CHARACTERS:,} characters; split it.")
    if "\0" in text:
        raise SummlabError(f"{name} is not plain text; save it as text first.")
    if not text.strip():
        raise SummlabError(f"{name} is empty, or is a page with no article; give some text.")
    return "-" if piped else name, text
