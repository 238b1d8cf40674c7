"""What a run starts from: its settings, its data and its network."""

import logging
import math
import platform
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import torch

import summlab
from summlab.base import hub, identity
from summlab.base.errors import SummlabError
from summlab.base.files import StrPath
from summlab.base.settings import convert
from summlab.corpora import Corpus
from summlab.models.protocol import Trainable, class_of
from summlab.training.batches import Pairs
from summlab.training.distributed import Processes
from summlab.training.lengths import LENGTHS
from summlab.training.presets import FINE_TUNE
from summlab.training.presets import preset as named
from summlab.training.run import CHECKPOINT, HISTORY, WEIGHTS, Run, fill, load_run
from summlab.training.settings import Settings
from summlab.training.texts import Texts
from summlab.training.tokenised import Tokenised

log = logging.getLogger(__name__)
DEFAULT_PRESET = "pointer-quick"
Parent = Run | str | None  # what a run starts from; a string is "hf:NAME"


def open_parent(start_from: StrPath | None, model: type[Trainable] | None) -> Parent:
    """Only its weights are read, so a run of another class may start this one."""
    if isinstance(start_from, str) and start_from.startswith(hub.PREFIX):
        return hub.PREFIX + hub.located(start_from.removeprefix(hub.PREFIX))
    if start_from is None:
        return None
    run = load_run(start_from)
    return load_run(run, model=model) if model and run._custom == model.__name__ else run


def origin(parent: Run | str) -> str:
    return parent if isinstance(parent, str) else str(parent.folder)


def start_identity(parent: Run | str) -> str | None:
    if isinstance(parent, Run):
        return identity.of_path(parent.folder / WEIGHTS)
    return identity.of_checkpoint(parent.removeprefix(hub.PREFIX))


def choose_settings(
    preset: str | None,
    changes: dict[str, Any],
    model: type[Trainable] | None,
    earlier: Run | None,
    parent: Parent,
) -> Settings:
    if earlier:
        settings = earlier.settings.changed(changes)
        was, now = earlier.settings.flat(), settings.flat()
        if preset is not None and preset.lower() != earlier.provenance.get("preset"):
            was, now = {"preset": earlier.provenance.get("preset")}, {"preset": preset}
        for name in was.keys() - {"steps", "minutes", "precision", "compile"}:
            if was[name] != now[name]:
                raise SummlabError(
                    f"{earlier.folder} has {name}={was[name]}, and resuming cannot make it {now[name]}; "
                    "leave it out, or use start_from with a new folder."
                )
        if preset is not None and (kept := set(earlier.provenance.get("set", ())).difference(changes)):
            values = ", ".join(f"{name}={was[name]}" for name in sorted(kept))
            log.warning(
                f"{earlier.folder} keeps {values}, which it was started with; "
                "to train without, overwrite it or name another folder."
            )
    else:
        settings = _first_settings(preset, parent).for_class(model)
        settings = settings.changed(_carried(settings, changes) | changes)
    if settings.training.steps is None and settings.training.minutes is None:
        raise SummlabError("The run has no budget; give minutes or steps.")
    return settings


def check_recipe(name: str, recipe: Mapping[str, Any], seeds: Sequence[int]) -> Settings:
    """Refuse keywords that `train` would refuse, or that would not give a summarizer."""
    try:
        if (
            not isinstance(recipe, Mapping)
            or {"seed", "out", "resume", "overwrite", "progress"} & recipe.keys()
        ):
            raise SummlabError("give a mapping of a preset and settings, with no seed or folder.")
        changes = {
            key: value
            for key, value in recipe.items()
            if key not in ("preset", "model", "start_from", "device")
        }
        model = class_of(recipe.get("model"))
        parent = open_parent(recipe.get("start_from"), model)
        for seed in seeds:
            settings = choose_settings(recipe.get("preset"), changes | {"seed": seed}, model, None, parent)
        if not (model or settings.architecture).summarizes:
            raise SummlabError("it is an encoder, and writes no summaries; name another preset.")
    except SummlabError as error:
        raise SummlabError(f"{name}: {error}") from None
    return settings


def _carried(settings: Settings, changes: Mapping[str, Any]) -> dict[str, int]:
    """A length that is given carries the other one with it, where the two would cross."""
    low, high = (
        convert(name, changes.get(name, getattr(settings.decoding, name)), int) for name in LENGTHS[:2]
    )
    return {"min_length": min(low, high), "max_length": max(low, high)}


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


def build_network(
    settings: Settings,
    model: type[Trainable] | None,
    data: Pairs,
    earlier: Run | None,
    parent: Parent,
) -> Trainable:
    if earlier and (earlier.folder / CHECKPOINT).exists():
        return earlier.untrained()
    if earlier and (earlier.folder / WEIGHTS).exists() and (earlier.folder / HISTORY).exists():
        raise SummlabError(f"{earlier.folder} has no checkpoint to resume; use start_from with a new folder.")
    torch.manual_seed(settings.training.seed)
    kind = model or settings.architecture
    if isinstance(parent, Run):
        if parent._custom and model is None:
            parent.untrained()  # which asks for the class
        is_new = model is not None and parent._custom != model.__name__  # so it may add weights
        network = kind.reopened(settings.model, parent.vocabulary, parent.folder)
        fill(network, (network.state_dict() if is_new else {}) | parent.weights(), parent.folder / WEIGHTS)
    else:
        vocabulary = kind.choose_vocabulary(settings.model, data.counts, settings.training.vocabulary, data)
        network = kind(settings.model, vocabulary)
        network.prepare(data, data.counts)
    return network.with_decoding(settings.decoding)


def provenance(
    preset: str | None, corpus: Corpus, model: type[Trainable] | None, parent: Parent, processes: Processes
) -> dict[str, Any]:
    inherited = (
        parent.provenance.get("preset")
        if isinstance(parent, Run)
        else FINE_TUNE
        if parent
        else DEFAULT_PRESET
    )
    return {
        "preset": preset.lower() if preset else inherited,
        "data": Path(corpus.name).name,
        **_fingerprints(corpus),
        "start_from": parent and origin(parent),
        "start_identity": parent and start_identity(parent),
        "class_identity": model and identity.of_code(model),
        "device": processes.device.type,
        "processes": processes.size,
        "versions": {
            "summlab": summlab.__version__,
            "torch": torch.__version__,
            "python": platform.python_version(),
        },
    }


def check_same_data(earlier: Run, corpus: Corpus) -> None:
    """Format 1 does not say what a run was validated on."""
    now = _fingerprints(corpus)
    for name, verb in zip(now, ("trained", "validated"), strict=True):
        if earlier.provenance.get(name, now[name]) != now[name]:
            raise SummlabError(
                f"{earlier.folder} was {verb} on other data; to go on with this, use start_from."
            )


def _fingerprints(corpus: Corpus) -> dict[str, str | None]:
    validation = corpus.fingerprint("validation") if "validation" in corpus.splits else None
    return {"fingerprint": corpus.fingerprint("train"), "validation_fingerprint": validation}
