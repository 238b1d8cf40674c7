"""Systems that write summaries: neural models, baselines, functions and models behind a server."""

from collections.abc import Callable
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from summlab.base import hub, server
from summlab.base.errors import SummlabError
from summlab.base.files import StrPath
from summlab.base.folders import bundled
from summlab.summarizer.baselines import NAME, Baseline, Function
from summlab.summarizer.server import ChatModel
from summlab.summarizer.summary import Summary, load_summary
from summlab.summarizer.system import System
from summlab.text import Vocabulary

if TYPE_CHECKING:
    from summlab.base.hardware import Device
    from summlab.models.protocol import Model, ModelClass

__all__ = ["Summarizer", "Summary", "System", "load", "load_summary"]


def load(
    name: StrPath | Callable[..., str] = "news", *, device: "Device" = None, model: "ModelClass" = None
) -> System:
    """A shipped model (such as "news" or "headline"), a run or its folder, a baseline, or a function.

    The baselines are "lead-N", "first-N", "random-N", "textrank" and "oracle". "hf:NAME" is a Hugging Face
    model, by its name on the hub or its folder. "openai:NAME" is a chat model behind a server. `model` is
    the class, for a run trained with your own.
    """
    if callable(name):
        return Function(name)
    text = name if isinstance(name, str) else ""  # a path is always a run's folder
    if text.startswith(hub.PREFIX):
        return _pretrained(text.removeprefix(hub.PREFIX), device)
    if text.startswith(server.PREFIX):
        return ChatModel(text.removeprefix(server.PREFIX))
    if (rule := NAME.fullmatch(text.lower())) and not Path(name, "run.json").exists():
        return Baseline(rule)
    from summlab.summarizer.neural import Summarizer
    from summlab.training.run import load_run

    run = None if name == "elmo-mini" else load_run(name, model=model)  # which is only a file of weights
    if run is None or not (network := run.model(device)).summarizes:
        raise SummlabError(f"{Path(name)} is an encoder and writes no summaries; try the model news.")
    shipped = run.folder.parent == bundled("data") / "models"
    origin = run.folder.name if shipped else str(run.folder)
    summarizer = Summarizer(cast("Model", network), run.settings.decoding, run.folder.name, origin)
    summarizer.run = run
    return summarizer


def _pretrained(name: str, device: "Device") -> System:
    from summlab.base.hardware import choose_device
    from summlab.models.pretrained import HubCheckpoint, Pretrained, PretrainedSettings
    from summlab.summarizer.neural import Summarizer

    checkpoint, device = HubCheckpoint(name), choose_device(device)
    precision = checkpoint.precision_that_fits(device)
    model = Pretrained(PretrainedSettings(checkpoint.place), Vocabulary(()), checkpoint, precision).to(device)
    model.probed()
    decoding = replace(checkpoint.generation, precision=precision)
    summarizer = Summarizer(model, decoding, Path(checkpoint.place).name, checkpoint.name)
    summarizer.made_from = checkpoint.identity
    return summarizer


def __getattr__(name: str) -> Any:
    """`Summarizer` is imported on first use, since only a neural model needs torch."""
    if name != "Summarizer":
        raise AttributeError(f"module 'summlab.summarizer' has no attribute {name!r}")
    return import_module("summlab.summarizer.neural").Summarizer
