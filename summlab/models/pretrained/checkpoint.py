"""A checkpoint's files: what kind of model they hold, how it asks to be searched, and its network."""

import json
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import psutil
import torch

from summlab.base import hub, limits
from summlab.base.errors import SummlabError
from summlab.base.files import atomic
from summlab.base.identity import digest
from summlab.base.prompts import ARTICLE
from summlab.base.settings import changed
from summlab.embeddings.embedder import check_matrices
from summlab.search.generation import Generation

CHAT_PROMPT = f"{ARTICLE}\n\nSummarize the text above in two or three sentences."
PLAIN_PROMPT = f"{ARTICLE}\n\nTL;DR:"  # for a language model that has no chat template
CONFIG = "config.json"
_FILES = CONFIG, "generation_config.json", "tokenizer.json", "tokenizer_config.json", "chat_template.jinja"
_PROMPT_KEY = "summlab_prompt"  # in the config of a run, and so a sign that summlab wrote it
_MOST_READ, _MOST_WRITTEN = 4096, 128  # pieces, by default; an encoder reads all that it has room for
# The library's name for each setting, and its value when a checkpoint gives none.
_SETTINGS = {
    "beam": ("num_beams", 1),
    "length_penalty": ("length_penalty", 1.0),
    "block_ngrams": ("no_repeat_ngram_size", 0),
    "repetition_penalty": ("repetition_penalty", 1.0),
    "encoder_repetition_penalty": ("encoder_repetition_penalty", 1.0),
    "first_token": ("forced_bos_token_id", None),
}
_ENDS = "min", "max"
_TOKEN_IDS = "bos_token_id", "pad_token_id", "eos_token_id", "decoder_start_token_id"
# Settings that summlab's search lacks. A checkpoint that asks for one writes through `generate`.
_OTHERS = (
    *("encoder_no_repeat_ngram_size", "bad_words_ids", "begin_suppress_tokens", "sequence_bias"),
    *("exponential_decay_length_penalty", "renormalize_logits", "guidance_scale", "stop_strings"),
)
_NEED_CODE = "diversity_penalty", "penalty_alpha", "force_words_ids", "dola_layers"  # from the hub, to apply


class HubCheckpoint:
    """Its small files are read at once, and its weights when `network` is first asked for."""

    def __init__(self, name: str) -> None:
        self.place = hub.located(name)
        self.name = hub.PREFIX + self.place
        with hub.opening(self.name) as transformers:
            self._base = _base_of(transformers, self.place)  # None if this is no adapter
            whole = self._base or self.place
            self.config = transformers.AutoConfig.from_pretrained(whole, trust_remote_code=False)
            self._kind = _kind(transformers, self.config, self.name)
            own = self._base and transformers.utils.cached_file(
                self.place, "tokenizer_config.json", _raise_exceptions_for_missing_entries=False
            )
            self.tokenizer = transformers.AutoTokenizer.from_pretrained(
                self.place if own else whole, config=self.config, trust_remote_code=False
            )
            self._given = _given_settings(transformers, whole, self.config)
            self.stops = self._stops()
        if not self.tokenizer.is_fast:
            raise SummlabError(
                f"{self.name} has a slow tokenizer, {type(self.tokenizer).__name__}, which gives no offsets; "
                "name a model that has a tokenizer.json."
            )
        if len(self.tokenizer) <= len(self.tokenizer.added_tokens_decoder) + 1:
            raise SummlabError(f"{self.name} has no tokenizer; save one in its folder.")
        self.has_encoder: bool = self.config.is_encoder_decoder
        self.source_positions, self.positions = (self._positions(side) for side in ("encoder", "decoder"))
        self.other_settings = {key: self._given[key] for key in _OTHERS if self._given.get(key)}
        if key := next(filter(self._given.get, _NEED_CODE), None):
            raise SummlabError(f"{self.name}'s {key} needs code from the hub; remove that from its settings.")
        # A language model goes on from its prompt, so any id will do as its start.
        keys = ["decoder_start_token_id", "bos_token_id"] if self.has_encoder else []
        self.start: int = next((self._given[key] for key in keys if key in self._given), self.stops[0])

    def _stops(self) -> list[int]:
        """The stop tokens. The first is the one that ends a target: for a chat model, its own turn."""
        stops = self._given.get("eos_token_id", self.tokenizer.eos_token_id)
        if stops is None:
            raise SummlabError(f"{self.name} has no stop token; give its config an eos_token_id.")
        if isinstance(stops, int):
            return [stops]
        ends = [self.tokenizer.eos_token_id]
        if self.tokenizer.chat_template:
            turns = [{"role": "user", "content": "Hello."}, {"role": "assistant", "content": ARTICLE}]
            after = self.tokenizer.apply_chat_template(turns, tokenize=False).rpartition(ARTICLE)[2]
            ends = self.tokenizer.encode(after, add_special_tokens=False) + ends
        return list(dict.fromkeys(token for token in (*ends, *stops) if token in stops))

    def _positions(self, side: str) -> int | None:
        """How many pieces the encoder or the decoder has room for, if it has a limit."""
        config = getattr(self.config, side, None) or self.config.get_text_config(decoder=True)
        names = f"max_{side}_position_embeddings", "max_position_embeddings", "max_seq_len"
        return next(filter(None, (getattr(config, name, None) for name in names)), None)

    @property
    def identity(self) -> str:
        """Of all that decides its summaries, apart from the weights."""
        tokenizer = self.tokenizer.backend_tokenizer.to_str(), self.tokenizer.chat_template
        return digest(self.config.to_json_string(), tokenizer, self.stops, self.start, self.other_settings)

    @cached_property
    def generation(self) -> Generation:
        """The search that the checkpoint asks for."""
        given = self._given
        # A language model's own lengths include its prompt, and say nothing of a summary's.
        lengths = {end: given.get(f"{end}_length") for end in _ENDS if self.has_encoder}
        lengths |= {end: new + self.has_encoder for end in _ENDS if (new := given.get(f"{end}_new_tokens"))}
        longest = min(lengths.get("max") or _MOST_WRITTEN, limits.OUTPUT_TOKENS, self.positions or 10**9)
        read = self.source_positions or getattr(self.config, "n_positions", self.tokenizer.model_max_length)
        reads_whole = self.has_encoder and read <= limits.SOURCE_TOKENS
        if self.tokenizer.chat_template:
            prompt = CHAT_PROMPT
        else:
            prompt = given.get("prefix", "") + ARTICLE if self.has_encoder else PLAIN_PROMPT
        settings = {name: given.get(key, default) for name, (key, default) in _SETTINGS.items()} | {
            "min_length": min(lengths.get("min") or 0, longest),
            "max_length": longest,
            "source_length": read if reads_whole else min(read, _MOST_READ),
            "prompt": getattr(self.config, _PROMPT_KEY, prompt),
            "system": getattr(self.config, "summlab_system", ""),
            "early_stopping": given.get("early_stopping") is True,
            "forces_stop": "forced_eos_token_id" in given,
            "counts_start": self.has_encoder,
            "banned": given.get("suppress_tokens", ()),
        }
        return changed(Generation(), settings)

    def library_settings(self, settings: Generation) -> dict[str, Any]:
        """These settings as `generate` takes them."""
        lengths = "{}_length" if self.has_encoder else "{}_new_tokens"
        sampling = {"do_sample": True, "temperature": settings.temperature or 1.0, "top_p": settings.top_p}
        return {
            **{key: value for key, value in self._given.items() if key in _TOKEN_IDS},
            **{key: getattr(settings, name) for name, (key, _) in _SETTINGS.items()},
            **{lengths.format(end): getattr(settings, f"{end}_length") for end in _ENDS},
            "eos_token_id": self.stops if len(self.stops) > 1 else self.stops[0],
            "early_stopping": settings.early_stopping,
            "forced_eos_token_id": self.stops[0] if settings.forces_stop else None,
            "suppress_tokens": list(settings.banned) or None,
            **self.other_settings,
            **(sampling | {"top_k": 0, "num_beams": 1} if settings.samples else {}),
        }

    def precision_that_fits(self, device: torch.device) -> Literal["float32", "bfloat16"]:
        """What to hold the weights in: float32, if that leaves room for a copy in bfloat16."""
        with hub.opening(self.name), torch.device("meta"):
            weights = self._kind.from_config(self.config, trust_remote_code=False).num_parameters()
        room = psutil.virtual_memory().available  # they pass through the host on their way to a GPU
        room = min(room, torch.cuda.mem_get_info(device)[0]) if device.type == "cuda" else room
        if 2 * weights > room:
            raise SummlabError(
                f"{self.name} is too large: it needs {2 * weights / 1e9:,.1f} GB in bfloat16, and "
                f"{room / 1e9:,.1f} GB are free; name a smaller model."
            )
        return "float32" if 6 * weights < room else "bfloat16"

    def network(self, precision: str) -> Any:
        with hub.opening(self.name), _without_adapter(self._base or self.place) as place:
            network, report = self._kind.from_pretrained(
                place,
                dtype=getattr(torch, precision),
                attn_implementation="eager",  # a config may name one that is code on the hub
                trust_remote_code=False,
                output_loading_info=True,
            )
            # Sinusoidal positions are computed, so Pegasus's checkpoints leave them out.
            computed = [name for name, each in network.named_modules() if "Sinusoid" in type(each).__name__]
            lost = [key for key in report["missing_keys"] if key.removesuffix(".weight") not in computed]
            hub.check_complete(self.name, {"missing_keys": lost})
            network = _merged(network, self.place) if self._base else network
            with suppress(ValueError):  # it cannot cap the scores, for example, as Gemma 2 does
                network.set_attn_implementation("sdpa")
        if self.config.model_type == "bigbird_pegasus":  # one short text would turn its sparse attention off
            encoder, sparse = network.get_encoder(), self.config.attention_type
            encoder.register_forward_pre_hook(lambda module, _: module.set_attention_type(sparse))
        check_matrices(self.name, [each for each in network.named_parameters() if "bias" not in each[0]])
        return network

    def write(self, folder: Path, weights: str, settings: Generation) -> None:
        """All that `from_pretrained` needs beside the file `weights`, with these as `generate`'s settings."""
        own = {"transformers_weights": weights, "dtype": "float32"}
        own |= {_PROMPT_KEY: settings.prompt, "summlab_system": settings.system}
        with tempfile.TemporaryDirectory() as scratch:
            saved = map(Path, self.tokenizer.save_pretrained(scratch))
            texts = {path.name: path.read_text("utf-8") for path in saved if path.name in _FILES}
        texts[CONFIG] = json.dumps(json.loads(self.config.to_json_string()) | own, indent=2)
        texts["generation_config.json"] = json.dumps(self.library_settings(settings), indent=2)
        for name in _FILES:  # the config first, as it is what claims the others
            if name in texts:
                with atomic(folder / name) as path:
                    path.write_text(texts[name], "utf-8")
            else:
                (folder / name).unlink(missing_ok=True)


def check_folder(folder: Path) -> None:
    """Refuse a folder where `HubCheckpoint.write` would replace a user's file."""
    present = [name for name in _FILES if (folder / name).exists()]
    if present and not (CONFIG in present and _PROMPT_KEY.encode() in (folder / CONFIG).read_bytes()):
        raise SummlabError(f"{folder / present[0]} exists and summlab did not write it; name another folder.")


def _kind(transformers: Any, config: Any, name: str) -> Any:
    """The library's class for a model that writes text."""
    kind, saved_as = type(config), (config.architectures or [config.model_type])[0]
    if not any(task in saved_as for task in ("Classification", "QuestionAnswering", "EncoderModel")):
        if config.is_encoder_decoder and kind in transformers.MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING:
            return transformers.AutoModelForSeq2SeqLM
        only_decodes = not config.is_encoder_decoder and kind not in transformers.MODEL_FOR_MASKED_LM_MAPPING
        if only_decodes and kind in transformers.MODEL_FOR_CAUSAL_LM_MAPPING:
            return transformers.AutoModelForCausalLM
    raise SummlabError(f"{name} is a {saved_as}, which cannot summarize; name a model that writes text.")


def _base_of(transformers: Any, place: str) -> str | None:
    """Where a PEFT adapter's base model is, which may be its own folder. None for an ordinary model."""
    if (config := transformers.utils.find_adapter_config_file(place)) is None:
        return None
    if Path(place, CONFIG).exists():
        return place
    return hub.located(json.loads(Path(config).read_text("utf-8"))["base_model_name_or_path"])


@contextmanager
def _without_adapter(place: str) -> Iterator[str]:
    """The place without any adapter in it. The library would attach one, and not check the base's weights."""
    if not Path(place, "adapter_config.json").exists():
        yield place
        return
    with tempfile.TemporaryDirectory() as folder:
        for path in Path(place).iterdir():
            if not path.name.startswith("adapter_"):
                Path(folder, path.name).symlink_to(path)
        yield folder


def _merged(network: Any, place: str) -> Any:
    from peft import PeftModel

    with warnings.catch_warnings():  # with this one, the base model would run under the adapter's name
        warnings.filterwarnings("error", "Found missing adapter keys")
        adapted = PeftModel.from_pretrained(network, place)
    if adapted.active_peft_config.is_prompt_learning:
        raise SummlabError(f"{place} is a learned prompt; name an adapter that can be merged, such as LoRA.")
    return adapted.merge_and_unload().requires_grad_()


def _given_settings(transformers: Any, place: str, config: Any) -> dict[str, Any]:
    """T5 keeps its settings for summaries apart, where `generate` does not look."""
    try:
        own = transformers.GenerationConfig.from_pretrained(place).to_dict()
    except OSError:  # older checkpoints have them in the config's file, from which loading drops them
        own = type(config).get_config_dict(place)[0]
    for_summaries = (getattr(config, "task_specific_params", None) or {}).get("summarization", {})
    text = config.get_text_config(decoder=True)
    ids = [{key: getattr(each, key, None) for key in _TOKEN_IDS} for each in (text, config)]
    layers = *ids, for_summaries, own
    return {key: value for each in layers for key, value in each.items() if value is not None}
