"""Whether an accelerator gives the CPU's answers. It needs no download, and runs on a CPU too."""

import os
import platform
import signal
import tempfile
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

import torch

import summlab
from summlab.base.hardware import choose_device
from summlab.models import PointerGenerator
from summlab.models.batch import Example
from summlab.summarizer import Summarizer
from summlab.text import summary_words, tokenize
from summlab.training.run import Run

PRESETS = "pointer-tiny", "elmo-tiny", "feedforward-tiny", "sentences-naive", "sentences-refined"
ENCODERS = "bilm-quick", "skip-thought-quick"
_MOST_ERROR = 0.02  # it allows for TF32 in cuDNN
_ARTICLES = 6


def run(quick: bool, device: str | None) -> dict:
    place = choose_device(device)
    name = torch.cuda.get_device_name(place) if place.type == "cuda" else platform.machine()
    figures: dict[str, Any] = {"device": f"{place} ({name})", "system": platform.platform(terse=True)}
    figures["versions"] = f"summlab {summlab.__version__}, torch {torch.__version__}"
    with tempfile.TemporaryDirectory() as folder:
        train = partial(_train, Path(folder), place)
        presets = PRESETS[:1] if quick else PRESETS + ENCODERS
        checks = {preset: partial(_model, train, preset, place) for preset in presets}
        checks |= {
            f"{name} summaries": partial(_shipped, name, place) for name in ("news", "news-elmo", "wiki")
        }
        checks |= {"fused attention": partial(_attention, place)}
        checks |= {"resume": partial(_resume, train), "steps a second": partial(_speed, train, quick)}
        figures |= {name: _outcome(check) for name, check in checks.items()}
    return figures | {"failed": sum(value.startswith("FAILED") for value in figures.values())}


def _outcome(check: Callable[[], str]) -> str:
    """One check's failure is a row of the table, and hides none of the others."""
    try:
        return f"ok: {check()}"
    except Exception as error:
        return f"FAILED: {type(error).__name__}: {' '.join(str(error).split())[:200]}".replace("|", "/")


def _train(folder: Path, device: torch.device, preset: str, name: str = "", **changes: Any) -> Run:
    settings = {"steps": 4, "validations": 1, "validation_pairs": 4, "device": device, "progress": False}
    return summlab.train("sample-news", preset, out=folder / (name or preset), **settings | changes)


def _flat(tensors: Iterable[torch.Tensor]) -> torch.Tensor:
    return torch.cat([tensor.flatten() for tensor in tensors])


def _error(found: torch.Tensor, expected: torch.Tensor, what: str) -> str:
    error = ((found.cpu() - expected.cpu()).norm() / expected.norm().item()).item()
    if not error <= _MOST_ERROR:
        raise AssertionError(f"{what} off by {error:.1e}")
    return f"{what} off by {error:.0e}"


def _examples() -> list[Example]:
    pairs = summlab.load_corpus("sample-news").test.head(_ARTICLES)
    sources = (tokenize(article, 120) for article in pairs["article"])
    return [
        Example(source.words, source.sentence_starts, summary_words(summary)).cut(120, 30)
        for source, summary in zip(sources, pairs["summary"], strict=True)
    ]


def _passes(model: Any) -> tuple[torch.Tensor, torch.Tensor]:
    """The loss and the gradients, without dropout. cuDNN's LSTM has a gradient only in training mode."""
    for module in model.modules():
        module.training = isinstance(module, torch.nn.RNNBase)
    loss = model(model.batch(_examples()), 1.0)["loss"]
    weights = [each for each in model.parameters() if each.requires_grad]
    return loss.detach(), _flat(torch.autograd.grad(loss, weights, materialize_grads=True))


def _compared(found: tuple, expected: tuple) -> str:
    return ", ".join(map(_error, found, expected, ("loss", "gradients")))


def _model(train: Callable[..., Run], preset: str, device: torch.device) -> str:
    trained = train(preset, batch=4)
    here: Any = trained.model("cpu")
    there: Any = trained.model(device)
    errors = _compared(_passes(there), _passes(here))
    if not here.summarizes:
        return errors
    return (
        f"{errors}; {_summaries(*(Summarizer(model, trained.settings.decoding) for model in (there, here)))}"
    )


def _shipped(name: str, device: torch.device) -> str:
    return _summaries(summlab.load(name, device=device), summlab.load(name, device="cpu"))


def _summaries(there: Any, here: Any) -> str:
    """Rounding may break a tie the other way, so one summary may differ."""
    articles = list(summlab.load_corpus("sample-news").test["article"].head(_ARTICLES))
    found = [str(there.summarize(articles[0])), *(trace.summary for trace in there.traces(articles[1:]))]
    same = sum(summary == trace.summary for summary, trace in zip(found, here.traces(articles), strict=True))
    if same < len(articles) - 1:
        raise AssertionError(f"only {same} of {len(articles)} summaries are the CPU's")
    return f"{same} of {len(articles)} the same"


def _attention(device: torch.device) -> str:
    model = summlab.load_run("news").model(device)
    kernels = model.use_kernels(build=True)
    with patch.dict(os.environ, SUMMLAB_PLAIN="1"):
        plain = _passes(summlab.load_run("news").model("cpu"))
    return f"{kernels}; {_compared(_passes(model), plain)}"


class _Interrupted(PointerGenerator):
    calls = 0

    def logged(self) -> dict[str, float]:
        self.calls += 1
        if self.calls == 5:
            signal.raise_signal(signal.SIGINT)
        return {}


def _resume(train: Callable[..., Run]) -> str:
    train = partial(train, "pointer-tiny", steps=12, coverage=False, precision="float32")
    if not train("broken", model=_Interrupted).interrupted:
        raise AssertionError("the run was not interrupted")
    runs = train("broken", model=PointerGenerator, resume=True), train("unbroken")
    found, expected = (_flat(each.model("cpu").parameters()).detach() for each in runs)
    return "the same weights" if found.equal(expected) else _error(found, expected, "weights")


def _speed(train: Callable[..., Run], quick: bool) -> str:
    """Over the run's second half, once it has warmed up."""
    history = train(
        "pointer-quick", steps=None, minutes=0.1 if quick else 0.5, growth=[], coverage=False
    ).history
    steps, minutes = (
        history[name].iloc[-1] - history[name].iloc[len(history) // 2 - 1] for name in ("step", "minutes")
    )
    return f"{steps / minutes / 60:.1f} of pointer-quick on the sample"
