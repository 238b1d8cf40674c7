"""A pointer-generator that writes headlines. No search rule or feature chooses its words."""

from summlab.search.decoding import Decoding
from summlab.training.presets import elmo, pointer
from summlab.training.settings import Settings

HEADLINE = Settings(
    pointer.QUICK.architecture,
    pointer.QUICK.model,
    pointer.QUICK.training,
    Decoding(beam=8, min_length=8, max_length=18, block_ngrams=2, source_length=60),
).changed(
    {
        "embedding": 96,
        "hidden": 96,
        "attention": 96,
        "generates": 4_000,
        "vocabulary": 12_000,
        "dropout": 0.25,
        "selector": 1,
        "minutes": None,
        "steps": 2_000,
        "batch": 64,
        "target_length": 20,
        "growth": (),
        "learning_rate": 5e-3,
        "weight_decay": 0.1,
        "validation_pairs": 500,
    }
)

PRESETS = {"headline": HEADLINE, "headline-elmo": elmo.over_elmo_mini(HEADLINE)}
