"""Sliders for an ELMo model's layer weights."""

from typing import Any

import ipywidgets as widgets

from summlab.analysis.layers import remix
from summlab.summarizer import Summarizer
from summlab.views.markup import fragment
from summlab.views.payload import Payload, payloads
from summlab.views.widget import ViewerBox, button, row


class Mixer(ViewerBox):
    """The weights that result, the reference's loss and the summary all follow the sliders."""

    def __init__(self, summarizer: Summarizer, article: str, reference: str) -> None:
        super().__init__(lambda _: None)
        self._summarizer, self._texts = summarizer, (article, reference)
        self._traces = [summarizer.summarize(article, reference).trace]
        self.figures = self.message
        self._reset()

    def _reset(self) -> None:
        self.sliders = [
            widgets.FloatSlider(
                value, max=max(1, value), step=0.01, description=name, continuous_update=False
            )
            for name, value in self._summarizer.model.logged().items()
        ]
        for slider in self.sliders:
            slider.observe(self._moved, "value")
        reset = button("Reset", "Go back to the learned mix", self._reset)
        self.children = [*self.sliders, row(reset, self.message), self.viewer]
        del self._traces[1:]
        self._describe(self._summarizer)

    def _moved(self, _change: Any) -> None:
        *weights, gamma = (slider.value for slider in self.sliders)
        own: Any = self._summarizer
        with self._working():
            mixed = Summarizer(remix(own.model, weights, gamma=gamma), own.decoding, "your mix")
            self._traces[1:] = [mixed.summarize(*self._texts).trace]
            self._describe(mixed)

    def _describe(self, system: Summarizer) -> None:
        *weights, gamma = system.model.logged().values()
        learned, now = (-(trace.reference_score or 0) for trace in (self._traces[0], self._traces[-1]))
        self._say(
            f"Weights {', '.join(f'{weight:.2f}' for weight in weights)}; gamma {gamma:.2f}. "
            f"The loss on the reference is {now:.2f}; under the learned mix, {learned:.2f}."
        )
        self._show({"traces": payloads(self._traces)})

    def _without_kernel(self) -> Payload:
        return {"text/html": self.message.value + fragment(self._traces)}

    def __repr__(self) -> str:
        return f"<Mixer of {self._summarizer.name}>"
