"""Source positions over a corpus, and causes where some spans were not measured."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from view_traces import made_up

import summlab
from summlab import SummlabError
from summlab.analysis.causes import agreement_by_step
from summlab.analysis.plots import plot_positions
from summlab.analysis.traces import source_positions, token_table

WORDS = [f"word{number}" for number in range(40)]
ARTICLE = " ".join(WORDS)


def copied(*runs):
    return " and ".join(" ".join(WORDS[start:end]) for start, end in runs)


def test_positions_count_runs_of_three_words_and_share_a_repeated_run():
    assert source_positions(ARTICLE, copied((0, 6), (20, 22), (37, 40)), 4) == pytest.approx(
        [2 / 3, 0, 0, 1 / 3]
    )
    assert source_positions(f"{ARTICLE} {ARTICLE}", copied((0, 5)), 4) == pytest.approx([0.5, 0, 0.5, 0])
    assert np.isnan(source_positions(ARTICLE, "nothing here was copied", 4)).all()


def test_the_plot_shows_a_neglected_middle_that_a_mean_would_hide():
    rows = pd.DataFrame({"article": ARTICLE, "reference": [copied((10, 20)), copied((20, 24)), ""]})
    ends = rows.assign(output=[copied((0, 10)), copied((36, 40)), "nothing copied"])
    figure = plot_positions({"$ends$": ends, "middle": rows.assign(output=copied((15, 25)))}, bins=4)
    assert {line.get_label(): list(line.get_ydata()) for line in figure.axes[0].lines} == {
        r"\$ends\$ (2 articles)": [50, 0, 0, 50],
        "middle (3 articles)": [0, 50, 50, 0],
        "references (2 articles)": [0, 50, 50, 0],
        "spread evenly": [25, 25],
    }


def test_the_plot_takes_results_and_systems_that_copy_nothing():
    frame = pd.DataFrame({"article": [ARTICLE] * 2, "summary": "quite other words"})
    lines = plot_positions({"first": summlab.evaluate([copied((0, 4))] * 2, frame)}).axes[0].lines
    assert lines[0].get_ydata()[0] == 100 and lines[1].get_label() == "references (0 articles)"
    with pytest.raises(SummlabError, match="Give named results"):
        plot_positions({"frame": frame})


def test_agreement_is_unknown_where_the_most_attended_span_was_not_measured():
    trace = made_up("one two three", "one two three three")
    attention = np.eye(3, dtype=np.float32)[[0, 1, 2, 0]]
    influence = np.float32([[0.5, 0.1, np.nan], [0.5, 0.1, np.nan], [0.5, 0.1, np.nan], [0, 0, np.nan]])
    trace = replace(
        trace, attention=attention, influence=influence, influence_spans=trace.spans, influence_by="word"
    )
    assert agreement_by_step(trace) == pytest.approx([1, 0, np.nan, np.nan], nan_ok=True)
    assert token_table([trace])["influence"].tolist() == [0.5, 0.5, 0.5, 0]
