"""Samples of collections under the unit `graph`, beside published models without privacy."""

from __future__ import annotations

from statistics import mean

from bench_fidelity import STATISTICS
from bench_rig import Rig, Table, duration, timed

DELTA = 1e-5
EPSILONS = {"protein": (4, 1, 10), "planar": (4,), "sbm": (4,), "tree": (4,)}
SETS = 5

# Liao et al. 2019, on Protein. At epsilon 4 the first is the bar, and the second the aim.
GRAPHRNN = (0.0106, 0.140, 0.880, 0.0188)
GRAN = (0.00198, 0.0486, 0.130, 0.00513)


def private_graphs(rig: Rig) -> Table:
    table = Table("set", "epsilon", "training", *STATISTICS)
    table.row("protein, GraphRNN", "none", "", *GRAPHRNN)
    table.row("protein, GRAN", "none", "", *GRAN)
    for name in rig.chosen(EPSILONS):
        graphs = rig.path(f"collections/{name}.train.s6").read_bytes()
        route = f"/v1/datasets?name={name}.s6&privacy_budget=1000"
        dataset = rig.daemon.request("POST", route, graphs).expect(201)["id"]
        test = rig.daemon.upload(rig.path(f"collections/{name}.test.s6"))
        fields = {"count": test["graphs"], "reference_dataset_id": test["id"], "kernel": "gran"}
        for epsilon in EPSILONS[name]:
            privacy = {"epsilon": epsilon, "delta": DELTA, "unit": "graph"}
            seconds, job = timed(rig.daemon.train, dataset, privacy=privacy)
            scores = [
                rig.daemon.sample(job["model_id"], seed=seed, **fields)["mmd"]
                for seed in range(rig.sets or SETS)
            ]
            cells = []
            for statistic, bar in zip(STATISTICS, GRAPHRNN, strict=True):
                score = mean(each[statistic] for each in scores)
                is_met = (name, epsilon) != ("protein", 4) or score < bar
                cells.append(table.judge(f"{score:.2g}", is_met, f"{bar:g}"))
            table.row(name, epsilon, duration(seconds), *cells)
    return table
