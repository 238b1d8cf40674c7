"""Traces of what was written. They show the model's own probabilities, without the search's features."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from summlab.models.codec import Output
from summlab.models.sources import merged
from summlab.search.interface import Step
from summlab.search.lattice import Hypothesis, Node, Observer
from summlab.summarizer.encoded import EncodedBatch
from summlab.text import tokenize
from summlab.trace import BeamNode, Fate, Trace

_ALTERNATIVES = 6
_BY_HEAD = 5  # source words that are kept of each head's attention
Seen = dict[str, Tensor]  # (paths, steps, ...): `log_prob`, and what an observer took of each step


class Path(NamedTuple):
    """What a model wrote for one row of a reading, or was made to."""

    row: int
    ids: list[int]  # with the stop token, if it came
    given: Sequence[str]  # the words that were forced
    nodes: list[int] | None = None  # in the search's lattice; None for the reference

    @classmethod
    def of(cls, row: int, found: Hypothesis, encoded: EncodedBatch) -> "Path":
        ids = found.tokens + [encoded.batch.specials.stop] * found.stopped
        return cls(row, ids, encoded.decoding.prefix_words, found.nodes)

    @classmethod
    def of_reference(cls, encoded: EncodedBatch) -> "Path":
        batch = encoded.batch
        return cls(0, batch.target[0][batch.target_mask[0]].tolist(), batch.examples[0].target)


def summary_observer(step: Step) -> Seen:
    given = {"attention": step.attention, "p_gen": step.p_gen}
    return {name: value for name, value in given.items() if value is not None}


def detailed_observer(step: Step) -> Seen:
    """Also what needs the whole distribution."""
    log_probs = step.log_probs.float().clamp(min=-200)
    probabilities = log_probs.exp()
    chances, words = probabilities.topk(min(_ALTERNATIVES, probabilities.shape[-1]))
    return summary_observer(step) | {
        "entropy": -(probabilities * log_probs).sum(-1),
        "chances": chances,
        "words": words,
    }


def forced(encoded: EncodedBatch, paths: Sequence[Path], observe: Observer) -> Seen:
    """Step the model along a path for each row."""
    start, device = encoded.batch.specials.start, encoded.model.device
    rows = [torch.tensor([start, *(path.ids or [start])], device=device) for path in paths]
    state, steps = encoded.state, []
    for previous, word in pairwise(pad_sequence(rows, True, start).split(1, 1)):
        step = encoded.model.step(encoded.memory, state, previous)
        steps.append(observe(step) | {"log_prob": step.log_probs[:, 0].gather(1, word)})
        state = step.state
    return {name: torch.cat([step[name] for step in steps], 1) for name in steps[0]}


def traces(
    encoded: EncodedBatch,
    paths: Sequence[Path],
    seen: Seen,
    system: str,
    tried: Mapping[int, Node] | None = None,
) -> list[Trace]:
    """A trace for each path, from what was `seen` along it. The model runs only to score references."""
    model, batch, codec = encoded.model, encoded.batch, encoded.model.codec
    reference_scores = None
    if any(encoded.references) and paths[0].nodes is not None:
        log_probs = model.follow(batch, encoded.memory, encoded.state).log_probs
        reference_scores = (log_probs.where(batch.target_mask, 0).sum(1) / batch.target_mask.sum(1)).tolist()
    arrays = {name: _array(tensor) for name, tensor in seen.items()}
    extended, salience = _array(batch.extended), encoded.memory.get("salience")

    built = []
    for number, path in enumerate(paths):
        row, ids = path.row, path.ids[: -1 if path.ids[-1:] == [batch.specials.stop] else None]
        source, example, reference = encoded.sources[row], batch.examples[row], encoded.references[row]
        output, stretches = codec.decode(batch, row, ids, source, path.given), codec.units(example)
        given = encoded.decoding.prefix if path.nodes is not None else reference
        output = _as_typed(output, given) if isinstance(given, str) else output
        units = merged(source, list(dict.fromkeys(stretches)))
        columns = [at for at, stretch in enumerate(stretches) if not at or stretch != stretches[at - 1]]
        steps = {name: array[number, : len(ids)] for name, array in arrays.items()}
        if model.copies and codec.unit == "word" and {"p_gen", "attention"} <= steps.keys():
            steps["copy_share"] = _copy_share(steps, np.array(ids), extended[row], model.generates)
        if "attention" in steps:
            own = seen["attention"][number, : len(ids), : len(stretches)]
            steps["attention"] = _array(model.source_weights(own))
        values = _by_word(steps, output.firsts, columns)
        if "words" in values:
            values |= _heads(encoded, row, ids, output.firsts, len(stretches))
            unsaid = {batch.specials.pad, batch.specials.start} - {batch.specials.stop}
            values["alternatives"] = [
                [
                    (batch.word(row, word), p)
                    for word, p in zip(*step, strict=True)
                    if p and word not in unsaid
                ]
                for step in zip(values.pop("words").tolist(), values.pop("chances").tolist(), strict=True)
            ]
        score = float(arrays["log_prob"][number, : len(path.ids)].mean()) if path.ids else None
        size = len(source.text)
        built.append(
            Trace(
                article=source.text,
                source=units.words,
                spans=units.spans,
                output=output.words,
                summary=output.text,
                output_spans=output.spans,
                system=system,
                unit=codec.unit,
                truncated_at=encoded.ends[row],
                hidden=[(min(start, size), min(end, size)) for start, end in encoded.decoding.hide] or None,
                reference=reference,
                forced=output.forced,
                unknown=codec.unknown(
                    dict.fromkeys([*source.words, *example.target, *" ".join(output.words).split()])
                ),
                salience=None if salience is None else _array(salience[row])[columns],
                beam=None if tried is None else _beam_tree(encoded, tried, path, output),
                score=score,
                ending=None if path.nodes is None else "stop" if len(ids) < len(path.ids) else "length",
                reference_score=(reference_scores[row] if reference_scores else score) if reference else None,
                pieces=ids if model.reads_text else None,
                **encoded.decoding.traced,
                **values,
            )
        )
    return built


def _as_typed(output: Output, given: str) -> Output:
    """The given words with their own capitals, if they have any. Stops may have been added between them."""
    if given.islower():
        return output
    typed, text, at = tokenize(given), list(output.text), 0
    for start, end in (
        tokenize(output.text[: output.spans[output.forced - 1][1]]).spans if output.forced else ()
    ):
        if at < len(typed.words) and output.text[start:end].lower() == typed.written(at).lower():
            if len(form := typed.written(at)) == end - start:
                text[start:end] = form
            at += 1
    return output._replace(text="".join(text))


def _array(tensor: Tensor) -> np.ndarray:
    return (tensor.float() if tensor.is_floating_point() else tensor).cpu().numpy()


def _copy_share(
    steps: Mapping[str, np.ndarray], ids: np.ndarray, source: np.ndarray, generates: int
) -> np.ndarray:
    copied = (steps["attention"] * (source == ids[:, None])).sum(-1) * (1 - steps["p_gen"])
    with np.errstate(divide="ignore"):
        return np.where(ids < generates, np.exp(np.minimum(np.log(copied) - steps["log_prob"], 0)), 1)


def _by_word(steps: Mapping[str, np.ndarray], firsts: list[int], columns: list[int]) -> dict[str, Any]:
    """A word has its pieces' whole log-probability and mean attention, and the rest from its first."""
    count = len(steps["log_prob"])
    values = dict(steps)
    if firsts != list(range(count)):
        pieces = _pieces(firsts, count)
        values = {name: array[[part.start for part in pieces]] for name, array in steps.items()}
        values["log_prob"] = np.array(
            [steps["log_prob"][a:b].sum() for a, b in pairwise([*firsts, count])], np.float32
        )
        if "attention" in steps and firsts:
            values["attention"] = np.stack([steps["attention"][part].mean(0) for part in pieces])
    if "attention" in steps and len(columns) < steps["attention"].shape[1]:
        values["attention"] = np.add.reduceat(values["attention"], columns, 1)
    return values


def _pieces(firsts: list[int], count: int) -> list[slice]:
    """Each word's steps. One that has none of its own lies in the step before."""
    return [slice(min(first, end - 1), end) for first, end in pairwise([*firsts, count])]


def _heads(
    encoded: EncodedBatch, row: int, ids: list[int], firsts: list[int], width: int
) -> dict[str, np.ndarray]:
    written = encoded.batch.source.new_tensor(ids)
    by_step = encoded.model.attention_by_head(encoded.memory, row, written) if firsts else None
    if by_step is None:
        return {}
    best = [
        by_step[part, ..., :width].mean(0).topk(min(_BY_HEAD, width)) for part in _pieces(firsts, len(ids))
    ]
    weights, units = (_array(torch.stack(each)) for each in zip(*best, strict=True))
    return {"head_attention": weights, "head_units": units.astype(np.int32)}


def _beam_tree(
    encoded: EncodedBatch, tried: Mapping[int, Node], path: Path, output: Output
) -> list[BeamNode]:
    """In words: a piece that goes on with a word takes the place of the piece before it."""
    batch, path_nodes = encoded.batch, path.nodes or []
    # The summary's own words, by the node of the last piece of each. A piece may hold several.
    said: dict[int, list[str]] = {}
    count = len(path.ids) - (path.ids[-1:] == [batch.specials.stop])
    for word, part in zip(output.words, _pieces(output.firsts, count), strict=True):
        said.setdefault(path_nodes[part.stop - 1], []).append(word)
    on_path, inside = set(path_nodes), set(path_nodes[:count]) - said.keys()
    whole, continued = dict[int, tuple[int, str]](), set(inside)
    for number, node in tried.items():
        whole[number] = node.parent, (token := batch.word(path.row, node.word))
        rest = None if number in on_path else encoded.model.codec.continuation(token)
        if node.parent in inside:
            rest = token if rest is None else rest
        if node.parent in whole and rest is not None:
            whole[number] = whole[node.parent][0], whole[node.parent][1] + rest
            continued.add(node.parent)
    chosen, parents = on_path - inside, {parent for parent, _ in whole.values()}
    places: dict[int, int] = {}
    tree: list[BeamNode] = []
    for number, node in tried.items():
        if number not in continued or number in parents or number in chosen:
            parent, word = whole[number]
            fate: Fate = (
                "pruned" if not node.survived else "finished" if node.word == batch.specials.stop else "kept"
            )
            places[number] = places.get(parent, -1)
            for spelling in said.get(number, [word]):
                tree.append(
                    BeamNode(places[number], spelling, node.total, "chosen" if number in chosen else fate)
                )
                places[number] = len(tree) - 1
    return tree
