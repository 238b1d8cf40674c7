"""The record of how one summary was written. Every view and every error label reads this, never a model."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import cache
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from summlab.base.errors import SummlabError
from summlab.base.files import StrPath, check_output
from summlab.base.records import read_record, stamped, write_record
from summlab.text import tokenize
from summlab.text.fragments import Overlap

VERSION = 5
Floats = NDArray[np.float32]
Fate = Literal["chosen", "kept", "pruned", "finished"]
Unit = Literal["word", "sentence"]
By = Literal["sentence", "word", "occurrences"]  # the last hides a word wherever it stands
Ending = Literal["stop", "length", "refusal"]
Spans = list[tuple[int, int]]
PIECE_PREFERRED = (
    "The model preferred the written word's own piece here; the rest of that word was less sure."
)
_PER_OUTPUT = ("p_gen", "copy_share", "log_prob", "entropy")
_ARRAYS = ("attention", "salience", "head_attention", "head_units", "head_effects", "influence", *_PER_OUTPUT)


class BeamNode(NamedTuple):
    """One word that the search tried. Nodes are in step order, so a parent comes before its children."""

    parent: int  # index of the node before it; -1 for a first word
    word: str
    score: float  # the search's score for the whole path up to here
    fate: Fate  # chosen: on the path of the summary
    parts: dict[str, float] | None = None  # they add up to the score: "model", then each feature or rule


class Usage(NamedTuple):
    """The tokens that a server counted for one summary."""

    prompt: int
    completion: int


class Part(NamedTuple):
    """One stretch of a long document, which was summarized on its own."""

    span: tuple[int, int]  # its characters in the article
    summary: str  # all that the system wrote for it
    steps: tuple[int, int]  # `output[start:end]` are the words that were kept from it
    kept: list[int]  # the positions of those words in the part's own output


class Verdict(NamedTuple):
    """How well the article supports one sentence of a summary."""

    span: tuple[int, int]  # the sentence's characters in the summary
    score: float  # from 0 to 1
    supported: bool  # whether the score reaches the judge's threshold
    evidence: list[tuple[int, int]]  # the characters of the article's sentences that it was judged against
    doubts: list[tuple[int, int]] = []  # noqa: RUF012  # the unsupported words' characters in the summary

    @classmethod
    def of(cls, *values: Any) -> "Verdict":
        """From its JSON."""
        return _reader(cls)(values)  # type: ignore[arg-type]


@dataclass(frozen=True, eq=False, repr=False)
class Trace:
    """What a system read and wrote. A field that the system lacks, or that was not asked for, is None."""

    article: str
    source: list[str]  # what was read, lower-cased: words, or whole sentences
    spans: list[tuple[int, int]]  # each source unit's characters in `article`
    output: list[str]  # lower-cased tokens, without the stop token
    summary: str  # the output as readable text, a sentence a line
    output_spans: list[tuple[int, int]]  # each output token's characters in `summary`
    system: str = ""
    unit: Unit = "word"
    truncated_at: int | None = None  # the character of `article` where reading stopped, if before the end
    hidden: list[tuple[int, int]] | None = None  # characters of `article` that were kept from the model
    reference: str | None = None
    forced: int = 0  # how many leading output tokens were given rather than chosen
    unknown: list[str] | None = None  # the source, output and reference words outside the vocabulary

    attention: Floats | None = None  # (output, source)
    salience: Floats | None = None  # (source,) the selector's belief that a word is worth copying
    p_gen: Floats | None = None  # (output,) the gate
    copy_share: Floats | None = None  # (output,) the part of the word's probability that came from copying
    log_prob: Floats | None = None  # (output,)
    entropy: Floats | None = None  # (output,) of the whole next-word distribution, in nats
    alternatives: list[list[tuple[str, float]]] | None = None  # each step's likeliest words and chances
    beam: list[BeamNode] | None = None

    # Mean log-probability per token, the stop included: comparable, so they tell search from model error.
    score: float | None = None
    reference_score: float | None = None

    support: list[Verdict] | None = None  # for each sentence of the summary, once it has been judged

    # Both (output, layers, heads, 5): the source units that each head attended to most, and how much.
    head_units: NDArray[np.int32] | None = None
    head_attention: Floats | None = None

    # Once it has been explained: how far each word's probability falls when each span is hidden.
    influence: Floats | None = None  # (output, spans); NaN for a span that was not measured
    influence_spans: list[tuple[int, int]] | None = None  # characters of `article`
    influence_by: By | None = None

    reasons: list[dict[str, str]] | None = None  # for each output word, why each likelier word lost to it
    query: str | None = None
    ending: Ending | None = None  # why the writing ended
    usage: Usage | None = None
    attended: dict[int, tuple[int, int]] | None = None  # output word: the characters it was made to attend to
    heads_off: list[tuple[int, int]] | None = None  # the (layer, head) that were silenced, from 1
    head_effects: Floats | None = None  # (layers, heads) the fall in log-probability without each head
    attention_head: tuple[int, int | None] | None = None  # the layer and head of `attention`, if chosen
    pieces: list[int] | None = None  # the ids that a model with its own tokenizer wrote, without the stop
    parts: list[Part] | None = None  # of a long document; `source` holds only those that gave a sentence

    def __post_init__(self) -> None:
        steps, units, causes = len(self.output), len(self.source), self.influence_spans or []
        heads, verdicts, parts = self.head_units, self.support or [], self.parts or []
        shapes = {"attention": (steps, units), "salience": (units,), "influence": (steps, len(causes))}
        shapes |= dict.fromkeys(_PER_OUTPUT, (steps,))
        fits = {
            name: getattr(self, name) is None or getattr(self, name).shape == shape
            for name, shape in shapes.items()
        }
        fits |= {
            "spans": len(self.spans) == units and _inside(self.spans, self.article),
            "output_spans": len(self.output_spans) == steps and _inside(self.output_spans, self.summary),
            "hidden": all(0 <= start <= end for start, end in self.hidden or []),
            "forced": 0 <= self.forced <= steps,
            "alternatives": self.alternatives is None or len(self.alternatives) == steps,
            "reasons": self.reasons is None or len(self.reasons) == steps,
            "beam tree": all(-1 <= node.parent < at for at, node in enumerate(self.beam or [])),
            "head_attention": np.shape(self.head_attention) == np.shape(heads),  # type: ignore[arg-type]
            "head_units": heads is None
            or (heads.ndim == 4 and len(heads) == steps and bool(((heads >= 0) & (heads < units)).all())),
            "head_effects": self.head_effects is None or self.head_effects.ndim == 2,
            "influence_spans": _inside(causes, self.article),
            "influence_by": (self.influence is not None) == bool(causes) == bool(self.influence_by),
            "attended": _inside(list((self.attended or {}).values()), self.article),
            "parts": all(_inside([p.span], self.article) and _inside([p.steps], self.output) for p in parts),
            "support": all(_inside([v.span, *v.doubts], self.summary) for v in verdicts)
            and all(_inside(v.evidence, self.article) for v in verdicts),
        }
        if wrong := [name for name, right in fits.items() if not right]:
            raise SummlabError(f"A trace's {wrong[0]} does not fit its words and text.")

    def __repr__(self) -> str:
        return (
            f"<Trace of {self.system!r}: {len(self.source)} source {self.unit}s, {len(self.output)} written>"
        )

    @property
    def coverage(self) -> Floats | None:
        """(output, source): the attention each source unit had received before each step."""
        return None if self.attention is None else np.cumsum(self.attention, axis=0) - self.attention

    def save(self, path: StrPath) -> None:
        target = check_output(path, stamped("trace"))
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        values |= {name: _listed(values[name]) for name in _ARRAYS if values[name] is not None}
        write_record(target, "trace", VERSION, values, indent=None)

    @classmethod
    def load(cls, path: StrPath) -> "Trace":
        record = read_record(path, "trace", VERSION)
        try:
            return cls(**{name: _restore(name, value, record) for name, value in record.items()})
        except (ValueError, TypeError) as error:
            raise SummlabError(f"{path} is a damaged trace ({error}); save it again.") from None


def overruled(trace: Trace) -> list[int]:
    """The output words that the search chose over the model's own first choice."""
    chosen = list(enumerate(trace.reasons or []))[trace.forced :]
    return [at for at, reasons in chosen if set(reasons.values()) - {PIECE_PREFERRED}]


def words_read(trace: Trace) -> tuple[list[str], Sequence[int]]:
    """The words that the system read, and the source unit that each lies in."""
    if trace.unit == "word":
        return trace.source, range(len(trace.source))
    sentences = [tokenize(trace.article[start:end]).words for start, end in trace.spans]
    units = [unit for unit, words in enumerate(sentences) for _ in words]
    return [word for words in sentences for word in words], units


def words_written(trace: Trace) -> tuple[list[str], list[int]]:
    """The words of the output, and the step that wrote each: one step may write a phrase or a sentence."""
    parts = [unit.split() or [unit] for unit in trace.output]
    return [word for part in parts for word in part], [step for step, part in enumerate(parts) for _ in part]


def origins_by_step(trace: Trace) -> list[int | None]:
    """For each step, which of the words read its first word was copied from, if any."""
    words, steps = words_written(trace)
    origins = Overlap(words, words_read(trace)[0]).origins()
    return [origins[bisect_left(steps, step)] for step in range(len(trace.output))]


def _inside(spans: Spans, text: Sequence[str]) -> bool:
    return all(0 <= start <= end <= len(text) for start, end in spans)


def _listed(array: np.ndarray) -> list:
    """JSON has no NaN, so null stands for it."""
    return np.where(np.isnan(array), None, array).tolist()  # type: ignore[call-overload]


@cache
def _reader(kind: Any) -> Callable[[Any], Any]:
    from pydantic import TypeAdapter

    return TypeAdapter(kind).validate_python


def _restore(name: str, value: Any, record: dict[str, Any]) -> Any:
    """A JSON value as its field's type."""
    try:
        if name not in _ARRAYS:
            return _reader(Trace.__annotations__[name])(value)
        array = None if value is None else np.array(value, np.int32 if name == "head_units" else np.float32)
        return (
            np.zeros((0, len(record["source"])), np.float32) if name == "attention" and value == [] else array
        )
    except (ValueError, TypeError, KeyError, OverflowError):
        raise ValueError(f"its {name!r:.30} is not valid") from None
