"""Code of the user's own, named as `FILE.py:NAME`. Only a name that the user gave may be passed here."""

import hashlib
import re
import sys
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from summlab.base.errors import SummlabError


def parted(name: object) -> tuple[str, str] | None:
    """The file and the name in it, for text of that form."""
    match = re.fullmatch(r"(.+\.py):(\w+)", name) if isinstance(name, str) else None
    return (match[1], match[2]) if match else None


def defined(name: str, kind: str) -> Any:
    """`kind` is "function" or "class", for the messages."""
    if not (parts := parted(name)):
        raise SummlabError(f"{name} names no {kind}; write FILE.py:NAME.")
    file, wanted = parts
    try:
        module = _module(Path(file).expanduser().resolve())
    except Exception as error:
        cause = f"{type(error).__name__}: {error}".partition("\n")[0]
        raise SummlabError(f"Cannot run {file} ({cause}); check the path and the code.") from None
    if not callable(found := getattr(module, wanted, None)):
        raise SummlabError(f"{file} defines no {kind} {wanted}; check the name.")
    return found


def _module(path: Path) -> ModuleType:
    """Run once for each content. As for a script, the files beside it can be imported."""
    source = path.read_bytes()
    name = f"summlab_own_{hashlib.sha256(bytes(path) + source).hexdigest()[:16]}"
    if name not in sys.modules:
        spec = spec_from_file_location(name, path)
        assert spec is not None
        sys.path += {str(path.parent)}.difference(sys.path)
        module = sys.modules[name] = module_from_spec(spec)  # a dataclass looks itself up there
        try:
            exec(compile(source, path, "exec"), vars(module))
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]
