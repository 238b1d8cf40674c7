"""Hugging Face checkpoints behind the same step as any other model."""

from summlab.models.pretrained.checkpoint import HubCheckpoint
from summlab.models.pretrained.model import Pretrained, PretrainedSettings

__all__ = ["HubCheckpoint", "Pretrained", "PretrainedSettings"]
