"""What if: decode again with other settings, and see the result beside the first."""

import re
from collections.abc import Callable, Mapping
from html import escape

import ipywidgets as widgets

from summlab.base.errors import SummlabError
from summlab.scoring.words import content_words
from summlab.text import summary_words
from summlab.trace import Trace
from summlab.views.markup import fragment
from summlab.views.payload import Payload
from summlab.views.trials import ExploredSystem, Question, Trial
from summlab.views.widget import Viewer, ViewerBox

# setting: label, lowest, highest
_SLIDERS = {
    "beam": ("Beam", 1, 16),
    "min_length": ("Min {counts}", 0, 120),
    "max_length": ("Max {counts}", 1, 200),
    "block_ngrams": ("Block n-grams", 0, 6),
}
_MOST_SENTENCES = 12
_STILL_FITS = 0.6  # of a reference's words that the last article had, which an edited one has too
_STYLE = {"description_width": "7.5em"}
_ROW = {"flex_flow": "row wrap", "align_items": "center"}


def what_if(subjects: Mapping[str, ExploredSystem], text: str, reference: str | None = None) -> "WhatIf":
    """The explorer with the controls that each system takes."""
    if not subjects:
        raise SummlabError("what_if has no model to run; give at least one.")
    return WhatIf(subjects, text, reference)


class WhatIf(ViewerBox):
    """`before` is the trace that is compared against, and `after` the latest one."""

    def __init__(self, subjects: Mapping[str, ExploredSystem], text: str, reference: str | None) -> None:
        super().__init__()
        self._trial, self._adjusting = Trial(subjects), False
        self.article = _text_box(text, "Paste any article", share=2)
        self.reference = _text_box(reference or "", "A reference summary, if there is one", share=1)
        self.model = widgets.Dropdown(options=list(subjects), description="Model", style=_STYLE)
        self.sliders = {
            name: widgets.IntSlider(min=low, max=high, continuous_update=False, style=_STYLE)
            for name, (_, low, high) in _SLIDERS.items()
        }
        self.force = widgets.Checkbox(description="Force p_gen", indent=False, layout={"width": "8em"})
        self.p_gen = widgets.FloatSlider(1, min=0, max=1, step=0.05, continuous_update=False)
        self.p_gen.layout.width = "15em"
        self.message = widgets.HTML().add_class("tex2jax_ignore").add_class("mathjax_ignore")
        self.viewer = Viewer(lambda message: self._try(lambda: self._trial.act(message)))
        self.follow = _button("Follow reference", "Make the summary begin with the reference", self._follow)
        buttons = [
            _button("Summarize", "Summarize the text above", self._refresh, "primary"),
            self.follow,
            _button("Keep as before", "Compare further changes with this result", self._keep),
            _button("Reset", "Go back to the model's own settings", self._reset),
        ]
        self.gate = widgets.HBox([self.force, self.p_gen], layout={"margin": "0 0 0 1.5em"})
        self.children = [
            widgets.HBox([self.article, self.reference]),
            widgets.HBox([self.model, self.sliders["beam"], self.sliders["block_ngrams"]], layout=_ROW),
            widgets.HBox([self.sliders["min_length"], self.sliders["max_length"], self.gate], layout=_ROW),
            widgets.HBox([*buttons, self.message], layout=_ROW),
            self.viewer,
        ]
        self._reset()
        for control in (self.reference, self.force, self.p_gen, *self.sliders.values()):
            control.observe(lambda change: self._changed(change.owner), "value")
        self.article.observe(lambda change: self._pasted(change.old, change.new), "value")
        self.model.observe(lambda _: self._take_defaults(), "value")

    @property
    def before(self) -> Trace | None:
        return self._trial.before.trace if self._trial.before else None

    @property
    def after(self) -> Trace | None:
        return self._trial.after.trace if self._trial.after else None

    @property
    def _controls(self) -> Mapping:
        return self._trial.subjects[self.model.value].controls

    def _without_kernel(self) -> Payload:
        traces = self._trial.traces
        html = fragment(traces) if traces else self.message.value
        return {"text/plain": "\n\n".join(trace.summary for trace in traces), "text/html": html}

    def __repr__(self) -> str:
        return f"<WhatIf of {', '.join(self._trial.subjects)}>"

    def _pasted(self, old: str, new: str) -> None:
        """A reference stays with an article that was edited, and goes with one that was replaced."""
        wanted, had, has = (
            set(re.findall(r"\w+", text.lower())) for text in (self.reference.value, old, new)
        )
        if len(content_words(wanted & has)) < _STILL_FITS * len(content_words(wanted & had)):
            self._adjusting = True
            self.reference.value = ""
            self._adjusting = False
        self._refresh()

    def _changed(self, control: widgets.Widget) -> None:
        """A length that is moved past the other one carries it along."""
        low, high = self.sliders["min_length"], self.sliders["max_length"]
        if control in (low, high) and low.value > high.value and not self._adjusting:
            self._set(high if control is low else low, control.value)
        self._refresh()

    def _set(self, slider: widgets.IntSlider, value: int) -> None:
        """Move a slider without decoding."""
        self._adjusting = True
        slider.max = max(slider.max, value)
        slider.value = value
        self._adjusting = False

    def _follow(self) -> None:
        if not (words := summary_words(self.reference.value)):
            return self._say("There is no reference to follow; paste one beside the article.", alarm=True)
        longest = self.sliders["max_length"]
        in_pieces = self._controls["counts"] == "pieces"  # of which few are under two characters
        self._set(
            longest, max(longest.value, len(self.reference.value) // 2 + 8 if in_pieces else len(words))
        )
        self._try(lambda: self._trial.ask(self._question(), prefix=self.reference.value))

    def _keep(self) -> None:
        self._trial.before = self._trial.after
        self._refresh()

    def _reset(self) -> None:
        self._trial.reset()
        self._take_defaults()

    def _take_defaults(self) -> None:
        controls, counts = self._controls, self._controls.get("counts")
        self._adjusting = True
        for name, slider in self.sliders.items():
            label, _, most = _SLIDERS[name]
            slider.description = label.format(counts=counts)
            slider.max = max(
                min(most, _MOST_SENTENCES) if counts == "sentences" else most, controls.get(name, 0)
            )
            slider.value = controls.get(name, slider.min)
        for name, control in (self.sliders | {"p_gen": self.gate, "prefix": self.follow}).items():
            control.layout.display = None if name in controls else "none"
        self.force.value = False
        self._adjusting = False
        self._refresh()

    def _question(self) -> Question:
        decoding = {name: slider.value for name, slider in self.sliders.items() if name in self._controls}
        if self.force.value:
            decoding["p_gen"] = self.p_gen.value
        return Question(self.model.value, self.article.value, self.reference.value or None, decoding)

    def _refresh(self) -> None:
        """Decode with the controls as they stand."""
        if not self._adjusting:
            self.p_gen.disabled = not self.force.value
            self._try(lambda: self._trial.ask(self._question()))

    def _try(self, change: Callable[[], None]) -> None:
        self._say("Working…")
        try:
            change()
        except SummlabError as error:
            return self._say(str(error), alarm=True)
        except BaseException:
            self._say("The model stopped with an error; Jupyter's log console has it.", alarm=True)
            raise
        self._show(self._trial.shown())
        self._say(" · ".join(filter(None, [self._trial.changes(), self._shortfall()])))

    def _shortfall(self) -> str:
        least, written = self.sliders["min_length"].value, len(self.after.output) if self.after else 0
        if self._controls.get("counts") != "tokens" or written >= least:
            return ""
        return f"Only {written} tokens: the minimum of {least} gives way to an article with little to copy."

    def _say(self, text: str, alarm: bool = False) -> None:
        colour = "var(--jp-error-color1, #d32f2f)" if alarm else "inherit"
        role = "alert" if alarm else "status"
        self.message.value = (
            f'<span role="{role}" style="margin-left:1em;color:{colour}">{escape(text)}</span>'
        )


def _text_box(text: str, hint: str, share: int) -> widgets.Textarea:
    layout = {"flex": f"{share} 1 0", "width": "auto"}
    return widgets.Textarea(text, placeholder=hint, rows=4, continuous_update=False, layout=layout)


def _button(label: str, tip: str, press: Callable[[], object], style: str = "") -> widgets.Button:
    button = widgets.Button(description=label, tooltip=tip, button_style=style, layout={"width": "auto"})
    button.on_click(lambda _: press())
    return button
