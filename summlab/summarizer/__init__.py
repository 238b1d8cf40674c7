"""Systems that write summaries: neural models, baselines, functions and models behind a server."""

from importlib import import_module
from typing import Any

from summlab.summarizer.loading import load
from summlab.summarizer.summary import Summary, load_summary
from summlab.summarizer.system import System

__all__ = ["Summarizer", "Summary", "System", "load", "load_summary"]


def __getattr__(name: str) -> Any:
    """`Summarizer` is imported on first use, since only a neural model needs torch."""
    if name != "Summarizer":
        raise AttributeError(f"module 'summlab.summarizer' has no attribute {name!r}")
    return import_module("summlab.summarizer.neural").Summarizer
