"""A trace as the JSON that the viewer draws. Offsets count code points, as Python's do."""

import math
import string
import zlib
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from typing import Any

import numpy as np
import regex

from summlab.analysis.causes import agreement_by_step, unit_ranges
from summlab.base import limits
from summlab.text import Tokens, tokenize
from summlab.text.fragments import Overlap
from summlab.trace import BeamNode, Floats, Spans, Trace, Verdict, origins_by_step, words_read, words_written

Payload = dict[str, Any]

# What is drawn of a very large trace. The viewer says how much it left out.
SHOWN_UNITS = limits.SOURCE_TOKENS  # all that a model can attend to
SHOWN_UNREAD_CHARACTERS = 12_000
SHOWN_BEAM_ROWS = 10

_DIGITS = np.frombuffer((string.ascii_letters + string.digits + "+/").encode(), np.uint8)
_MOST = 4095  # that two of them hold
_JOINED = regex.compile(r"\X")  # one character, as a reader sees it
_LONGEST_EMOJI = 16  # in code points


def payloads(traces: Sequence[Trace], labels: Sequence[str] | None = None) -> list[Payload]:
    """Traces to show side by side. With several, each marks the words that the first (or second) lacks."""
    shown = [payload(trace) for trace in named_apart(traces, labels is None)]
    for index, (trace, item) in enumerate(zip(traces, shown, strict=True)):
        item["label"] = labels[index] if labels else ""
        if len(traces) > 1:
            item["differs"] = _differences(trace.output, traces[0 if index else 1].output)
    return shown


def named_apart(traces: Sequence[Trace], wanted: bool = True) -> list[Trace]:
    """Several summaries of one article by systems of one name, or of none, are numbered."""
    names = Counter((trace.system, trace.article) for trace in traces)
    return [
        replace(trace, system=f"{trace.system or 'system'} ({number})")
        if wanted and len(traces) > 1 and (names[trace.system, trace.article] > 1 or not trace.system)
        else trace
        for number, trace in enumerate(traces, 1)
    ]


def payload(trace: Trace) -> Payload:
    article = tokenize(trace.article)
    spans = trace.spans[:SHOWN_UNITS]
    shown = clipped(
        trace.article, (spans[-1][1] if spans else 0) + SHOWN_UNREAD_CHARACTERS * (spans == trace.spans)
    )
    end = len(shown)
    read, units = words_read(trace)
    present = {*article.words, *read}
    origins = origins_by_step(trace)
    written, steps = words_written(trace)
    fragments = dict(zip(steps, fragment_numbers(Overlap(written, read).origins()), strict=True))
    beam = _best_branches(trace.beam or [])
    return {
        "system": trace.system,
        "unit": trace.unit,
        "article": shown,
        "article_key": article_key(trace.article),
        "omitted": max(0, len(trace.article) - end),
        "source": trace.source[:SHOWN_UNITS],
        "spans": whole(shown, spans),
        "units_read": len(trace.spans),
        "sentences": [span for span in article.sentence_spans if span[0] < end],
        "truncated_at": trace.truncated_at,
        "hidden": trace.hidden or [],
        "summary": trace.summary,
        "output": trace.output,
        "output_spans": whole(trace.summary, trace.output_spans),
        "forced": trace.forced,
        "followed": followed(trace),
        "unknown": trace.unknown,
        "origins": [None if at is None else units[at] for at in origins],
        "fragments": list(fragments.values()),
        "novel": sorted(
            {steps[at] for at, word in enumerate(written) if word not in present and _is_word(word)}
        ),
        "repeats": repeated_steps(trace.output),
        "attention": None if trace.attention is None else _packed(trace.attention[:, :SHOWN_UNITS]),
        "heads": _heads(trace),
        "influence": _influence(trace),
        "salience": None if trace.salience is None else _rounded(trace.salience[:SHOWN_UNITS]),
        **{name: _rounded(getattr(trace, name)) for name in ("p_gen", "copy_share", "log_prob", "entropy")},
        "alternatives": trace.alternatives
        and [[(word, number(chance)) for word, chance in step] for step in trace.alternatives],
        "beam": [(node.parent, node.word, number(node.log_prob, 2), node.fate) for node in beam] or None,
        "beam_omitted": len(trace.beam or []) - len(beam),
        "score": number(trace.score),
        "reference_score": number(trace.reference_score),
        "support": trace.support and [_verdict(verdict, article) for verdict in trace.support],
        "reference": _reference(trace, article, set(read), end) if trace.reference else None,
    }


def whole(text: str, spans: Spans) -> Spans:
    """The spans, widened so that none parts an emoji from its tone or a flag from its other half."""
    edges = (
        {}
        if text.isascii()
        else {at: m.span() for m in _JOINED.finditer(text) for at in range(m.start() + 1, m.end())}
    )
    return [(edges.get(start, (start,))[0], edges.get(end, (end,))[-1]) for start, end in spans]


def clipped(text: str, size: int) -> str:
    """About the first `size` characters, ending with a whole one."""
    return text[: whole(text[: size + _LONGEST_EMOJI], [(0, size)])[0][1]]


def followed(trace: Trace) -> bool:
    """Whether the model was made to write the reference, with no search."""
    return bool(trace.reference) and trace.beam is None and 0 < trace.forced == len(trace.output)


def article_key(article: str) -> int:
    """Tells whether two views are of one article, when neither may hold all of it."""
    return zlib.crc32(article.encode(errors="replace"))


def fragment_numbers(origins: Sequence[int | None]) -> list[int | None]:
    """For each word, which copied run of two or more words it belongs to."""
    numbers: list[int | None] = [None] * len(origins)
    count = 0
    for step in range(1, len(origins)):
        if (before := origins[step - 1]) is not None and origins[step] == before + 1:
            if numbers[step - 1] is None:
                numbers[step - 1], count = count, count + 1
            numbers[step] = numbers[step - 1]
    return numbers


def repeated_steps(words: Sequence[str]) -> list[int]:
    """The steps that lie in a trigram written before."""
    first: dict[tuple[str, ...], int] = {}
    again = [at for at in range(len(words) - 2) if first.setdefault(tuple(words[at : at + 3]), at) != at]
    return sorted({at + offset for at in again for offset in range(3)})


def _reference(trace: Trace, article: Tokens, read: set[str], end: int) -> Payload:
    """How far each reference word got: into the summary, the model, the article or nowhere."""
    tokens = tokenize(trace.reference or "", lines=True)
    written = set() if followed(trace) else set(words_written(trace)[0])
    stages = {"written": written, "read": read, "unread": set(article.words)}
    fates = [
        next((name for name, words in stages.items() if word in words), "absent") if _is_word(word) else ""
        for word in tokens.words
    ]
    lost = {word for word, fate in zip(tokens.words, fates, strict=True) if fate == "unread"}
    places = zip(article.words, article.spans, strict=True)
    origins = Overlap(tokens.words, article.words).origins()
    return {
        "text": tokens.text,
        "words": tokens.words,
        "spans": whole(tokens.text, tokens.spans),
        "places": [None if at is None else article.spans[at][0] for at in origins],
        "fates": fates,
        "lost": [(*span, word) for word, span in places if word in lost and span[1] <= end],
    }


def _verdict(verdict: Verdict, article: Tokens) -> Payload:
    """With its evidence's own text, which may lie past what is drawn of the article."""
    starts = [start for start, _ in article.sentence_spans]
    evidence = [
        {"span": span, "text": article.text[slice(*span)], "number": bisect_right(starts, span[0])}
        for span in verdict.evidence
    ]
    return verdict._asdict() | {"score": number(verdict.score), "evidence": evidence}


def _best_branches(nodes: Sequence[BeamNode]) -> list[BeamNode]:
    """The tree cut to its best nodes at each step, always with the chosen path."""
    depths: list[int] = []
    for node in nodes:
        depths.append(depths[node.parent] + 1 if node.parent >= 0 else 0)

    def rank(index: int) -> tuple[int, bool, bool, float]:
        node = nodes[index]
        return depths[index], node.fate != "chosen", node.fate == "pruned", -node.log_prob

    kept: list[BeamNode] = []
    places, rows = {-1: -1}, Counter[int]()
    for index in sorted(range(len(nodes)), key=rank):
        if nodes[index].parent in places and rows[depths[index]] < SHOWN_BEAM_ROWS:
            rows[depths[index]] += 1
            places[index] = len(kept)
            kept.append(nodes[index]._replace(parent=places[nodes[index].parent]))
    return kept


def _differences(words: Sequence[str], others: Sequence[str]) -> list[int]:
    blocks = SequenceMatcher(None, words, others, autojunk=False).get_matching_blocks()
    shared = {start + offset for start, _, size in blocks for offset in range(size)}
    return [step for step in range(len(words)) if step not in shared]


def _packed(weights: Floats) -> str:
    """Two base-64 digits a weight. They hold its square root, so that small weights still add up."""
    return _digits(np.rint(np.sqrt(np.nan_to_num(weights).clip(0, 1)) * _MOST).astype(np.intp))


def _heads(trace: Trace) -> Payload | None:
    units, weights = trace.head_units, trace.head_attention
    if units is None or weights is None:
        return None
    pages = _digits(units // (_MOST + 1)) if units.max(initial=0) > _MOST else None
    places = {"units": _digits(units % (_MOST + 1)), "pages": pages}
    return {"shape": units.shape[1:], **places, "weights": _packed(weights)}


def _influence(trace: Trace) -> Payload | None:
    """Falls are packed as weights are, and so are rises."""
    if (influence := trace.influence) is None:
        return None
    agrees = np.ones(len(influence)) if trace.attention is None else agreement_by_step(trace)
    return {
        "by": trace.influence_by,
        "spans": whole(trace.article, trace.influence_spans or []),
        "units": unit_ranges(trace).tolist(),
        "falls": _packed(influence),
        "rises": _packed(-influence),
        "disagrees": np.flatnonzero(agrees == 0).tolist(),
        "agreement": None
        if trace.attention is None or np.isnan(agrees).all()
        else number(float(np.nanmean(agrees))),
    }


def _digits(codes: np.ndarray) -> str:
    return _DIGITS[np.stack([codes // 64, codes % 64], axis=-1)].tobytes().decode()


def _is_word(token: str) -> bool:
    return any(character.isalnum() for character in token)


def number(value: float | None, digits: int = 4) -> float | None:
    return round(float(value), digits) if value is not None and math.isfinite(value) else None


def _rounded(values: Floats | None) -> list[float | None] | None:
    return None if values is None else [number(value) for value in values.tolist()]
