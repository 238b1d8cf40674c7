"""Runs that train in a moment. As a script: `small_runs.py FOLDER SETTINGS_AS_JSON`."""

import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import torch
from safetensors.torch import load_file

import summlab
from summlab.models import Model, PointerGenerator, Step

SMALL = {"embedding": 8, "hidden": 8, "attention": 8, "vocabulary": 300, "generates": 100, "batch": 4}
SMALL |= {"source_length": 30, "target_length": 8, "min_length": 3, "max_length": 10, "validation_pairs": 4}
SMALL |= {"steps": 12, "validations": 4, "growth": [[0.3, 15, 4]], "dropout": 0.1, "warmup": 2}
SMALL |= {"features": [], "model_weight": 1, "stop_bonus": 0, "length_penalty": 1, "coverage_penalty": 0}
SMALL |= {"coverage_from": 0.6, "precision": "float32", "device": "cpu", "progress": False}
BRIEF = {"steps": 2, "minutes": None, "validations": 1, "validation_pairs": 2, "batch": 2}


def in_process(path, parameters):
    """Run a notebook's cells here, going on after an interrupt as a user would. Gives its names."""
    names = {}
    for cell in json.loads(Path(path).read_bytes())["cells"]:
        if cell["cell_type"] == "code":
            with suppress(KeyboardInterrupt):
                exec("".join(cell["source"]), names)
            names |= parameters if "parameters" in cell["metadata"].get("tags", ()) else {}
    return names


def train(out, data="sample-news", **changes):
    return summlab.train(data, "pointer-tiny", out=out, **SMALL | changes)


def tensors(run, name="weights"):
    return load_file(Path(run) / f"{name}.safetensors")


def latest(run):
    return {name: value for name, value in tensors(run, "checkpoint").items() if name.startswith("model/")}


def script(folder, *launcher, **changes):
    command = [sys.executable, *launcher, __file__, folder, json.dumps(changes)]
    return subprocess.run(command, capture_output=True, text=True, check=False, timeout=300)


def acting_at(step, action):
    """A pointer-generator that calls `action(model, losses)` from its `step`th training step on."""

    class Acting(PointerGenerator):
        steps = 0

        def forward(self, batch, coverage_weight=0.0):
            losses = super().forward(batch, coverage_weight)
            self.steps += self.training
            if self.training and self.steps >= step:
                action(self, losses)
            return losses

    return Acting


class Bigrams(Model):
    """The least that a model of one's own can be."""

    def __init__(self, settings, vocabulary):
        super().__init__(settings, vocabulary)
        self.table = torch.nn.Parameter(torch.zeros(len(vocabulary), len(vocabulary)))

    def encode(self, batch):
        return {}, {}

    def step(self, memory, state, previous):
        return Step(self.table[previous].log_softmax(-1), state)


if __name__ == "__main__":
    folder, changes = Path(sys.argv[1]), json.loads(sys.argv[2])
    if "kill_at" in changes:
        changes["model"] = acting_at(changes.pop("kill_at"), lambda *_: os.kill(os.getpid(), signal.SIGKILL))

    def note_writes(event, arguments):
        if event == "os.rename" and Path(arguments[1]).parent == folder:
            print(f"written by {os.environ.get('RANK')}\n", end="", flush=True)

    sys.addaudithook(note_writes)
    train(folder, **changes)
