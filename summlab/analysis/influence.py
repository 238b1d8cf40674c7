"""What a summary owes to each part of its article and to each attention head, measured by removing them."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from numbers import Integral
from typing import Literal, cast, get_args

import numpy as np
import torch
from tqdm import tqdm

from summlab.analysis.causes import span_attention
from summlab.base.errors import SummlabError, unknown
from summlab.models.batch import Batch, Example
from summlab.models.pretrained import Pretrained
from summlab.models.protocol import Model
from summlab.models.sources import encode, example_of, touched, without
from summlab.search.decoding import Decoding
from summlab.text import Tokens
from summlab.text.vocabulary import SPECIALS, UNK
from summlab.trace import By, Floats, Spans, Trace

log = logging.getLogger(__name__)
_AT_ONCE = 32  # versions of an article; more are no faster
_DRIFT = 0.05  # in the words' mean probability, past which the summary is taken for another model's


@dataclass(frozen=True)
class Occlusion:
    """A model that is made to write one summary again and again, with parts of the article hidden."""

    model: Model
    decoding: Decoding
    source: Tokens  # what was read to write it
    batch: Batch  # of that alone, with the summary as its target
    firsts: list[int]  # the token that begins each word

    @classmethod
    def of(cls, model: Model, decoding: Decoding, trace: Trace) -> "Occlusion":
        source = model.codec.read(trace.article, decoding.source_length)
        if (source.spans[-1][1] if source.truncated else None) != trace.truncated_at:
            raise SummlabError("That summary read another length of its article; give its source_length.")
        source = without(source, touched(source, trace.hidden or ()))
        words = " ".join(trace.output).split()
        example = replace(example_of(model, source, trace.summary), target=words, stops=False)
        batch = model.batch([example])
        decoding = replace(decoding, attend=tuple((trace.attended or {}).items()))
        # The pieces that were written come first, since their text may be tokenised into others.
        pieces = trace.pieces if model.reads_text and max(trace.pieces or [0]) < model.generates else None
        if pieces and (output := model.codec.decode(batch, 0, pieces, source, ())).words == trace.output:
            return cls(model, decoding, source, _with_target(batch, pieces), output.firsts)
        output = model.codec.decode(batch, 0, batch.target[batch.target_mask].tolist(), source, words)
        if output.words == trace.output:
            return cls(model, decoding, source, batch, output.firsts)
        # The model wrote its phrases or sentences apart where its codec would join them.
        ids = {word: number for number, word in enumerate([*batch.generated, *batch.extras[0]])}
        if not ids.keys() >= set(trace.output):
            raise SummlabError("This model cannot write that summary; explain it with the one that wrote it.")
        batch = _with_target(batch, [ids[word] for word in trace.output])
        return cls(model, decoding, source, batch, list(range(len(trace.output))))

    def probabilities(self, hidings: Sequence[Spans], progress: bool = False) -> Floats:
        """(hidings, words). With all of the article hidden, nothing can be written."""
        sources = [touched(self.source, spans) for spans in hidings]
        rows = [row for row, gone in enumerate(sources) if len(gone) < len(self.source.words)]
        size = min(_AT_ONCE, self.model.articles_at_once(len(self.source.words), self.decoding))
        found = np.zeros((len(hidings), len(self.firsts)), np.float32)
        with tqdm(desc="Hiding", total=len(rows), delay=2, leave=False, disable=not progress) as bar:
            for start in range(0, len(rows), size):
                part = rows[start : start + size]
                found[part] = self._forced([without(self.source, sources[row]) for row in part])
                bar.update(len(part))
        return found

    @torch.no_grad()
    def _forced(self, sources: list[Tokens]) -> Floats:
        model, whole = self.model, self.batch
        batch = model.batch([Example(each.words, each.sentence_starts, article=each) for each in sources])
        # A word that is copied has an id of its own in each version, or none.
        ids, shared = whole.target[0].tolist(), len(whole.generated)
        places = [{word: at for at, word in enumerate(extras, shared)} for extras in batch.extras]
        own_ids = [[at if at < shared else own.get(whole.word(0, at), -1) for at in ids] for own in places]
        target = whole.target.new_tensor(own_ids)
        lost = target < 0
        target = target.masked_fill(lost, whole.specials.unk)
        batch = replace(batch, target=target, target_mask=torch.ones_like(lost))
        log_probs = model.follow(batch, *encode(model, batch, self.decoding)).log_probs
        pieces = log_probs.float().masked_fill(lost, -torch.inf).cpu().numpy()
        return np.exp(np.stack([pieces[:, a:b].sum(1) for a, b in pairwise([*self.firsts, len(ids)])], 1))

    def unwritable(self, trace: Trace) -> list[int]:
        """The given words that a model of whole words could only be made to write as UNK."""
        ids, unk = self.batch.target[0].tolist(), self.batch.specials.unk
        words = zip(trace.output, pairwise([*self.firsts, len(ids)]), strict=True)
        return [at for at, (word, (a, b)) in enumerate(words) if unk in ids[a:b] and word != SPECIALS[UNK]]


def explained(
    occlusion: Occlusion,
    trace: Trace,
    by: By | Literal["heads"],
    progress: bool,
    top: int | None = None,
    spans: Sequence[int] | None = None,
) -> Trace:
    """The trace with the influence of every span, of the `top` most promising, or also of these `spans`."""
    if by == "heads":
        return replace(trace, head_effects=_head_effects(occlusion, progress))
    if by not in get_args(By):
        raise unknown("kind of span", str(by), [*get_args(By), "heads"])
    source = occlusion.source
    every = source.sentence_spans if by == "sentence" else source.spans
    if top is not None and (spans is not None or not isinstance(top, Integral) or top < 1):
        raise SummlabError(f"top is {top!r}; give a whole number from 1, or else give spans.")
    if not set(() if spans is None else spans) <= set(range(len(every))):
        raise SummlabError(f"The model read {len(every):,} spans; give their numbers, counting from 0.")
    grouped: dict[object, list[int]] = {}  # the columns that are hidden together
    for at in range(len(every)):
        grouped.setdefault(source.written(at).lower() if by == "occurrences" else at, []).append(at)
    groups = [group for group in grouped.values() if spans is None or not set(group).isdisjoint(spans)]

    influence = np.full((len(trace.output), len(every)), np.nan, np.float32)
    same_spans = (trace.influence_by, trace.influence_spans) == (by, every)
    if spans is not None and same_spans and trace.influence is not None:
        influence = trace.influence.copy()
    trace = replace(trace, influence=influence, influence_spans=every, influence_by=by)
    if top is not None and trace.attention is not None:
        promise = (span_attention(trace) ** 2).sum(0)  # squared, since a word's cause is where it is focused
        groups.sort(key=lambda group: -promise[group[0]])
    groups = groups[:top]
    found = occlusion.probabilities([[], *([every[at] for at in group] for group in groups)], progress)
    if trace.log_prob is not None and np.abs(found[0] - np.exp(trace.log_prob)).mean() > _DRIFT:
        log.warning("These words had other probabilities when written; was it by this model and settings?")
    found[:, [] if occlusion.model.reads_text else occlusion.unwritable(trace)] = 0
    for group, hidden in zip(groups, found[1:], strict=True):
        influence[:, group] = (found[0] - hidden)[:, None]
    return trace


@torch.no_grad()
def _head_effects(occlusion: Occlusion, progress: bool) -> Floats:
    """(layers, heads): how far the log-probability of the summary's words falls without each head."""
    model, batch = cast(Pretrained, occlusion.model), occlusion.batch
    if not model.reads_text or model.generates_itself:
        raise SummlabError("This model has no heads that summlab can turn off; use one such as T5 or BART.")
    memory, _ = encode(model, batch, occlusion.decoding)

    def total(*off: tuple[int, int]) -> float:
        view = model.with_decoding(replace(model.generation, heads_off=(*model.generation.heads_off, *off)))
        # Without an encoder, the same heads also read the article.
        own = memory if model.checkpoint.has_encoder else view.encode(batch)[0]
        return float(view.follow(batch, own, {}).log_probs[0, occlusion.firsts[0] :].double().sum())

    shape = model.probed().heads.shape
    heads = tqdm(list(np.ndindex(*shape)), "Turning heads off", delay=2, leave=False, disable=not progress)
    without_each = [total((layer + 1, head + 1)) for layer, head in heads]
    return (total() - np.reshape(without_each, shape)).astype(np.float32)


def _with_target(batch: Batch, ids: list[int]) -> Batch:
    target = batch.target.new_tensor([ids])
    return replace(batch, target=target, target_mask=target >= 0)
