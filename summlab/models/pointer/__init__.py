"""The pointer-generator in three layers: `paper`, `hints` and `fast`, whose class is the one to use."""

from summlab.models.pointer.fast import PointerGenerator
from summlab.models.pointer.paper import PointerSettings

__all__ = ["PointerGenerator", "PointerSettings"]
