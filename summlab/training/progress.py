"""A progress bar, and in a notebook a loss curve that redraws."""

import math
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import pandas as pd
from tqdm import tqdm

from summlab.base.notebook import in_notebook, in_report

History = list[dict[str, float]]
Report = Callable[[float, History], None]  # takes the share of the budget that is spent, and the history
_REDRAW_SECONDS = 2


@contextmanager
def progress_bar(spent: float, shown: bool) -> Iterator[Report]:
    """For a run that has already spent this share of its budget. The curve is complete however it ends."""
    layout = "Training {percentage:3.0f}%|{bar}| {elapsed}, {remaining} left{postfix}"
    seconds = 0.5 if in_notebook() or sys.stderr.isatty() else 30  # a log file gets a line now and then
    picture, latest, rows_drawn, drawn_at = None, History(), 0, -math.inf

    def draw() -> None:
        nonlocal picture, rows_drawn, drawn_at
        if shown and in_notebook() and len(latest) > rows_drawn:
            from IPython.display import DisplayHandle

            from summlab.training.curves import curves

            picture = picture or DisplayHandle()
            picture.display(curves(pd.DataFrame(latest)), update=rows_drawn > 0)
            rows_drawn, drawn_at = len(latest), time.monotonic()

    def report(share: float, history: History) -> None:
        nonlocal latest
        if (latest := history) and "nll" in history[-1]:
            bar.set_postfix_str(f"step {history[-1]['step']:,}, loss {history[-1]['nll']:.2f}", refresh=False)
        bar.update(share - bar.n)
        if time.monotonic() - drawn_at > _REDRAW_SECONDS and not in_report():
            draw()

    pace = {"mininterval": seconds, "maxinterval": 60, "smoothing": 0}
    with tqdm(total=1, initial=spent, bar_format=layout, disable=not shown, **pace) as bar:
        try:
            yield report
        finally:
            draw()
