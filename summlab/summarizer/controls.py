"""Which of the explorer's controls a neural model supports."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from summlab.base.errors import SummlabError
from summlab.base.prompts import ARTICLE
from summlab.base.settings import changed
from summlab.models.protocol import Model
from summlab.models.sources import encode
from summlab.search.decoding import Decoding
from summlab.search.generation import Generation
from summlab.summarizer.encoded import read

_SETTINGS = "beam", "block_ngrams", "min_length", "max_length", "temperature", "top_p", "seed", "hide"
_EDITS = {"prefix": "it", "p_gen": 1.0, "attend": {0: (0, 2)}}  # a model may refuse these


def controls(model: Model, decoding: Decoding) -> dict[str, Any]:
    """Each control with its value. Edits are found by trying each one on a short text."""
    offered = {name: getattr(decoding, name) for name in _SETTINGS} | {"explain": None}
    if isinstance(decoding, Generation):
        offered |= {"prompt": decoding.prompt, "system": decoding.system, "query": ""}
        offered |= {} if model.generates_itself else {"heads_off": ()}
        decoding = replace(decoding, prompt=ARTICLE, system="")
    model = model.with_decoding(decoding)
    encoded = read(model, [model.codec.read("It works.", 10)], [None], replace(decoding, hide=()))
    for name, value in _EDITS.items():
        with suppress(SummlabError):
            encode(model, encoded.batch, changed(decoding, {name: value}))
            offered[name] = None
    if "prefix" not in offered:  # it chooses whole sentences, and none twice
        del offered["block_ngrams"]
    counts = "pieces" if model.reads_text else "tokens" if "prefix" in offered else "sentences"
    return offered | {"counts": counts}
