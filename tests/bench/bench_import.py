"""Importing real files, and a large CSV beside networkx's read_edgelist."""

from __future__ import annotations

import csv
import json
import os
import subprocess
from pathlib import Path

import numpy as np
from bench_rig import Rig, Table, duration
from harness import BIN

SIZES = {"1M": 1_000_000, "10M": 10_000_000}
NETWORKS = {
    "p2p-Gnutella31.txt.gz": (62586, 147892),
    "facebook_combined.txt.gz": (4039, 88234),
    "ca-HepTh.txt.gz": (9877, 25973),
    "email-Enron.txt.gz": (36692, 183831),
    "wiki-Vote.txt.gz": (7115, 100762),
    "soc-Slashdot0902.txt.gz": (82168, 504230),
    "soc-sign-bitcoinotc.csv.gz": (5881, 21492),
    "lastfm_asia_edges.csv.gz": (7624, 27806),
    "out.opsahl-powergrid.gz": (4941, 6594),
}
COUNTS = ("graphs", "nodes", "edges")
PEER = (
    "import sys, networkx as nx; "
    "nx.read_edgelist(sys.argv[1], delimiter=',', data=[('weight', float)], create_using=nx.{})"
)


def write_network(path: Path, edges: int, has_weights: bool) -> None:
    """Ten edges a node in no order, with hubs."""
    random = np.random.default_rng(1)
    names = random.permutation(edges // 10)
    with path.open("w") as file:
        for _ in range(edges // 100_000):
            ends = names[(len(names) * random.random((2, 100_000)) ** 2).astype(int)].tolist()
            weights = [random.normal(size=100_000).round(5).tolist()] if has_weights else []
            rows = zip(*ends, *weights, strict=True)
            file.writelines(",".join(map(str, row)) + "\n" for row in rows)


def cost(*command: str | Path) -> float:
    """Processor seconds."""
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{command[0]} failed")
    return usage.ru_utime + usage.ru_stime


def csv_import(rig: Rig) -> Table:
    table = Table("edges", "kind", "import", "networkx", "ratio (bar: 10x)")
    path, task, output = (rig.scratch / name for name in ("edges.csv", "task.json", "graphs"))
    for name in rig.chosen(SIZES):
        for is_rich in (False, True):
            write_network(path, SIZES[name], is_rich)
            fields = {"input": str(path), "output": str(output), "options": {"directed": is_rich}}
            task.write_text(json.dumps({"task": "import", **fields}))
            seconds = cost(BIN / "graphrnn-worker", task)
            peer = PEER.format("DiGraph" if is_rich else "Graph")
            peer_seconds = cost(rig.python, "-c", peer, path)
            table.row(
                name,
                "directed, weighted" if is_rich else "plain",
                duration(seconds),
                duration(peer_seconds),
                table.ratio(peer_seconds / seconds, 10),
            )
    return table


def real_files(rig: Rig) -> Table:
    """Each file, given only its name, against the counts that are listed for it."""
    with rig.path("formats/expected.tsv").open() as file:
        listed = {
            f"formats/{row['file']}": [int(row[count]) for count in COUNTS]
            for row in csv.DictReader(file, delimiter="\t")
        }
    listed |= {f"networks/{name}": [1, *counts] for name, counts in NETWORKS.items()}
    table = Table("file", "format", *COUNTS, "node label", "edge label")
    for name in rig.chosen(listed):
        dataset = rig.daemon.upload(rig.path(name))
        counts = [
            table.judge(f"{dataset[count]:,}", dataset[count] == wanted, f"{wanted:,}")
            for count, wanted in zip(COUNTS, listed[name], strict=True)
        ]
        labels = [(dataset[of] or {}).get("name", "") for of in ("node_label", "edge_label")]
        table.row(name, dataset["format"], *counts, *labels)
    return table
