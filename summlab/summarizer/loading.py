"""A summarizer from its name."""

import logging
import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import cast

from summlab.base import hub
from summlab.base.errors import SummlabError
from summlab.base.files import StrPath
from summlab.base.folders import bundled
from summlab.base.hardware import Device, choose_device
from summlab.models.protocol import Model, ModelClass
from summlab.summarizer.baselines import named_baseline, of_function
from summlab.summarizer.neural import Summarizer
from summlab.summarizer.system import System
from summlab.text import Vocabulary
from summlab.training.run import RECORD, load_run

log = logging.getLogger(__name__)


def load(
    name: StrPath | Callable[[str], str] = "news", *, device: Device = None, model: ModelClass = None
) -> System:
    """A shipped model ("news", "news-elmo", "wiki"), a run or its folder, a baseline, or a function.

    The baselines are "lead-N", "first-N", "random-N", "textrank" and "oracle". "hf:NAME" is a Hugging Face
    model, by its name on the hub or its folder. `model` is the class, for a run trained with your own.
    """
    if callable(name):
        return of_function(name)
    if isinstance(name, str) and (baseline := named_baseline(name)):
        # Before these were baselines, a run might have been given such a name.
        is_folder = Path(name, RECORD).exists() and not baseline.name.startswith(("lead", "first"))
        if not is_folder:
            return baseline
    if isinstance(name, str) and name.startswith(hub.PREFIX):
        return _pretrained(name.removeprefix(hub.PREFIX), device)
    if name == "elmo-mini":
        raise SummlabError("elmo-mini is an encoder and writes no summaries; try the model news-elmo.")
    run = load_run(name, model=model)
    network = run.model(device)
    if not network.summarizes:
        raise SummlabError(f"{os.fspath(name)} is an encoder and writes no summaries; try the model news.")
    shipped = run.folder.parent == bundled("data") / "models"
    origin = run.folder.name if shipped else str(run.folder)
    summarizer = Summarizer(cast(Model, network), run.settings.decoding, run.folder.name, origin)
    summarizer.recipe, summarizer.kind = run.recipe, run._model
    return summarizer


def _pretrained(name: str, device: Device) -> Summarizer:
    from summlab.models.pretrained import HubCheckpoint, Pretrained, PretrainedSettings

    checkpoint, device = HubCheckpoint(name), choose_device(device)
    precision = checkpoint.precision_that_fits(device)
    model = Pretrained(PretrainedSettings(checkpoint.place), Vocabulary(()), checkpoint, precision).to(device)
    model.probed()
    if checkpoint.ignored:
        log.warning(
            f"{checkpoint.name} asks for {', '.join(checkpoint.ignored)}, which the search leaves out."
        )
    decoding = replace(checkpoint.generation, precision=precision)
    return Summarizer(model, decoding, Path(checkpoint.place).name, checkpoint.name)
