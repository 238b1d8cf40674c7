"""What a scrape gave, and how many pages each filter removed on the way."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from summlab.base.errors import SummlabError
from summlab.corpora.wikipedia.filters import Dropped
from summlab.corpora.wikipedia.state import KEPT, State, Waiting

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

    def plot(self) -> Any:
        """The funnel as bars, without the steps that removed nothing."""
        from summlab.base.plotting import NotebookFigure

        steps = self.funnel[(self.funnel["removed"] > 0) | self.funnel.index.isin(["all pages", "pairs"])]
        figure = NotebookFigure(figsize=(8, 1.1 + 0.32 * len(steps)), layout="constrained")
        axes = figure.subplots()
        axes.barh(steps.index, steps["left"], color=[*[_LEFT] * (len(steps) - 1), _PAIRS], label="pages left")
        cuts = axes.barh(steps.index, steps["removed"], left=steps["left"], color=_REMOVED, label="removed")
        counts = zip(steps["removed"], steps["left"], strict=True)
        axes.bar_label(cuts, [f"−{cut:,}" if cut else f"{left:,}" for cut, left in counts], padding=4)
        axes.set(xlabel="pages", xlim=(0, 1.15 * steps["left"].max()), ylim=(len(steps) - 0.5, -0.5))
        axes.set_title("From pages to pairs: what each filter removed", loc="left")
        axes.spines[["top", "right"]].set_visible(False)
        figure.legend(loc="outside upper right", ncols=2, frameon=False)
        return figure


def conclude(state: State, requests: int = 0) -> Scrape:
    """The result of a scrape that has ended. No pairs at all is an error that says where the pages went."""
    steps = {reason.value: state.tally(reason) for reason in Dropped} | {"not needed": state.tally(*Waiting)}
    if not state.kept:
        causes = "; ".join(f"{step}: {n:,}, as {titles[0]!r}" for step, (n, titles) in steps.items() if n)
        raise SummlabError(f"No page gave a pair ({causes or 'none was found'}); check the titles and wiki.")
    steps = {"all pages": (0, []), **steps, "pairs": (0, state.tally(KEPT)[1])}
    rows = [(step, total, "; ".join(titles)) for step, (total, titles) in steps.items()]
    funnel = pd.DataFrame(rows, columns=["step", "removed", "examples"]).set_index("step")
    funnel.insert(1, "left", state.kept + funnel["removed"].sum() - funnel["removed"].cumsum())
    return Scrape(state.out, funnel, requests)
