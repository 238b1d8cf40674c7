"""A pointer-generator that writes headlines. No search rule or feature chooses its words."""

from dataclasses import replace

from summlab.search.decoding import Decoding
from summlab.training.presets import elmo, pointer

_SEARCH = Decoding(beam=8, min_length=8, max_length=18, block_ngrams=2, source_length=60)
_MODEL = {"embedding": 96, "hidden": 96, "attention": 96, "generates": 4_000, "dropout": 0.25, "selector": 1}
_DATA = {"vocabulary": 12_000, "batch": 64, "target_length": 20, "growth": (), "validation_pairs": 500}
_SCHEDULE = {"minutes": None, "steps": 2_000, "learning_rate": 5e-3, "weight_decay": 0.1}
HEADLINE = replace(pointer.QUICK, decoding=_SEARCH).changed(_MODEL | _DATA | _SCHEDULE)

PRESETS = {"headline": HEADLINE, "headline-elmo": elmo.over_elmo_mini(HEADLINE)}
