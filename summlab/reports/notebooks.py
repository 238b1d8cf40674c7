"""Finding a notebook, reading the parameters it declares, and copying the shipped ones."""

import ast
import json
import logging
import re
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from summlab.base.errors import SummlabError, unknown
from summlab.base.files import atomic, check_output, decode
from summlab.base.folders import bundled
from summlab.base.identity import digest

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Notebook:
    path: Path
    text: str  # read once, so that editing the file does not change a sweep under way
    code: str  # a digest of its code cells
    title: str
    defaults: dict[str, Any]
    question: str = ""  # a bold line under the title


def shipped() -> list[Path]:
    return sorted(bundled("notebooks").glob("*.ipynb"))


def find(name: str, folder: Path = Path()) -> list[Path]:
    """A path from `folder`, a shipped notebook by number or name, or all of them for "tour"."""
    path = Path.home() / name[2:] if name.startswith("~/") else folder / name
    if path.suffix == ".ipynb" and path.is_file():
        return [path]
    if name == "tour":
        return shipped()
    wanted = name.removesuffix(".ipynb").zfill(2)
    for candidate in shipped():
        if wanted in (candidate.stem, *candidate.stem.split("_", 1)):
            return [candidate]
    if path.suffix == ".ipynb" or len(Path(name).parts) > 1:
        raise SummlabError(f"There is no notebook at {path}; give the path of an .ipynb file.")
    raise unknown("notebook", name, ["tour", *(candidate.stem for candidate in shipped())])


def read(path: Path, lesson: bool = True) -> Notebook:
    """With `lesson` false, the cells that are tagged "lesson" are left out."""
    import nbformat  # a second that `summlab init` need not wait

    text = decode(path.read_bytes(), str(path))
    try:
        json.loads(text)["nbformat"]  # without it, nbformat would assume version 1 and blank the cells
        parsed = nbformat.reads(text, as_version=4)
        parsed.cells = [c for c in parsed.cells if lesson or "lesson" not in c.metadata.get("tags", [])]
        prose = "\n".join(cell.source for cell in parsed.cells if cell.cell_type == "markdown")
        code = digest("\0".join(cell.source for cell in parsed.cells if cell.cell_type == "code"))
        tagged = [cell.source for cell in parsed.cells if "parameters" in cell.metadata.get("tags", [])]
    except Exception:  # nbformat meets a bad file with whatever error comes, its own assertions included
        raise SummlabError(f"{path} is not a Jupyter notebook; save it again from JupyterLab.") from None
    if len(tagged) > 1:  # papermill puts its values after the first, so a later one would override them
        raise SummlabError(f"{path} has {len(tagged)} cells tagged 'parameters'; join them into one.")
    heading = re.search(r"^# +(.+)", prose, re.MULTILINE)
    title = heading[1].replace("`", "").strip() if heading else path.stem
    question = re.match(r"\s+\*\*([^*]+\?)\*\*", prose[heading.end() :]) if heading else None
    defaults = _defaults("".join(tagged), path)
    return Notebook(path, json.dumps(parsed), code, title, defaults, question[1] if question else "")


def _defaults(source: str, path: Path) -> dict[str, Any]:
    """Only literals are admitted: a value derived in this cell would ignore what the user passes."""
    defaults, line = {}, 1
    try:
        for statement in ast.parse(source).body:
            line = statement.lineno
            match statement:
                case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value) if value:
                    defaults[name] = json.loads(json.dumps(ast.literal_eval(value)))
                case _:
                    raise ValueError
    except (SyntaxError, ValueError, TypeError) as error:
        raise SummlabError(
            f"Line {getattr(error, 'lineno', line)} of the parameters cell of {path} is not "
            "`name = literal`; move it to a later cell."
        ) from None
    return defaults


def copy_shipped(folder: Path, *, force: bool = False) -> list[Path]:
    """Copy the notebooks and return those written. One that differs is kept, with a note, unless forced."""
    written = []
    for source in shipped():
        target = folder / source.name
        if target.is_file() and target.read_bytes() == source.read_bytes():
            continue
        if target.exists() and not force:
            log.warning("Kept %s, which differs from the shipped one; --force replaces it.", target)
        else:
            written.append(check_output(target, lambda _: force))
    for target in written:  # only now, so that a refusal replaces nothing
        with atomic(target) as scratch:
            shutil.copyfile(bundled("notebooks") / target.name, scratch)
    return written
