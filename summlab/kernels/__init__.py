"""Faster ways to the values that plain equations give. Nothing here knows a model."""

import os


def plain() -> bool:
    """Whether the user has asked for torch's own operations only, and none of our kernels."""
    return os.environ.get("SUMMLAB_PLAIN", "").strip().lower() not in ("", "0", "false", "no", "off")
