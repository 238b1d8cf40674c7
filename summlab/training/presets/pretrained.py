"""Fine-tuning a Hugging Face checkpoint."""

from dataclasses import replace

from summlab.models.pretrained import HubCheckpoint, Pretrained, PretrainedSettings
from summlab.search.generation import Generation
from summlab.training.presets import FINE_TUNE
from summlab.training.settings import Settings, Training

_TRAINING = Training(
    minutes=20,
    batch=8,
    optimizer="adamw",
    learning_rate=5e-5,
    weight_decay=0.01,
    clip=1.0,
    warmup=20,
    decay=0.6,
    validations=5,
    validation_pairs=128,
)
_T5_RATE = 5e-4  # its weights are far larger than other models'

PRESETS = {FINE_TUNE: Settings(Pretrained, PretrainedSettings(), _TRAINING, Generation())}


def fine_tuning(name: str) -> Settings:
    """With the checkpoint's own search, but for a least length: the new data will teach it when to stop."""
    checkpoint = HubCheckpoint(name)
    training = (
        replace(_TRAINING, learning_rate=_T5_RATE) if "t5" in checkpoint.config.model_type else _TRAINING
    )
    decoding = replace(checkpoint.generation, min_length=0)
    return Settings(Pretrained, PretrainedSettings(checkpoint.place), training, decoding)
