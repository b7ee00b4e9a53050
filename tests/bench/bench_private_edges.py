"""Samples of a network under the unit `edge`, beside PrivGraph's."""

from __future__ import annotations

import gzip
from collections import defaultdict
from pathlib import Path
from statistics import mean

from bench_rig import Rig, Table

FILES = {"facebook": "facebook_combined.txt.gz", "enron": "email-Enron.txt.gz"}
MUST = ("edges", "degree_ks", "triangles", "transitivity", "mean_clustering")
AIM = ("assortativity", "mean_path", "modularity")

# The errors of its authors' own samples at epsilon 1.5, by tools/score.py.
PRIVGRAPH = {
    "facebook": (0.106, 0.103, 0.650, 0.558, 0.769, 0.167, 0.297, 0.372),
    "enron": (0.129, 0.260, 0.892, 0.458, 0.985, 0.127, 0.058, 0.407),
}
RUNS = {1: 3, 0.1: 1, 0.3: 1, 3: 1, 10: 1}  # by epsilon


def write_largest_component(source: Path, target: Path) -> None:
    neighbors: dict[str, set[str]] = defaultdict(set)
    with gzip.open(source, "rt") as lines:
        for u, v in (line.split() for line in lines if line[0].isdigit()):
            neighbors[u].add(v)
            neighbors[v].add(u)
    largest: list[str] = []
    unseen = set(neighbors)
    while unseen:
        component = [unseen.pop()]
        for node in component:
            component += neighbors[node] & unseen
            unseen -= neighbors[node]
        largest = max(largest, component, key=len)
    target.write_text("".join(f"{u} {v}\n" for u in largest for v in neighbors[u] if u < v))


def draw_once(rig: Rig, dataset: str, epsilon: float) -> str:
    """The path of a sample from a new job."""
    model = rig.daemon.train(dataset, privacy={"epsilon": epsilon, "unit": "edge"})["model_id"]
    sample = rig.daemon.sample(model, count=1, score=False)["id"]
    path = rig.scratch / "private.txt"
    path.write_bytes(rig.daemon.download(f"/v1/samples/{sample}/graphs?format=edgelist"))
    return str(path)


def private_edges(rig: Rig) -> Table:
    """At epsilon 1, the first five errors must be at most half of PrivGraph's."""
    scorer = rig.scorer()
    table = Table("network", "epsilon", *(name.replace("_", " ") for name in MUST + AIM))
    for name in rig.chosen(FILES):
        real = rig.scratch / f"{name}.txt"
        write_largest_component(rig.path(f"networks/{FILES[name]}"), real)
        route = f"/v1/datasets?name={real.name}&privacy_budget=1000"
        dataset = rig.daemon.request("POST", route, real.read_bytes()).expect(201)["id"]
        table.row(f"{name}, PrivGraph", 1.5, *(f"{error:.3f}" for error in PRIVGRAPH[name]))
        network = scorer.read_network(str(real))
        for epsilon, runs in RUNS.items():
            errors = []
            for _ in range(rig.sets or runs):
                drawn = scorer.read_network(draw_once(rig, dataset, epsilon))
                errors.append(scorer.compare_networks(network, drawn)["error"])
            cells = []
            for figure, peer in zip(MUST + AIM, PRIVGRAPH[name], strict=True):
                error = mean(run[figure] for run in errors)
                is_met = epsilon != 1 or figure in AIM or error <= peer / 2
                cells.append(table.judge(f"{error:.3f}", is_met, f"{peer / 2:.3f}"))
            table.row(name, epsilon, *cells)
    return table
