"""Pretraining ELMo: a biLM that predicts every word of an article from its left, and again from its right."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn

from summlab.base.settings import require
from summlab.embeddings import BiLM, BiLMOptions, elmo_files
from summlab.models.batch import Batch, Example
from summlab.models.protocol import Trainable
from summlab.text import START, STOP, UNK, Vocabulary

_CLUSTERS = (500, 2_000, 8_000, 32_000, 128_000)  # where the adaptive softmax divides the vocabulary


@dataclass(frozen=True)
class LanguageSettings(BiLMOptions):
    dropout: float = 0.0
    sentence_length: int = 50  # training cuts a longer sentence into pieces; validation reads it whole

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self, 1, 16_384, "projection", "cells")
        require(self, 0, 0.99, "dropout")
        require(self, 1, math.inf, "sentence_length")


class LanguageModel(Trainable):
    """Both directions share one softmax, which is left out of the files that `load_embedder` opens.

    Peters et al. sample their softmax. This one is adaptive (Grave et al. 2017), and exactly normalised:
    exp(`nll`) is a true perplexity, with each word outside the vocabulary predicted as UNK.
    """

    settings: LanguageSettings

    def __init__(self, settings: LanguageSettings, vocabulary: Vocabulary) -> None:
        super().__init__(settings, vocabulary)
        self.bilm = BiLM(settings, settings.dropout)
        size = len(vocabulary)
        cuts = [cut for cut in _CLUSTERS if cut < size] or [size - 1]
        self.softmax = nn.AdaptiveLogSoftmaxWithLoss(settings.projection, size, cuts, 1.0, head_bias=True)

    @torch.no_grad()
    def prepare(self, examples: Sequence[Example], counts: Mapping[str, int]) -> None:
        """Start from the words' frequencies, which would otherwise take the first hundred steps to learn."""
        self.bilm.words.centre(self.vocabulary.words[:2000])
        seen = torch.tensor([counts.get(word, 0) for word in self.vocabulary.words], dtype=torch.float64)
        seen[UNK] = sum(counts.values()) - seen.sum()
        seen[START] = seen[STOP] = seen.sum() / 50
        common, *clusters = (seen + 1).tensor_split(self.softmax.cutoffs[:-1])
        shares = torch.cat([common, *(cluster.sum(0, keepdim=True) for cluster in clusters)])
        self.softmax.head.bias.copy_((shares / shares.mean()).log())

    def forward(self, batch: Batch, coverage_weight: float = 0.0) -> dict[str, Tensor]:
        sentences = [words for example in batch.examples for words in example.sentences]
        if self.training:
            most = self.settings.sentence_length
            sentences = [words[at : at + most] for words in sentences for at in range(0, len(words), most)]
        numbered = [self.vocabulary.encode(words) for words in sentences]
        targets = [word for ids in numbered for word in (*ids, STOP)]
        targets += [word for ids in numbered for word in (START, *ids)]
        predictors = torch.cat(self.bilm.predictors(sentences)).float()
        with torch.autocast(self.device.type, enabled=False):  # the adaptive softmax cannot mix precisions
            log_probs = self.softmax(predictors, torch.tensor(targets, device=self.device)).output
        forward, backward = -log_probs.view(2, -1).mean(1)
        nll = (forward + backward) / 2
        return {"loss": nll, "nll": nll, "forward_nll": forward, "backward_nll": backward}

    @classmethod
    def check_export(cls, folder: Path) -> None:
        elmo_files.check_folder(folder)

    def export(self, folder: Path) -> None:
        self.bilm.write(folder)
