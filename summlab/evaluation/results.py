"""What one system scored on one test set, article by article."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd
from filelock import FileLock

from summlab import views
from summlab.base.errors import SummlabError
from summlab.base.files import StrPath
from summlab.evaluation import exports, files
from summlab.evaluation.files import Setup
from summlab.evaluation.notes import ExampleNotes, Note, merged
from summlab.evaluation.traces import ExampleTraces, stored_trace
from summlab.scoring import MEASURES
from summlab.scoring.labels import analyse, slices
from summlab.scoring.metrics import EVIDENCE
from summlab.scoring.tables import ScoreTable, corpus_scores, headlines, scoring_settings, stated
from summlab.summarizer import Summary, System
from summlab.trace import Trace

if TYPE_CHECKING:
    from summlab.views.browsing import Written

_OF_REFERENCES = r"reference_length|(coverage|density|compression)(_bin)?|lost_\w+|error_truncation"
_COUNTED = {
    "hit_max_length": "cut off at max_length",
    "refusals": "refused",
    "trained_on": "also in the training data",
    "prompt_tokens": "prompt tokens",
    "completion_tokens": "completion tokens",
}


class Results:
    """Scores and error labels for every article, made by `evaluate` or `load_results`."""

    def __init__(
        self,
        rows: pd.DataFrame,
        setup: Setup,
        model: System | None = None,
        *,
        progress: bool = False,
        inputs: Sequence[StrPath] = (),
        on_save: Callable[[], None] = lambda: None,
    ) -> None:
        self.setup = setup
        self.folder: Path | None = None  # where notes are written, once the results have been saved
        self._rows, self._traces, self._progress = rows, ExampleTraces(model), progress
        self._inputs = inputs  # the files that the results were made from
        self._on_save = on_save  # discards the cached summaries

    def __len__(self) -> int:
        return len(self._rows)

    @cached_property
    def scores(self) -> ScoreTable:
        """A row for each metric: precision, recall and F1 on a 0-100 scale, or a `mean`; and intervals."""
        return stated(corpus_scores(self._rows[self.setup.columns]), self._settings())

    @property
    def counts(self) -> dict[str, int]:
        """The outputs that were cut off or refused, the articles trained on, and the tokens used, if any."""
        rows, lengths = self._rows, [self.setup.decoding.get(name) for name in ("min_length", "max_length")]
        endings = rows["ending"].value_counts() if "ending" in rows else {}
        cut = 0 if lengths[0] and lengths[0] == lengths[1] else endings.get("length", 0)  # not a fixed length
        totals = rows.filter(list(_COUNTED)[2:]).sum(numeric_only=True)
        counts = {"hit_max_length": cut, "refusals": endings.get("refusal", 0), **totals}
        return {name: int(count) for name, count in counts.items() if count}

    @property
    def examples(self) -> pd.DataFrame:
        """A row for each article: texts, scores, measures, labels and notes. Computed on first use."""
        if "note" not in self._rows:
            table = analyse(self._rows, self._progress).assign(note="", tags=[[] for _ in range(len(self))])
            if not self.setup.referenced:
                table = table.loc[:, ~table.columns.str.fullmatch(_OF_REFERENCES)]
            table = table.assign(**self._rows[list(self.setup.metrics)])  # a metric may have a measure's name
            self._rows = table[[*table.columns.drop("article"), "article"]]
        return self._rows

    def slices(self, column: str | None = None, metric: str | None = None) -> ScoreTable:
        """Count, score and interval for each bin, value, quartile or tag of a column, or each error label."""
        metric = metric or next(iter(headlines(self.setup.columns).values()))
        return stated(slices(self.examples, column, metric), self._settings())

    def summary(self, id: str) -> Summary:
        """An example decoded again, with its trace. Imported outputs and a server's have only their text."""
        return Summary(self._trace(id), (), self.setup.decoding)

    def browse(self) -> Any:
        """A widget that goes from a slice's score to its examples to one example's trace, and takes notes."""
        from summlab.views.browsing import Examples

        def trial(id: str, trace: Trace) -> Any:
            return self._traces.trial(self._row(id), self.setup, trace)

        self._refresh()
        source = Examples(lambda id: [self._trace(id)], lambda id: [self._text(id)], trial, self._typed)
        return views.browser(self.examples, source, scores=browsed(self.setup.columns))

    def annotate(self, id: str, note: str | None = None, tags: str | Iterable[str] | None = None) -> None:
        """Set an example's note, its tags, or both. Once the results are saved, each is written at once."""
        shown = self._notes[at := self._row(id).name]
        self._notes[at] = Note.of(shown.text if note is None else note, shown.tags if tags is None else tags)

    def save(self, folder: StrPath, *, overwrite: bool = False) -> Path:
        """Write a folder that `load_results` opens. Notes that are already in the folder are kept.

        Only `overwrite` replaces the results of another system, or of other articles.
        """
        folder = files.check_folder(folder, self._inputs)
        table = files.as_table(self.examples.drop(columns=["note", "tags"]), self.setup)
        with FileLock(folder / ".save.lock"):
            files.check_replaceable(folder, self._rows, self.setup, overwrite)
            self._notes.save(folder)  # first, as notes of version 1 are read by the examples beside them
            files.write_examples(folder, table)
        self.folder = folder
        self._on_save()
        return folder

    def export(self, path: StrPath, *, overwrite: bool = False) -> None:
        """Write `examples`, without the articles, as CSV or xlsx in which no cell can be a formula."""
        path = exports.check_export(path, self._inputs)
        self._refresh()
        exports.export(self.examples.drop(columns=["article", *EVIDENCE], errors="ignore"), path, overwrite)

    def __repr__(self) -> str:
        return f"{self.setup.system}\n{self._headline()!r}"

    def _repr_html_(self) -> str:
        return f"<p><b>{escape(self.setup.system)}</b></p>{self._headline()._repr_html_()}"

    def _headline(self) -> ScoreTable:
        measure = self.setup.measure
        return self.scores.filter(
            [*MEASURES, f"{measure}_low", f"{measure}_high", "mean", "mean_low", "mean_high"]
        )

    def _settings(self) -> str:
        references = self._rows["references"].map(len).max() if "references" in self._rows else 1
        counted = [f"{count:,} {_COUNTED[name]}" for name, count in self.counts.items()]
        articles = ", ".join([f"{len(self):,} article{'s' * (len(self) != 1)}", *counted])
        setup = self.setup
        scoring = scoring_settings(setup.max_bytes, references * setup.referenced, setup.metrics.values())
        return f"{articles}; {scoring}"

    @cached_property
    def _notes(self) -> ExampleNotes:
        return ExampleNotes(self.examples, self.folder)

    def _refresh(self) -> None:
        self._notes.refresh()

    def _typed(self, id: str, typed: "Written", seen: "Written") -> tuple["Written", bool]:
        """A form sends a whole note, and may not have seen what was written since it was drawn."""
        at = self._row(id).name
        self._notes[at] = merged(Note.of(*seen), Note.of(*typed), self._notes[at])
        text, tags = self._notes[at]
        return (text, list(tags)), self.folder is not None

    def _row(self, id: str) -> pd.Series:
        rows = self._rows[self._rows["id"] == str(id)]
        if rows.empty:
            raise SummlabError(f"No example has id {id!r}; take one from results.examples['id'].")
        return rows.iloc[0]

    def _trace(self, id: str) -> Trace:
        return self._traces.trace(self._row(id), self.setup)

    def _text(self, id: str) -> Trace:
        return stored_trace(self._row(id), self.setup)


def browsed(columns: Iterable[str]) -> list[str]:
    """The scores that the browser has room for."""
    return [column for metric, column in headlines(columns).items() if metric != "rougeL"]


def load_results(folder: StrPath, *, model: type | str | None = None) -> Results:
    """Results that were saved, with their notes and tags. `model` is the class, if it was your own."""
    folder = Path(folder).expanduser().resolve()
    results = Results(*files.read_examples(folder))
    results.folder, results._traces.model_class = folder, model
    results._refresh()
    return results
