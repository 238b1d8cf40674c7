"""Long documents. Each part is summarized alone, and the sentences that best cover the whole are kept.

No sentence is rewritten, so each word keeps the attention and the probability that it was written with.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, groupby
from math import exp, log1p
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import block_diag

from summlab.base.errors import SummlabError
from summlab.text import tokenize
from summlab.text.markup import PlainText, main_text
from summlab.trace import Part, Spans, Trace, Usage

_LONG = 3_000  # words; a shorter article is cut, as in the papers
_AT_ONCE = 32  # parts whose traces are in memory together
_BY_WORD = ["output", "log_prob", "entropy", "p_gen", "copy_share", "alternatives", "reasons", "attention"]
_BY_WORD += ["head_attention", "head_units"]
_SHARED = ["system", "unit", "query", "ending", "heads_off", "attention_head"]

# The choice of sentences. These values were set on the validation splits of QMSum and SQuALITY.
_DRAWS = 300  # a word's weight is its chance of being among so many words drawn from the document
_REPEATED = 0.3  # what is left of a word's weight once a sentence with it is kept
_LENGTH_POWER = 0.6
_SHORTEST = 5  # words in a sentence that is worth keeping
_SPOKEN = {"i", "you", "we", "me", "my", "your", "our", "us", "uh", "um", "mm", "hmm", "oh", "yeah", "okay"}
_SPOKEN |= {"?", "!", '"', "{"}  # a summary seldom quotes speech, or a transcriber's notes in braces


class Input(NamedTuple):
    """What a system is given for one summary."""

    article: str
    reference: str | None = None
    query: str | None = None


class Sentence(NamedTuple):
    """One sentence of a part's summary."""

    part: int
    steps: range  # in that part's output
    words: list[str]
    length: float  # in the units of `max_length`
    is_whole: bool


def needs_parts(system: Any, given: Input, settings: Any) -> bool:
    texts = (read(given.article) for read in (str, main_text))  # the first is quick, and settles most
    if settings.long == "auto" and any(len(text.split(maxsplit=_LONG)) <= _LONG for text in texts):
        return False
    return settings.long != "cut" and system._reach(given, settings) is not None


def summarize(system: Any, given: Input, settings: Any, in_detail: bool) -> Trace:
    """With `in_detail`, the parts that give a sentence are decoded again for their whole traces."""
    options, text = vars(settings), main_text(given.article)
    if options.get("prefix") or options.get("attend") or options.get("n_best", 1) > 1:
        raise SummlabError("A text that is read in parts takes no prefix, attend or n_best; set long to cut.")
    spans = split(text, lambda part: system._reach(given._replace(article=PlainText(part)), settings))
    hidden = [(min(start, len(text)), min(end, len(text))) for start, end in options.get("hide", ())]
    shown, settings = _blanked(text, hidden), replace(settings, hide=()) if hidden else settings
    inputs = [given._replace(article=PlainText(shown[start:end]), reference=None) for start, end in spans]

    def written(numbers: Sequence[int]) -> dict[int, Trace]:
        batches = system._write([inputs[number] for number in numbers], settings)
        return dict(sorted((numbers[at], trace) for batch in batches for at, trace in batch.items()))

    parts, sentences, usages = list[Part](), list[Sentence](), list[Usage]()
    for first in range(0, len(spans), _AT_ONCE):
        traces = written(range(len(spans))[first : first + _AT_ONCE])
        parts += [Part(spans[at], trace.summary, (0, 0), []) for at, trace in traces.items()]
        sentences += _sentences(traces)
        usages += [trace.usage for trace in traces.values() if trace.usage]

    # A system that has no `max_length` gets the length of its longest summary of a part.
    lengths = [sum(one.length for one in own) for _, own in groupby(sentences, lambda one: one.part)]
    limits = options.get("min_length", 0), options.get("max_length") or max(lengths, default=0)
    worth = _worth(inputs)
    used = sorted({one.part for one in _chosen(sentences, *worth, *limits)}) or [max(traces)]
    if in_detail:
        traces = {at: system._write_one(inputs[at], settings)[0] for at in used}
    traces = {at: traces.get(at) or written([at])[at] for at in used}
    # Decoding again can break a near tie the other way, so the final choice is among what it wrote.
    chosen = _chosen(list(_sentences(traces)), *worth, *limits)
    usage = Usage(*map(sum, zip(*usages, strict=True))) if usages else None
    trace = _joined(text, parts, traces, chosen)
    return replace(trace, reference=given.reference, hidden=hidden or None, usage=usage)


def explained(trace: Trace, explain: Callable[[str], Trace]) -> Trace:
    """`explain` summarizes a part's text and measures the influence. No span sways another part's words."""
    shown, blocks, spans = _blanked(trace.article, trace.hidden or []), [], []
    for (start, end), summary, _, kept in (part for part in trace.parts or () if part.kept):
        own = explain(PlainText(shown[start:end]))
        if own.summary != summary or own.influence is None:
            raise SummlabError("That summary was written with another model or other settings; give those.")
        blocks.append(own.influence[kept])
        spans += _shifted(own.influence_spans or [], start)
    return replace(trace, influence=block_diag(*blocks), influence_spans=spans, influence_by=own.influence_by)


def split(text: str, reach: Callable[[str], int | None]) -> Spans:
    """Parts that fit, given the character at which a system stops reading a text.

    A part ends with a paragraph or a turn if that leaves it two thirds full, or else with a sentence.
    """
    spans, start, last = [], 0, len(text.rstrip())
    window = 4 * (reach(text) or len(text))  # looking no further ahead keeps the time linear
    while start + (size := reach(text[start : start + window]) or window) < last:
        opening = text[start : start + size]
        starts = [first for first, _ in tokenize(opening).sentence_spans[1:]]
        lines = [at for at in starts if 3 * at > 2 * size and opening[:at].rstrip(" \t")[-1] in "\r\n"]
        spans.append((start, start := start + max(lines or starts or [size])))
    return [*spans, (start, len(text))]


def _shifted(spans: Spans, offset: int) -> Spans:
    return [(start + offset, end + offset) for start, end in spans]


def _blanked(text: str, hidden: Spans) -> str:
    """With spaces in place of what is hidden, so that all offsets hold."""
    for start, end in hidden:
        text = text[:start] + " " * (end - start) + text[end:]
    return text


def _sentences(traces: Mapping[int, Trace]) -> Iterator[Sentence]:
    for part, trace in traces.items():
        # Where `max_length` counts pieces of words, a summary's are shared evenly among its words.
        tokens = trace.usage.completion if trace.usage else len(trace.pieces or ())
        starts = [start for start, _ in tokenize(trace.summary, lines=True).sentence_spans]
        sizes = Counter(bisect_right(starts, start) for start, _ in trace.output_spans).values()
        for size, end in zip(sizes, accumulate(sizes), strict=True):
            steps, words = range(end - size, end), " ".join(trace.output[end - size : end]).split()
            is_cut = trace.ending == "length" and trace.unit == "word" and end == len(trace.output)
            yield Sentence(part, steps, words, size * max(1, tokens / len(trace.output)), not is_cut)


def _worth(inputs: Sequence[Input]) -> tuple[dict[str, float], list[float]]:
    """Each word's weight, and each part's relevance: more than 1 if it holds rare words of the query."""
    counts, asked, matches = Counter[str](), set(tokenize(inputs[0].query or "").words) - _SPOKEN, []
    for given in inputs:
        counts.update(words := [word for word in tokenize(given.article).words if word[0].isalnum()])
        matches.append(Counter(word for word in words if word in asked))
    rate = _DRAWS / max(counts.total(), 1)
    weights = {word: 1 - exp(-rate * counts[word]) for word in counts.keys() - _SPOKEN}
    relevance = [1 + sum((1 - weights[word]) * log1p(own[word]) for word in own) for own in matches]
    return weights | dict.fromkeys(asked & weights.keys(), 1.0), relevance


def _chosen(
    sentences: list[Sentence], weights: dict[str, float], relevance: list[float], least: int, most: float
) -> list[Sentence]:
    """Greedily, the sentences that add the most weight for their length, in the document's order."""

    def worth(one: Sentence) -> float:
        cost = len(one.words) ** _LENGTH_POWER * (1 + sum(word in _SPOKEN for word in one.words))
        return relevance[one.part] * sum(weights.get(word, 0) for word in dict.fromkeys(one.words)) / cost

    left, chosen, room = sentences, list[Sentence](), most
    while left and room >= 1:
        good = [one for one in left if one.is_whole and len(one.words) >= _SHORTEST and one.length <= room]
        if not good and chosen and most - room >= least:
            break
        best = max(good or left, key=worth)
        if best.length > room:  # the summary is still too short, so it ends in the middle of a sentence
            steps = best.steps[: max(1, int(len(best.steps) * room / best.length))]
            best = best._replace(steps=steps, is_whole=False)
        chosen.append(best)
        room -= best.length
        left = [one for one in left if one.words != best.words]
        weights = weights | {word: weights.get(word, 0) * _REPEATED for word in best.words}
    return sorted(chosen, key=lambda one: (one.part, one.steps.start))


def _joined(text: str, parts: list[Part], traces: Mapping[int, Trace], chosen: list[Sentence]) -> Trace:
    """One trace of the chosen sentences, in the document's offsets. Its source is that of the `traces`."""
    summary, output_spans = "", list[tuple[int, int]]()
    for part, steps, *_ in chosen:
        own, summary = traces[part].output_spans[steps.start : steps.stop], summary + "\n" * bool(summary)
        output_spans += _shifted(own, len(summary) - own[0][0])
        summary += traces[part].summary[own[0][0] : own[-1][1]]

    kept = {at: [step for one in chosen if one.part == at for step in one.steps] for at in traces}
    for at, end in zip(traces, accumulate(map(len, kept.values())), strict=True):
        parts[at] = Part(parts[at].span, traces[at].summary, (end - len(kept[at]), end), kept[at])
    source = [word for trace in traces.values() for word in trace.source]
    spans = [span for at in traces for span in _shifted(traces[at].spans, parts[at].span[0])]

    values: dict[str, Any] = {"output": []}
    for name in _BY_WORD:
        columns = {at: getattr(trace, name) for at, trace in traces.items()}
        if not chosen or any(column is None for column in columns.values()):
            continue
        if name == "head_units":  # they number the source's units, which now run on from part to part
            firsts = accumulate((len(trace.source) for trace in traces.values()), initial=0)
            columns = {at: columns[at] + first for at, first in zip(traces, firsts, strict=False)}
        if isinstance(columns[chosen[0].part], list):
            values[name] = [columns[at][step] for at in traces for step in kept[at]]
        else:
            rows = [columns[at][kept[at]] for at in traces]
            values[name] = block_diag(*rows) if name == "attention" else np.concatenate(rows)
    last = traces[max(traces)]
    if all(trace.salience is not None for trace in traces.values()):
        values["salience"] = np.concatenate([trace.salience for trace in traces.values()])
    values |= {name: getattr(last, name) for name in _SHARED}
    if chosen and last.ending:
        values["ending"] = "stop" if all(one.is_whole for one in chosen) else "length"
    return Trace(text, source, spans, summary=summary, output_spans=output_spans, parts=parts, **values)
