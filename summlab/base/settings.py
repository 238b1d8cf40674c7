"""Frozen settings, changed by keyword from Python, by `--set` text, or from a stored run."""

import json
import math
from collections.abc import Mapping
from dataclasses import fields, replace
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

from summlab.base.errors import SummlabError, unknown

S = TypeVar("S")
_TRUTH = dict.fromkeys(["true", "yes", "on", "1"], True) | dict.fromkeys(["false", "no", "off", "0"], False)


def names(settings: Any) -> list[str]:
    return [field.name for field in fields(settings)]


def changed(settings: S, changes: Mapping[str, Any]) -> S:
    """A copy of a settings dataclass, with each change converted to its field's type."""
    hints = get_type_hints(type(settings))
    for name in changes.keys() - hints.keys():
        raise unknown("setting", name, hints)
    return replace(settings, **{name: convert(name, changes[name], hints[name]) for name in changes})  # type: ignore[type-var]


def convert(name: str, value: Any, hint: Any) -> Any:
    """A value, or the text of one, as this type."""
    try:
        return _convert(value, hint)
    except (ValueError, TypeError, KeyError, AttributeError, OverflowError):
        raise SummlabError(f"{name} cannot be {value!r}; give {_describe(hint)}.") from None


def require(settings: object, low: float, high: float, *checked: str) -> None:
    """Refuse any of the `checked` fields that is set and lies outside `low` to `high`."""
    for name in checked:
        value = getattr(settings, name)
        if value is not None and not low <= value <= high:
            span = f"at least {low:,}" if high == math.inf else f"from {low:,} to {high:,}"
            raise SummlabError(f"{name} is {value}; make it {span}.")


def _convert(value: Any, hint: Any) -> Any:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        if NoneType in arguments and (value is None or str(value).lower() in ("none", "null")):
            return None
        return _convert(
            value, arguments[0] if isinstance(value, str) or NoneType in arguments else arguments[1]
        )
    if origin is Literal:
        return arguments[arguments.index(str(value).lower())]
    if origin is tuple:
        if isinstance(value, str):
            value = json.loads(value if value.startswith(("[", "{")) else f"[{value}]")
        items = list(value.items() if isinstance(value, Mapping) else value)
        kinds = [arguments[0]] * len(items) if arguments[-1] is ... else arguments
        return tuple(_convert(item, kind) for item, kind in zip(items, kinds, strict=True))
    if hint is bool:
        return _TRUTH[str(value).lower()]
    if value is None or isinstance(value, bool) or {hint, type(value)} & {list, dict}:
        raise TypeError
    if hint is int and not str(value).isdigit() and (value := float(value)) % 1:
        raise ValueError
    if hint is float and not math.isfinite(float(value)):
        raise ValueError
    return hint(value)


def _describe(hint: Any) -> str:
    if get_origin(hint) in (Union, UnionType):
        return " or ".join(map(_describe, get_args(hint)))
    if get_origin(hint) is Literal:
        return "one of " + ", ".join(get_args(hint))
    plain = {int: "a whole number", float: "a number", bool: "true or false", str: "text", NoneType: "none"}
    plain |= {dict: "a mapping, such as {name: value}", list: "a list, such as [1, 2]"}
    return plain.get(hint, 'a list or a mapping, such as [[1, 2]] or {"unigram": 1.5}')
