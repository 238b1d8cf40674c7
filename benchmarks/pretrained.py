"""bart-large-cnn in summlab, in `generate` and in CTranslate2, each with the checkpoint's own search."""

import importlib.util
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd
import torch

import summlab
from benchmarks import timing
from summlab.models.pretrained import HubCheckpoint

MODEL = "facebook/bart-large-cnn"
BATCHES = (1, 4)  # for `generate`; each larger one takes more memory, and on a CPU more time
WARM_UP = "The harbour reopened on Friday."
Write = Callable[[list[str], bool], list[str]]  # articles, and whether this is the warm-up


def run(quick: bool, data: Path, device: str) -> dict:
    """Seconds an article. The sides run one after another, as together they would not fit a laptop."""
    HubCheckpoint(MODEL)  # so that a lack of transformers or of the model is one line
    articles = list(published(data).sample(3 if quick else 8, random_state=0))
    sizes = BATCHES[: 1 if quick else None]
    sides = {f"generate_{size}": partial(_generate, size) for size in sizes}
    sides |= {"summlab": partial(_ours, "float32", False), "summlab_alone": partial(_ours, "float32", True)}
    lower = ["bfloat16"] * (not quick or device != "cpu") + ["int8"] * (device == "cpu")
    sides |= {f"summlab_{low}": partial(_ours, low, False) for low in lower}
    with tempfile.TemporaryDirectory() as converted:
        if importlib.util.find_spec("ctranslate2"):
            with timing.fresh_process() as process:
                process.submit(_convert, converted).result()
            sides["ctranslate2"] = partial(_ctranslate2, converted)
        timed = {
            name: timing.take_turns({name: partial(_work, side, device, articles)}, 1, device)[name]
            for name, side in sides.items()
        }
    best = min(sizes, key=lambda size: timed[f"generate_{size}"].seconds)
    plain, alone, ours = timed[f"generate_{best}"], timed["generate_1"], timed["summlab"]
    written = {name: ["".join(text.split()) for text in side.answers[-1]] for name, side in timed.items()}
    same = {name: sum(map(str.__eq__, own, written["generate_1"])) for name, own in written.items()}
    if same["summlab"] < len(articles) - 1:
        raise AssertionError(f"only {same['summlab']} of {len(articles)} summaries are those of generate")
    return {
        "articles": len(articles),
        "best_batch": best,
        **{f"{name}_seconds_an_article": side.seconds / len(articles) for name, side in timed.items()},
        **{f"{name}_peak_mb": side.peak_mb for name, side in timed.items()},
        **{f"{name}_same": count for name, count in same.items()},
        **({} if "ctranslate2" in timed else {"ctranslate2": "not installed"}),
        "one_article_ratio": alone.seconds / timed["summlab_alone"].seconds,
        **({"ctranslate2_ratio": plain.seconds / peer.seconds} if (peer := timed.get("ctranslate2")) else {}),
        **{f"{low}_over_float32": ours.seconds / timed[f"summlab_{low}"].seconds for low in lower},
        **{f"{low}_memory_share": timed[f"summlab_{low}"].peak_mb / ours.peak_mb for low in lower},
        "lowered_ratio": plain.seconds / min(timed[f"summlab_{low}"].seconds for low in lower),
        **timing.figures({"baseline": plain, "summlab": ours}, device),
    }


def published(data: Path) -> pd.Series:
    """Articles as they were published, if there are any: the corpus's own are tokenised and lower-cased."""
    raw = data / "cnn_raw_validation.parquet"
    pairs = pd.read_parquet(raw) if raw.exists() else timing.corpus(data).validation
    return pairs["article"]


def _work(side: Callable[[str], Write], device: str, articles: list[str]) -> timing.Work:
    write = side(device)
    return lambda warm_up: write([WARM_UP] if warm_up else articles, warm_up)


def _ours(precision: str, alone: bool, device: str) -> Write:
    model = summlab.load(f"hf:{MODEL}", device=device)

    def write(articles: list[str], warm_up: bool) -> list[str]:
        settings = {"precision": precision} | ({"max_length": 5} if warm_up else {})
        if alone:
            return [str(model.summarize(article, **settings)) for article in articles]
        return [trace.summary for trace in model.traces(articles, **settings)]

    return write


def _generate(size: int, device: str) -> Write:
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    tokenizer, model = (
        AutoTokenizer.from_pretrained(MODEL),
        AutoModelForSeq2SeqLM.from_pretrained(MODEL).to(device),
    )

    @torch.inference_mode()
    def write(articles: list[str], warm_up: bool) -> list[str]:
        written, ordered = dict[str, str](), sorted(articles, key=len)
        for first in range(0, len(ordered), size):
            part = ordered[first : first + size]
            inputs = tokenizer(part, padding=True, truncation=True, max_length=1024, return_tensors="pt")
            ids = model.generate(**inputs.to(device), **{"min_length": 0, "max_length": 5} if warm_up else {})
            written |= zip(part, tokenizer.batch_decode(ids, skip_special_tokens=True), strict=True)
        return [written[article] for article in articles]

    return write


def _convert(folder: str) -> None:
    from ctranslate2.converters import TransformersConverter

    TransformersConverter(MODEL).convert(folder, force=True)


def _ctranslate2(folder: str, device: str) -> Write:
    from ctranslate2 import Translator
    from transformers import AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    model = Translator(folder, device, compute_type="float32", intra_threads=torch.get_num_threads())
    search = {"beam_size": 4, "length_penalty": 2, "no_repeat_ngram_size": 3, "max_batch_size": 8}

    def write(articles: list[str], warm_up: bool) -> list[str]:
        pieces = map(
            tokenizer.convert_ids_to_tokens, tokenizer(articles, truncation=True, max_length=1024).input_ids
        )
        low, high = (1, 5) if warm_up else (55, 141)
        found = model.translate_batch(
            list(pieces),
            [["<s>"]] * len(articles),
            min_decoding_length=low,
            max_decoding_length=high,
            **search,
        )
        return [tokenizer.convert_tokens_to_string(each.hypotheses[0][1:]) for each in found]

    return write
