"""Time summlab and a baseline in turns, check that they agree, and print the figures."""

import argparse
import inspect
import json
import os
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from summlab.base.errors import SummlabError

BENCHMARKS = (
    "train",
    "decode",
    "score",
    "pretrained",
    "support",
    "explain",
    "judge",
    "copying",
    "long",
    "elmo",
    "scale",
    "device",
)
SHARED = Path(__file__).parents[2] / "shared/data"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("name", choices=BENCHMARKS)
    parser.add_argument("--quick", action="store_true", help="fewer repeats at the same shapes")
    parser.add_argument("--json", action="store_true", help="print one object")
    parser.add_argument(
        "--data", help="a corpus, or a folder that holds cnn_dailymail (default: SUMMLAB_TEST_DATA)"
    )
    parser.add_argument("--device", help="cpu, cuda or mps (default: cpu, or for `device` the best present)")
    arguments = parser.parse_args()
    data = (
        arguments.data
        or os.environ.get("SUMMLAB_TEST_DATA")
        or (SHARED if SHARED.is_dir() else "sample-news")
    )
    device = arguments.device or (None if arguments.name == "device" else "cpu")
    offered = {"quick": arguments.quick, "data": Path(data), "device": device}
    run = import_module(f"benchmarks.{arguments.name}").run
    try:
        with tempfile.TemporaryDirectory() as cache:
            os.environ["SUMMLAB_CACHE"] = cache  # so that compiling and tokenising really happen
            figures = run(**{name: offered[name] for name in inspect.signature(run).parameters})
    except (SummlabError, FileNotFoundError) as error:
        sys.exit(f"benchmarks: {error}")
    figures = {"benchmark": arguments.name} | figures
    print(json.dumps(figures) if arguments.json else table(figures))
    sys.exit(bool(figures.get("failed")))


def table(figures: dict) -> str:
    def shown(value: object) -> str:
        if isinstance(value, float):
            return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
        return str(value)

    return "\n".join(
        ["| Figure | Value |", "|---|---|", *(f"| {k} | {shown(v)} |" for k, v in figures.items())]
    )


if __name__ == "__main__":
    main()
