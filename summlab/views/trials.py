"""One article under changing settings and edits: the state behind what-if, and behind a browsed example."""

from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from summlab.text import summary_words
from summlab.trace import Trace
from summlab.views.payload import Payload, article_key, payloads

# The settings that a click changes, with what each one counts.
EDITS = {"prefix": "forced words", "hide": "hidden spans", "attend": "moved words", "heads_off": "heads off"}
_UNDO_STEPS = 100
_MEASURED_FIRST = {"sentence": 6, "word": 24, "occurrences": 24}  # each span costs a Transformer a whole pass


class ExploredSystem(NamedTuple):
    """A system, as the widgets see it."""

    write: Callable[..., Trace]  # of a text, a reference and settings
    explain: Callable[..., Trace] | None  # of a trace, a kind of span and its settings
    controls: Mapping[str, Any]  # what may be changed or asked for, with each setting's default


@dataclass(frozen=True)
class Question:
    """Everything that decides a summary."""

    model: str
    text: str
    reference: str | None
    decoding: Mapping[str, Any]

    def edited(self, **edits: Any) -> "Question":
        """An empty edit is left out, so that taking an edit back gives the first question again."""
        settings = {**self.decoding, **edits}
        return replace(self, decoding={k: v for k, v in settings.items() if v or k not in EDITS})


class Answer(NamedTuple):
    question: Question
    trace: Trace


class Trial:
    """Every change can be undone, and a change that fails alters nothing."""

    def __init__(self, subjects: Mapping[str, ExploredSystem], first: Answer | None = None) -> None:
        self.subjects = subjects
        # The answer to compare with, then the latest if it differs.
        self.answers = [Answer(first.question.edited(), first.trace)] if first else []
        self.earlier = deque[list[Answer]](maxlen=_UNDO_STEPS)

    def ask(self, question: Question, compare: bool = True) -> None:
        """Summaries are compared only within one article, and against one reference."""
        questions = [question]
        if compare and self.answers and self.answers[0].question.text == question.text:
            first = replace(self.answers[0].question, reference=question.reference)
            questions = [question] if first == question else [first, question]
        if questions != [answer.question for answer in self.answers]:
            answers = [*map(self._answer, questions)]
            self.earlier.extend([self.answers] if self.answers else [])
            self.answers = answers

    def act(self, message: Payload) -> None:
        """Apply a click in the viewer, unless that was still showing another article."""
        action, (question, trace) = message["action"], self.answers[-1]
        clicked = self.answers[-1 if message.get("panel") else 0]
        hidden = question.decoding.get("hide", [])
        if message["article"] != article_key(trace.article):
            return
        if action == "undo":
            self.answers = self.earlier.pop() if self.earlier else self.answers
        elif action == "explain":
            self._explain(clicked, message["by"], message.get("spans"))
        elif action in ("prefix", "attend"):
            words, attended = message["words"], clicked.trace.attended or {}
            attend = {step: span for step, span in attended.items() if step < len(words)}
            attend |= {len(words): tuple(message["span"])} if action == "attend" else {}
            self.ask(question.edited(prefix=words, attend=attend))
        elif action == "heads_off":
            heads, head = {*(trace.heads_off or [])}, {tuple(message["head"])}
            self.ask(question.edited(heads_off=sorted(heads | head if message["off"] else heads - head)))
        elif action == "hide":
            self.ask(question.edited(hide=sorted({*map(tuple, [*hidden, *message["spans"]])})))
        elif action == "restore":
            start, end = message["span"]
            self.ask(question.edited(hide=[span for span in hidden if span[1] <= start or end <= span[0]]))

    @property
    def traces(self) -> list[Trace]:
        return [answer.trace for answer in self.answers]

    def shown(self) -> Payload:
        """Edits apply to the latest summary's system, and `explain` to each summary's own."""
        panels = payloads(self.traces, ["Before", "After"] if len(self.answers) > 1 else None)
        edits = EDITS.keys() & self.subjects[self.answers[-1].question.model].controls.keys()
        for panel, (question, trace) in zip(panels, self.answers, strict=True):
            own = self.subjects[question.model].controls
            can = (edits - {"prefix", "attend"} if trace.parts else edits) | own.keys() & {"explain"}
            panel |= {"can": sorted(can), "in_pieces": own.get("counts") == "pieces"}
        return {"traces": panels, "undoes": bool(self.earlier)}

    def changes(self) -> str:
        """How the two questions differ, in words."""
        last = self.earlier[-1][-1].question if self.earlier else None
        if last and last.text != self.answers[-1].question.text and EDITS.keys() & last.decoding.keys():
            return "The edits were for the earlier text; Undo brings them back."
        old, new = (
            {"model": each.model, **self.subjects[each.model].controls, **each.decoding}
            for each, _ in (self.answers[0], self.answers[-1])
        )
        names = old | new if old["model"] == new["model"] else ["model", *EDITS]  # each has its own settings
        said = {EDITS.get(name, name): [_said(name, each.get(name)) for each in (old, new)] for name in names}
        return " · ".join(f"{name}: {was} → {now}" for name, (was, now) in said.items() if was != now)

    def _answer(self, question: Question) -> Answer:
        for known in self.answers:
            if known.question == question:
                return known
        write = self.subjects[question.model].write
        return Answer(question, write(question.text, question.reference, **question.decoding))

    def _explain(self, answer: Answer, by: str, spans: list[int] | None) -> None:
        subject = self.subjects[answer.question.model]
        options: dict[str, Any] = {"spans": spans} if spans else {}
        if not spans and by in _MEASURED_FIRST and subject.controls.get("counts") == "pieces":
            options["top"] = _MEASURED_FIRST[by]
        if subject.explain:
            trace = subject.explain(answer.trace, by, **options, **answer.question.decoding)
            self.answers = [Answer(each.question, trace) if each is answer else each for each in self.answers]


def _said(name: str, value: Any) -> str:
    if name in EDITS:
        return str(len(summary_words(value) if isinstance(value, str) else value or ()))
    return "unset" if value is None else f"{value:.3g}" if isinstance(value, float) else str(value) or "none"
