"""The trace of an example that was scored: decoded again where that is possible, or else its text."""

import logging
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import pandas as pd

import summlab
from summlab.base import server
from summlab.base.errors import SummlabError
from summlab.base.folders import bundled
from summlab.evaluation.files import Setup
from summlab.scoring.measures import text_trace
from summlab.scoring.metrics import stored_verdicts
from summlab.text.articles import main_text
from summlab.text.marks import unmarked
from summlab.trace import Trace
from summlab.views.trials import Answer, Question, Trial

if TYPE_CHECKING:
    from summlab.summarizer import System

log = logging.getLogger(__name__)


@dataclass
class ExampleTraces:
    model: "System | None" = None  # opened from the results' origin when it is first needed
    model_class: Any = None  # the user's own, to open it with

    def trace(self, row: pd.Series, setup: Setup) -> Trace:
        """A server is never asked again: it would cost money, and would write something else."""
        text = stored_trace(row, setup)
        if (setup.origin or "").startswith(server.PREFIX) or not (model := self._opened(setup.origin)):
            return text
        again = model.summarize(row["article"], text.reference, query=text.query, **setup.decoding).trace
        if row["output"] not in (again.summary, *unmarked([again.summary])):
            log.warning(
                f"Showing only the text that was scored for {row['id']}, since the model now writes "
                "another: it has changed, or rounding broke a near tie the other way."
            )
            return text
        is_judged = (again.article, again.summary) == (text.article, text.summary)
        return replace(again, support=text.support if is_judged else None)

    def trial(self, row: pd.Series, setup: Setup, trace: Trace) -> Trial | None:
        """What lets the browser edit an example and decode it again."""
        if self.model is None or trace.log_prob is None:
            return None
        decoding = setup.decoding | ({"query": trace.query} if trace.query else {})
        question = Question(trace.system, row["article"], trace.reference, decoding)
        subject = self.model._subject(setup.judge if trace.support else None)
        return Trial({trace.system: subject}, Answer(question, trace))

    def _opened(self, origin: str | None) -> "System | None":
        if self.model is None and origin is not None:
            folder = bundled("data") / "models" / origin  # a user's run has its whole path as its origin
            try:
                self.model = summlab.load(folder if folder.is_dir() else origin, model=self.model_class)
            except SummlabError as error:
                log.warning(f"Showing only the text, since the model cannot be opened: {error}")
        return self.model


def stored_trace(row: pd.Series, setup: Setup) -> Trace:
    trace = text_trace(main_text(row["article"]), row["output"], row["reference"] or None, setup.system)
    texts = {name: row[name] for name in ("query", "ending") if isinstance(row.get(name), str) and row[name]}
    return replace(trace, support=stored_verdicts(row, setup.metrics), **texts)
