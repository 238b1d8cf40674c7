"""The feed-forward model in two layers: `paper`, and `hints`, whose class is the one to use."""

from summlab.models.feedforward.hints import FeedForward
from summlab.models.feedforward.paper import FeedForwardSettings

__all__ = ["FeedForward", "FeedForwardSettings"]
