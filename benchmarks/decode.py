"""A beam of 4 with `pointer-paper`, from raw articles to summaries of 60 tokens. summlab makes traces too."""

from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.paper import SOURCE, TARGET, Workload, build_kernel
from benchmarks.timing import Work, figures, take_turns
from summlab.base.hardware import choose_device
from summlab.kernels.cpu import keep_freed_memory
from summlab.search.decoding import Decoding
from summlab.summarizer import Summarizer
from summlab.text import tokenize

ARTICLES, BEAM = 32, 4
INIT = "scaled"  # under the paper's tiny first weights, most words would tie
LEAST_AGREEMENT = 0.9  # rounding may settle a near tie either way
Found = list[tuple[list[str], float]]


def run(quick: bool, data: Path, device: str) -> dict:
    """The weights are untrained and the length is fixed, so both sides take the same number of steps."""
    choose_device(device)
    workload, kernel = Workload.of(data, ARTICLES, device), build_kernel(device)
    sides = {"baseline": partial(_plain, workload), "summlab": partial(_ours, workload)}
    timed = take_turns(sides, 1 if quick else 3, device)
    pairs = list(zip(timed["summlab"].answers[-1], timed["baseline"].answers[-1], strict=True))
    same = np.array([(ours[1], plain[1]) for ours, plain in pairs if ours[0] == plain[0]])
    if len(same) < LEAST_AGREEMENT * len(pairs):
        raise AssertionError(f"Only {len(same)} of {len(pairs)} summaries are the baseline's.")
    np.testing.assert_allclose(same[:, 0], same[:, 1], rtol=1e-3, err_msg="The log-probabilities differ.")
    return {
        "articles": len(pairs),
        "same_summaries": len(same),
        **kernel,
        **{f"{name}_seconds_an_article": side.seconds / len(pairs) for name, side in timed.items()},
        **figures(timed, device),
    }


def _plain(workload: Workload) -> Work:
    model = workload.reference(init=INIT).eval()

    def decode(warm_up: bool) -> Found:
        articles = workload.articles[: 1 if warm_up else None]
        return [model.search(tokenize(article, SOURCE).words, BEAM, TARGET, TARGET) for article in articles]

    return decode


def _ours(workload: Workload) -> Work:
    keep_freed_memory()  # as for a whole test set
    build_kernel(workload.device)
    decoding = Decoding(beam=BEAM, min_length=TARGET, max_length=TARGET, source_length=SOURCE)
    summarizer = Summarizer(workload.model(init=INIT).to(workload.device), decoding)

    def decode(warm_up: bool) -> Found:
        traces = summarizer.traces(workload.articles[: 1 if warm_up else None])
        return [(trace.output, (trace.score or 0) * len(trace.output)) for trace in traces]

    return decode
