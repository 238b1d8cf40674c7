"""The feed-forward model: the paper's settings, a laptop recipe, and one that trains in seconds."""

from dataclasses import replace

from summlab.models.feedforward import FeedForward, FeedForwardSettings
from summlab.search.decoding import Decoding
from summlab.training.presets.pointer import LAPTOP
from summlab.training.settings import Settings, Training

PAPER = Settings(
    FeedForward,
    FeedForwardSettings(vectors="glove.6B.300d", freeze=True),
    # 600 passes over 6,600 pairs. The paper gives no rate; the rate and its halving are from Rush's code.
    Training(
        steps=600 * 6_600 // 25,
        batch=25,
        optimizer="sgd",
        learning_rate=0.1,
        clip=None,
        halve=True,
        validations=30,
    ),
    Decoding(beam=10, min_length=20, max_length=20, length_penalty=0, recombine=5),
)

QUICK = Settings(
    FeedForward,
    FeedForwardSettings(embedding=96, hidden=192, tied=True, dropout=0.1, hints=True),
    replace(LAPTOP, steps=2_400, minutes=5, vocabulary=4_000, target_length=50, learning_rate=8e-3),
    replace(PAPER.decoding, block_ngrams=2, source_length=64),
)

TINY = QUICK.changed(
    {"embedding": 48, "hidden": 48, "vocabulary": 300, "batch": 16, "steps": 120, "dropout": 0.3}
)

PRESETS = {"feedforward-paper": PAPER, "feedforward-quick": QUICK, "feedforward-tiny": TINY}
