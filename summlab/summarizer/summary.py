"""One summary, and the ways to look at it."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from summlab import views
from summlab.base.files import StrPath
from summlab.text.markup import PlainText
from summlab.trace import Trace
from summlab.views.markup import to_page

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Summary:
    """`str()` is the text. Last in a notebook's cell, it shows the explorer."""

    def __init__(
        self, trace: Trace, others: Sequence["Summary"] = (), settings: Mapping[str, Any] | None = None
    ) -> None:
        self.trace = trace
        self.others = list(others)  # the rest of the `n_best`, best first
        self._settings = dict(settings or {})  # the keywords that it was written with, for `explain`

    def __str__(self) -> str:
        return self.trace.summary

    def __repr__(self) -> str:
        return f"<Summary by {self.trace.system}: {self.trace.summary!r}>"

    def _repr_html_(self) -> str:
        return views.fragment(self.trace)

    def judge(self, judge: str = "support") -> "Summary":
        """The summary with each sentence's support in its trace. `judge` is named as a metric is."""
        from summlab.scoring.support import kept_judge

        (verdicts,) = kept_judge(judge)([PlainText(self.trace.article)], [self.trace.summary])
        if verdicts is None:
            logging.getLogger(__name__).warning(f"The answer of {judge} was no verdict, so there is none.")
        return Summary(replace(self.trace, support=verdicts), self.others, self._settings)

    def save(self, path: StrPath) -> None:
        """Write the trace, which `load_summary` opens without the model."""
        self.trace.save(path)

    def to_html(self, path: StrPath | None = None) -> str:
        """The explorer as one page that needs no network; also written to `path`, if that is given."""
        return to_page(self.trace, path)

    def heatmap(self, **options: Any) -> "Figure":
        """See `summlab.views.heatmap` for the options."""
        return views.heatmap(self.trace, **options)


def load_summary(path: StrPath) -> Summary:
    """A summary that was saved."""
    return Summary(Trace.load(path))
