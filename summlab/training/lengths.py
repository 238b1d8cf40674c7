"""Lengths that nobody set, made to fit the training summaries."""

import logging
import math
from collections.abc import Container, Sequence

import numpy as np

from summlab.base import limits
from summlab.models.batch import Example
from summlab.models.protocol import Trainable
from summlab.training.settings import LENGTHS, Settings

log = logging.getLogger(__name__)
_SAMPLE = 1_000
_NEAR = 1.5  # the factor within which a fixed length suits the median


def fitted(
    settings: Settings, given: Container[str], network: Trainable, data: Sequence[Example]
) -> Settings:
    """A preset's lengths stand if the middle half of the summaries lies between them.

    Otherwise they run from the 10th percentile to the 99th, and a fixed length becomes the median.
    """
    if not network.summarizes or all(name in given for name in LENGTHS):
        return settings
    examples = [data[at] for at in range(0, len(data), math.ceil(len(data) / _SAMPLE))]
    examples = [each.cut(settings.decoding.source_length, limits.OUTPUT_TOKENS - 1) for each in examples]
    steps = network.codec.batch(examples).target_mask.sum(1).numpy() - 1  # in the model's own tokens
    least, lower, median, upper, most = map(int, np.percentile(steps, [10, 25, 50, 75, 99]).clip(1))
    low, high, changes = settings.decoding.min_length, settings.decoding.max_length, {}
    if "min_length" in given or "max_length" in given:
        changes["min_length"] = min(least, high) if low > lower else low
        changes["max_length"] = max(most, low) if high < upper else high
    elif low == high:
        changes = dict.fromkeys(LENGTHS[:2], low if median / _NEAR <= low <= median * _NEAR else median)
    elif low > lower or high < upper:
        changes = {"min_length": least if low else 0, "max_length": most}
    upper, most = map(int, np.percentile([len(each.target) for each in examples], [75, 99]))
    if upper >= settings.training.target_length:  # a summary that is cut teaches nothing of stopping
        changes["target_length"] = most + 1
    before = settings.flat()
    changes = {name: value for name, value in changes.items() if name not in given and value != before[name]}
    if changes:
        log.info("To suit the training summaries: %s.", ", ".join(f"{k}={v}" for k, v in changes.items()))
    return settings.changed(changes)
