"""A Hugging Face model that scores texts, and remembers each score on disk."""

import hashlib
import json
import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import torch
from tqdm import tqdm

from summlab.base import hub
from summlab.base.errors import SummlabError
from summlab.base.folders import work_dir
from summlab.base.hardware import Device, choose_device
from summlab.embeddings.embedder import batches, check_matrices, choose_precision, fingerprint

VERSION = 2  # in the cache's name: raise it when the same model gives a pair another answer
Pair = tuple[str, str]
_PIECES_AT_ONCE = 2048


class HubScorer(ABC):
    """A subclass says how a pair of texts is numbered, and what a batch of them scores."""

    def __init__(
        self, name: str, device: Device = None, precision: str = "fastest", settings: object = None
    ) -> None:
        """`settings` are a subclass's own, where they change its answers."""
        self.name, self.device = name, choose_device(device)
        self.precision = choose_precision(precision, self.device)
        self.tokenizer, model = self._open(str(Path(name).expanduser()) if name.startswith("~") else name)
        config = json.loads(model.config.to_json_string()) | {"transformers_version": "", "_name_or_path": ""}
        self._identity = fingerprint(
            model, [type(self).__name__, self.precision, config, self.tokenizer.get_vocab(), settings]
        )
        self.model = model.to(self.device, getattr(torch, self.precision)).eval()

    @abstractmethod
    def _load(self, transformers: Any, name: str, **options: Any) -> tuple[Any, dict[str, Any]]:
        """The model, and transformers' report of its loading."""

    @abstractmethod
    def _number(self, pair: Pair) -> Sequence[Any]:
        """Something with an item for each piece that the model will read."""

    @abstractmethod
    def _score(self, numbered: list[Any]) -> list[Any]:
        """A number, or a list of them, for each."""

    def __call__(self, pairs: Sequence[Pair], progress: bool = False) -> list[Any]:
        """Each pair's answer. Every batch is kept as it ends, so an interrupted call resumes."""
        keys = {
            pair: hashlib.blake2b(json.dumps([self._identity, *pair]).encode(), digest_size=16).digest()
            for pair in pairs
        }
        path = work_dir("metrics") / f"answers-{VERSION}.sqlite"
        try:
            with closing(sqlite3.connect(path, timeout=600)) as cache:
                cache.execute("CREATE TABLE IF NOT EXISTS answers (key PRIMARY KEY, answer) WITHOUT ROWID")

                def find(pair: Pair) -> list[tuple[str]]:
                    return cache.execute("SELECT answer FROM answers WHERE key = ?", [keys[pair]]).fetchall()

                new = [pair for pair in keys if not find(pair)]
                numbered = [self._number(pair) for pair in new]
                shown = {"initial": len(keys) - len(new), "delay": 2, "leave": False, "disable": not progress}
                with (
                    tqdm(desc=f"Asking {self.name}", total=len(keys), **shown) as bar,
                    torch.inference_mode(),
                ):
                    for batch in batches([len(pieces) for pieces in numbered], _PIECES_AT_ONCE):
                        answers = zip(batch, self._score([numbered[at] for at in batch]), strict=True)
                        rows = [(keys[new[at]], json.dumps(answer)) for at, answer in answers]
                        with cache:
                            cache.executemany("INSERT OR REPLACE INTO answers VALUES (?, ?)", rows)
                        bar.update(len(batch))
                return [json.loads(find(pair)[0][0]) for pair in pairs]
        except sqlite3.Error as error:
            raise SummlabError(f"Cannot use the cache {path} ({error}); remove it, or free space.") from None

    def _padded(self, texts: list[list[int]]) -> Any:
        return self.tokenizer.pad({"input_ids": texts}, return_tensors="pt").to(self.device)

    def _open(self, name: str) -> tuple[Any, Any]:
        with hub.opening(name) as transformers:
            model, report = self._load(transformers, name, trust_remote_code=False, output_loading_info=True)
            tokenizer = transformers.AutoTokenizer.from_pretrained(
                name, trust_remote_code=False, split_special_tokens=True
            )
        hub.check_complete(name, report)
        check_matrices(name, [item for item in model.named_parameters() if "embeddings" not in item[0]])
        return tokenizer, model.float()
