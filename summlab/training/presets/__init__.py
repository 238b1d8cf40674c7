"""Named settings. A family is imported only when a search reaches it, so that `news` opens sooner."""

from collections.abc import Iterator
from importlib import import_module

from summlab.base.errors import unknown
from summlab.training.settings import Settings

FINE_TUNE = "fine-tune"
_FAMILIES = ("pointer", "feedforward", "elmo", "sentences", "pretrained")


def presets() -> Iterator[tuple[str, Settings]]:
    for family in _FAMILIES:
        yield from import_module(f"{__name__}.{family}").PRESETS.items()


def preset(name: str) -> Settings:
    for known, settings in presets():
        if known == str(name).lower():
            return settings
    raise unknown("preset", str(name), dict(presets()))
