"""Parameter values: what the user typed, as the type of the notebook's default.

Values stay YAML nodes until that type is known. Loaded any earlier, `03` would be 3, `no` would be False
and `1e-3` would be text.
"""

import json
import os
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import yaml

from summlab.base import user_code
from summlab.base.errors import SummlabError
from summlab.base.settings import convert


class Loader(yaml.SafeLoader):
    """Safe YAML in which `1e-3` and `None` are as in Python, `010` is ten, and a date or time is text."""

    def number(self, node: yaml.ScalarNode) -> int | float | str:
        for kind in (int, float):
            with suppress(ValueError):
                return kind(node.value.replace(".inf", "inf"))
        return node.value


Loader.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"[-+]?\d+(\.?\d*[eE][-+]?\d+)?$"), list("-+0123456789")
)
Loader.add_implicit_resolver("tag:yaml.org,2002:null", re.compile(r"[nN]one$"), list("nN"))
Loader.add_constructor("tag:yaml.org,2002:int", Loader.number)
Loader.add_constructor("tag:yaml.org,2002:float", Loader.number)
Loader.add_constructor("tag:yaml.org,2002:timestamp", Loader.construct_scalar)


@dataclass(frozen=True)
class Given:
    """A value from the command line (text) or from a parameter file (a node, and the file's folder)."""

    name: str
    source: str | yaml.Node
    place: str = "-p"
    folder: Path | None = None

    @property
    def text(self) -> str:
        if isinstance(self.source, str):
            return self.source
        if isinstance(self.source, yaml.ScalarNode):
            return self.source.value
        return json.dumps(self._load(), ensure_ascii=False)

    def like(self, default: Any) -> Any:
        """The value as the type of `default`; as YAML reads it where that is None."""
        kind = type(default)
        if kind is str and isinstance(self.source, str):
            return self._located(self.source)
        value = self._load()
        if kind in (bool, int, float) and isinstance(value, str) and not isinstance(self.source, str):
            return replace(self, source=value).like(default)  # it stood in quotes
        if kind is str and not isinstance(value, list | dict):
            return None if value is None and self.text in ("", "~", "null") else self._located(self.text)
        if default is None or type(value) is kind or (value is None and self.text and kind is not bool):
            return self._located(value)
        return convert(f"{self.place}: {self.name}", value, kind)

    def _load(self) -> Any:
        try:
            if isinstance(self.source, str):
                value = yaml.load(self.source, Loader)
            else:
                value = Loader("").construct_document(self.source)
            json.dumps(value)
        except (yaml.YAMLError, TypeError, ValueError, RecursionError):
            raise SummlabError(
                f"{self.place}: the value of {self.name} is not plain YAML; if it is text, put it in quotes."
            ) from None
        return value

    def _located(self, value: Any) -> Any:
        """`~/` expanded, and a path in a parameter file taken from beside the file if it is there."""
        if isinstance(value, list):
            return [self._located(item) for item in value]
        if isinstance(value, dict):
            return {key: self._located(item) for key, item in value.items()}
        if not isinstance(value, str):
            return value
        if value.startswith("~/"):
            return str(Path(value).expanduser())
        # A bare word such as "pointer" is a name, even where a folder of that name lies beside the file.
        is_path = re.search(r"\w[/\\]|[/\\]\w|\w\.\w", value) or (
            value and self.name in ("data", "pairs", "corpus", "model")
        )
        if self.folder and is_path and os.path.exists(self.folder / (user_code.parted(value) or [value])[0]):  # noqa: PTH110 (text may be too long for a path)
            return os.path.normpath((self.folder / value).absolute())
        return value
