"""Every feature through every interface, on small inputs and on ten times the usual size."""

from __future__ import annotations

import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import networkx as nx
from bench_fidelity import read_graphs
from bench_interfaces import Interface, interfaces
from bench_rig import Rig, Table, duration, timed

# The nodes of a network with ten edges a node, and the graphs of a collection.
SIZES = {"small": (300, 60), "large": (100_000, 9_000)}
EXPORTS = {"edgelist": "txt", "csv": "csv", "graphml": "graphml", "gexf": "gexf"}
EXPORTS |= {"node-link": "json", "sparse6": "s6", "json": "graphs.json", "zip": "zip"}
# Few updates, so that what a job costs besides them shows. Their own cost has other tables.
BRIEF: dict[str, Any] = {"updates": 20}
JOBS: dict[str, dict[str, Any]] = {
    "graphrnn-sparse": BRIEF,
    "full": {"method": "full", **BRIEF},
    "split-merge": {"method": "split-merge", **BRIEF},
    "merge-split": {"method": "merge-split", **BRIEF},
    **{name: {"architecture": name, **BRIEF} for name in ("graphrnn", "graphrnn-s", "gran")},
    "deepgmg": {"architecture": "deepgmg", "updates": 2},
    **{name: {"architecture": name} for name in ("erdos-renyi", "degree-matched")},
    "private graphs": {"epsilon": 1, "updates": 2},
}

Step = Callable[..., Any]


def write_network(rig: Rig, nodes: int) -> Iterator[tuple[str, Path]]:
    dataset = rig.generate(family="social", count=1, nodes=nodes, m=10, p=0.4)["id"]
    for name, extension in EXPORTS.items():
        path = rig.scratch / f"network.{extension}"
        path.write_bytes(rig.daemon.download(f"/v1/datasets/{dataset}/graphs?format={name}"))
        yield name, path
    edges = [(u + 1, v + 1) for u, v in nx.read_sparse6(rig.scratch / "network.s6").edges]
    pairs = "".join(f"{v} {u}\n" for u, v in edges)
    listed = [f"node [ id {u + 1} ]\n" for u in range(nodes)]
    listed += [f"edge [ source {u} target {v} ]\n" for u, v in edges]
    matrix = f"%%MatrixMarket matrix coordinate pattern symmetric\n{nodes} {nodes} {len(edges)}\n"
    for name, extension, text in (
        ("gml", "gml", f"graph [\n{''.join(listed)}]\n"),
        ("pajek", "net", f"*Vertices {nodes}\n*Edges\n{pairs}"),
        ("mtx", "mtx", matrix + pairs),
        ("tsv", "tsv", "source\ttarget\n" + pairs.replace(" ", "\t")),
        ("konect", "konect", f"% sym unweighted\n{pairs}"),
    ):
        path = rig.scratch / f"network.{extension}"
        path.write_text(text)
        yield name, path
    with ZipFile(path := rig.scratch / "tu.zip", "w", ZIP_DEFLATED) as archive:
        archive.writestr("N_A.txt", "".join(f"{u}, {v}\n{v}, {u}\n" for u, v in edges))
        archive.writestr("N_graph_indicator.txt", "1\n" * nodes)
    yield "tu", path


def write_collection(rig: Rig, count: int) -> Path:
    """In graph6, whose size is the square of the nodes and so suits no large network."""
    fields = {"min_nodes": 40, "max_nodes": 120, "k": 6, "p": 0.1}
    dataset = rig.generate(family="small-world", count=count, **fields)["id"]
    graphs = read_graphs(rig.daemon.download(f"/v1/datasets/{dataset}/graphs?format=sparse6"))
    path = rig.scratch / "collection.g6"
    path.write_bytes(b"".join(nx.to_graph6_bytes(each, header=False) for each in graphs))
    return path


def use_a_network(step: Step, client: Interface, files: dict[str, Path]) -> None:
    for name, path in files.items():
        dataset = step(f"import {name}", client.upload, path)
    step("train, private edges", client.train, dataset, {"epsilon": 1, **BRIEF})
    model = step("train a network", client.train, dataset, {"updates": 300})
    step("its privacy report", client.privacy_report, model)
    sample = step("sample and score it", client.sample, model, 1)
    step("its drawings, charts and fidelity", client.look, sample, dataset)
    step("its HTML report", client.html_report, sample)
    step("its bundle", client.bundle, sample)
    for name in EXPORTS:
        step(f"export {name}", client.export, sample, name)


def use_a_collection(step: Step, client: Interface, path: Path, count: int) -> None:
    dataset = step("import a collection, graph6", client.upload, path)
    models = {}
    for name, fields in JOBS.items():
        models[name] = step(f"train {name}", client.train, dataset, fields)
        step(f"sample and score {name}", client.sample, models[name], count // 30)
    model = models["graphrnn-sparse"]
    step("a collection's privacy report", client.privacy_report, model)
    step("export a model", client.export_model, model)


def sweep(rig: Rig) -> Table:
    """Each interface works on uploads of its own, so none finds another's caches."""
    cells: dict[str, list[str]] = defaultdict(list)

    def step(feature: str, work: Step, *arguments: object) -> Any:
        seconds, result = timed(work, *arguments)
        cells[feature].append(duration(seconds))
        print(feature, cells[feature], file=sys.stderr)
        return result

    columns = []
    for size in rig.chosen(SIZES):
        nodes, count = SIZES[size]
        files, collection = dict(write_network(rig, nodes)), write_collection(rig, count)
        for client in interfaces(rig):
            columns.append(f"{size}: {client.name}")
            use_a_network(step, client, files)
            use_a_collection(step, client, collection, count)
    table = Table("feature", *columns)
    for feature, times in cells.items():
        table.row(feature, *times)
    return table
