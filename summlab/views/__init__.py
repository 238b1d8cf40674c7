"""Pictures of traces. `page` and `fragment` need only NumPy; the others load their libraries on first use."""

from pkgutil import resolve_name
from typing import Any

from summlab.views.attn_vis import read_attn_vis, write_attn_vis
from summlab.views.markup import fragment, page, side_by_side

__all__ = ["fragment", "page", "read_attn_vis", "side_by_side", "write_attn_vis"]
_LAZY = {"browser": "browsing:Browser", "heatmap": "figure:heatmap", "what_if": "editing:WhatIf"}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'summlab.views' has no attribute {name!r}")
    return resolve_name(f"summlab.views.{_LAZY[name]}")
