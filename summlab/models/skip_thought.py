"""Skip-thought training (Kiros et al. 2015, section 2.1): from a sentence's vector, write its neighbours."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.utils.rnn import pad_sequence

from summlab.base.hardware import recurrent_autocast
from summlab.base.settings import require
from summlab.embeddings.embedder import batches
from summlab.embeddings.sentences.skip_thoughts import LastState
from summlab.kernels.softmax import word_log_probs
from summlab.models.batch import Batch, Example
from summlab.models.protocol import Trainable
from summlab.text import PAD, START, STOP, UNK, Vocabulary

_TOKENS_AT_ONCE = 3072
_TEMPERATURE = 0.1
_TOPIC_ARTICLES = 30_000


@dataclass(frozen=True)
class SkipThoughtSettings:
    """The defaults have the sizes of the published uni-skip model."""

    embedding: int = 620
    hidden: int = 2_400  # of each direction of the encoder
    bidirectional: bool = False
    decoder: int = 2_400
    generates: int | None = None  # the decoders write only this many of the commonest words
    sentence_length: int = 50  # in training, longer sentences are cut
    decoded: int = 128  # sentences of each batch whose neighbours are written
    # Neither of these is in the paper. They make minutes of training enough to find a sentence's subject.
    contrast: float = 0.0  # the weight of a second loss: picking the neighbours out of the batch's sentences
    head_start: bool = False  # start as a weighted mean of word vectors from latent semantic analysis

    def __post_init__(self) -> None:
        require(self, 1, 16_384, "embedding", "hidden", "decoder")
        require(self, 5, math.inf, "generates")
        require(self, 1, math.inf, "sentence_length", "decoded")
        require(self, 0, math.inf, "contrast")


class SkipThought(Trainable):
    """It reads articles and ignores their summaries. `load_sentence_encoder` opens its run."""

    settings: SkipThoughtSettings

    def __init__(self, settings: SkipThoughtSettings, vocabulary: Vocabulary) -> None:
        super().__init__(settings, vocabulary)
        self.generates = min(settings.generates or len(vocabulary), len(vocabulary))
        self.embedding = nn.Embedding(len(vocabulary), settings.embedding)
        self.encoder = LastState(settings.embedding, settings.hidden, 1 + settings.bidirectional)
        # Reading the vector beside each word is the paper's conditioning of all three gates on it.
        inputs = settings.embedding + self.encoder.width
        self.previous, self.next = nn.GRU(inputs, settings.decoder), nn.GRU(inputs, settings.decoder)
        self.output = nn.Linear(settings.decoder, self.generates)
        nn.init.uniform_(self.embedding.weight, -0.1, 0.1)

    @torch.no_grad()
    def prepare(self, examples: Sequence[Example], counts: Mapping[str, int]) -> None:
        seen = torch.tensor([counts.get(word, 0) + 1.0 for word in self.vocabulary.words[: self.generates]])
        seen[UNK] += max(0, sum(counts.values()) - seen.sum().item())
        seen[STOP] = seen.sum() / 25
        self.output.bias.copy_(seen.log().log_softmax(0))
        if not self.settings.head_start:
            return
        self.embedding.weight.copy_(topic_vectors(examples, self.vocabulary, self.settings.embedding))
        hidden = self.settings.hidden
        for (
            gru
        ) in self.encoder.grus:  # the rows are those of the reset gate, the update gate and the candidate
            for weights in gru.parameters():
                weights.mul_(0.1)
            _, update_bias, _ = gru.get_parameter("bias_ih_l0").split(hidden)
            update_bias.fill_(3.5)  # keep 97% of the state at each word
            nn.init.orthogonal_(gru.get_parameter("weight_ih_l0")[2 * hidden :])

    def forward(self, batch: Batch, coverage_weight: float = 0.0) -> dict[str, Tensor]:
        """`nll` is the decoders' mean over tokens. Sentences are neighbours only within an article."""
        sentences, owners = [], []
        for owner, example in enumerate(batch.examples):
            sentences += [
                self.vocabulary.encode(s[: self.settings.sentence_length]) for s in example.sentences
            ]
            owners += [owner] * len(example.sentence_starts)
        firsts = [index for index in range(len(owners) - 1) if owners[index] == owners[index + 1]]
        if not firsts:  # every article is one sentence
            nothing = torch.stack([weights.sum() for weights in self.parameters()]).sum() * 0
            return dict.fromkeys(["loss", "nll", *["contrast"] * bool(self.settings.contrast)], nothing)
        seed = None if self.training else torch.Generator().manual_seed(0)
        order = torch.randperm(len(firsts), generator=seed)[: self.settings.decoded]
        before = [firsts[index] for index in order]
        after = [index + 1 for index in before]
        read = range(len(sentences)) if self.settings.contrast else sorted({*before, *after})
        vectors = self._vectors(sentences, read)
        log_probs = [
            self._written(self.next, vectors[before], [sentences[index] for index in after]),
            self._written(self.previous, vectors[after], [sentences[index] for index in before]),
        ]
        nll = -torch.cat(log_probs).mean()
        if not self.settings.contrast:
            return {"loss": nll, "nll": nll}
        contrast = _contrast(vectors, torch.tensor(owners, device=self.device))
        return {"loss": nll + self.settings.contrast * contrast, "nll": nll, "contrast": contrast}

    def _vectors(self, sentences: list[list[int]], read: Sequence[int]) -> Tensor:
        """(sentences, width), zero for those that are not `read`."""
        vectors = torch.zeros(len(sentences), self.encoder.width, device=self.device)
        for group in batches([len(sentences[index]) for index in read], _TOKENS_AT_ONCE):
            rows = [read[place] for place in group]
            vectors[rows] = self.encoder([sentences[row] for row in rows], self._embed).float()
        return vectors

    def _written(self, decoder: nn.GRU, vectors: Tensor, sentences: list[list[int]]) -> Tensor:
        """The log-probability of every word of the sentences, and of their ends."""
        ids = pad_sequence([torch.tensor([START, *ids, STOP]) for ids in sentences], padding_value=PAD)
        inputs = torch.cat([self._embed(ids[:-1]), vectors.expand(len(ids) - 1, -1, -1)], -1)
        target = ids[1:].where(ids[1:] < self.generates, UNK).to(self.device)
        with recurrent_autocast(inputs):
            states, real = decoder(inputs.float())[0], target != PAD
        return word_log_probs(states[real], self.output.weight, self.output.bias, target[real]).float()

    def _embed(self, ids: Tensor) -> Tensor:
        return self.embedding(ids.to(self.device))


def _contrast(vectors: Tensor, owners: Tensor) -> Tensor:
    """The loss of telling each sentence's neighbours from the other articles' sentences, by cosine."""
    unit, places = F.normalize(vectors), torch.arange(len(owners), device=owners.device)
    same = owners[:, None] == owners
    neighbours = same & ((places[:, None] - places).abs() == 1)
    scores = (unit @ unit.T).float() / _TEMPERATURE
    rivals = scores.masked_fill(same, -1e4).logsumexp(1, keepdim=True)
    return F.softplus(rivals - scores)[neighbours].mean()


def topic_vectors(examples: Sequence[Example], vocabulary: Vocabulary, width: int) -> Tensor:
    """(vocabulary, width): words that share articles point one way, and rare words are longer."""
    chosen = range(0, len(examples), (len(examples) - 1) // _TOPIC_ARTICLES + 1)
    bags = (Counter(vocabulary.encode(examples[index].source)) for index in chosen)
    cells = [
        torch.tensor([(row, word, count) for word, count in bag.items()]) for row, bag in enumerate(bags)
    ]
    rows, words, counts = torch.cat(cells).T
    rarity = ((len(chosen) + 1) / (words.bincount(minlength=len(vocabulary)) + 1)).log()
    weights = counts.log1p() * rarity[words]
    weights /= rows.bincount(weights.square()).sqrt()[rows].clamp(min=1e-6)
    matrix = torch.sparse_coo_tensor(
        torch.stack([rows, words]), weights, check_invariants=False, size=(len(chosen), len(vocabulary))
    )
    _, strengths, directions = torch.svd_lowrank(matrix.coalesce(), min(width + 1, *matrix.shape), niter=3)
    topics = (directions * strengths.sqrt())[:, 1:]  # the first is only what all articles share
    topics = F.normalize(F.pad(topics, (0, width - topics.shape[1])))
    return (topics * width**0.5 + torch.randn_like(topics) * 0.1) * (rarity / rarity.max().clamp(min=1e-6))[
        :, None
    ]
