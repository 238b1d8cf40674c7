"""Sliders for an ELMo model's layer weights."""

from typing import Any

from summlab.analysis.layers import remix
from summlab.summarizer import Summarizer
from summlab.trace import Trace
from summlab.views.editing import WhatIf
from summlab.views.trials import ExploredSystem


class Mixer(WhatIf):
    """The weights that result, the loss on the reference and the summary all follow the sliders."""

    def __init__(self, summarizer: Summarizer, article: str, reference: str) -> None:
        model: Any = summarizer.model
        self._learned = learned = model.logged()

        def write(text: str, reference: str | None, **moved: float) -> Trace:
            *weights, gamma = (learned | moved).values()
            mixed = Summarizer(remix(model, weights, gamma=gamma), summarizer.decoding, "your mix")
            return (mixed if moved else summarizer).summarize(text, reference).trace

        self._ranges = {name: (name, 0, 1, 0.01, 0) for name in learned}
        super().__init__({summarizer.name: ExploredSystem(write, None, learned)}, article, reference)

    def _remark(self) -> str:
        *weights, gamma = (self._settings[name] for name in self._learned)
        losses = [f"{-trace.reference_score:.2f}" for trace in self._trial.traces if trace.reference_score]
        shares = ", ".join(f"{weight / sum(weights):.2f}" for weight in weights)
        return f"Weights {shares}; gamma {gamma:.2f}; loss on the reference {' → '.join(losses) or 'unknown'}"
