"""A summarizer whose next word depends on the step and the last word, so that a test can work it out."""

import torch
from torch import nn

from summlab.models import Model, Step
from summlab.search.decoding import Decoding
from summlab.summarizer import Summarizer
from summlab.text import PAD, START, Vocabulary

VOCABULARY = Vocabulary(["ox", "elk", "yak", "hen", "cat"])


class TableModel(Model):
    def __init__(self, seed):
        super().__init__(None, VOCABULARY)
        logits = 1.5 * torch.randn(10, 9, 9, generator=torch.Generator().manual_seed(seed))
        logits[..., [PAD, START]] = -torch.inf
        self.table = nn.Parameter(logits.log_softmax(-1), requires_grad=False)

    def encode(self, batch):
        return {}, {"step": torch.zeros_like(batch.source[:, :1])}

    def step(self, memory, state, previous):
        return Step(self.table[state["step"], previous], {"step": state["step"] + 1})


def table_summarizer(seed=0, **settings):
    return Summarizer(TableModel(seed), Decoding(**{"min_length": 0, "max_length": 8} | settings))
