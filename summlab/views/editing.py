"""What if: decode again with other settings, and see the result beside the first."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from html import escape
from typing import Any

import ipywidgets as widgets

from summlab.base.errors import SummlabError
from summlab.scoring.words import content_words
from summlab.text import tokenize
from summlab.trace import Trace
from summlab.views.markup import fragment
from summlab.views.payload import Payload
from summlab.views.trials import EDITS, ExploredSystem, Question, Trial
from summlab.views.widget import Viewer, ViewerBox

# setting: label, lowest, highest, step, and where the slider rests while the setting is unset
_SLIDERS = {
    "beam": ("Beam size", 1, 16, 1, 1),
    "block_ngrams": ("Block n-grams", 0, 6, 1, 0),
    "min_length": ("Min {counts}", 0, 120, 1, 0),
    "max_length": ("Max {counts}", 1, 200, 1, 200),
    "temperature": ("Temperature", 0, 2, 0.05, 1),
    "top_p": ("top_p", 0.05, 1, 0.05, 1),
    "seed": ("Seed", 0, 20, 1, 0),
    "p_gen": ("Force p_gen", 0, 1, 0.05, 0.5),
}
_TEXTS = {"query": "Query", "prompt": "Prompt", "system": "System prompt"}
_MOST_SENTENCES = 12
_STILL_FITS = 0.6  # of a reference's words that the last article had, which an edited one has too
_ROW = {"flex_flow": "row wrap", "align_items": "center"}
_STYLE = {"description_width": "9.5em"}


class WhatIf(ViewerBox):
    """The explorer with the controls that each system takes.

    The controls always stand as they did for the latest summary, so a refused change springs back.
    """

    _ranges: Mapping[str, tuple] = _SLIDERS

    def __init__(
        self, subjects: Mapping[str, ExploredSystem], text: str, reference: str | None = None, query: str = ""
    ) -> None:
        super().__init__()
        self._first = Question(next(iter(subjects)), text, reference, {"query": query} if query else {})
        self._trial, self._adjusting = Trial(subjects), False
        self.viewer = Viewer(lambda message: self._try(lambda: self._trial.act(message)))
        self.message = widgets.HTML().add_class("tex2jax_ignore").add_class("mathjax_ignore")
        self.article = _text_box(text, placeholder="Paste any article", share=2, rows=4)
        self.reference = _text_box(reference, placeholder="A reference summary (optional)", rows=4)
        self.model = widgets.Dropdown(options=list(subjects), description="Model", style=_STYLE)
        self.texts = {name: _text_box("", description=label, style=_STYLE) for name, label in _TEXTS.items()}
        self.sliders = {
            name: (widgets.IntSlider if step == 1 else widgets.FloatSlider)(
                min=low, max=high, step=step, continuous_update=False, style=_STYLE
            )
            for name, (_, low, high, step, _) in self._ranges.items()
        }
        buttons = [
            _button("Summarize", "Summarize the text above", self._pasted, "primary"),
            _button("Keep as before", "Compare with this result", lambda: self._ask(self._asked, False)),
            _button("Reset", "Go back to the model's own settings", lambda: self._ask(self._plain(), False)),
            self.message,
        ]
        rows = [self.article, self.reference], self.texts.values(), [self.model, *self.sliders.values()]
        self.children = [*(widgets.HBox([*row], layout=_ROW) for row in (*rows, buttons)), self.viewer]
        self._ask(self._first)
        for name, control in (self.sliders | self.texts).items():
            control.observe(lambda change, name=name: self._set(name, change.new), "value")
        for box in (self.article, self.reference):
            box.observe(lambda _: self._pasted(), "value")
        self.model.observe(lambda _: self._ask(self._plain(*EDITS)), "value")

    @property
    def before(self) -> Trace | None:
        """The trace that is compared against."""
        return next(iter(self._trial.traces), None)

    @property
    def after(self) -> Trace | None:
        """The latest trace."""
        return next(reversed(self._trial.traces), None)

    @property
    def _asked(self) -> Question:
        return self._trial.answers[-1].question if self._trial.answers else self._first

    @property
    def _settings(self) -> dict[str, Any]:
        return {**self._trial.subjects[self._asked.model].controls, **self._asked.decoding}

    def _without_kernel(self) -> Payload:
        traces = self._trial.traces
        html = fragment(traces, ["Before", "After"] * (len(traces) > 1)) if traces else self.message.value
        return {"text/plain": "\n\n".join(trace.summary for trace in traces), "text/html": html}

    def _plain(self, *edits: str) -> Question:
        """The chosen model with its own settings, keeping the query and those of `edits` that it takes."""
        kept = {"query", *edits} & self._trial.subjects[self.model.value].controls.keys()
        decoding = {name: value for name, value in self._asked.decoding.items() if name in kept}
        return replace(self._asked, model=self.model.value, decoding=decoding)

    def _pasted(self) -> None:
        """Edits belong to one article. A reference stays with an edited article, but not with a new one."""
        asked, text, reference = self._asked, self.article.value, self.reference.value
        if text != asked.text:
            wanted, had, has = (set(tokenize(each).words) for each in (reference, asked.text, text))
            fits = len(content_words(wanted & has)) >= _STILL_FITS * len(content_words(wanted & had))
            asked, reference = asked.edited(prefix=(), hide=(), attend=()), reference if fits else ""
        self._ask(replace(asked, text=text, reference=reference or None))

    def _set(self, name: str, value: Any) -> None:
        """A length that is moved past the other one carries it along."""
        changes, settings = {name: value}, self._settings
        for mover, other, limit in (("min_length", "max_length", max), ("max_length", "min_length", min)):
            if name == mover and settings.get(other) is not None:
                changes[other] = limit(value, settings[other])
        defaults = self._trial.subjects[self._asked.model].controls
        decoding = {**self._asked.decoding, **changes}
        changed = {key: each for key, each in decoding.items() if each != defaults.get(key)}
        self._ask(replace(self._asked, decoding=changed))

    def _ask(self, question: Question, compare: bool = True) -> None:
        self._try(lambda: self._trial.ask(question, compare))

    def _try(self, change: Callable[[], None]) -> None:
        if self._adjusting:
            return
        self._say("Working…")
        texts = {}  # a text that is refused stays in its box, to be mended
        try:
            change()
            self._show(self._trial.shown())
            self._say(" · ".join(filter(None, [self._trial.changes(), self._remark()])))
            texts = {self.article: self._asked.text, self.reference: self._asked.reference}
            texts |= {box: self._settings.get(name) for name, box in self.texts.items()}
        except SummlabError as error:
            self._say(str(error), alarm=True)
        except BaseException:
            self._say("The model stopped with an error; Jupyter's log console has it.", alarm=True)
            raise
        finally:
            self._place_controls(texts)

    def _say(self, text: str, alarm: bool = False) -> None:
        role, colour = ("alert", "var(--jp-error-color1, #d32f2f)") if alarm else ("status", "inherit")
        self.message.value = f'<div role="{role}" style="line-height:1.4;color:{colour}">{escape(text)}</div>'

    def _place_controls(self, texts: Mapping[widgets.Textarea, str | None]) -> None:
        self._adjusting = True
        for box, text in texts.items():
            box.value = text or ""
        settings, self.model.value = self._settings, self._asked.model
        counts = settings.get("counts", "tokens")
        for name, slider in self.sliders.items():
            (label, _, most, _, resting), value = self._ranges[name], settings.get(name)
            slider.description = label.format(counts=counts) + " (unset)" * (value is None)
            slider.max = max(min(most, _MOST_SENTENCES) if counts == "sentences" else most, value or 0)
            slider.value = resting if value is None else value
        for name, control in (self.sliders | self.texts).items():
            control.layout.display = None if name in settings else "none"
        self._adjusting = False

    def _remark(self) -> str:
        least, written = self._settings.get("min_length") or 0, len(self._trial.traces[-1].output)
        if self._settings.get("counts") != "tokens" or written >= least:
            return ""
        return f"Only {written} tokens, not the minimum of {least}: the article has little to copy."


def _text_box(text: str | None, share: int = 1, **options: Any) -> widgets.Textarea:
    layout = {"flex": f"{share} 1 15em", "width": "auto"}
    return widgets.Textarea(text or "", continuous_update=False, layout=layout, **options)


def _button(label: str, tip: str, press: Callable[[], object], style: str = "") -> widgets.Button:
    button = widgets.Button(description=label, tooltip=tip, button_style=style, layout={"width": "auto"})
    button.on_click(lambda _: press())
    return button
