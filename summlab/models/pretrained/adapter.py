"""PEFT adapters, which are merged into their base model's weights."""

import json
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from summlab.base import hub
from summlab.base.errors import SummlabError


def base_of(place: str) -> str | None:
    """Where an adapter's base model is, which may be its own folder. None for an ordinary model."""
    from transformers.utils import find_adapter_config_file

    if (config := find_adapter_config_file(place)) is None:
        return None
    if Path(place, "config.json").exists():
        return place
    return hub.located(json.loads(Path(config).read_text("utf-8"))["base_model_name_or_path"])


@contextmanager
def base_files(place: str) -> Iterator[str]:
    """The place without any adapter in it. The library would attach one, and not check the base's weights."""
    if not Path(place, "adapter_config.json").exists():
        yield place
        return
    with tempfile.TemporaryDirectory() as folder:
        for path in Path(place).iterdir():
            if not path.name.startswith("adapter_"):
                Path(folder, path.name).symlink_to(path)
        yield folder


def merged(network: Any, place: str) -> Any:
    from peft import PeftModel

    with warnings.catch_warnings():  # with this one, the base model would run under the adapter's name
        warnings.filterwarnings("error", "Found missing adapter keys")
        adapted = PeftModel.from_pretrained(network, place)
    if adapted.active_peft_config.is_prompt_learning:
        raise SummlabError(f"{place} is a learned prompt; name an adapter that can be merged, such as LoRA.")
    return adapted.merge_and_unload().requires_grad_()
