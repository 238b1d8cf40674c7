"""What is added to Rush et al.'s model: GloVe, L2 and phrases, and what the laptop recipes need."""

import logging
from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice

import torch
from nltk.collocations import BigramCollocationFinder, TrigramCollocationFinder
from nltk.metrics import BigramAssocMeasures, TrigramAssocMeasures
from torch import Tensor, nn
from torch.nn import functional as F

from summlab.base.errors import SummlabError
from summlab.kernels.softmax import word_log_probs
from summlab.models.batch import Batch, Example
from summlab.models.codec import Codec
from summlab.models.feedforward.paper import DEVIATION, Attentive, FeedForwardSettings, PaperFeedForward
from summlab.models.protocol import Followed, per_summary, unchanged
from summlab.search.interface import MASKED, Memory, State, Step
from summlab.text import PAD, START, STOP, UNK, Vocabulary
from summlab.trace import Spans

log = logging.getLogger(__name__)
_PRIOR_PAIRS = 5_000  # whose summaries set the first output bias
_LEAST_WEIGHT = 1e-4  # of an unknown source word, so that features can still choose one that attention missed
_POSITIONS = 64  # later words share the last position's vector
_WINDOW_PACE = 10  # the window's few weights have far to go, so they move this much faster than the rest
_LONGEST = 3
_LEAST_COUNT = 5
_MOST_PAIRS = 20_000  # that are read to find phrases


class HintedAttentive(Attentive):
    """It sees positions, and learns the shape of its window."""

    def __init__(self, width: int, context: int, window: int) -> None:
        super().__init__(width, context, window)
        self.positions = nn.Parameter(torch.randn(_POSITIONS, width) * 0.3)
        self.window = nn.Parameter(torch.zeros(2 * window + 1))

    def keys(self, words: Tensor) -> Tensor:
        return super().keys(words + self.positions[torch.arange(words.shape[1]).clamp(max=_POSITIONS - 1)])

    def shares(self) -> Tensor:
        return (self.window * _WINDOW_PACE).softmax(0)


class FeedForward(PaperFeedForward):
    """Rush et al.'s model. Its equations, which a subclass may override one by one, are in `paper.py`."""

    def __init__(self, settings: FeedForwardSettings, vocabulary: Vocabulary) -> None:
        super().__init__(settings, vocabulary)
        self.copies = settings.copy_unknown
        self.no_copy = nn.Parameter(torch.tensor(-2.0)) if self.copies else None  # UNK's own log weight
        self.tables.requires_grad_(not settings.freeze)
        if settings.phrases:
            self.codec = PhraseCodec(vocabulary, self.generates, self.copies)
        if settings.tied and self.encoder:  # start by favouring the words that the encoder returns
            self.output.weight.detach()[:, settings.hidden :] = torch.eye(settings.embedding) * 3

    def _add_layers(self, attentive: type[Attentive], tables: int, outputs: int) -> None:
        """Frozen tables would be equal, so one serves. If tied, V and W lead to an embedding."""
        settings = self.settings
        super()._add_layers(
            HintedAttentive if settings.hints else attentive,
            1 if settings.tied or settings.freeze else tables,
            settings.embedding if settings.tied else outputs,
        )

    def _output_layer(self, features: Tensor) -> tuple[Tensor, Tensor]:
        return (
            (self.output(features), self.tables[0]) if self.settings.tied else super()._output_layer(features)
        )

    @classmethod
    def choose_vocabulary(
        cls, settings: FeedForwardSettings, counts: Mapping[str, int], size: int, examples: Sequence[Example]
    ) -> Vocabulary:
        """Phrases take the last places, and at most half of all."""
        phrases = find_phrases(examples, min(settings.phrases, (size - 4) // 2)) if settings.phrases else []
        return Vocabulary([*Vocabulary.commonest(counts, size - len(phrases)).words, *phrases])

    @torch.no_grad()
    def prepare(self, examples: Sequence[Example], counts: Mapping[str, int]) -> None:
        """Start from the summaries' word frequencies, and from pretrained vectors if any are named."""
        sample = [examples[index] for index in range(0, len(examples), len(examples) // _PRIOR_PAIRS + 1)]
        targets = (
            merge_phrases(each, self.vocabulary.ids) if self.settings.phrases else each for each in sample
        )
        written = Counter(at for example in targets for at in self.vocabulary.encode(example.target))
        written[STOP] = len(sample)
        self.bias.copy_(
            torch.tensor([written[at] + 0.5 for at in range(self.generates)]).log().log_softmax(0)
        )
        if self.settings.vectors:
            from summlab.embeddings.glove import load_vectors

            table, known = load_vectors(self.settings.vectors, self.vocabulary.words, self.settings.embedding)
            if not known.any():
                raise SummlabError(
                    f"{self.settings.vectors} has none of this corpus's words; name other vectors."
                )
            log.info("%s of %s words have a pretrained vector.", f"{known.sum():,}", f"{len(known):,}")
            vectors, markers = torch.from_numpy(table), [PAD, START, STOP]
            if self.settings.tied:  # as an output layer, raw GloVe starts from a perplexity of millions
                vectors = vectors - vectors.mean(0)
                vectors *= DEVIATION / vectors.std().clamp(min=1e-6)
            for own in self.tables:
                vectors[markers] = own[markers]  # random, or the model could not tell START from UNK
                own.copy_(vectors)

    def encode(self, batch: Batch) -> tuple[Memory, State]:
        memory, state = super().encode(batch)
        if self.copies:
            memory |= {"slots": self._slots(batch.extended), "extras": batch.extra_ids.shape[1]}
        return memory, state

    def step(self, memory: Memory, state: State, previous: Tensor) -> Step:
        log_probs, state, attention, _ = super().step(memory, state, previous)
        if self.copies:
            shared = log_probs[..., UNK, None] + self._shares(memory, attention)
            log_probs = torch.cat([shared[..., :1], log_probs[..., 1:], shared[..., 1:]], -1)
        return Step(log_probs, state, attention)

    def restrict_attention(self, memory: Memory, allowed: Tensor) -> Memory:
        """A window would reach outside the span, so each word is read alone, and scored by its windows."""
        if not isinstance(self.encoder, Attentive):
            return super().restrict_attention(memory, allowed)
        keys = self.encoder.spread(memory["keys"].mT).mT
        return {"keys": keys, "values": memory["words"], "mask": allowed, "unsmoothed": allowed}

    def follow(self, batch: Batch, memory: Memory, state: State) -> Followed:
        """All steps at once, as nothing recurs; and only the target word's probability is worked out."""
        if "attended" in memory or not _papers_step(self):
            return super().follow(batch, memory, state)
        size, mask = self.settings.context, batch.target_mask
        contexts = F.pad(batch.previous, (size - 1, 0), value=START).unfold(1, size, 1)
        features, attention = self.output_features(memory, contexts)
        scored = word_log_probs(
            *self._output_layer(features[mask]), self.bias, self._known(batch.target)[mask]
        )
        log_probs = scored.float().new_zeros(mask.shape).masked_scatter(mask, scored.float())
        return Followed(
            log_probs + self._target_shares(batch, memory, attention) if self.copies else log_probs, attention
        )

    def loss_terms(
        self, batch: Batch, memory: Memory, followed: Followed, coverage_weight: float
    ) -> dict[str, Tensor]:
        """`nll` counts every unknown word as UNK, so that it means the same with `copy_unknown`."""
        losses = super().loss_terms(batch, memory, followed, coverage_weight)
        if self.copies:
            losses["copy"] = -per_summary(
                self._target_shares(batch, memory, followed.attention), batch.target_mask
            )
            losses["nll"] = losses["nll"] - losses["copy"]
        if self.settings.l2:
            matrices = [each for each in self.parameters() if each.requires_grad and each.ndim > 1]
            losses["l2"] = self.settings.l2 * torch.stack([each.square().sum() for each in matrices]).sum()
            losses["loss"] = losses["loss"] + losses["l2"]
        return losses

    def _slots(self, words: Tensor) -> Tensor:
        """Each word's place among [UNK, the article's unknown words]; 0 for a known word."""
        return (words - self.generates + 1).clamp(min=0)

    def _shares(self, memory: Memory, attention: Tensor | None) -> Tensor:
        """(batch, beam, 1 + extras): the log share of UNK's probability that stays, and each word's."""
        assert isinstance(self.encoder, Attentive) and attention is not None and self.no_copy is not None
        weights = attention.new_zeros(*attention.shape[:2], 1 + memory["extras"])
        slots = memory["slots"][:, None].expand_as(attention)
        by_word = attention if "unsmoothed" in memory else self.encoder.spread(attention)
        weights = weights.scatter_add(2, slots, by_word + _LEAST_WEIGHT)[..., 1:]
        scores = weights.clamp(min=_LEAST_WEIGHT).log().masked_fill(weights == 0, MASKED)
        return torch.cat([self.no_copy.expand(*scores.shape[:2], 1), scores], -1).log_softmax(-1)

    def _target_shares(self, batch: Batch, memory: Memory, attention: Tensor | None) -> Tensor:
        shares = self._shares(memory, attention).gather(2, self._slots(batch.target)[..., None])[..., 0]
        return shares * (self._known(batch.target) == UNK)


_papers_step = unchanged(FeedForward.step, FeedForward.word_distribution)


class PhraseCodec(Codec):
    """Words that go together, such as "united states", are read and written as one token."""

    def batch(self, examples: Sequence[Example]) -> Batch:
        merged = [merge_phrases(example, self.vocabulary.ids) for example in examples]
        return replace(super().batch(merged), examples=examples)

    def positions(self, example: Example) -> Spans:
        return phrase_spans(example.source, self.vocabulary.ids, example.sentence_starts)


def find_phrases(examples: Iterable[Example], count: int) -> list[str]:
    """The `count` pairs and triples of words in the summaries that most surely go together.

    They are ranked by Student's t times pointwise mutual information: the first alone favours "of the",
    and the second whatever is rare.
    """
    summaries = [example.target for example in islice(examples, _MOST_PAIRS)]
    scores = {}
    for kind, measures in (
        (BigramCollocationFinder, BigramAssocMeasures),
        (TrigramCollocationFinder, TrigramAssocMeasures),
    ):
        finder = kind.from_documents(summaries)
        finder.apply_freq_filter(_LEAST_COUNT)
        finder.apply_word_filter(lambda word: not word.isalpha())
        for words, t in finder.score_ngrams(measures.student_t):
            if t > 0:
                scores[" ".join(words)] = t * finder.score_ngram(measures.pmi, *words) / (len(words) - 1)
    return sorted(scores, key=lambda phrase: (-scores[phrase], phrase))[:count]


def phrase_spans(words: Sequence[str], phrases: Container[str], starts: Iterable[int] = ()) -> Spans:
    """Cut `words` into the longest phrases, from the left. None runs over one of the sentence `starts`."""
    spans, start, breaks = [], 0, {*starts, len(words)}
    while start < len(words):
        end = reach = start + 1
        while reach - start < _LONGEST and reach not in breaks:
            reach += 1
            if " ".join(words[start:reach]) in phrases:
                end = reach
        spans.append((start, end))
        start = end
    return spans


def merge_phrases(example: Example, phrases: Container[str]) -> Example:
    source = phrase_spans(example.source, phrases, example.sentence_starts)
    starts = set(example.sentence_starts)
    return Example(
        [" ".join(example.source[start:end]) for start, end in source],
        [place for place, (start, _) in enumerate(source) if start in starts],
        [" ".join(example.target[start:end]) for start, end in phrase_spans(example.target, phrases)],
        example.stops,
    )
