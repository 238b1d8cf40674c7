"""One trainer for every model, and the run folders that it writes."""

from summlab.training.run import Run, load_run
from summlab.training.settings import Settings, Training

__all__ = ["Run", "Settings", "Training", "load_run"]
