"""Traces of what was written. They show the model's own probabilities, without the search's features."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from summlab.base.errors import SummlabError
from summlab.models.codec import Output, steps_of_words
from summlab.models.sources import merged
from summlab.search.generation import Generation
from summlab.search.lattice import DetailedLattice, Hypothesis, Lattice, Seen
from summlab.summarizer.encoded import EncodedBatch
from summlab.summarizer.reasons import Choices, alternatives, rivals
from summlab.text import tokenize
from summlab.trace import Ending, Trace

_BY_HEAD = 5  # source words that are kept of each head's attention


class Path(NamedTuple):
    """What a model wrote for one row of a batch, or was made to write."""

    row: int
    ids: list[int]  # with the stop token, if it came
    found: Hypothesis | None = None  # if the search found it
    is_reference: bool = False


def searched(encoded: EncodedBatch, system: str, lattice: Lattice, count: int) -> list[Trace]:
    """The traces of each article's `count` best hypotheses."""
    found = [(row, each) for row, best in enumerate(lattice.n_best(count)) for each in best]
    choices = Choices(lattice, encoded.decoding) if isinstance(lattice, DetailedLattice) else None
    stop = encoded.batch.specials.stop
    paths = [Path(row, each.tokens + [stop] * each.stopped, each) for row, each in found]
    return _traces(encoded, system, paths, lattice.observed([each for _, each in found]), choices)


@torch.no_grad()
def followed(encoded: EncodedBatch, system: str) -> Trace:
    """The trace of the model being made to write its one article's reference."""
    ids = encoded.batch.target[0][encoded.batch.target_mask[0]].tolist()
    return forced(encoded, system, Path(0, ids, is_reference=True), DetailedLattice)


def forced(encoded: EncodedBatch, system: str, path: Path, kind: type[Lattice]) -> Trace:
    """The trace of one article's path that the search did not find."""
    start = encoded.batch.specials.start
    words, steps = encoded.batch.source.new_tensor([[start, *(path.ids or [start])]]), []
    target = words[:, 1:, None]
    for step in encoded.model.steps_along(encoded.memory, encoded.state, words[:, :-1]):
        own, target = target.tensor_split([step.log_probs.shape[1]], 1)
        steps.append(kind.observe(step) | {"log_prob": step.log_probs.gather(2, own)[..., 0]})
    seen = {name: torch.cat([step[name] for step in steps], 1) for name in steps[0]}
    return _traces(encoded, system, [path], seen)[0]


def _traces(
    encoded: EncodedBatch, system: str, paths: Sequence[Path], seen: Seen, choices: Choices | None = None
) -> list[Trace]:
    """`seen` has tensors (paths, steps, ...). The model runs only to score references."""
    model, batch, codec, decoding = encoded.model, encoded.batch, encoded.model.codec, encoded.decoding
    reference_scores = None
    if any(encoded.references) and not paths[0].is_reference:
        log_probs = model.follow(batch, encoded.memory, encoded.state).log_probs
        reference_scores = (log_probs.where(batch.target_mask, 0).sum(1) / batch.target_mask.sum(1)).tolist()
    arrays = {name: _array(tensor) for name, tensor in seen.items()}
    extended, salience = _array(batch.extended), encoded.memory.get("salience")

    built = []
    for number, path in enumerate(paths):
        row, ids = path.row, path.ids[: -1 if path.ids[-1:] == [batch.specials.stop] else None]
        if (last := max(dict(decoding.attend), default=0)) > len(ids):
            raise SummlabError(f"attend names output word {last}, and the summary has only {len(ids)} words.")
        source, example, reference = encoded.sources[row], batch.examples[row], encoded.references[row]
        output = codec.decode(
            batch, row, ids, source, example.target if path.is_reference else decoding.prefix_words
        )
        given = reference if path.is_reference else decoding.prefix
        output = _as_typed(output, given) if isinstance(given, str) else output
        stretches = codec.units(example)
        units = merged(source, list(dict.fromkeys(stretches)))
        columns = [at for at, stretch in enumerate(stretches) if not at or stretch != stretches[at - 1]]
        steps = {name: array[number, : len(ids)] for name, array in arrays.items()}
        likeliest = {name: steps.pop(name) for name in steps.keys() & {"words", "chances", "ruled"}}
        if model.copies and codec.unit == "word" and {"p_gen", "attention"} <= steps.keys():
            steps["copy_share"] = _copy_share(steps, np.array(ids), extended[row], model.generates)
        if "attention" in steps:
            steps["attention"] = _weights(encoded, seen["attention"][number, : len(ids), : len(stretches)])
        values = _by_word(steps, output.firsts, columns)
        if likeliest:
            found = rivals(encoded, ids, output, steps["log_prob"], likeliest)
            values["alternatives"] = list(map(alternatives, output.words, values["log_prob"], found))
            values |= _heads(encoded, row, ids, output.firsts, len(stretches))
            if choices and path.found:
                values["reasons"] = choices.reasons(path.found, found, values["log_prob"], likeliest)
                values["beam"] = choices.tree(encoded, path.found, output)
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
                hidden=[(min(start, size), min(end, size)) for start, end in decoding.hide] or None,
                reference=reference,
                forced=output.forced,
                unknown=codec.unknown(
                    dict.fromkeys([*source.words, *example.target, *" ".join(output.words).split()])
                ),
                salience=None if salience is None else _array(salience[row])[columns],
                score=score,
                reference_score=(reference_scores[row] if reference_scores else score) if reference else None,
                ending=None if path.is_reference else _ending(encoded, path.ids),
                pieces=ids if model.reads_text else None,
                **decoding.traced,
                **values,
            )
        )
    return built


def _ending(encoded: EncodedBatch, ids: list[int]) -> Ending:
    """A stop token that was forced at the last step does not hide that the summary was cut."""
    decoding, stopped = encoded.decoding, ids[-1:] == [encoded.batch.specials.stop]
    chose_to_stop = stopped and not (isinstance(decoding, Generation) and decoding.forces_stop)
    return "stop" if chose_to_stop or len(ids) < decoding.steps else "length"


def _weights(encoded: EncodedBatch, attention: Tensor) -> np.ndarray:
    """(steps, src): each source word's weight. Attention that was forced is on single words already."""
    weights = encoded.model.source_weights(attention)
    if attended := [step for step, _ in encoded.decoding.attend if step < len(attention)]:
        weights[attended] = attention[attended]
    return _array(weights)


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
        pieces = steps_of_words(firsts, count)
        values = {name: array[[part.start for part in pieces]] for name, array in steps.items()}
        values["log_prob"] = np.array(
            [steps["log_prob"][a:b].sum() for a, b in pairwise([*firsts, count])], np.float32
        )
        if "attention" in steps and firsts:
            values["attention"] = np.stack([steps["attention"][part].mean(0) for part in pieces])
    if "attention" in steps and len(columns) < steps["attention"].shape[1]:
        values["attention"] = np.add.reduceat(values["attention"], columns, 1)
    return values


def _heads(
    encoded: EncodedBatch, row: int, ids: list[int], firsts: list[int], width: int
) -> dict[str, np.ndarray]:
    written = encoded.batch.source.new_tensor(ids)
    by_step = encoded.model.attention_by_head(encoded.memory, row, written) if firsts else None
    if by_step is None:
        return {}
    best = [
        by_step[part, ..., :width].mean(0).topk(min(_BY_HEAD, width))
        for part in steps_of_words(firsts, len(ids))
    ]
    weights, units = (_array(torch.stack(each)) for each in zip(*best, strict=True))
    return {"head_attention": weights, "head_units": units.astype(np.int32)}
