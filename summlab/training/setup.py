"""What a run starts from: its settings, its data and its network."""

import logging
import math
import platform
from collections.abc import Container, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

import summlab
from summlab.base import hub, identity, limits
from summlab.base.errors import SummlabError
from summlab.base.files import StrPath
from summlab.base.folders import work_dir
from summlab.base.settings import convert
from summlab.base.tensors import read_tensors, write_tensors
from summlab.corpora import Corpus
from summlab.models.batch import Example
from summlab.models.protocol import Trainable, class_of
from summlab.training.batches import Pairs, Texts
from summlab.training.presets import FINE_TUNE
from summlab.training.presets import preset as named
from summlab.training.run import CHECKPOINT, HISTORY, WEIGHTS, Run, fill, load_run
from summlab.training.settings import LENGTHS, Settings
from summlab.training.tokenised import Tokenised

log = logging.getLogger(__name__)
DEFAULT_PRESET = "pointer-quick"
_NOT_SETTINGS = "preset", "model", "start_from", "device", "progress"  # among the keywords of `train`
_SAMPLE = 1_000  # summaries that lengths are fitted to
_NEAR = 1.5  # the factor within which a fixed length suits their median
Parent = Run | str | None  # what a run starts from; a string is "hf:NAME"
OwnClass = type[Trainable] | None


def open_parent(start_from: StrPath | None, model: OwnClass) -> Parent:
    """Only its weights are read, so a run of another class may start this one."""
    if isinstance(start_from, str) and start_from.startswith(hub.PREFIX):
        return hub.PREFIX + hub.located(start_from.removeprefix(hub.PREFIX))
    if start_from is None:
        return None
    run = load_run(start_from)
    return load_run(run, model=model) if model and run.class_name == model.__name__ else run


def origin(parent: Run | str) -> str:
    return parent if isinstance(parent, str) else str(parent.folder)


def choose_settings(
    preset: str | None, changes: dict[str, Any], model: OwnClass, earlier: Run | None, parent: Parent
) -> Settings:
    """With these changes: the settings of the run that is resumed, or else of the preset or the parent."""
    if earlier:
        settings = earlier.settings.changed(changes)
    else:
        settings = _first_settings(preset, parent).for_class(model)
        # A length that is given moves the other one too, where the two would cross.
        low, high = (convert(name, changes.get(name, settings.flat()[name]), int) for name in LENGTHS[:2])
        settings = settings.changed({"min_length": min(low, high), "max_length": max(low, high)} | changes)
    if settings.training.steps is None and settings.training.minutes is None:
        raise SummlabError("The run has no budget; give minutes or steps.")
    return settings


def _first_settings(preset: str | None, parent: Parent) -> Settings:
    if isinstance(parent, Run) and not preset:
        return parent.settings
    settings = named(preset or (FINE_TUNE if parent else DEFAULT_PRESET))
    if not settings.architecture.reads_text:
        if isinstance(parent, str):
            raise SummlabError(
                f"{parent} is a model of its own, which {preset} is not; leave the preset out."
            )
        return settings
    if parent is None:
        raise SummlabError(
            f"{preset} needs a model to start from; give start_from, as hf:google-t5/t5-small."
        )
    from summlab.training.presets.pretrained import fine_tuning

    return fine_tuning(origin(parent).removeprefix(hub.PREFIX))


def budgeted(changes: Mapping[str, Any]) -> dict[str, Any]:
    """Either of `minutes` and `steps` replaces the whole budget. None leaves a budget or a seed as it is."""
    given = {k: v for k, v in changes.items() if v is not None or k not in ("minutes", "steps", "seed")}
    return {"minutes": None, "steps": None} | given if given.keys() & {"minutes", "steps"} else given


def read_recipe(recipe: Mapping[str, Any]) -> tuple[Settings, OwnClass, Parent]:
    """What these keywords of `train` would start a new run with."""
    changes = {name: value for name, value in recipe.items() if name not in _NOT_SETTINGS}
    model = class_of(recipe.get("model"))
    parent = open_parent(recipe.get("start_from"), model)
    return choose_settings(recipe.get("preset"), budgeted(changes), model, None, parent), model, parent


def check_recipe(name: str, recipe: Mapping[str, Any], seeds: Sequence[int]) -> Settings:
    """Refuse keywords that `train` would refuse, or that would not give a summarizer."""
    reserved = {"seed", "out", "resume", "overwrite", "progress"}
    try:
        if not isinstance(recipe, Mapping) or reserved & recipe.keys():
            raise SummlabError("give a mapping of a preset and settings, with no seed or folder.")
        for seed in seeds:
            settings, model, _ = read_recipe({**recipe, "seed": seed})
        if not (model or settings.architecture).summarizes:
            raise SummlabError("it is an encoder, and writes no summaries; name another preset.")
    except SummlabError as error:
        raise SummlabError(f"{name}: {error}") from None
    return settings


def read_data(corpus: Corpus, settings: Settings, progress: bool) -> tuple[Pairs, Pairs]:
    length, reader = settings.decoding.source_length, Texts if settings.architecture.reads_text else Tokenised
    data = reader.of(corpus, "train", length, progress)
    if "validation" in corpus.splits:
        held_out = reader.of(corpus, "validation", length, progress)
    else:
        count = min(math.ceil(len(data) / 10), settings.training.validation_pairs)
        log.warning(
            "%s has no validation split, so its last %s training pairs serve as one.", corpus.name, count
        )
        data, held_out = data[:-count], data[-count:]
    if not len(data) or not len(held_out):
        raise SummlabError(f"{corpus.name} has too few pairs to train and validate on; add more.")
    return data[: settings.training.pairs], held_out


def articles_seen(corpus: Corpus, parent: Parent) -> dict[str, Tensor]:
    """For `Run.articles`, with the parent's. They are cached, so that a corpus is read only once."""
    seen = parent.articles if isinstance(parent, Run) else {}
    for split in {"train", "validation"}.intersection(corpus.splits):
        if not (path := work_dir("tokens") / f"{corpus.fingerprint(split)}.safetensors").exists():
            write_tensors(path, {split: torch.tensor(corpus.article_digests(split).astype(np.int64))})
        own = read_tensors(path, "delete it")[0][split]
        seen[split] = torch.cat([seen.get(split, own), own]).unique()
    return seen


def build_network(
    settings: Settings, model: OwnClass, data: Pairs, earlier: Run | None, parent: Parent
) -> Trainable:
    if earlier and (earlier.folder / CHECKPOINT).exists():
        return earlier.untrained()
    if earlier and (earlier.folder / WEIGHTS).exists() and (earlier.folder / HISTORY).exists():
        raise SummlabError(f"{earlier.folder} has no checkpoint to resume; use start_from with a new folder.")
    torch.manual_seed(settings.training.seed)
    kind = model or settings.architecture
    if isinstance(parent, Run):
        if parent.class_name and model is None:
            parent.untrained()  # which asks for the class
        is_new = model is not None and parent.class_name != model.__name__  # so it may add weights
        network = kind.reopened(settings.model, parent.vocabulary, parent.folder)
        fill(network, (network.state_dict() if is_new else {}) | parent.weights(), parent.folder / WEIGHTS)
    else:
        vocabulary = kind.choose_vocabulary(settings.model, data.counts, settings.training.vocabulary, data)
        network = kind(settings.model, vocabulary)
        network.prepare(data, data.counts)
    return network.with_decoding(settings.decoding)


def fitted_lengths(
    settings: Settings, given: Container[str], network: Trainable, data: Sequence[Example]
) -> Settings:
    """A preset's lengths stay if the middle half of the summaries lies between them.

    Otherwise they run from the 10th percentile to the 99th, and a fixed length becomes the median.
    """
    if not network.summarizes or all(name in given for name in LENGTHS):
        return settings
    examples = [data[at] for at in range(0, len(data), math.ceil(len(data) / _SAMPLE))]
    examples = [each.cut(settings.decoding.source_length, limits.OUTPUT_TOKENS - 1) for each in examples]
    steps = network.codec.batch(examples).target_mask.sum(1).numpy() - 1  # in the model's own tokens
    least, lower, median, upper, most = map(int, np.percentile(steps, [10, 25, 50, 75, 99]).clip(1))
    low, high, changes = settings.decoding.min_length, settings.decoding.max_length, {}
    if "min_length" in given or "max_length" in given:
        changes["min_length"] = min(least, high) if low > lower else low
        changes["max_length"] = max(most, low) if high < upper else high
    elif low == high:
        changes = dict.fromkeys(LENGTHS[:2], low if median / _NEAR <= low <= median * _NEAR else median)
    elif low > lower or high < upper:
        changes = {"min_length": least if low else 0, "max_length": most}
    upper, most = map(int, np.percentile([len(each.target) for each in examples], [75, 99]))
    if upper >= settings.training.target_length:  # a summary that is cut teaches nothing of stopping
        changes["target_length"] = most + 1
    before = settings.flat()
    changes = {name: value for name, value in changes.items() if name not in given and value != before[name]}
    if changes:
        log.info("To suit the training summaries: %s.", ", ".join(f"{k}={v}" for k, v in changes.items()))
    return settings.changed(changes)


def inputs(settings: Settings, model: OwnClass, parent: Parent) -> dict[str, str | None]:
    """The identities of a user's class, of the starting weights, and of the files that settings name."""
    texts = {name: value for name, value in asdict(settings.model).items() if isinstance(value, str)}
    found = {name: identity.of_name(text) for name, text in texts.items()}
    found = {name: each for name, each in found.items() if each != identity.digest(texts[name])}
    if model:
        found["class"] = identity.of_code(model)
    if isinstance(parent, Run):
        found["start_from"] = identity.of_path(parent.folder / WEIGHTS)
    elif parent:
        found["start_from"] = identity.of_checkpoint(parent.removeprefix(hub.PREFIX))
    return found


def fingerprints(corpus: Corpus) -> dict[str, str | None]:
    validation = corpus.fingerprint("validation") if "validation" in corpus.splits else None
    return {"fingerprint": corpus.fingerprint("train"), "validation_fingerprint": validation}


def provenance(
    preset: str | None, settings: Settings, corpus: Corpus, model: OwnClass, parent: Parent
) -> dict[str, Any]:
    usual = FINE_TUNE if parent else DEFAULT_PRESET
    inherited = parent.provenance.get("preset") if isinstance(parent, Run) else usual
    versions = {"summlab": summlab.__version__, "torch": torch.__version__}
    return {
        "preset": preset.lower() if preset else inherited,
        "data": Path(corpus.name).name,
        **fingerprints(corpus),
        "start_from": parent and origin(parent),
        "inputs": inputs(settings, model, parent),
        "class_code": model and identity.of_code(model, with_state=False),
        "versions": versions | {"python": platform.python_version()},
    }
