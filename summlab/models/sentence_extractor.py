"""The feed-forward paper's naive extension (section 7.1): Rush's model with sentences for words.

p(s | y_c, x) ∝ exp(x_s · (V h + W enc(x, y_c))),  h = tanh(U [y_c])

The paper leaves open how to search all possible sentences. Here the candidates s are the article's own.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.utils.rnn import pad_sequence

from summlab.base.errors import SummlabError
from summlab.base.settings import require
from summlab.embeddings.sentences.loading import SHIPPED, settled
from summlab.models.batch import Batch, Example
from summlab.models.codec import Codec
from summlab.models.feedforward.paper import Attentive
from summlab.models.protocol import Model
from summlab.models.sentence_attention import SentenceVectors
from summlab.search.decoding import Decoding
from summlab.search.interface import MASKED, Memory, State, Step
from summlab.text import PAD, START, STOP, UNK, Vocabulary, split_sentences
from summlab.text.sentences import ENDS

_FIRST = STOP + 1  # the id of an article's first sentence
_HINTS = 5
_SHARPNESS = 0.05  # the difference in ROUGE that makes a sentence e times as wanted
_POSITIONS = 32  # later sentences share the last position's vector


@dataclass(frozen=True)
class ExtractorSettings:
    sentence_encoder: str = SHIPPED
    embedding: int = 64  # what sentence vectors are projected to
    hidden: int = 128
    context: int = 3  # sentences already chosen
    window: int = 0  # the sentences on each side, in smoothing
    positions: bool = False  # add a vector for a sentence's place in the article, which the paper does not
    hints: bool = False  # likewise for its length, and for how like the rest of the article it is
    gains: int = 0  # learn for so many choices what each sentence would add to ROUGE, not the nearest ones

    def __post_init__(self) -> None:
        object.__setattr__(self, "sentence_encoder", settled(self.sentence_encoder))
        require(self, 1, 16_384, "embedding", "hidden")
        require(self, 1, 64, "context")
        require(self, 0, 64, "window", "gains")


class SentenceCodec(Codec):
    """The extended vocabulary is each article's sentences, and the target its `nearest_sentences`."""

    def batch(self, examples: Sequence[Example]) -> Batch:
        ids = [torch.tensor([*(_FIRST + at for at in nearest_sentences(each)), STOP]) for each in examples]
        target = pad_sequence(ids, True, PAD)
        extras = [[" ".join(words) for words in example.sentences] for example in examples]
        return replace(
            Batch.of(examples, self.vocabulary, self.generates, copies=False),
            extras=extras,
            extra_ids=torch.full((len(examples), max(map(len, extras))), UNK),
            target=target,
            target_mask=target != PAD,
        )


class SentenceExtractor(Model):
    """Each "word" that it writes is a whole sentence, so lengths in decoding count sentences."""

    settings: ExtractorSettings
    copies = True

    def __init__(self, settings: ExtractorSettings, vocabulary: Vocabulary) -> None:
        super().__init__(settings, vocabulary)
        self.generates, width = _FIRST, settings.embedding
        self.codec = SentenceCodec(vocabulary, self.generates, self.copies, "sentence")
        self.sentences = SentenceVectors(settings.sentence_encoder, width)
        self.positions = nn.Parameter(torch.randn(_POSITIONS, width) * 0.5) if settings.positions else None
        self.hints = (
            nn.Sequential(nn.Linear(_HINTS, width), nn.Tanh(), nn.Linear(width, width))
            if settings.hints
            else None
        )
        self.markers = nn.Parameter(torch.randn(_FIRST, width) * 0.5)  # START's and STOP's vectors
        self.encoder = Attentive(width, settings.context, settings.window)
        self.hidden = nn.Linear(settings.context * width, settings.hidden)  # U
        self.output = nn.Linear(settings.hidden + width, width)  # V and W side by side

    def encode(self, batch: Batch) -> tuple[Memory, State]:
        vectors, mask = self.sentences(batch.examples)
        if self.positions is not None:
            places = torch.arange(mask.shape[1]).clamp(max=_POSITIONS - 1)
            vectors = vectors + self.positions[places] * mask[..., None]
        if self.hints:
            vectors = vectors + self.hints(self._hinted(batch.examples)) * mask[..., None]
        candidates = torch.cat([self.markers.expand(len(mask), -1, -1), vectors], 1)  # (batch, words, width)
        offered = torch.zeros(candidates.shape[:2], dtype=torch.bool)
        for row, example in zip(offered, batch.examples, strict=True):
            row[[STOP, *(_FIRST + at for at in _on_offer(example))]] = True
        context = candidates[:, None, START].repeat(1, 1, self.settings.context)
        memory = self.encoder.read(vectors, mask) | {"candidates": candidates}
        return memory, {"context": context, "offered": offered[:, None].to(self.device)}

    def _hinted(self, examples: Sequence[Example]) -> Tensor:
        """(batch, sentences, 5): length, and cosines with the first, the earlier, the later and all."""
        vectors, mask = self.sentences.frozen(examples)
        unit = F.normalize(vectors, dim=-1)
        cosines = (unit @ unit.mT).float()
        sizes = pad_sequence([torch.tensor([len(s) for s in each.sentences]) for each in examples], True)
        mean = (cosines.sum(2) - 1) / mask.sum(1, keepdim=True)
        likeness = torch.stack(
            [cosines[..., 0], cosines.tril(-1).amax(2), cosines.triu(1).amax(2), 2 * mean], -1
        )
        likeness = likeness - (likeness * mask[..., None]).sum(1, keepdim=True) / mask.sum(1)[:, None, None]
        return torch.cat([sizes.to(self.device).log1p()[..., None] - 3, 4 * likeness], -1)

    def steer(self, memory: Memory, decoding: Decoding) -> Memory:
        if decoding.prefix or decoding.features:
            raise SummlabError("This model chooses whole sentences; leave prefix and features unset.")
        return super().steer(memory, decoding)

    def step(self, memory: Memory, state: State, previous: Tensor) -> Step:
        candidates, width = memory["candidates"], self.settings.embedding
        chosen = candidates.gather(1, previous[..., None].expand(-1, -1, width))
        context = torch.cat([state["context"][..., width:], chosen], -1)
        offered = state["offered"].scatter(
            2, previous[..., None].where(previous[..., None] != STOP, PAD), False
        )
        encoded, attention = self.encoder(memory, context)
        wanted = self.output(torch.cat([self.hidden(context).tanh(), encoded], -1))
        scores = (wanted @ candidates.mT).float() * width**-0.5
        log_probs = scores.masked_fill(~offered, MASKED).log_softmax(-1)
        return Step(log_probs, {"context": context, "offered": offered}, attention)

    def forward(self, batch: Batch, coverage_weight: float = 0.0) -> dict[str, Tensor]:
        """With `gains`, as Zhou et al. (2018): the target is a softmax of the gains after its own choices."""
        if not self.settings.gains:
            return super().forward(batch, coverage_weight)
        (memory, state), previous, losses = self.encode(batch), batch.previous[:, :1], []
        references = [stem_counts(each.target) for each in batch.examples]
        sentences = [list(map(stem_counts, each.sentences)) for each in batch.examples]
        chosen = previous[:, :0]  # (batch, choices so far)
        for _ in range(self.settings.gains):
            log_probs, state, *_ = self.step(memory, state, previous)
            scores, offered = log_probs[:, 0, _FIRST:], state["offered"][:, 0, _FIRST:]
            gains = pad_sequence(list(map(rouge_with_each, references, sentences, chosen.tolist())), True)
            wanted = (gains.to(self.device) / _SHARPNESS).masked_fill(~offered, MASKED).softmax(-1) * offered
            losses.append(-(wanted * scores.masked_fill(~offered, 0)).sum(-1).mean())
            chosen = torch.cat([chosen, scores.argmax(-1, keepdim=True)], 1)
            previous = chosen[:, -1:] + _FIRST
        return dict.fromkeys(["loss", "nll"], torch.stack(losses).mean())


def stem_counts(words: Sequence[str]) -> list[Counter]:
    """The unigrams and the bigrams that ROUGE counts."""
    from summlab.scoring.rouge import stems

    stemmed = [stem for word in words for stem in stems(word)[:1]]
    return [Counter(stemmed), Counter(pairwise(stemmed))]


def rouge_with_each(reference: list[Counter], sentences: list[list[Counter]], chosen: list[int]) -> Tensor:
    """For each sentence, the mean of ROUGE-1 and ROUGE-2 F1 if it came after the `chosen` ones."""
    mean = torch.zeros(len(sentences))
    for wanted, counts in zip(reference, zip(*sentences, strict=True), strict=True):
        written = sum((each for at, each in enumerate(counts) if at in chosen), Counter[object]())
        missing, shared, size = wanted - written, (wanted & written).total(), wanted.total() + written.total()
        mean += torch.tensor(
            [(shared + (new & missing).total()) / max(1, size + new.total()) for new in counts]
        )
    return mean


def nearest_sentences(example: Example) -> list[int]:
    """For each sentence of the summary, the article's nearest unused one, by F1 over words and word pairs."""
    if not example.target:
        return []
    unused = {at: _ngrams(words) for at, words in _on_offer(example).items()}
    chosen = []
    for sentence in split_sentences(" ".join(example.target))[: len(unused)]:
        wanted = _ngrams(sentence.split())
        overlap = {at: len(held & wanted) / (len(held) + len(wanted)) for at, held in unused.items()}
        chosen.append(max(overlap, key=overlap.__getitem__))
        del unused[chosen[-1]]
    return chosen


def _on_offer(example: Example) -> dict[int, list[str]]:
    """Each sentence once, by its place. A last one without a stop was cut by `source_length`."""
    sentences = example.sentences
    if len(sentences) > 1 and not ENDS.intersection(sentences[-1][-3:]):
        sentences.pop()
    first: dict[tuple[str, ...], int] = {}
    return {at: words for at, words in enumerate(sentences) if first.setdefault(tuple(words), at) == at}


def _ngrams(words: Sequence[str]) -> set[object]:
    return {*words, *pairwise(words)}
