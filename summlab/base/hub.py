"""Opening a Hugging Face model: no code of its own is run, and a failure is one line."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from summlab.base.errors import SummlabError

PREFIX = "hf:"


def located(name: str) -> str:
    """A folder's whole path, or a name on the hub as it is."""
    folder = Path(name).expanduser()
    return str(folder.resolve()) if name and folder.is_dir() else name


@contextmanager
def quiet() -> Iterator[Any]:
    """Gives transformers without its warnings and progress bars. Downloads keep their bar."""
    import transformers

    verbosity = transformers.logging.get_verbosity()
    transformers.logging.set_verbosity_error()
    hook = transformers.logging.set_tqdm_hook(lambda bar, args, kw: bar(*args, **kw | {"disable": True}))
    try:
        yield transformers
    finally:
        transformers.logging.set_verbosity(verbosity)
        transformers.logging.set_tqdm_hook(hook)


@contextmanager
def opening(name: str) -> Iterator[Any]:
    """Gives transformers, and turns any failure to open a checkpoint into one line."""
    try:
        with quiet() as transformers:
            yield transformers
    except SummlabError:
        raise
    except ModuleNotFoundError as error:
        raise SummlabError(f"{name} needs {error.name}; pip install 'summlab[hf]'.") from None
    except Exception as error:  # each of the library's file readers has errors of its own
        raise SummlabError(_explained(name, str(error))) from None


def check_complete(name: str, report: dict[str, Any]) -> None:
    """Missing weights are filled at random. Nothing here passes through a pooler, which many models lack."""
    if lost := sorted(key for key in report["missing_keys"] if not key.startswith("pooler.")):
        raise SummlabError(f"{name} has no weights for {lost[0]}; get it again, or name another model.")


def _explained(name: str, message: str) -> str:
    if "gated repo" in message:
        return f"{name} is gated; accept its terms on the hub, then run `hf auth login`."
    if "trust_remote_code" in message:
        return f"{name} needs code of its own, which summlab never runs; name a model that transformers has."
    cause = message.strip().partition("\n")[0].rstrip(".")
    return f"Cannot open {name} ({cause}); check the name and the connection, or name a model's folder."
