"""The pointer-generator: the paper's settings, laptop recipes, and one that trains in seconds."""

from dataclasses import replace

from summlab.models.pointer import PointerGenerator, PointerSettings
from summlab.search.decoding import Decoding
from summlab.training.settings import Settings, Training

PAPER = Settings(
    PointerGenerator,
    PointerSettings(),
    # 230,000 steps and then 3,000 with coverage. The paper does not list its stages of length.
    Training(steps=233_000, seed=111, coverage_from=230 / 233, growth=((0.3, 200, 50),), validations=100),
    Decoding(max_length=120, allow_unk=True),
)

# What the recipes that train in minutes have in common.
LAPTOP = Training(batch=32, optimizer="adamw", weight_decay=0.05, warmup=20, decay=0.6, validations=5)

QUICK = Settings(
    PointerGenerator,
    PointerSettings(
        embedding=64,
        hidden=64,
        attention=64,
        generates=2000,
        tied=True,
        dropout=0.1,
        hints=True,
        selector=4,
        init="scaled",
    ),
    replace(
        LAPTOP,
        minutes=20,
        vocabulary=20_000,
        growth=((0.4, 200, 60),),
        coverage_from=0.6,
        coverage_weight=0.5,
        learning_rate=6e-3,
        validation_pairs=256,
    ),
    Decoding(
        beam=8,
        stop_bonus=-4.0,
        features=(("pair_salience", 4.0), ("salience", 8.0)),
        splicing="asides",
        dangling_pronouns=False,
    ),
)

# It is for watching a model learn, and rules that mend its sentences would hide that.
FREE = Decoding(block_ngrams=3, features=(("pair_salience", 2.0),))

TINY = replace(QUICK, decoding=FREE).changed(
    {"embedding": 32, "hidden": 32, "attention": 32, "generates": 500, "batch": 8, "source_length": 120}
    | {"minutes": None, "steps": 60, "target_length": 40, "warmup": 5, "min_length": 15, "max_length": 60}
)

# No search rule or feature chooses a headline's words.
_SEARCH = Decoding(beam=8, min_length=6, max_length=18, block_ngrams=1, source_length=60)
_MODEL = {"embedding": 96, "hidden": 96, "attention": 96, "generates": 4_000, "dropout": 0.25, "selector": 1}
_DATA = {"vocabulary": 16_000, "batch": 64, "target_length": 20, "growth": (), "validation_pairs": 500}
_SCHEDULE = {"minutes": None, "steps": 2_000, "learning_rate": 5e-3, "weight_decay": 0.04}
HEADLINE = replace(QUICK, decoding=_SEARCH).changed(_MODEL | _DATA | _SCHEDULE)

PRESETS = {"pointer-paper": PAPER, "pointer-quick": QUICK, "pointer-tiny": TINY, "headline": HEADLINE}
