"""Score a system on a test set, keep what was found, and compare two systems."""

from summlab.evaluation.comparison import Comparison, compare
from summlab.evaluation.results import Results, load_results

__all__ = ["Comparison", "Results", "compare", "load_results"]
