"""The record of how one summary was written. Every view and every error label reads this, never a model."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from typing import Any, Literal, NamedTuple, get_args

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

    @classmethod
    def of(cls, parent: Any, word: Any, score: Any, fate: Any, parts: Any = None) -> "BeamNode":
        """From its JSON."""
        amounts = None if parts is None else {name: float(amount) for name, amount in parts.items()}
        return cls(int(parent), str(word), float(score), fate, amounts)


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

    @classmethod
    def of(cls, span: Any, summary: Any, steps: Any, kept: Any) -> "Part":
        """From its JSON."""
        return cls(_spans([span])[0], str(summary), _spans([steps])[0], [int(at) for at in kept])


class Verdict(NamedTuple):
    """How well the article supports one sentence of a summary."""

    span: tuple[int, int]  # the sentence's characters in the summary
    score: float  # from 0 to 1
    supported: bool  # whether the score reaches the judge's threshold
    evidence: list[tuple[int, int]]  # the characters of the article's sentences that it was judged against
    doubts: list[tuple[int, int]] = []  # noqa: RUF012  # the unsupported words' characters in the summary

    @classmethod
    def of(cls, span: Any, score: Any, supported: Any, evidence: Any, doubts: Any = ()) -> "Verdict":
        """From its JSON."""
        return cls(_spans([span])[0], float(score), bool(supported), _spans(evidence), _spans(doubts))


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
        steps, units = len(self.output), len(self.source)
        shapes = {"attention": (steps, units), "salience": (units,)} | dict.fromkeys(_PER_OUTPUT, (steps,))
        for name, shape in shapes.items():
            if (values := getattr(self, name)) is not None and values.shape != shape:
                raise SummlabError(f"A trace's {name} has shape {values.shape}, and its words need {shape}.")
        for name, size, text in (("spans", units, self.article), ("output_spans", steps, self.summary)):
            spans = getattr(self, name)
            if len(spans) != size or not _inside(spans, text):
                raise SummlabError(f"A trace's {name} do not fit its text.")
        if (heads := self.head_units) is not None or self.head_attention is not None:
            fits = heads is not None and heads.ndim == 4 and heads.shape == np.shape(self.head_attention)  # type: ignore[arg-type]
            if heads is None or not fits or len(heads) != steps or not ((heads >= 0) & (heads < units)).all():
                raise SummlabError("A trace's heads do not fit its words.")
        if any(part is not None for part in (self.influence, self.influence_spans, self.influence_by)):
            spans = self.influence_spans or []
            inside = spans and _inside(spans, self.article)
            shaped = np.shape(self.influence) == (steps, len(spans))  # type: ignore[arg-type]
            if not (inside and shaped and self.influence_by in get_args(By)):
                raise SummlabError("A trace's influence does not fit its words and spans.")
        for name in ("alternatives", "reasons"):
            if (values := getattr(self, name)) is not None and len(values) != steps:
                raise SummlabError(f"A trace's {name} do not fit its output.")
        if self.head_effects is not None and self.head_effects.ndim != 2:
            raise SummlabError("A trace's head_effects are not a table of layers and heads.")
        if any(not -1 <= node.parent < index for index, node in enumerate(self.beam or [])):
            raise SummlabError("A trace's beam is not a tree.")
        choices = [
            (self.unit, Unit),
            (self.ending or "stop", Ending),
            *((n.fate, Fate) for n in self.beam or []),
        ]
        if any(value not in get_args(kind) for value, kind in choices):
            raise SummlabError("A trace has an unknown unit, ending or fate.")
        if not 0 <= self.forced <= steps or any(not 0 <= start <= end for start, end in self.hidden or []):
            raise SummlabError("A trace's forced count or hidden spans do not fit its text.")
        if not _inside(list((self.attended or {}).values()), self.article):
            raise SummlabError("A trace's attended spans do not fit its text.")
        for part in self.parts or []:
            if not (_inside([part.span], self.article) and _inside([part.steps], self.output)):
                raise SummlabError("A trace's parts do not fit its text.")
        for span, _, _, evidence, doubts in self.support or []:
            if not (_inside([span, *doubts], self.summary) and _inside(evidence, self.article)):
                raise SummlabError("A trace's support does not fit its text.")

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
        except (ValueError, TypeError, LookupError, OverflowError, AttributeError) as error:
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


def _spans(value: Any) -> Spans:
    return [(int(start), int(end)) for start, end in value]


# How each field is made from its JSON. The rest are text.
_READERS: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(_ARRAYS, lambda value: np.array(value, np.float32)),
    **dict.fromkeys(["spans", "output_spans", "hidden", "influence_spans", "heads_off"], _spans),
    **dict.fromkeys(["source", "output", "unknown"], lambda words: [str(word) for word in words]),
    **{"truncated_at": int, "forced": int, "score": float, "reference_score": float},
    "head_units": lambda value: np.array(value, np.int32),
    "support": lambda verdicts: [Verdict.of(*verdict) for verdict in verdicts],
    "beam": lambda nodes: [BeamNode.of(*node) for node in nodes],
    "alternatives": lambda steps: [[(str(word), float(chance)) for word, chance in step] for step in steps],
    "reasons": lambda steps: [{word: str(reason) for word, reason in step.items()} for step in steps],
    "parts": lambda parts: [Part.of(*part) for part in parts],
    "pieces": lambda ids: [int(number) for number in ids],
    "attention_head": lambda pair: (int(pair[0]), None if pair[1] is None else int(pair[1])),
    "usage": lambda counts: Usage(*map(int, counts)),
    "attended": lambda spans: dict(zip(map(int, spans), _spans(spans.values()), strict=True)),
}


def _restore(name: str, value: Any, record: dict[str, Any]) -> Any:
    """A JSON value as its field's type."""
    if value is None:
        if Trace.__dataclass_fields__[name].default is not None:
            raise ValueError(f"it has no {name}")
        return None
    restored = _READERS.get(name, str)(value)
    return restored.reshape(0, len(record["source"])) if name == "attention" and value == [] else restored
