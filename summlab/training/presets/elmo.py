"""The pointer-generator over ELMo, and the recipe that pretrains `elmo-mini`."""

from dataclasses import asdict, replace

from summlab.models.elmo import ElmoPointerGenerator, ElmoSettings
from summlab.models.language_model import LanguageModel, LanguageSettings
from summlab.training.presets import pointer
from summlab.training.settings import Settings, Training

PAPER = Settings(
    ElmoPointerGenerator,
    ElmoSettings(),
    # 455,000 steps on CNN/Daily Mail. The paper does not say when coverage began; See et al. give it 3,000.
    Training(steps=455_000, batch=8, coverage_from=452 / 455, validations=100),
    pointer.PAPER.decoding,
)


def _over_elmo_mini(settings: Settings) -> Settings:
    """The same recipe with other inputs, which start about as large as its embeddings do."""
    model = ElmoSettings(**asdict(replace(settings.model, tied=False)), embedder="elmo-mini", gamma=0.3)
    return replace(settings, architecture=ElmoPointerGenerator, model=model)


BILM = Settings(
    LanguageModel,
    LanguageSettings(
        projection=64, cells=256, filters=((1, 16), (2, 32), (3, 64), (4, 64), (5, 80)), highways=1
    ),
    Training(
        minutes=7,
        vocabulary=20_000,
        batch=4,
        optimizer="adamw",
        learning_rate=6e-3,
        weight_decay=0.01,
        clip=1.0,
        warmup=30,
        decay=0.5,
        validations=5,
        validation_pairs=48,
    ),
)

PRESETS = {
    "elmo-paper": PAPER,
    "elmo-quick": _over_elmo_mini(pointer.QUICK),
    "elmo-tiny": _over_elmo_mini(pointer.TINY),
    "headline-elmo": _over_elmo_mini(pointer.HEADLINE),
    "bilm-quick": BILM,
}
