"""What each part of an article did for each word of a summary, measured by hiding it."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import get_args

import numpy as np
import torch
from tqdm.auto import tqdm

from summlab.base.errors import SummlabError, unknown
from summlab.models.batch import Batch, Example
from summlab.models.protocol import Model
from summlab.search.decoding import Decoding
from summlab.summarizer.encoded import example_of, touched, without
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
            raise SummlabError(
                "The summary was written from another length of its article; give its source_length."
            )
        source = without(source, touched(source, trace.hidden or ()))
        words = " ".join(trace.output).split()
        example = replace(example_of(model, source, trace.summary), target=words, stops=False)
        batch = model.batch([example])
        output = model.codec.decode(batch, 0, batch.target[batch.target_mask].tolist(), source, words)
        if output.words == trace.output:
            return cls(model, decoding, source, batch, output.firsts)
        # The model wrote its phrases or sentences apart where its codec would join them.
        ids = {word: number for number, word in enumerate([*batch.generated, *batch.extras[0]])}
        if not ids.keys() >= set(trace.output):
            raise SummlabError("This model cannot write that summary; explain it with the one that wrote it.")
        target = batch.target.new_tensor([[ids[word] for word in trace.output]])
        batch = replace(batch, target=target, target_mask=target >= 0)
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
        target = whole.target.new_tensor(
            [[at if at < shared else own.get(whole.word(0, at), -1) for at in ids] for own in places]
        )
        lost = target < 0
        target = target.masked_fill(lost, whole.specials.unk)
        batch = replace(batch, target=target, target_mask=torch.ones_like(lost))
        memory, state = model.encode(batch)
        log_probs = model.follow(batch, model.steer(memory, self.decoding), state).log_probs
        pieces = log_probs.float().masked_fill(lost, -torch.inf).cpu().numpy()
        return np.exp(np.stack([pieces[:, a:b].sum(1) for a, b in pairwise([*self.firsts, len(ids)])], 1))

    def unwritable(self, trace: Trace) -> list[int]:
        """The given words that the model could only be made to write as UNK."""
        ids, unk = self.batch.target[0].tolist(), self.batch.specials.unk
        words = zip(trace.output, pairwise([*self.firsts, len(ids)]), strict=True)
        return [at for at, (word, (a, b)) in enumerate(words) if unk in ids[a:b] and word != SPECIALS[UNK]]


def explained(occlusion: Occlusion, trace: Trace, by: By, progress: bool) -> Trace:
    if by not in get_args(By):
        raise unknown("kind of span", str(by), get_args(By))
    spans = occlusion.source.sentence_spans if by == "sentence" else occlusion.source.spans
    groups: dict[object, Spans] = {}
    keys = [occlusion.source.written(at).lower() if by == "occurrences" else at for at in range(len(spans))]
    for key, span in zip(keys, spans, strict=True):
        groups.setdefault(key, []).append(span)
    found = occlusion.probabilities([[], *groups.values()], progress)
    if trace.log_prob is not None and np.abs(found[0] - np.exp(trace.log_prob)).mean() > _DRIFT:
        log.warning("These words had other probabilities when written; was it by this model and settings?")
    found[:, occlusion.unwritable(trace)] = 0
    rows = {key: row for row, key in enumerate(groups, 1)}
    influence = (found[0] - found[[rows[key] for key in keys]]).T
    return replace(trace, influence=np.ascontiguousarray(influence), influence_spans=spans, influence_by=by)
