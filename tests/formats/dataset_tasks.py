"""Runs the worker's dataset tasks in a scratch folder."""

import json
import os
import subprocess
from pathlib import Path

import networkx as nx

WORKER = Path(os.environ.get("GRNN_BIN", "build/bin")).resolve() / "graphrnn-worker"


def run(task):
    """The task's result, or its error."""
    done = subprocess.run(
        [WORKER, "-"], input=json.dumps(task, default=str), capture_output=True, text=True
    )
    answer = json.loads(done.stdout.splitlines()[-1])
    assert (done.returncode, done.stderr) == (int("error" in answer), "")
    return answer.get("result") or answer["error"]


def store(folder, task, limits, options):
    output = folder / "stored"
    output.unlink(missing_ok=True)
    answer = run({**task, "output": output, "options": options, "limits": limits or {}})
    assert list(folder.glob("stored*")) == ([] if "code" in answer else [output])
    return answer


def upload(folder, content, name="upload", limits=None, **options):
    (folder / "input").write_bytes(content.encode() if isinstance(content, str) else content)
    task = {"task": "import", "input": folder / "input", "name": name}
    return store(folder, task, limits, options)


def generate(folder, limits=None, **options):
    return store(folder, {"task": "generate"}, limits, options)


def download(folder, format):
    """The bytes of the dataset last stored."""
    output = folder / "download"
    answer = run({"task": "export", "input": folder / "stored", "output": output, "format": format})
    assert answer == {"bytes": output.stat().st_size}
    return output.read_bytes()


def stored_graphs(folder):
    graphs = []
    for item in json.loads(download(folder, "json")):
        graphs.append(nx.empty_graph(item["nodes"]))
        graphs[-1].add_edges_from(item["edges"])
    return graphs


def counts(answer):
    assert "code" not in answer, answer
    return answer["graphs"], answer["nodes"], answer["edges"]


def assert_refused(answer, words, line=None, code="bad_data"):
    assert answer.get("code") == code and words in answer["message"], answer
    assert answer.get("line") == line, answer
