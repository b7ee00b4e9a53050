"""Direction and labels of default jobs, measured on the downloads."""

from __future__ import annotations

import csv
import gzip
import json
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path
from statistics import mean
from typing import Any

import networkx as nx
from bench_rig import Rig, Table
from scipy.stats import ks_2samp


def read_arcs(path: Path) -> nx.DiGraph:
    with gzip.open(path, "rt") as lines:
        rows = csv.reader(line.replace("\t", ",") for line in lines if line[0].isdigit())
        return nx.DiGraph((*row[:2], {"label": row[2:3] and float(row[2])}) for row in rows)


def read_molecules(path: Path) -> nx.Graph:
    with zipfile.ZipFile(path) as archive:
        files = {name.partition("MUTAG_")[2]: name for name in archive.namelist()}
        edges, atoms, bonds = (
            archive.read(files[f"{part}.txt"]).decode().replace(" ", "").split()
            for part in ("A", "node_labels", "edge_labels")
        )
    graph = nx.Graph(
        (*edge.split(","), {"label": bond}) for edge, bond in zip(edges, bonds, strict=True)
    )
    graph.add_nodes_from((str(u), {"label": atom}) for u, atom in enumerate(atoms, 1))
    return graph


def read_sample(body: bytes, is_directed: bool) -> nx.Graph:
    """All of a sample's graphs as one."""
    graph = nx.DiGraph() if is_directed else nx.Graph()
    for index, part in enumerate(json.loads(body)):
        for u, label in enumerate(part.get("node_labels", [None] * part["nodes"])):
            graph.add_node((index, u), label=label)
        labels = part.get("edge_labels", [None] * len(part["edges"]))
        for (u, v), label in zip(part["edges"], labels, strict=True):
            graph.add_edge((index, u), (index, v), label=label)
    return graph


Error = Callable[[nx.Graph, nx.Graph], float]


def ks(way: str) -> Error:
    return lambda *graphs: float(
        ks_2samp(*(list(dict(getattr(g, way)).values()) for g in graphs)).statistic
    )


def gap(measure: Callable[[nx.Graph], float]) -> Error:
    return lambda real, drawn: abs(measure(real) - measure(drawn))


def variation(values: Callable[[nx.Graph], Iterable[Any]]) -> Error:
    def error(*graphs: nx.Graph) -> float:
        first, second = (Counter(map(str, values(graph))) for graph in graphs)
        totals = first.total(), second.total()
        return sum(abs(first[k] / totals[0] - second[k] / totals[1]) for k in first | second) / 2

    return error


def edge_labels(graph: nx.Graph) -> list[Any]:
    return [label for _, _, label in graph.edges(data="label")]


def mixing(graph: nx.Graph) -> list[list[str]]:
    return [sorted(str(graph.nodes[u]["label"]) for u in edge) for edge in graph.edges]


DIRECTION = {
    "in-degree KS": (ks("in_degree"), 0.05),
    "out-degree KS": (ks("out_degree"), 0.05),
    "reciprocity": (gap(nx.reciprocity), 0.03),
}
SIGNS = {"negative share": (gap(lambda g: mean(float(w) < 0 for w in edge_labels(g))), 0.02)}
LABELS = {
    "node label shares": (variation(lambda g: nx.get_node_attributes(g, "label").values()), 0.05),
    "edge label shares": (variation(edge_labels), 0.05),
    "label mixing": (variation(mixing), 0.05),
}
DATASETS = {
    "wiki-Vote": ("networks/wiki-Vote.txt.gz", "&directed=true", DIRECTION),
    "bitcoinotc": (
        "networks/soc-sign-bitcoinotc.csv.gz",
        "&directed=true&edge_label=3",
        DIRECTION | SIGNS,
    ),
    "MUTAG": ("collections/MUTAG.zip", "", LABELS),
}


def labels(rig: Rig) -> Table:
    """Errors as the mean of three samples, each as large as the dataset."""
    table = Table("dataset", "error of", "measured", "bar")
    for name in rig.chosen(DATASETS):
        file, query, bars = DATASETS[name]
        path = rig.path(file)
        real = read_molecules(path) if path.suffix == ".zip" else read_arcs(path)
        route = f"/v1/datasets?name={path.name}{query}"
        dataset = rig.daemon.request("POST", route, path.read_bytes()).expect(201)
        model, samples = rig.daemon.train(dataset["id"], seed=1)["model_id"], []
        for seed in range(rig.sets or 3):
            sample = rig.daemon.sample(model, seed=seed, count=dataset["graphs"], score=False)
            body = rig.daemon.download(f"/v1/samples/{sample['id']}/graphs?format=json")
            samples.append(read_sample(body, real.is_directed()))
        for figure, (error, bar) in bars.items():
            value = mean(error(real, drawn) for drawn in samples)
            table.row(name, figure, table.judge(f"{value:.3f}", value <= bar, f"{bar}"), bar)
    return table
