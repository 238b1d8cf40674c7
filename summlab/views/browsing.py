"""From a slice's score, to its sorted examples, to one example's trace."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import chain, zip_longest
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from summlab.base.errors import SummlabError
from summlab.base.notebook import in_report
from summlab.scoring import bootstrap
from summlab.scoring.labels import LABELS
from summlab.trace import Trace
from summlab.views.markup import embed
from summlab.views.payload import Payload, clipped, number, payloads
from summlab.views.static import HINT, section
from summlab.views.trials import Trial
from summlab.views.widget import Viewer, ViewerBox

SCORES = {"rouge1_f1": "R-1", "rouge2_f1": "R-2", "rougeLsum_f1": "R-Lsum"}
PAGE = 25
# What a still carries, with no kernel to ask for more. Examples past that many have only their texts.
STILL_ROWS = 6
REPORT_TRACES = 12
_OUTPUT_CHARACTERS = 600
Written = tuple[str, list[str]]  # a note and its tags


class Examples(NamedTuple):
    """What a browser may ask about an example, by its id."""

    traces: Callable[[str], list[Trace]]
    texts: Callable[[str], list[Trace]]  # the same without running a model
    trial: Callable[[str, Trace], Trial | None] = lambda _id, _trace: None  # if a model can write it again
    # Takes what was typed and what the form showed. Gives what is now held, and whether that is saved.
    annotate: Callable[[str, Written, Written], tuple[Written, bool]] | None = None


class Browser(ViewerBox):
    """Scored examples. Boolean `error_*` columns are labels, and `*_bin` columns are slices.

    Rows are known by position, so that neither the table's index nor its ids need be unique.
    """

    def __init__(
        self, examples: pd.DataFrame, source: Examples, caption: str = "means", scores: Sequence[str] = ()
    ) -> None:
        scores = list(scores or SCORES)
        self.viewer, self._source, self._scores = Viewer(self._act), source, scores
        super().__init__([self.viewer])
        examples = examples.reset_index(drop=True)
        self._table = table = examples.astype(dict.fromkeys(scores, float))
        self._notes = list(table["note"].fillna("")) if "note" in table else [""] * len(table)
        self._tags = [_tags(tags) for tags in table.get("tags", [()] * len(table))]
        self._masks = {key: np.asarray(mask) for key, mask in _masks(examples, scores) if mask.any()}
        self._labels = {key.partition(":")[2]: mask for key, mask in self._masks.items() if "labels:" in key}
        # Scores other than ROUGE may be shares, so they get a second decimal.
        titles = [
            (name, SCORES.get(name, name.removesuffix("_f1")), 1 + (name not in SCORES)) for name in scores
        ]
        self._heading: Payload = {"caption": caption, "scores": titles}
        self._measure = cache(self._measured)
        self._query: Payload = {"sort": scores[0], "descending": False, "slice": "all", "text": "", "page": 0}
        self._texts: dict[int, Payload] = {}  # of the examples in the still
        self._trials: dict[int, Trial] = {}  # of the open example, and of each that has been edited
        self._noted: dict[int, Payload] = {}  # what became of each example's latest note
        self._at = -1
        self._open(self._matches(self._query)[0])
        self._update()

    def _without_kernel(self) -> Payload:
        """Every example that is listed can be opened. Only a report waits for a model to write them again."""
        slices, query = self._slices(), self._query | {"slice": "all", "text": "", "page": 0}
        listings = {item["key"]: self._listing(query | {"slice": item["key"]}, STILL_ROWS) for item in slices}
        by_rank = zip_longest(*(listing["rows"] for listing in listings.values()))
        listed = dict.fromkeys(row["at"] for row in chain(listings["all"]["rows"], *by_rank) if row)
        for rank, at in enumerate(listed):
            if at not in self._texts:
                whole = in_report() and rank < REPORT_TRACES
                self._texts[at] = self._drawn(at, self._source.traces if whole else self._source.texts)[1]
                self._texts[at]["brief"] = not whole
        examples = {at: self._row(at) | self._texts[at] for at in listed}
        examples[self._at] = self._row(self._at) | self._view
        data: Payload = {"slices": slices, "columns": [], "query": query, "listings": listings}
        data |= {"examples": examples, "opened": self._at, **self._heading}
        means = {f"{item['group']} {item['name']}": [item["size"], *item["means"]] for item in slices}
        scores = pd.DataFrame.from_dict(means, "index", columns=["n", *self._scores]).round(2).to_html()
        first = pd.DataFrame(listings["all"]["rows"], columns=["id", "value", "labels", "output"]).to_html()
        static = section(self._heading["caption"], "", scores) + section("Examples", HINT, first)
        return {"text/html": embed(data, static)}

    def _act(self, message: Payload) -> None:
        action, status = message["action"], ""
        if action == "list":
            self._query |= message["query"]
        elif action == "annotate":
            (seen, tags), at = message["seen"], message["at"]
            outcome = self._save(at, (message["note"], _tags(message["tags"])), (seen, _tags(tags)))
            held = {"note": self._notes[at], "tags": self._tags[at], "ticket": message.get("ticket")}
            self._noted[at] = outcome | held
        else:
            self._open(message["at"])  # each tab has its own example open
            if action != "open" and (trial := self._trials.get(self._at)):
                try:
                    trial.act(message)
                    self._view, status = trial.shown(), trial.changes()
                except SummlabError as error:
                    status = str(error)
        self._update(status)

    def _open(self, at: int) -> None:
        if at == self._at:
            return
        self._trials = {key: trial for key, trial in self._trials.items() if trial.earlier}
        if at not in self._trials:
            traces, self._view = self._drawn(at, self._source.traces)
            if traces and (trial := self._source.trial(str(self._table.at[at, "id"]), traces[0])):
                self._trials[at] = trial
        self._at, self._view = at, self._trials[at].shown() if at in self._trials else self._view

    def _save(self, at: int, typed: Written, seen: Written) -> Payload:
        assert self._source.annotate is not None
        name = str(self._table.at[at, "id"])
        try:
            (self._notes[at], self._tags[at]), saved = self._source.annotate(name, typed, seen)
        except (SummlabError, OSError) as error:
            return {"fate": "refused", "status": f"The note on {name} is not saved: {error}"}
        if self._query["slice"] not in self._members():
            self._query["slice"] = "all"
        unsaved = f"The note on {name} is not saved to disk until you call results.save(folder)."
        return {"fate": "saved" if saved else "held", "status": f"Noted on {name}." if saved else unsaved}

    def _update(self, status: str = "") -> None:
        columns = [name for name in self._table.select_dtypes("number") if isinstance(name, str)]
        data = {"slices": self._slices(), "columns": columns, "query": self._query}
        data |= {"listing": self._listing(self._query, PAGE), "example": self._row(self._at) | self._view}
        data |= {"editable": self._source.annotate is not None, "noted": self._noted, "status": status}
        self._show(data | self._heading)

    def _members(self) -> dict[str, np.ndarray]:
        """Each slice that has rows, by the key `group:name`, as a mask."""
        used = sorted({tag for tags in self._tags for tag in tags})
        return self._masks | {f"tags:{tag}": np.array([tag in tags for tags in self._tags]) for tag in used}

    def _slices(self) -> list[Payload]:
        return [self._measure(key, mask.tobytes()) for key, mask in self._members().items()]

    def _measured(self, key: str, mask: bytes) -> Payload:
        scores = self._table.loc[np.frombuffer(mask, bool), self._scores]
        estimates = bootstrap(scores).map(number).astype(object).where(pd.notna, None)
        group, _, name = key.partition(":") if key != "all" else ("", "", "All examples")
        return {
            "key": key,
            "group": group.replace("_", " "),
            "name": name,
            "meaning": LABELS[name][0] if group == "labels" and name in LABELS else None,
            "size": len(scores),
            "means": estimates["mean"].tolist(),
            "intervals": estimates[["low", "high"]].to_numpy().tolist(),
        }

    def _matches(self, query: Payload) -> list[int]:
        rows = self._table.loc[self._members()[query["slice"]], query["sort"]]
        places = rows.sort_values(ascending=not query["descending"], kind="stable").index.tolist()
        if wanted := query["text"].strip().casefold():
            texts = (self._table["id"].astype(str) + " " + self._table["output"].fillna("")).tolist()
            notes = [" ".join([note, *tags]) for note, tags in zip(self._notes, self._tags, strict=True)]
            return [at for at in places if wanted in f"{texts[at]} {notes[at]}".casefold()]
        return places

    def _listing(self, query: Payload, size: int) -> Payload:
        places = self._matches(query)
        first = size * max(0, min(query["page"], (len(places) - 1) // size))
        rows = [self._row(at, query["sort"]) for at in places[first : first + size]]
        return {"size": len(places), "first": first, "rows": rows}

    def _row(self, at: int, sort: str | None = None) -> Payload:
        cells = self._table.loc[at].dropna()
        labels = [name for name, mask in self._labels.items() if mask[at]]
        known = {name: LABELS[name] for name in labels if name in LABELS}
        return {
            "at": at,
            "id": str(cells.get("id")),
            "output": clipped(cells.get("output", ""), _OUTPUT_CHARACTERS),
            "value": number(cells.get(sort)),
            "scores": [number(cells.get(name)) for name in self._scores],
            "labels": labels,
            "evidence": [(name, said, str(cells.get(column, ""))) for name, (said, column) in known.items()],
            "note": self._notes[at],
            "tags": self._tags[at],
        }

    def _drawn(self, at: int, traces_of: Callable[[str], list[Trace]]) -> tuple[list[Trace], Payload]:
        try:
            traces = traces_of(str(self._table.at[at, "id"]))
        except SummlabError as error:
            return [], {"problem": str(error)}
        return traces, {"traces": payloads(traces)}


def _masks(examples: pd.DataFrame, scores: list[str]) -> Iterator[tuple[str, pd.Series]]:
    """The slices that notes do not change: by error label, by a score that is true or false, and by bin."""
    yield "all", pd.Series(True, examples.index)
    for name, flags in examples.select_dtypes(bool).fillna(False).astype(bool).items():
        if str(name).startswith("error_"):
            yield str(name).replace("error_", "labels:", 1), flags
        elif name in scores:
            yield from ((f"{name}:no", ~flags & examples[name].notna()), (f"{name}:yes", flags))
    for column, values in examples.filter(regex="_bin$").astype("category").items():
        for code, name in enumerate(values.cat.categories if values.nunique() > 1 else []):
            yield f"{str(column).removesuffix('_bin')}:{name}", values.cat.codes == code


def _tags(given: Any) -> list[str]:
    """Tags from a list, or from text with commas."""
    names = given.split(",") if isinstance(given, str) else given if np.iterable(given) else []
    return list(dict.fromkeys(name.strip() for name in names if name.strip()))
