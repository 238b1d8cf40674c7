"""A trace as the JSON that the viewer draws. Offsets count code points, as Python's do."""

import math
import string
import zlib
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import Any

import numpy as np
import regex

from summlab.analysis.causes import agreement_by_step, source_hits, span_attention, unit_ranges
from summlab.text import Tokens, tokenize
from summlab.text.fragments import Overlap
from summlab.trace import (
    BeamNode,
    Floats,
    Spans,
    Trace,
    Verdict,
    origins_by_step,
    overruled,
    words_read,
    words_written,
)

Payload = dict[str, Any]

# What is drawn of a very large trace. The viewer says how much it left out.
SHOWN_UNITS = 10_000
SHOWN_UNREAD_CHARACTERS = 12_000
SHOWN_BEAM_ROWS = 10

_AS_THEY_ARE = (
    *("system", "unit", "truncated_at", "hidden", "summary", "output", "forced", "unknown"),
    *("query", "ending", "usage", "parts", "attended", "heads_off", "attention_head"),
)
_DIGITS = np.frombuffer((string.ascii_letters + string.digits + "+/").encode(), np.uint8)
_MOST = 4095  # that two of them hold
_JOINED = regex.compile(r"(?=.?[^\x00-\x7f])\X")  # one character as a reader sees it, unless it is ASCII
_LONGEST_EMOJI = 16  # in code points


def payloads(traces: Sequence[Trace], labels: Sequence[str] | None = None) -> list[Payload]:
    """Traces to show side by side. With several, each marks the words that the first (or second) lacks."""
    shown, names = [*map(payload, traces)], Counter((trace.system, trace.article) for trace in traces)
    for index, (trace, item) in enumerate(zip(traces, shown, strict=True)):
        item["label"] = labels[index] if labels else ""
        if len(traces) > 1:
            item["differs"] = _differences(trace.output, traces[0 if index else 1].output)
            if not labels and (names[trace.system, trace.article] > 1 or not trace.system):
                item["system"] = f"{trace.system or 'system'} ({index + 1})"
    return shown


def payload(trace: Trace) -> Payload:
    article = tokenize(trace.article)
    spans = trace.spans[:SHOWN_UNITS]
    unread = SHOWN_UNREAD_CHARACTERS if spans == trace.spans else 0
    end = len(shown := clipped(trace.article, (spans[-1][1] if spans else 0) + unread))
    read, units = words_read(trace)
    present = {*article.words, *read}
    written, steps = words_written(trace)
    # The model was made to write the reference, with no search.
    followed = bool(trace.reference) and trace.beam is None and 0 < trace.forced == len(trace.output)
    stages = {"written": set() if followed else set(written), "read": present if trace.parts else set(read)}
    return {
        **{name: getattr(trace, name) for name in _AS_THEY_ARE},
        "article": shown,
        "article_key": article_key(trace.article),
        "omitted": max(0, len(trace.article) - end),
        "source": trace.source[:SHOWN_UNITS],
        "spans": whole(shown, spans),
        "units_read": len(trace.spans),
        "sentences": [span for span in article.sentence_spans if span[0] < end],
        "read_from": 0 if trace.parts else min([*spans, *(trace.hidden or [])], default=[0])[0],
        "output_spans": whole(trace.summary, trace.output_spans),
        "followed": followed,
        "origins": [None if at is None else units[at] for at in origins_by_step(trace)],
        "fragments": _fragment_numbers(Overlap(written, read), steps),
        "novel": sorted(
            {steps[at] for at, word in enumerate(written) if word not in present and _is_word(word)}
        ),
        "overruled": overruled(trace),
        "repeats": repeated_steps(trace.output),
        "attention": None if trace.attention is None else _packed(trace.attention[:, :SHOWN_UNITS]),
        "heads": _heads(trace),
        "influence": _influence(trace),
        "salience": None if trace.salience is None else _rounded(trace.salience[:SHOWN_UNITS]),
        **{name: _rounded(getattr(trace, name)) for name in ("p_gen", "copy_share", "log_prob", "entropy")},
        "choices": trace.alternatives and [_choice(trace, *each) for each in enumerate(trace.alternatives)],
        **_beam(trace.beam or []),
        "score": number(trace.score),
        "reference_score": number(trace.reference_score),
        "support": trace.support and [_verdict(verdict, article) for verdict in trace.support],
        "reference": _reference(trace.reference, article, stages, end) if trace.reference else None,
    }


def whole(text: str, spans: Spans) -> Spans:
    """The spans, widened so that none parts an emoji from its tone or a flag from its other half."""
    edges = {at: m.span() for m in _JOINED.finditer(text) for at in range(m.start() + 1, m.end())}
    return [(edges.get(start, (start,))[0], edges.get(end, (end,))[-1]) for start, end in spans]


def clipped(text: str, size: int) -> str:
    """About the first `size` characters, ending with a whole one."""
    return text[: whole(text[: size + _LONGEST_EMOJI], [(0, size)])[0][1]]


def article_key(article: str) -> int:
    """Tells whether two views are of one article, when neither may hold all of it."""
    return zlib.crc32(article.encode(errors="replace"))


def _fragment_numbers(overlap: Overlap, steps: Sequence[int]) -> list[int | None]:
    """For each step, which copied run of two or more words it belongs to. `steps` are those of the words."""
    runs = enumerate(fragment for fragment in overlap.fragments() if fragment.length > 1)
    numbers = {step: run for run, (start, length, _) in runs for step in steps[start : start + length]}
    return [numbers.get(step) for step in dict.fromkeys(steps)]


def _choice(trace: Trace, step: int, listed: list[tuple[str, float]]) -> tuple[list[tuple], int | None]:
    """The likeliest words with their probabilities and any reason for losing, and the written one's place."""
    word, words = trace.output[step], [each.strip().lower() for each, _ in listed]
    if word not in words and trace.log_prob is not None:  # as in a trace of format 4, or a server's
        listed = sorted([*listed, (word, math.exp(trace.log_prob[step]))], key=lambda pair: -pair[1])
        words = [each.strip().lower() for each, _ in listed]
    reasons = trace.reasons[step] if trace.reasons else {}
    rows = [(each, number(chance, 6), *filter(None, [reasons.get(each)])) for each, chance in listed]
    return rows, words.index(word) if word in words else None


def _beam(nodes: Sequence[BeamNode]) -> Payload:
    """A node is its parent, word, fate and score, then the score's parts in the order of `score_parts`."""
    kept = _best_branches(nodes)
    names = list(dict.fromkeys(name for node in kept for name in node.parts or ()))
    amounts = [[node.score, *((node.parts or {}).get(name, 0) for name in names)] for node in kept]
    rows = [
        (node.parent, node.word, node.fate, *(number(each, 2) for each in own))
        for node, own in zip(kept, amounts, strict=True)
    ]
    return {"beam": rows or None, "score_parts": names, "beam_omitted": len(nodes) - len(kept)}


def repeated_steps(words: Sequence[str]) -> list[int]:
    """The steps that lie in a trigram written before."""
    first: dict[tuple[str, ...], int] = {}
    again = [at for at in range(len(words) - 2) if first.setdefault(tuple(words[at : at + 3]), at) != at]
    return sorted({at + offset for at in again for offset in range(3)})


def _reference(text: str, article: Tokens, stages: dict[str, set[str]], end: int) -> Payload:
    """How far each reference word got: into the summary, the model, the article or nowhere."""
    tokens, stages = tokenize(text, lines=True), stages | {"unread": set(article.words)}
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
        return depths[index], node.fate != "chosen", node.fate == "pruned", -node.score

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
    pages, places = np.divmod(units, _MOST + 1)
    packed = {"units": _digits(places), "pages": _digits(pages) if pages.any() else None}
    hits = source_hits(trace, units[..., 0])
    aligned = hits.mean(0) if len(hits) else None
    figures = {"alignments": _rounded(aligned), "effects": _rounded(trace.head_effects)}
    return {"shape": units.shape[1:], **packed, "weights": _packed(weights), **figures}


def _influence(trace: Trace) -> Payload | None:
    """Falls are packed as weights are, and so are rises."""
    if (influence := trace.influence) is None:
        return None
    shown = {
        "by": trace.influence_by,
        "spans": whole(trace.article, trace.influence_spans or []),
        "units": unit_ranges(trace).tolist(),
        "falls": _packed(influence),
        "rises": _packed(-influence),
        "unmeasured": np.flatnonzero(np.isnan(influence).all(0)).tolist(),
    }
    if trace.attention is None or np.isnan(agrees := agreement_by_step(trace)).all():
        return shown
    attention, steps = span_attention(trace), np.flatnonzero(agrees == 0).tolist()
    attended = {step: (int(attention[step].argmax()), number(attention[step].max())) for step in steps}
    return shown | {"disagrees": attended, "agreement": number(np.nanmean(agrees))}


def _digits(codes: np.ndarray) -> str:
    return _DIGITS[np.stack([codes // 64, codes % 64], axis=-1)].tobytes().decode()


def _is_word(token: str) -> bool:
    return any(character.isalnum() for character in token)


def number(value: float | None, digits: int = 4) -> float | None:
    return round(float(value), digits) if value is not None and math.isfinite(value) else None


def _rounded(values: Floats | None) -> list[float | None] | None:
    return None if values is None else [number(value) for value in values.ravel().tolist()]
