"""Parameter values: what the user typed, as the type of the notebook's default.

Values stay YAML nodes until that type is known. Loaded any earlier, `03` would be 3, `no` would be False
and `1e-3` would be text.
"""

import json
import os
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from summlab.base import user_code
from summlab.base.errors import SummlabError
from summlab.base.settings import convert

CORPORA = ("data", "pairs", "corpus")  # the parameters that name a corpus


class Loader(yaml.SafeLoader):
    """Safe YAML in which `1e-3` and `None` are as in Python, `010` is ten, and a date or time is text."""

    def number(self, node: yaml.ScalarNode) -> int | float | str:
        for kind in (int, float):
            with suppress(ValueError):
                return kind(node.value.replace(".inf", "inf"))
        return node.value


Loader.add_implicit_resolver("tag:yaml.org,2002:float", re.compile(r"[-+]?\d+(\.?\d*[eE][-+]?\d+)?$"), None)
Loader.add_implicit_resolver("tag:yaml.org,2002:null", re.compile(r"[nN]one$"), None)
Loader.add_constructor("tag:yaml.org,2002:int", Loader.number)
Loader.add_constructor("tag:yaml.org,2002:float", Loader.number)
Loader.add_constructor("tag:yaml.org,2002:timestamp", Loader.construct_scalar)


@dataclass(frozen=True)
class Given:
    """A named value in a parameter file. With no file, its node holds text from the command line."""

    name: str
    node: Any
    file: Path | None = None

    @property
    def place(self) -> str:
        return f"{self.file}, line {self.node.start_mark.line + 1}" if self.file else "-p"

    @property
    def text(self) -> str:
        return self.node.value if self.node.id == "scalar" else json.dumps(self._load(), ensure_ascii=False)

    def items(self) -> list["Given"]:
        """The items of a list. Any other value is its own only item."""
        nodes = self.node.value if self.node.id == "sequence" else [self.node]
        return [Given(self.name, node, self.file) for node in nodes]

    def entries(self) -> list["Given"]:
        """The entries of a mapping, with those that `<<: *anchor` brings in."""
        if self.node.tag.endswith(":null"):
            return []
        if self.node.id != "mapping":
            raise SummlabError(f"{self.place}: {self.name} must be lines of `name: value`.")
        for at, (key, _) in enumerate(self.node.value):
            if key.id != "scalar" or any(key.value == other.value for other, _ in self.node.value[:at]):
                place = Given("", key, self.file).place
                raise SummlabError(f"{place}: a name is repeated or is not a word; mend it.")
        Loader("").flatten_mapping(merged := yaml.MappingNode(self.node.tag, list(self.node.value)))
        return list({key.value: Given(key.value, node, self.file) for key, node in merged.value}.values())

    def like(self, default: Any) -> Any:
        """The value as the type of `default`; as YAML reads it where that is None."""
        kind = type(default)
        if kind is str and self.node.id == "scalar":
            is_null = self.node.tag.endswith(":null") and self.text in ("", "~", "null")
            return None if is_null else self._located(self.text)
        value = self._load()
        if default is None or type(value) is kind or (value is None and self.text and kind is not bool):
            return self._located(value)
        return convert(f"{self.place}: {self.name}", value, kind)

    def _load(self) -> Any:
        try:
            value = Loader("").construct_document(self.node) if self.file else yaml.load(self.text, Loader)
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
        if not value or not isinstance(value, str):
            return value
        # A bare word such as "pointer" is a name, even where a folder of that name lies beside the file.
        is_path = re.search(r"\w[/\\]|[/\\]\w|\w\.\w", value) or self.name in (*CORPORA, "model")
        with suppress(OSError):  # the text may be too long for a path
            if (
                self.file
                and is_path
                and (self.file.parent / (user_code.parted(value) or [value])[0]).exists()
            ):
                return os.path.normpath((self.file.parent / value).absolute())
        return str(Path(value).expanduser()) if value.startswith("~/") else value
