"""A checkpoint's files: what kind of model they hold, how it asks to be searched, and its network."""

import json
import tempfile
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import psutil
import torch

from summlab.base import hub, limits
from summlab.base.errors import SummlabError
from summlab.base.files import atomic
from summlab.base.settings import changed
from summlab.embeddings.embedder import check_matrices
from summlab.models.pretrained import attention
from summlab.search.generation import ARTICLE, Generation

CHAT_PROMPT = f"{ARTICLE}\n\nSummarize the text above in two or three sentences."
PLAIN_PROMPT = f"{ARTICLE}\n\nTL;DR:"  # for a language model that has no chat template
CONFIG = "config.json"
_FILES = CONFIG, "generation_config.json", "tokenizer.json", "tokenizer_config.json", "chat_template.jinja"
_PROMPT_KEY = "summlab_prompt"  # in the config of a run, and so a sign that summlab wrote it
_MOST_READ, _MOST_WRITTEN = 4096, 128  # pieces, by default
# The library's name for each setting, and its value when a checkpoint gives none.
_SETTINGS = {
    "beam": ("num_beams", 1),
    "length_penalty": ("length_penalty", 1.0),
    "block_ngrams": ("no_repeat_ngram_size", 0),
    "repetition_penalty": ("repetition_penalty", 1.0),
    "first_token": ("forced_bos_token_id", None),
}
_IGNORED = (
    *("do_sample", "encoder_no_repeat_ngram_size", "bad_words_ids", "begin_suppress_tokens"),
    *("exponential_decay_length_penalty", "diversity_penalty", "sequence_bias"),
)


class HubCheckpoint:
    """Its small files are read at once, and its weights when `network` is first asked for."""

    def __init__(self, name: str) -> None:
        self.place = hub.located(name)
        self.name = hub.PREFIX + self.place
        with hub.opening(self.name) as transformers:
            self.config = transformers.AutoConfig.from_pretrained(self.place, trust_remote_code=False)
            self._kind = _kind(transformers, self.config, self.name)
            self.tokenizer = transformers.AutoTokenizer.from_pretrained(self.place, trust_remote_code=False)
            self._given = _given_settings(transformers, self.place, self.config)
        if not self.tokenizer.is_fast:
            raise SummlabError(
                f"{self.name} has a slow tokenizer, {type(self.tokenizer).__name__}, which gives no offsets; "
                "name a model that has a tokenizer.json."
            )
        if len(self.tokenizer) <= len(self.tokenizer.added_tokens_decoder) + 1:
            raise SummlabError(f"{self.name} has no tokenizer; save one in its folder.")
        self.has_encoder: bool = self.config.is_encoder_decoder
        self.positions: int | None = getattr(self.config, "max_position_embeddings", None)
        stops = self._given.get("eos_token_id", self.tokenizer.eos_token_id)
        if stops is None:
            raise SummlabError(f"{self.name} has no stop token; give its config an eos_token_id.")
        self.stops: list[int] = [stops] if isinstance(stops, int) else list(stops)
        # A language model goes on from its prompt, so any id will do as its start.
        starts = [
            self._given.get(key) for key in ("decoder_start_token_id", "bos_token_id")
        ] * self.has_encoder
        self.start: int = next(token for token in (*starts, self.stops[0]) if token is not None)

    @cached_property
    def generation(self) -> Generation:
        """The search that the checkpoint asks for."""
        given = self._given
        # A language model's own lengths include its prompt, and say nothing of a summary's.
        lengths = {end: given.get(f"{end}_length") for end in ("min", "max") if self.has_encoder}
        lengths |= {
            end: n + self.has_encoder for end in ("min", "max") if (n := given.get(f"{end}_new_tokens"))
        }
        longest = min(lengths.get("max") or _MOST_WRITTEN, limits.OUTPUT_TOKENS, self.positions or 10**9)
        read = self.positions or getattr(self.config, "n_positions", None) or self.tokenizer.model_max_length
        if self.has_encoder:
            prompt = given.get("prefix", "") + ARTICLE
        else:
            prompt = CHAT_PROMPT if self.tokenizer.chat_template else PLAIN_PROMPT
        settings = {name: given.get(key, default) for name, (key, default) in _SETTINGS.items()} | {
            "min_length": min(lengths.get("min") or 0, longest),
            "max_length": longest,
            "source_length": min(read, _MOST_READ),
            "prompt": getattr(self.config, _PROMPT_KEY, prompt),
            "early_stopping": given.get("early_stopping") is True,
            "forces_stop": "forced_eos_token_id" in given,
            "counts_start": self.has_encoder,
            "banned": given.get("suppress_tokens", ()),
        }
        return changed(Generation(), settings)

    @property
    def ignored(self) -> list[str]:
        """What else it asks of `generate`."""
        return [key for key in _IGNORED if self._given.get(key)]

    @cached_property
    def weights(self) -> int:
        """How many the network has."""
        with hub.opening(self.name), torch.device("meta"):
            return self._kind.from_config(self.config, trust_remote_code=False).num_parameters()

    def precision_that_fits(self, device: torch.device) -> Literal["float32", "bfloat16"]:
        """What to hold the weights in: float32, if that leaves room for a copy in bfloat16."""
        room = psutil.virtual_memory().available  # they pass through the host on their way to a GPU
        room = min(room, torch.cuda.mem_get_info(device)[0]) if device.type == "cuda" else room
        if 2 * self.weights > room:
            raise SummlabError(
                f"{self.name} is too large: it needs {2 * self.weights / 1e9:,.1f} GB in bfloat16, and "
                f"{room / 1e9:,.1f} GB are free; name a smaller model."
            )
        return "float32" if 6 * self.weights < room else "bfloat16"

    def network(self, precision: str) -> Any:
        with hub.opening(self.name) as transformers, ExitStack() as stack:
            # Downloads keep their bar. The library's own would come before a one-line refusal.
            earlier = transformers.logging.set_tqdm_hook(
                lambda bar, args, kw: bar(*args, **kw | {"disable": True})
            )
            stack.callback(transformers.logging.set_tqdm_hook, earlier)
            network, report = self._kind.from_pretrained(
                self.place,
                dtype=getattr(torch, precision),
                attn_implementation=attention.registered(),
                trust_remote_code=False,
                output_loading_info=True,
            )
        hub.check_complete(self.name, report)
        check_matrices(self.name, network.named_parameters())
        return network

    def write(self, folder: Path, weights: str, settings: Generation) -> None:
        """All that `from_pretrained` needs beside the file `weights`, with these as `generate`'s settings."""
        lengths = "{}_length" if self.has_encoder else "{}_new_tokens"
        generation = {key: value for key, value in self._given.items() if key.endswith("_token_id")} | {
            **{key: getattr(settings, name) for name, (key, _) in _SETTINGS.items()},
            **{lengths.format(end): getattr(settings, f"{end}_length") for end in ("min", "max")},
            "early_stopping": settings.early_stopping,
            "forced_eos_token_id": self.stops[0] if settings.forces_stop else None,
            "suppress_tokens": settings.banned or None,
        }
        own = {"transformers_weights": weights, "dtype": "float32", _PROMPT_KEY: settings.prompt}
        with tempfile.TemporaryDirectory() as scratch:
            self.tokenizer.save_pretrained(scratch)
            texts = {
                path.name: path.read_text("utf-8") for path in Path(scratch).iterdir() if path.name in _FILES
            }
        texts[CONFIG] = json.dumps(json.loads(self.config.to_json_string()) | own, indent=2)
        texts["generation_config.json"] = json.dumps(generation, indent=2)
        for name in _FILES:  # the config first, as it is what claims the others
            if name in texts:
                with atomic(folder / name) as path:
                    path.write_text(texts[name], "utf-8")
            else:
                (folder / name).unlink(missing_ok=True)


def check_folder(folder: Path) -> None:
    """Refuse a folder where `Checkpoint.write` would replace a user's file."""
    present = [name for name in _FILES if (folder / name).exists()]
    if present and not (CONFIG in present and _PROMPT_KEY.encode() in (folder / CONFIG).read_bytes()):
        raise SummlabError(
            f"{folder / present[0]} exists and summlab did not write it; move it, or name another folder."
        )


def _kind(transformers: Any, config: Any, name: str) -> Any:
    """The library's class for a model that writes text."""
    kind, saved_as = type(config), (config.architectures or [config.model_type])[0]
    if not any(task in saved_as for task in ("Classification", "QuestionAnswering", "EncoderModel")):
        if config.is_encoder_decoder:
            if kind in transformers.MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING:
                return transformers.AutoModelForSeq2SeqLM
        elif (
            kind in transformers.MODEL_FOR_CAUSAL_LM_MAPPING
            and kind not in transformers.MODEL_FOR_MASKED_LM_MAPPING
        ):
            return transformers.AutoModelForCausalLM
    raise SummlabError(
        f"{name} is a {saved_as}, which cannot summarize text; name an encoder-decoder or a chat model."
    )


def _given_settings(transformers: Any, place: str, config: Any) -> dict[str, Any]:
    """T5 keeps its settings for summaries apart, where `generate` does not look."""
    try:
        own = transformers.GenerationConfig.from_pretrained(place).to_dict()
    except OSError:  # older checkpoints have them in the config's file, from which loading drops them
        own = type(config).get_config_dict(place)[0]
    for_summaries = (getattr(config, "task_specific_params", None) or {}).get("summarization", {})
    ids = {key: value for key, value in config.to_dict().items() if key.endswith("_token_id")}
    return {
        key: value for each in (ids, for_summaries, own) for key, value in each.items() if value is not None
    }
