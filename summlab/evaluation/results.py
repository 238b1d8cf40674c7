"""What one system scored on one test set, article by article."""

import logging
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

import summlab
from summlab import views
from summlab.base.errors import SummlabError
from summlab.base.files import StrPath
from summlab.evaluation import files
from summlab.evaluation.notes import Note, merged, note_keys, read_notes, update_notes
from summlab.scoring import COLUMNS, MEASURES
from summlab.scoring.labels import analyse
from summlab.scoring.measures import text_trace
from summlab.scoring.metrics import EVIDENCE, stored_verdicts
from summlab.scoring.slices import slices
from summlab.scoring.tables import ScoreTable, corpus_scores, headlines, scoring_settings, stated
from summlab.text.articles import main_text
from summlab.text.marks import unmarked
from summlab.trace import Trace
from summlab.views.trials import Answer, Question, Trial

if TYPE_CHECKING:
    from summlab.summarizer import Summarizer, Summary
    from summlab.views.browsing import Written

log = logging.getLogger(__name__)
_OF_REFERENCES = r"reference_length|(coverage|density|compression)(_bin)?|lost_\w+|error_truncation"


@dataclass(frozen=True)
class Setup:
    """Who wrote the outputs, and how they were decoded and scored."""

    system: str
    max_bytes: int | None = None
    origin: str | None = None  # what `summlab.load` opens the model by; imported outputs have none
    decoding: dict[str, Any] = field(default_factory=dict)
    metrics: dict[str, str] = field(default_factory=dict)  # each score column beyond ROUGE's, with its method
    referenced: bool = True  # whether there were references, and so ROUGE
    recipe: str | None = None  # a digest of the run but for its seed
    job: str | None = None  # a digest of the weights, settings, texts and metrics, where they decide all

    @property
    def measure(self) -> str:
        """Recall is what is compared under a byte limit, as in DUC, and F1 otherwise."""
        return "f1" if self.max_bytes is None else "recall"

    @property
    def is_baseline(self) -> bool:
        """Whether nothing was trained, so that there is no seed to vary."""
        return self.recipe is None and bool(
            re.fullmatch(r"(lead|first|random|textrank|oracle)(-\d+)?", self.origin or "")
        )

    def agrees(self, other: "Setup", column: str) -> bool:
        """Whether the other has this score of ours, by the same method."""
        return column in other.columns and self.metrics.get(column) == other.metrics.get(column)

    @property
    def columns(self) -> list[str]:
        """Those that hold scores."""
        return [*(COLUMNS if self.referenced else ()), *self.metrics]


class Results:
    """Scores and error labels for every article, made by `evaluate` or `load_results`."""

    def __init__(
        self,
        rows: pd.DataFrame,
        setup: Setup,
        model: "Summarizer | None" = None,
        *,
        progress: bool = False,
        inputs: Sequence[StrPath] = (),
    ) -> None:
        self.setup = setup
        self.folder: Path | None = None  # where notes are written, once the results have been saved
        self._rows, self._model, self._progress = rows, model, progress
        self._kind: Any = None  # the user's class, for opening the model later
        self._inputs = inputs  # the files that the results were made from
        self._seen: dict[str, Note] = {}  # what the folder held for each row when the row was last updated

    def __len__(self) -> int:
        return len(self._rows)

    @cached_property
    def scores(self) -> ScoreTable:
        """A row for each metric: precision, recall and F1 on a 0-100 scale, or a `mean`; and intervals."""
        return stated(corpus_scores(self._rows[self.setup.columns]), self._settings())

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

    def summary(self, id: str) -> "Summary":
        """An example's summary with its full trace, decoded again. Imported outputs have only their text."""
        from summlab.summarizer import Summary

        return Summary(self._trace(id), (), self.setup.decoding)

    def browse(self) -> Any:
        """A widget that goes from a slice's score to its examples to one example's trace, and takes notes."""
        from summlab.views.browsing import Examples

        self._refresh()
        source = Examples(lambda id: [self._trace(id)], lambda id: [self._text(id)], self._trial, self._typed)
        return views.browser(self.examples, source, scores=browsed(self.setup.columns))

    def annotate(self, id: str, note: str | None = None, tags: str | Iterable[str] | None = None) -> None:
        """Set an example's note, its tags, or both. Once the results are saved, each is written at once."""
        shown = self._note(id)
        self._change(id, Note.of(shown.text if note is None else note, shown.tags if tags is None else tags))

    def save(self, folder: StrPath) -> Path:
        """Write a folder that `load_results` opens. Notes that are already in the folder are kept."""
        folder = files.check_folder(folder, self._inputs)
        with suppress(SummlabError):  # a damaged folder must not stop its notes from being saved elsewhere
            self._refresh()
        table = files.as_table(self.examples.drop(columns=["note", "tags"]), asdict(self.setup))
        # Notes go first, as those of version 1 are read by the examples that are about to be replaced.
        self._seen = update_notes(folder, self._notes(), self._seen if folder == self.folder else {})
        files.write_examples(folder, table)
        self.folder = folder
        self._show(self._seen)
        return folder

    def export(self, path: StrPath) -> None:
        """Write `examples`, without the articles, as CSV or xlsx in which no cell can be a formula."""
        path = files.check_export(path, self._inputs)
        self._refresh()
        files.export(self.examples.drop(columns=["article", *EVIDENCE], errors="ignore"), path)

    def shares_articles(self, other: "Results") -> bool:
        """Whether both are of the very same articles and references, in any order."""
        ours, theirs = (
            dict(
                zip(
                    rows["id"],
                    zip(unmarked(list(rows["article"])), rows["reference"], strict=True),
                    strict=True,
                )
            )
            for rows in (self._rows, other._rows)
        )
        return ours == theirs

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
        articles = f"{len(self):,} article{'s' * (len(self) != 1)}"
        setup = self.setup
        scoring = scoring_settings(setup.max_bytes, references * setup.referenced, setup.metrics.values())
        return f"{articles}; {scoring}"

    @cached_property
    def _keys(self) -> pd.Series:
        return pd.Series(note_keys(self._rows), self._rows.index)

    def _notes(self) -> dict[str, Note]:
        examples = self.examples
        return dict(zip(self._keys, map(Note.of, examples["note"], examples["tags"]), strict=True))

    def _note(self, id: str) -> Note:
        return Note.of(*self.examples.loc[self._row(id).name, ["note", "tags"]])

    def _show(self, notes: dict[str, Note]) -> None:
        found = [notes.get(key, Note()) for key in self._keys]
        self._rows["note"] = [note.text for note in found]
        self._rows["tags"] = [list(note.tags) for note in found]

    def _refresh(self) -> None:
        """Take in what others have written to the folder, keeping edits that were made in the table."""
        if self.folder is not None:
            seen, stored, blank = self._seen, self._seen | read_notes(self.folder), Note()
            notes = self._notes().items()
            self._show(
                {key: merged(seen.get(key, blank), note, stored.get(key, blank)) for key, note in notes}
            )
            self._seen = stored

    def _change(self, id: str, note: Note) -> None:
        examples, key = self.examples, self._keys[at := self._row(id).name]
        if self.folder is not None:
            note = self._seen[key] = update_notes(self.folder, {key: note}, self._seen).get(key, note)
        elif not (examples["note"].any() or examples["tags"].map(len).any()):
            log.warning(
                "These results are not saved, so notes are only in memory; call results.save(folder)."
            )
        examples.at[at, "note"], examples.at[at, "tags"] = note.text, list(note.tags)

    def _typed(self, id: str, typed: "Written", seen: "Written") -> tuple["Written", bool]:
        """A form sends a whole note, and may not have seen what was written since it was drawn."""
        self._change(id, merged(Note.of(*seen), Note.of(*typed), self._note(id)))
        text, tags = self._note(id)
        return (text, list(tags)), self.folder is not None

    def _row(self, id: str) -> pd.Series:
        rows = self._rows[self._rows["id"] == str(id)]
        if rows.empty:
            raise SummlabError(f"No example has id {id!r}; take one from results.examples['id'].")
        return rows.iloc[0]

    def _trace(self, id: str) -> Trace:
        row = self._row(id)
        if self._model is None and self.setup.origin is not None:
            try:
                self._model = summlab.load(self.setup.origin, model=self._kind)
            except SummlabError as error:
                log.warning(f"Showing only the text, since the model cannot be opened: {error}")
        text = self._text(id)
        if self._model is None:
            return text
        again = self._model.summarize(row["article"], text.reference, **self.setup.decoding).trace
        if row["output"] not in (again.summary, *unmarked([again.summary])):
            log.warning(
                f"Showing only the text that was scored for {row['id']}, since the model now writes "
                "another: it has changed, or rounding broke a near tie the other way."
            )
            return text
        is_judged = (again.article, again.summary) == (text.article, text.summary)
        return replace(again, support=text.support if is_judged else None)

    def _text(self, id: str) -> Trace:
        row = self._row(id)
        trace = text_trace(
            main_text(row["article"]), row["output"], row["reference"] or None, self.setup.system
        )
        return replace(trace, support=stored_verdicts(row, self.setup.metrics))

    def _trial(self, id: str, trace: Trace) -> Trial | None:
        if self._model is None or trace.log_prob is None:
            return None
        question = Question(trace.system, self._row(id)["article"], trace.reference, self.setup.decoding)
        return Trial({trace.system: self._model._subject()}, Answer(question, trace))


def browsed(columns: Iterable[str]) -> list[str]:
    """The scores that the browser has room for."""
    return [column for metric, column in headlines(columns).items() if metric != "rougeL"]


def load_results(folder: StrPath, *, model: type | str | None = None) -> Results:
    """Results that were saved, with their notes and tags. `model` is the class, if it was your own."""
    folder = Path(folder).expanduser().resolve()
    rows, setup = files.read_examples(folder)
    try:
        results = Results(rows, Setup(**setup))
    except TypeError as error:
        raise SummlabError(f"The results in {folder} are damaged ({error}); evaluate again.") from None
    if missing := {"id", "article", "output", "reference", *results.setup.columns}.difference(rows.columns):
        raise SummlabError(f"The results in {folder} lack the column {min(missing)}; evaluate again.")
    if "references" in rows:
        rows["references"] = rows["references"].map(list)
    results.folder, results._seen, results._kind = folder, read_notes(folder), model
    results._show(results._seen)
    return results
