"""Traces of what was written. They show the model's own probabilities, without the search's features."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from summlab.models.protocol import Followed
from summlab.search.found import Candidate, Hypothesis
from summlab.summarizer.reading import Reading, merged
from summlab.text import PAD, START, STOP, Tokens, readable
from summlab.trace import BeamNode, Trace

_ALTERNATIVES = 6
NOTHING = Hypothesis([], 0.0, 0.0, True)  # for a search that could write no word


class Written(NamedTuple):
    ids: list[int]  # extended ids, with the stop token if it came
    words: list[str]  # without it
    forced: int

    @classmethod
    def found(cls, reading: Reading, row: int, hypothesis: Hypothesis, prefix: list[str]) -> "Written":
        return cls._of(reading, row, hypothesis.tokens + [STOP] * hypothesis.stopped, prefix)

    @classmethod
    def reference(cls, reading: Reading) -> "Written":
        batch = reading.batch
        return cls._of(reading, 0, batch.target[0][batch.target_mask[0]].tolist(), batch.examples[0].target)

    @classmethod
    def _of(cls, reading: Reading, row: int, ids: list[int], given: list[str]) -> "Written":
        """A `given` word keeps its spelling where the model had to take it as UNK."""
        words: list[str] = []
        forced = at = 0
        for number in ids:
            if number != STOP:
                word = reading.batch.word(row, number)
                words.append(given[at] if word == "[unk]" and at < len(given) else word)
                forced += at < len(given)
                at += len(word.split())
        return cls(ids, words, forced)


def traces_of(
    reading: Reading, written: Sequence[Written], system: str, steps: Followed | None = None
) -> list[Trace]:
    """Without the `steps` that wrote them, the model is forced through the outputs."""
    model, batch = reading.model, reading.batch
    target = pad_sequence([torch.tensor(one.ids) for one in written], True, PAD).to(model.device)
    outputs = replace(batch, target=target, target_mask=target != PAD)
    log_probs, attention, p_gen = steps or model.follow(outputs, reading.memory, reading.state)
    scores = _means(log_probs, outputs.target_mask)
    reference_scores: Sequence[float | None] = [None] * len(written)
    if any(reading.references):
        followed = model.follow(batch, reading.memory, reading.state)
        reference_scores = _means(followed.log_probs, batch.target_mask)
    copy_share = None
    if p_gen is not None and attention is not None and model.copies and model.unit == "word":
        copied = (attention * (batch.extended[:, None] == target[..., None])).sum(-1) * (1 - p_gen)
        copy_share = (copied.log() - log_probs).exp().clamp(max=1).where(target < model.generates, 1)
    tensors = {"log_prob": log_probs, "p_gen": p_gen, "copy_share": copy_share, "attention": attention}
    arrays = {name: tensor.float().cpu().numpy() for name, tensor in tensors.items() if tensor is not None}
    salience = reading.memory["salience"].cpu().numpy() if "salience" in reading.memory else None

    traces = []
    for row, (one, source, example) in enumerate(zip(written, reading.sources, batch.examples, strict=True)):
        units = merged(source, model.units(example))
        values: dict[str, Any] = {name: array[row, : len(one.words)].copy() for name, array in arrays.items()}
        if attention is not None:
            values["attention"] = values["attention"][:, : len(units.words)]
        summary, output_spans = _text(one.words, source)
        seen = dict.fromkeys([*source.words, *example.target, *" ".join(one.words).split()])
        size = len(source.text)
        hidden = [(min(start, size), min(end, size)) for start, end in reading.decoding.hide]
        traces.append(
            Trace(
                article=source.text,
                source=units.words,
                spans=units.spans,
                output=one.words,
                summary=summary,
                output_spans=output_spans,
                system=system,
                unit=model.unit,
                truncated_at=reading.ends[row],
                hidden=hidden or None,
                reference=reading.references[row],
                forced=one.forced,
                unknown=[
                    word
                    for word in seen
                    if model.vocabulary.ids.get(word, model.generates) >= model.generates
                ],
                salience=None if salience is None else salience[row, : len(units.words)].copy(),
                score=scores[row],
                reference_score=reference_scores[row] if reading.references[row] else None,
                **values,
            )
        )
    return traces


def detailed(trace: Trace, reading: Reading, written: Written) -> Trace:
    """The trace of a reading's only article, with what needs each step's whole distribution."""
    state, entropy, alternatives = reading.state, [], []
    for previous in [START, *written.ids][: len(written.words)]:
        step = reading.model.step(
            reading.memory, state, torch.tensor([[previous]], device=reading.model.device)
        )
        state, probabilities = step.state, step.log_probs[0, 0].float().exp()
        entropy.append(torch.special.entr(probabilities).sum().item())
        best, ids = (part.tolist() for part in probabilities.topk(min(_ALTERNATIVES, len(probabilities))))
        likeliest = zip(ids, best, strict=True)
        alternatives.append(
            [(reading.batch.word(0, at), p) for at, p in likeliest if p and at not in (PAD, START)]
        )
    return replace(trace, entropy=np.array(entropy, np.float32), alternatives=alternatives)


def beam_tree(candidates: Sequence[Candidate], reading: Reading, written: Written) -> list[BeamNode]:
    places: dict[tuple[int, ...], int] = {(): -1}
    chosen, nodes = tuple(written.ids), []
    for path, log_prob, survived in candidates:
        fate: Any = "pruned" if not survived else "finished" if path[-1] == STOP else "kept"
        fate = "chosen" if path == chosen[: len(path)] else fate
        word = reading.batch.word(0, path[-1])
        word = written.words[len(path) - 1] if fate == "chosen" and path[-1] != STOP else word
        nodes.append(BeamNode(places[path[:-1]], word, log_prob, fate))
        places[path] = len(nodes) - 1
    return nodes


def _text(words: list[str], source: Tokens) -> tuple[str, list[tuple[int, int]]]:
    """`readable`, for words that may be phrases or whole sentences."""
    parts = [word.split() for word in words]
    text, spans = readable([piece for part in parts for piece in part], source)
    ends = np.cumsum([len(part) for part in parts]).tolist()
    return text, [
        (spans[end - len(part)][0], spans[end - 1][1]) for part, end in zip(parts, ends, strict=True)
    ]


def _means(log_probs: Tensor, mask: Tensor) -> list[float]:
    return (log_probs.masked_fill(~mask, 0).sum(1) / mask.sum(1)).tolist()
