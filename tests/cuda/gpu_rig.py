"""A worker with a GPU, emulated or real, and small jobs for it."""

import json
import os
import subprocess
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import pytest

REAL = Path(os.environ.get("GRNN_BIN", "build/bin")).resolve()
EMULATED = REAL.parent / "emulated" / "bin"
MODULE = Path("lib/graphrnn/graphrnn-cuda.so")

GRIDS = {"family": "grid", "count": 5, "min_side": 2, "max_side": 4, "seed": 1}
JOB = {"architecture": "graphrnn", "updates": 3, "batch_size": 2, "segment_length": 5, "seed": 1}


@dataclass
class Worker:
    folder: Path
    programs: Path = EMULATED
    arguments: tuple = ()
    scene: dict = field(default_factory=dict)  # GRNN_EMULATED_*, in lower case

    def start(self, *arguments):
        return subprocess.Popen(
            [self.programs / "graphrnn-worker", *map(str, self.arguments + arguments)],
            cwd=self.folder,
            env={**os.environ, **environment(**self.scene)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def run(self, task, **fields):
        """The result or the error, with what the worker wrote to `stderr`."""
        process = self.start("-")
        output, complaint = process.communicate(json.dumps({"task": task, **fields}))
        assert process.returncode in (0, 1), complaint
        answer = json.loads(output.splitlines()[-1])
        return {**(answer.get("result") or answer["error"]), "stderr": complaint}

    def train_task(self, output, **options):
        if not (self.folder / "grids").exists():
            self.run("generate", output="grids", options=GRIDS)
        return {"dataset": "grids", "output": output, "options": {**JOB, **options}}

    def train(self, output="model", **options):
        return self.run("train", **self.train_task(output, **options))

    def sample(self, model="model", **options):
        answer = self.run("sample", **sample_task(model, "sample", **options))
        assert answer["stderr"] == "" and "code" not in answer, answer
        return json.loads((self.folder / "sample.json").read_text())


def environment(**scene):
    return {f"GRNN_EMULATED_{name.upper()}": str(value) for name, value in scene.items()}


def sample_task(model, output, **options):
    return {
        "model": model,
        "output": output,
        "json_output": f"{output}.json",
        "options": {"count": 3, "seed": 2, "copies": "allow", **options},
    }


def ask(process, task, **fields):
    """Sends one task to a serving worker."""
    print(json.dumps({"task": task, **fields}), file=process.stdin, flush=True)


@cache
def real_system():
    return Worker(Path(), REAL).run("system")


def programs_for(kind):
    """Skips the test if it asks for a real GPU and the host has none."""
    if kind == "emulated":
        return EMULATED
    if real_system()["gpus"] == 0:
        pytest.skip(real_system()["device_reason"])
    return REAL


KINDS = ["emulated", pytest.param("real", marks=pytest.mark.gpu)]
