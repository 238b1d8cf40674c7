"""The one answer to "is this the same as before?", for settings, data, files and a user's code.

An identity is a short digest of everything that decides a result. None means that it cannot be known,
and a result whose identity is None is never reused.
"""

import copyreg
import hashlib
import os
import re
import site
import sys
import sysconfig
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

from summlab.base.files import StrPath

# Code in these folders is known by its name and version. Any other code is the user's, and is read.
_LIBRARIES = (
    sysconfig.get_path("stdlib"),
    *site.getsitepackages(),
    site.getusersitepackages(),
    str(Path(__file__).parents[1]),
)
# The place in a name such as bertscore:hf:PLACE@9 or PLACE.py:NAME, with what is before and after it.
_PLACE = re.compile(r"^((?:\w{2,}:)*)(.*?)((?<=\.py):\w+|@\d+)?\Z", re.DOTALL)
_MODEL_FILES = "run.json", "*config.json", "*options.json", "*.npz"  # a model's folder has one of these
_CONSTANT = type | FunctionType | str | int | float | tuple


class Identity(NamedTuple):
    """What decides the outputs of a system, or the weights of a run."""

    shared: str | None = None  # everything but the seed, so the seeds of one system share it
    seed: int | None = None  # of training or of sampling
    exact: str | None = None  # everything, weights included; outputs are reused only if this is equal


def digest(*values: Any) -> str:
    """A digest of plain values: text, numbers, None, containers, dataclasses, arrays and tensors."""
    return _Hasher().digest(values)


def combine(*identities: str | None) -> str | None:
    """The identity of a whole, which is unknown if that of any part is."""
    return None if None in identities else digest(*identities)


def of_code(code: Any, *, with_state: bool = True) -> str | None:
    """The identity of a function, class or callable object: its code, and the values that the code names.

    The compiled code is read, since a notebook has no source file, and a file may have been edited since it
    was imported. Files, servers and environment variables that the code reads as it runs are not seen.
    Without state, closures, mutable globals and libraries' versions are left out.
    """
    try:
        return _Hasher(with_state).digest(code)
    except Exception:  # it holds a connection, a lock or the like, each of which fails in its own way
        return None


def of_path(path: StrPath) -> str | None:
    """The identity of the contents of a file, or of a folder without its hidden files."""
    root, contents = Path(path).expanduser(), {}
    try:
        for file in root.rglob("*") if root.is_dir() else [root]:
            parts = file.relative_to(root).parts
            if not file.is_dir() and not any(part.startswith(".") for part in parts):
                with file.open("rb") as opened:
                    contents[parts] = hashlib.file_digest(opened, "sha256").hexdigest()
    except OSError:
        return None
    return digest(contents)


def of_checkpoint(name: str) -> str | None:
    """The identity of a Hugging Face model: its folder's contents, or the revision that was downloaded."""
    if name and Path(name).expanduser().is_dir():
        return of_path(name)
    from huggingface_hub import try_to_load_from_cache

    try:
        config = try_to_load_from_cache(name, "config.json")
    except ValueError:
        return None
    return digest(name, Path(config).parent.name) if isinstance(config, str) else None


def of_name(text: str) -> str | None:
    """The identity of a setting's text. A file or a model's folder in it counts by its contents, and a
    server's model by the server's address too.
    """
    before, name, after = _PLACE.findall(text)[0]
    if "openai:" in before:
        return digest(text, os.environ.get("OPENAI_BASE_URL"))
    with suppress(OSError, ValueError, RuntimeError):  # the text may be no path at all
        place = Path(name).expanduser()
        if place.is_file() or (name and any(next(place.glob(each), None) for each in _MODEL_FILES)):
            return combine(before, of_path(place), after)
    return digest(text)


def of_data(pairs: Any) -> str:
    """The identity of the texts in a DataFrame of pairs, in any order."""
    texts = pairs.filter(["id", "article", "query", "summary", "references"])
    return digest(sorted(map(digest, texts.itertuples(index=False, name=None))))


class _Hasher:
    """Walks a value as pickle does, but gives the same digest in every process, and looks inside code."""

    def __init__(self, with_state: bool = True) -> None:
        self._with_state = with_state
        self._seen: dict[int, tuple[Any, str]] = {}  # holds each value, so that its id is not used again

    def digest(self, value: Any) -> str:
        if isinstance(value, bytes | memoryview):
            return hashlib.sha256(value).hexdigest()[:32]
        if value is None or type(value) in (str, int, float, bool, complex):
            return self.digest(repr(value).encode())
        if id(value) not in self._seen:
            self._seen[id(value)] = value, str(getattr(value, "__qualname__", "itself"))  # for cycles
            parts = " ".join(map(self.digest, self._parts(value)))
            self._seen[id(value)] = value, self.digest(parts.encode())
        return self._seen[id(value)][1]

    def _parts(self, value: Any) -> list[Any]:
        if type(value) in (list, tuple):
            return ["list", *value]
        if isinstance(value, set | frozenset):
            return ["set", *sorted(map(self.digest, value))]
        if type(value) is dict:
            return ["dict", *sorted(map(self.digest, value.items()))]
        if "torch" in sys.modules and isinstance(value, sys.modules["torch"].Tensor):
            as_bytes = value.detach().cpu().contiguous().flatten().view(sys.modules["torch"].uint8)
            return [str(value.dtype), list(value.shape), as_bytes.numpy().data]
        if isinstance(value, ModuleType):  # its attributes are read with the code that uses them
            return ["module", value.__name__, self._version(value.__name__)]
        if isinstance(value, type | FunctionType) and _is_from_library(value):
            return [value.__module__, value.__qualname__, self._version(value.__module__)]
        if isinstance(value, type):
            members = {name: each for name, each in vars(value).items() if callable(each) or name[:2] != "__"}
            return [value.__name__, value.__bases__, members | {"_abc_impl": None}]
        if isinstance(value, FunctionType):
            cells = [cell.cell_contents for cell in value.__closure__ or ()]
            named = _named(value.__globals__, set(_names(value.__code__)))
            if not self._with_state:
                cells = [getattr(value, "__wrapped__", None)]
                named = {name: each for name, each in named.items() if isinstance(each, _CONSTANT)}
            return [value.__code__, value.__defaults__, value.__kwdefaults__, cells, named]
        if isinstance(value, CodeType):
            return [value.co_code, value.co_consts, value.co_names, value.co_varnames]
        if isinstance(value, property | cached_property):
            return [value.fget if isinstance(value, property) else value.func]
        if (callable(value) and hasattr(value, "__wrapped__")) or isinstance(value, classmethod):
            return [type(value), value.__wrapped__]
        reduce = copyreg.dispatch_table.get(type(value), lambda each: each.__reduce_ex__(4))
        if isinstance(parts := reduce(value), str):  # a built-in, which pickle knows by its name
            return [parts]
        return [list(part) if isinstance(part, Iterator) else part for part in parts]

    def _version(self, module: str) -> str:
        """Of a library. summlab and torch are left out, so that upgrading them retrains nothing."""
        package = module.partition(".")[0]
        counts = self._with_state and package not in ("summlab", "torch")
        return str(getattr(sys.modules.get(package), "__version__", "")) if counts else ""


def _is_from_library(code: type | FunctionType) -> bool:
    if isinstance(code, FunctionType) and "<locals>" in code.__code__.co_qualname:
        return False  # made by a decorator or a factory, so what it encloses matters
    return not _is_users(sys.modules.get(code.__module__))


def _is_users(module: ModuleType | None) -> bool:
    if module is None or module.__name__ == "__main__":
        return True
    if not (file := getattr(module, "__file__", None)):  # built into Python, or a namespace package
        return hasattr(module, "__path__")
    return not any(Path(file).is_relative_to(folder) for folder in _LIBRARIES)


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _named(scope: Mapping[str, Any], names: set[str]) -> dict[str, Any]:
    """The globals that code may use, with those that it may reach through the user's own modules."""
    found = {name: scope[name] for name in names if name in scope and not name.startswith("__")}
    for name, value in found.items():
        if isinstance(value, ModuleType) and _is_users(value):
            found[name] = _named(vars(value), names - {name})
    return found
