"""A summarizer from a Hugging Face checkpoint."""

from dataclasses import replace
from pathlib import Path

from summlab.base.hardware import Device, choose_device
from summlab.models.pretrained import HubCheckpoint, Pretrained, PretrainedSettings
from summlab.summarizer.neural import Summarizer
from summlab.text import Vocabulary


def load_pretrained(name: str, device: Device) -> Summarizer:
    """`name` is the checkpoint's name on the hub, or its folder."""
    checkpoint, device = HubCheckpoint(name), choose_device(device)
    precision = checkpoint.precision_that_fits(device)
    model = Pretrained(PretrainedSettings(checkpoint.place), Vocabulary(()), checkpoint, precision).to(device)
    model.probed()
    decoding = replace(checkpoint.generation, precision=precision)
    summarizer = Summarizer(model, decoding, Path(checkpoint.place).name, checkpoint.name)
    summarizer.made_from = checkpoint.identity
    return summarizer
