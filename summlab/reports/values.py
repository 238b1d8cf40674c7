"""Parameter values: what the user wrote, as the type of the notebook's default.

YAML alone would make `03` the number 3 and `no` False, so each scalar stays text until that type is known.
"""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from summlab.base import user_code
from summlab.base.errors import SummlabError
from summlab.base.settings import convert

CORPORA = ("data", "pairs", "corpus")  # the parameters that name a corpus


class Scalar(str):
    """A name or a value as it was written, with the `value` that it has where any type will do."""

    value: Any


class _Loader(yaml.SafeLoader):
    """Gives lists and mappings of scalars. In their values, numbers and `None` are read as in Python."""

    def compose_mapping_node(self, anchor: Any) -> Any:
        node = super().compose_mapping_node(anchor)
        if len({str(key.value) for key, _ in node.value}) < len(node.value):
            raise yaml.MarkedYAMLError(problem="a name is repeated", problem_mark=node.start_mark)
        return node

    def construct_object(self, node: Any, deep: bool = False) -> Any:
        if node.id != "scalar" or not node.tag.endswith(("str", "int", "float", "timestamp", "bool", "null")):
            return super().construct_object(node, deep=True)
        text = Scalar(node.value)
        text.value = super().construct_object(node) if node.tag.endswith(("bool", "null")) else node.value
        if not node.style and text in ("None", "none"):
            text.value = None
        elif not node.style and re.fullmatch(r"[-+]?(\d+(_\d+)*\.?\d*|\.\d+)([eE][-+]?\d+)?", text):
            text.value = float(text) if re.search("[.eE]", text) else int(text)
        return text


def parse(text: str, name: str) -> Any:
    try:
        return yaml.load(text, _Loader)
    except (yaml.YAMLError, RecursionError, KeyError, ValueError) as error:
        cause = " ".join(str(error).replace('"<unicode string>", ', "").split())
        raise SummlabError(f"{name} is not plain YAML ({cause}); mend it, or put text in quotes.") from None


def typed(name: str, given: Any, default: Any, folder: Path | None) -> Any:
    """`given` as the type of `default`. It is from a file in `folder`, or else text from the command line."""
    kind, is_path = type(default), name in (*CORPORA, "model")
    if kind is str and isinstance(given, str):
        return None if folder and given in ("", "~", "null") else _located(str(given), folder, is_path)
    value = plain(given if folder else parse(given, f"The value of {name}"), folder, is_path)
    if default is None or type(value) is kind or (value is None and given and kind is not bool):
        return value
    return convert(name, value, kind)


def plain(given: Any, folder: Path | None = None, is_path: bool = False) -> Any:
    if isinstance(given, list):
        return [plain(item, folder, is_path) for item in given]
    if isinstance(given, dict):
        return {str(key): plain(item, folder, is_path) for key, item in given.items()}
    value = given.value if isinstance(given, Scalar) else None
    return _located(value, folder, is_path) if isinstance(value, str) else value


def _located(text: str, folder: Path | None, is_path: bool) -> str:
    """`~/` expanded, and a path in a parameter file taken from beside the file if it is there."""
    # A bare word such as "pointer" is a name, even where a folder of that name lies beside the file.
    if folder and text and (is_path or re.search(r"\w[/\\]|[/\\]\w|\w\.\w", text)):
        with suppress(OSError):  # the text may be too long for a path
            if (folder / (user_code.parted(text) or [text])[0]).exists():
                return os.path.normpath((folder / text).absolute())
    return str(Path(text).expanduser()) if text.startswith("~/") else text
