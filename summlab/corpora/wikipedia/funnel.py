"""What a scrape gave, and how many pages each filter removed on the way."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from summlab.base.errors import SummlabError
from summlab.corpora.wikipedia.filters import Dropped
from summlab.corpora.wikipedia.state import KEPT, State, Waiting

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_LEFT, _REMOVED, _PAIRS = "#c3d3e3", "#d55e00", "#0072b2"


@dataclass(frozen=True, eq=False)
class Scrape:
    """A finished scrape. `funnel` has a row per step: pages `removed`, pages `left`, and `examples`."""

    path: Path
    funnel: pd.DataFrame
    requests: int = 0  # sent by this call, not by the earlier ones that it resumed

    def __len__(self) -> int:
        return int(self.funnel["left"].iloc[-1])

    def __repr__(self) -> str:
        return f"{len(self):,} pairs from {self.funnel['left'].iloc[0]:,} pages, in {self.path}"

    def plot(self) -> "Figure":
        """The funnel as bars, without the steps that removed nothing."""
        from summlab.base.plotting import NotebookFigure

        steps, total = self.funnel[self.funnel["removed"] > 0], int(self.funnel["left"].iloc[0])
        figure = NotebookFigure(figsize=(8, 1.7 + 0.32 * len(steps)), layout="constrained")
        axes = figure.subplots()
        axes.bar_label(
            axes.barh("all pages", total, color=_LEFT, label="pages left"), [f"{total:,}"], padding=4
        )
        axes.barh(steps.index, steps["left"], color=_LEFT)
        cuts = axes.barh(steps.index, steps["removed"], left=steps["left"], color=_REMOVED, label="removed")
        axes.bar_label(cuts, [f"−{removed:,}" for removed in steps["removed"]], padding=4)
        pairs = axes.barh("pairs", len(self), color=_PAIRS)
        axes.bar_label(pairs, [f"{len(self):,} ({len(self) / total:.0%})"], padding=4, weight="bold")
        axes.invert_yaxis()
        axes.set(xlabel="pages", xlim=(0, total * 1.18))
        axes.set_title("From pages to pairs: what each filter removed", loc="left")
        axes.spines[["top", "right"]].set_visible(False)
        axes.tick_params(axis="y", length=0)
        figure.legend(loc="outside upper right", ncols=2, frameon=False)
        return figure


def conclude(state: State, requests: int = 0) -> Scrape:
    """The result of a scrape that has ended. No pairs at all is an error that says where the pages went."""
    steps = {reason.value: state.tally(reason) for reason in Dropped} | {"not needed": state.tally(*Waiting)}
    if not state.kept:
        causes = [
            f"{step}: {total:,}, such as {titles[0]!r}" for step, (total, titles) in steps.items() if total
        ]
        raise SummlabError(
            f"No page gave a pair ({'; '.join(causes) or 'none was found'}); "
            "check the spelling, and which wiki the pages are from."
        )
    rows: dict[str, tuple[int, list[str]]] = {"all pages": (0, []), **steps}
    rows["pairs"] = 0, state.tally(KEPT)[1]
    funnel = pd.DataFrame(
        [(total, "; ".join(titles)) for total, titles in rows.values()],
        index=pd.Index(rows, name="step"),
        columns=["removed", "examples"],
    )
    funnel.insert(1, "left", state.kept + funnel["removed"].sum() - funnel["removed"].cumsum())
    return Scrape(state.out, funnel, requests)


def check_count(count: int | None) -> None:
    if count is not None and count < 1:
        raise SummlabError(f"The count is {count}; ask for one pair or more.")
