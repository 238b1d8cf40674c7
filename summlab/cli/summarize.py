"""`summlab summarize`."""

import json
import sys
from itertools import groupby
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
        typer.Option(help="A model, baseline, run, hf:NAME or openai:NAME; by default news. Repeatable."),
    ] = None,
    reference: Annotated[
        list[Path] | None, typer.Option(help="A file with the reference summary; once for each article.")
    ] = None,
    summary: Annotated[
        list[Path] | None,
        typer.Option(help="A file with a summary that was written elsewhere; once for each article."),
    ] = None,
    query: Annotated[str | None, typer.Option(help="A question for the summary to answer.")] = None,
    html: Annotated[Path | None, typer.Option(help="Write the explorer to this page.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each summary.")] = False,
    judge: Annotated[str | None, typer.Option(help="Judge each sentence, such as with support.")] = None,
    explain: Annotated[bool, typer.Option("--explain", help="Measure what each word depends on.")] = False,
    by: Annotated[str | None, typer.Option(help="What to hide: sentence, word or occurrences.")] = None,
    model_class: ModelClass = None,
    settings: Assignments = None,
    device: Device = None,
    encoding: Encoding = None,
) -> None:
    """Summarize articles."""
    from summlab.summarizer import Summary
    from summlab.views.markup import check_page, to_page

    decoding, by = assignments(settings), by or ("sentence" if explain else None)
    if misplaced := decoding.keys() & {"text", "self", "reference", "query"}:
        raise SummlabError(f"--set is for decoding settings, and {min(misplaced)} is not one; see --help.")
    if not files and sys.stdin.isatty():
        raise SummlabError("There is no article; name a file, or pipe text in.")
    if summary and not model and (decoding or by):
        raise SummlabError("--set and --explain need a model, and --summary has none; add --model.")
    files = files or [Path("-")]
    if html is not None:
        check_page(html, [*files, *(reference or []), *(summary or [])])
    for kind, paths in {"references": reference, "summaries": summary}.items():
        if paths and len(paths) != len(files):
            raise SummlabError(f"{len(files)} articles have {len(paths)} {kind}; give one for each.")
    articles = [_read(path, encoding) for path in files]
    references = [_read(path, encoding).strip() for path in reference or []]
    written = [_read(path, encoding, as_given=True) for path in summary or []]
    systems = [summarizer(name, model_class, device) for name in model or ([] if summary else ["news"])]
    # Beside a model, a baseline or a function is there to be compared with, and is spared what it cannot do.
    models = [system for system in systems if "max_length" in vars(system.decoding)] or systems

    traces, gap = list[Any](), ""
    for at, path in enumerate(files):
        wanted, found = references[at] if references else None, []
        if summary:
            from summlab.scoring.measures import text_trace

            found.append(Summary(text_trace(articles[at], written[at], wanted, summary[at].name)))
        for system in systems:
            own = system.summarize(articles[at], wanted, query=query, **decoding if system in models else {})
            found.append(system.explain(own, by) if by and system in models else own)
        for own in found:
            own = own.judge(judge) if judge else own
            fields = {"file": str(path), "model": own.trace.system, **_fields(own)}
            title = [str(path)] * (len(files) > 1) + [own.trace.system] * (len(systems) + bool(summary) > 1)
            if title and not as_json:
                print(f"{gap}==> {', '.join(title)} <==")
            print(json.dumps(fields) if as_json else _text(fields, own.trace))
            traces, gap = traces + [own.trace] * (html is not None), "\n"
    if html is not None:
        to_page(traces, html)


def _fields(summary: "Summary") -> dict[str, Any]:
    trace = summary.trace
    fields: dict[str, Any] = {"summary": trace.summary, "tokens": trace.output}
    fields |= {"truncated_at": trace.truncated_at} if trace.truncated_at else {}
    if trace.support is not None:
        fields["support"] = [
            {
                "sentence": trace.summary[slice(*span)],
                "score": score,
                "supported": supported,
                "evidence": [trace.article[slice(*place)] for place in evidence],
                "doubts": [trace.summary[slice(*place)] for place in doubts],
            }
            for span, score, supported, evidence, doubts in trace.support
        ]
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
        + (f"  [doubtful: {'; '.join(v['doubts'])}]" if v["doubts"] else "")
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
        line = f"{falls[steps].mean():.2f} {words} ← {shorten(span, 100, placeholder=' …')}"
        lines.append(" ".join(line.split()))
    return "\n".join(lines)


def _read(path: Path, encoding: str | None, as_given: bool = False) -> str:
    from summlab.base.files import decode
    from summlab.text.articles import check_format
    from summlab.text.markup import PlainText, main_text

    piped = str(path) == "-"
    name = "standard input" if piped else str(path)
    with sys.stdin.buffer if piped else path.open("rb") as file:
        data = file.read(_MOST_BYTES + 1)
    check_format(data, name)
    text = decode(data, name, encoding) if len(data) <= _MOST_BYTES else None
    text = text if as_given or text is None else PlainText(main_text(text))
    if text is None or len(text) > limits.ARTICLE_CHARACTERS:
        raise SummlabError(f"{name} is past the limit of {limits.ARTICLE_CHARACTERS:,} characters; split it.")
    if "\0" in text:
        raise SummlabError(f"{name} is not plain text; save it as text first.")
    if not text.strip():
        raise SummlabError(f"{name} is empty, or is a page with no article; give some text.")
    return text
