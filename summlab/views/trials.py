"""One article under changing settings and edits: the state behind what-if, and behind a browsed example."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from summlab.text import summary_words
from summlab.trace import Spans, Trace
from summlab.views.payload import Payload, article_key, payloads

EDITS = ("prefix", "hide")


class ExploredSystem(NamedTuple):
    """A system, as the widgets see it."""

    write: Callable[..., Trace]  # of a text, a reference and settings
    explain: Callable[..., Trace]  # of a trace, a kind of span and its settings
    controls: Mapping[str, Any]  # what may be changed or asked for


@dataclass(frozen=True)
class Question:
    """Everything that decides a summary."""

    model: str
    text: str
    reference: str | None
    decoding: Mapping[str, Any]


class Answer(NamedTuple):
    question: Question
    trace: Trace


class Trial:
    """`before` is what is compared against, and `after` the latest. A change that fails alters nothing."""

    def __init__(self, subjects: Mapping[str, ExploredSystem], first: Answer | None = None) -> None:
        self.subjects, self.before, self.after = subjects, first, first
        self._asked = first and first.question  # without the edits
        self._edits: list[dict[str, Any]] = [{}]  # after each click, so that it can be undone

    def ask(self, asked: Question, **edits: Any) -> None:
        """Edits belong to one article, and so does the comparison."""
        if self.before and self.before.question.text != asked.text:
            self.reset()
        self._answer(asked, [*self._edits, self._edits[-1] | edits] if edits else self._edits)

    def reset(self) -> None:
        self.before, self._edits = None, [{}]

    def act(self, message: Payload) -> None:
        """Apply a click in the viewer, unless that was still showing another article."""
        if not (self._asked and self.after and self.before):
            return
        if message["article"] != article_key(self.after.trace.article):
            return
        action, hidden = message["action"], self.after.question.decoding.get("hide", [])
        if action == "explain":
            self._explain(self.after if message["panel"] else self.before, message["by"])
        elif action == "undo":
            self._answer(self._asked, self._edits[:-1] or [{}])
        elif action == "prefix":
            self.ask(self._asked, prefix=message["words"])
        elif action == "hide":
            self.ask(self._asked, hide=_merged([*hidden, *message["spans"]]))
        elif action == "restore":
            start, end = message["span"]
            self.ask(self._asked, hide=[span for span in hidden if span[1] <= start or end <= span[0]])

    @property
    def traces(self) -> list[Trace]:
        return [answer.trace for answer in self._answers()]

    def shown(self) -> Payload:
        answers = self._answers()
        panels = payloads(self.traces, ["Before", "After"] if len(answers) > 1 else None)
        for panel, answer in zip(panels, answers, strict=True):
            assert self.after is not None
            edits = [name for name in EDITS if name in self.subjects[self.after.question.model].controls]
            panel["can"] = edits + ["explain"] * ("explain" in self.subjects[answer.question.model].controls)
        return {"traces": panels, "undoes": len(self._edits) > 1}

    def changes(self) -> str:
        """How the two questions differ, in words."""
        if not (self.before and self.after):
            return ""
        old, new = ({"model": each.model, **each.decoding} for each, _ in (self.before, self.after))
        names = [name for name in old | new if old.get(name) != new.get(name)]
        if old["model"] != new["model"]:  # with settings of its own
            names = [name for name in names if name in ("model", *EDITS)]
        return " · ".join(
            f"{name}: {_said(name, old.get(name))} → {_said(name, new.get(name))}" for name in names
        )

    def _answers(self) -> list[Answer]:
        if not (self.before and self.after):
            return []
        return [self.before] if self.before.question == self.after.question else [self.before, self.after]

    def _answer(self, asked: Question, edits: list[dict[str, Any]]) -> None:
        controls = self.subjects[asked.model].controls
        edited = {name: value for name, value in edits[-1].items() if name in controls}
        changed = {name: value for name, value in edited.items() if value or asked.decoding.get(name)}
        decoding = {**asked.decoding, **changed}
        after = self._written(replace(asked, decoding=decoding))
        compared = replace((self.before or after).question, reference=asked.reference)
        self.before = after if compared == after.question else self._written(compared)
        self.after, self._asked, self._edits = after, asked, edits

    def _written(self, question: Question) -> Answer:
        for known in (self.before, self.after):
            if known and known.question == question:
                return known
        write = self.subjects[question.model].write
        return Answer(question, write(question.text, question.reference, **question.decoding))

    def _explain(self, answer: Answer, by: str) -> None:
        question, trace = answer
        found = Answer(question, self.subjects[question.model].explain(trace, by, **question.decoding))
        self.before, self.after = (
            found if each and each.question == question else each for each in (self.before, self.after)
        )


def _said(name: str, value: Any) -> str:
    if name not in EDITS:
        return "unset" if value is None else str(value)
    size = len(summary_words(value) if isinstance(value, str) else value or ())
    return f"{size} {'token' if name == 'prefix' else 'span'}{'s' * (size != 1)}"


def _merged(spans: Spans) -> Spans:
    merged: Spans = []
    for start, end in sorted(map(tuple, spans)):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged
