"""What the clients add to a job, in their own CPU time."""

from __future__ import annotations

import os
import subprocess
import time

import graphrnn
import networkx as nx
from bench_rig import Rig, Table, duration
from harness import BIN

NODES = {"small": 250, "large": 250_000}


def clients(rig: Rig) -> Table:
    """The Python client's yardstick is networkx writing the same edges and reading them back."""
    table = Table("edges", "whole CLI run", "CLI", "Python", "networkx's own round trip")
    url, token_file = f"http://127.0.0.1:{rig.daemon.port}", rig.daemon.state / "admin.token"
    client = graphrnn.Client(url, token_file=token_file, progress=False)
    real = rig.scratch / "real.txt"
    for size in rig.chosen(NODES):
        dataset = rig.generate(family="social", count=1, nodes=NODES[size])
        client.download(dataset, real)

        start = time.perf_counter()
        words = [f"--url={url}", f"--token-file={token_file}", "--updates=2", "--seed=1", "--quiet"]
        process = subprocess.Popen(
            [BIN / "graphrnn", "synthesize", real, "-o", rig.scratch / "synthetic.csv", *words],
            stdout=subprocess.DEVNULL,
        )
        _, process.returncode, usage = os.wait4(process.pid, 0)
        assert process.returncode == 0
        whole, cli = time.perf_counter() - start, usage.ru_utime + usage.ru_stime

        start = time.process_time()
        graph = nx.read_edgelist(real, nodetype=int)
        nx.write_edgelist(graph, real)
        yardstick = time.process_time() - start

        start = time.process_time()
        graphrnn.synthesize(graph, client=client, updates=2, seed=1)
        python = time.process_time() - start
        table.row(
            f"{dataset['edges']:,}",
            duration(whole),
            table.judge(duration(cli), cli < 0.5, "0.5 s"),
            table.judge(duration(python), python < 0.1 + 1.5 * yardstick, "1.5x networkx"),
            duration(yardstick),
        )
    return table
