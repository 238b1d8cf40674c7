"""JSON records that name their format and its version."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from summlab.base import migrations
from summlab.base.errors import SummlabError
from summlab.base.files import StrPath, atomic, begins

WEIGHTS = "weights.safetensors"  # in a run
RUN_VERSION = 5  # of a run's format, which both training and the sentence encoders read


def stamped(kind: str) -> Callable[[Path], bool]:
    """For `check_output`: whether a file is a JSON record of this kind."""
    return begins(rf'\{{\s*"format": "summlab-{kind}"')


def stamp(kind: str, version: int) -> dict[str, Any]:
    """The two fields that open every stored format."""
    return {"format": f"summlab-{kind}", "version": version}


def check_stamp(record: object, kind: str, version: int, path: StrPath) -> None:
    """Refuse a record of another kind, or of a format newer than `version`."""
    if not isinstance(record, Mapping) or record.get("format") != f"summlab-{kind}":
        raise SummlabError(f"{path} is not in summlab's {kind} format; check the path.")
    if record.get("version") not in range(1, version + 1):
        raise SummlabError(
            f"{path} has {kind} format {record.get('version')!r}, and this summlab reads up to {version}; "
            "upgrade summlab."
        )


def write_record(
    path: StrPath, kind: str, version: int, fields: Mapping[str, Any], indent: int | None = 1
) -> None:
    """Write a stamped JSON object atomically."""
    with atomic(path) as scratch:
        scratch.write_text(json.dumps(stamp(kind, version) | dict(fields), indent=indent) + "\n", "utf-8")


def read_record(path: StrPath, kind: str, version: int, **context: Any) -> dict[str, Any]:
    """The fields of a stamped JSON file, upgraded to this version. `context` is for its migrations."""
    try:
        record = json.loads(Path(path).read_bytes())
    except OSError as error:
        raise SummlabError(f"Cannot read {path} ({error.strerror}); check the path.") from None
    except (ValueError, RecursionError) as error:
        raise SummlabError(f"{path} is damaged or is not JSON ({error}); restore it from a copy.") from None
    return upgraded(record, kind, version, path, **context)


def upgraded(record: Any, kind: str, version: int, path: StrPath, **context: Any) -> dict[str, Any]:
    """The fields of a stamped record, upgraded to this version."""
    check_stamp(record, kind, version, path)
    try:
        migrations.upgrade(kind, record, **context)
    except (KeyError, TypeError, AttributeError) as error:
        raise SummlabError(f"{path} is damaged ({error}); restore it from a copy.") from None
    return {key: value for key, value in record.items() if key not in ("format", "version")}
