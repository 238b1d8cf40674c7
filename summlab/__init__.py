"""summlab: train neural summarizers, score them, and see why they wrote each word.

The names below are the public interface. They are imported on first use, so that `import summlab` loads
neither torch nor Jupyter.
"""

from importlib import import_module
from typing import Any

from summlab.base.notebook import show_notes_once

__version__ = "0.2.0"

_HOMES = {
    "SummlabError": "base.errors",
    "Trace": "trace",
    "load_corpus": "corpora",
    "load_embedder": "embeddings",
    "load_sentence_encoder": "embeddings.sentences",
    "train": "training.train",
    "load_run": "training",
    "load": "summarizer",
    "load_summary": "summarizer",
    "evaluate": "evaluation.evaluate",
    "load_results": "evaluation",
    "compare": "evaluation",
    "experiment": "evaluation.experiments",
    "agreement": "scoring.agreement",
    "tune": "evaluation.tuning",
}
__all__ = sorted(_HOMES)
show_notes_once()


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'summlab' has no attribute {name!r}")
    return getattr(import_module(f"summlab.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
