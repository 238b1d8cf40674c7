"""A progress bar, and in a notebook a loss curve that redraws."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import pandas as pd
from tqdm.auto import tqdm

from summlab.base.notebook import in_notebook

Report = Callable[[float, list[dict[str, float]]], None]  # the share of the budget spent, and the history
_REDRAW_SECONDS = 10


@contextmanager
def progress_bar(spent: float, shown: bool) -> Iterator[Report]:
    """For a run that has already spent this share of its budget."""
    layout = "Training {percentage:3.0f}%|{bar}| {elapsed}, {remaining} left{postfix}"
    picture, drawn = None, time.monotonic()
    seconds = 0.5 if in_notebook() or sys.stderr.isatty() else 30  # a log file gets a line now and then

    def report(share: float, history: list[dict[str, float]]) -> None:
        nonlocal picture, drawn
        if history and "nll" in history[-1]:
            bar.set_postfix_str(f"step {history[-1]['step']:,}, loss {history[-1]['nll']:.2f}", refresh=False)
        bar.update(share - bar.n)
        if shown and in_notebook() and history and (share >= 1 or time.monotonic() - drawn > _REDRAW_SECONDS):
            from IPython.display import display

            from summlab.training.curves import curves

            figure = curves(pd.DataFrame(history))
            if picture:
                picture.update(figure)
            else:
                picture = display(figure, display_id=True)
            drawn = time.monotonic()

    with tqdm(
        total=1,
        initial=spent,
        bar_format=layout,
        disable=not shown,
        mininterval=seconds,
        maxinterval=60,
        smoothing=0,
    ) as bar:
        yield report
