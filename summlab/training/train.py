"""`train`: settle the settings, the data and the folder, then hand over to the loop."""

import logging
import math
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from summlab.base import hub
from summlab.base.errors import SummlabError
from summlab.base.files import StrPath
from summlab.base.hardware import Device
from summlab.corpora import load_corpus
from summlab.kernels.cpu import keep_freed_memory
from summlab.models.protocol import ModelClass, class_of
from summlab.training import resuming, setup
from summlab.training import run as files
from summlab.training.batches import Batches, validation_batches
from summlab.training.checkpoint import Folder
from summlab.training.distributed import Processes
from summlab.training.loop import Trainer
from summlab.training.progress import progress_bar
from summlab.training.run import Run

log = logging.getLogger(__name__)


def train(
    corpus: Any,
    preset: str | None = None,
    *,
    out: StrPath,
    minutes: float | None = None,
    steps: int | None = None,
    seed: int | None = None,
    resume: bool = False,
    overwrite: bool = False,
    start_from: StrPath | None = None,
    model: ModelClass = None,
    device: Device = None,
    progress: bool = True,
    **changes: Any,
) -> Run:
    """Train a preset (by default `pointer-quick`) in the folder `out`. Other keywords change its settings.

    `minutes` or `steps` replaces the preset's budget. `resume` goes on with the run in `out`, if there is
    one, perhaps under a larger budget. `start_from` fine-tunes "hf:NAME", or another run with its vocabulary
    and, if no preset is named, its settings. `model` is a class of your own, or "FILE.py:NAME".
    """
    if resume and overwrite:
        raise SummlabError("Give resume or overwrite, not both.")
    model, given = class_of(model), sorted(changes)
    changes = setup.budgeted(changes | {"minutes": minutes, "steps": steps, "seed": seed})
    path, processes = Path(out).expanduser().resolve(), Processes(device)
    earlier = Run(path, model) if resume and (path / files.RECORD).exists() else None
    parent = setup.open_parent(start_from, model)
    if parent and setup.origin(parent).removeprefix(hub.PREFIX) == str(path):
        raise SummlabError(f"{out} is the run to start from; give another folder to train in.")
    settings, folder = setup.choose_settings(preset, changes, model, earlier, parent), Folder(path)
    if earlier:
        resuming.check_settings(earlier, settings, preset, changes, parent)
    (model or settings.architecture).check_export(path)
    corpus = load_corpus(corpus)

    with ExitStack() as stack:
        processes.first(lambda: stack.enter_context(folder.claimed(resume or overwrite)))
        if earlier is None and any((path / name).exists() for name in (files.WEIGHTS, files.CHECKPOINT)):
            if resume:
                raise SummlabError(f"{out} has weights but no {files.RECORD}; restore that, or overwrite.")
            folder.begin_apart()
        if earlier:
            origin = earlier.provenance.get("start_from")
            if parent is None and origin and not (path / files.CHECKPOINT).exists():
                parent = setup.open_parent(origin, model)
            provenance = resuming.resumed_provenance(earlier, settings, corpus, parent)
        shown, training = progress and processes.is_main, settings.training
        data, held_out = setup.read_data(corpus, settings, shown)
        network = setup.build_network(settings, model, data, earlier, parent)
        if not earlier:
            settings = setup.fitted_lengths(settings, given, network, data)
            network = network.with_decoding(settings.decoding)

        batches = Batches(data, training.batch * training.accumulate, training.seed, processes.size)
        validation = validation_batches(held_out, training.validation_pairs, training.batch)
        trainer = Trainer(folder, settings, network, batches, validation, processes)
        if not earlier:
            used = {"set": given, "device": processes.device.type, "processes": processes.size}
            provenance = setup.provenance(preset, settings, corpus, model, parent) | used
            articles = setup.articles_seen(corpus, parent)
            processes.first(lambda: files.write_data(folder.current, network.vocabulary, articles))
        if trainer.share < 1:
            processes.first(lambda: files.write_run(folder.current, settings, model, provenance))
        elif earlier and settings != earlier.settings:
            log.warning(f"{out} has already trained for {trainer.state.step:,} steps, so it stays as it is.")
        keep_freed_memory()
        kernels = network.use_kernels((training.steps or math.inf) >= 100 and (training.minutes or 1) >= 0.5)
        if processes.is_main:
            log.info("%s", _describe(trainer, kernels))
        with progress_bar(min(trainer.share, 1), shown) as report:
            finished = trainer.fit(report)
        if not finished and processes.is_main:
            log.warning("Interrupted at step %s. The run is saved in %s; resume it.", trainer.state.step, out)
        processes.first(lambda: None)  # no process opens the run before it is written
    run = Run(path, model)
    run.interrupted = not finished
    return run


def _describe(trainer: Trainer, kernels: str) -> str:
    network, data = trainer.model, trainer.batches.data
    weights = sum(tensor.numel() for tensor in network.parameters() if tensor.requires_grad)
    sizes = f"{weights:,} parameters, {len(data):,} pairs"
    if network.summarizes and network.codec.unit == "word":
        batch = network.batch(list(data[:: math.ceil(len(data) / 200)]))
        unknown = (batch.target == batch.specials.unk)[batch.target_mask].float().mean()
        sizes += f"; about {unknown:.1%} of target words are UNK to the model"
    how = f", with {kernels}" * bool(kernels)
    return f"{sizes}. On {network.device} in {'bfloat16' if trainer.bfloat16 else 'float32'}{how}."
