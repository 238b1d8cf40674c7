"""ROUGE for each article, and intervals for its mean."""

from summlab.scoring.rouge import COLUMNS, MEASURES, METRICS, score
from summlab.scoring.tables import bootstrap

__all__ = ["COLUMNS", "MEASURES", "METRICS", "bootstrap", "score"]
