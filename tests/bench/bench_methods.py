"""The paper's comparison of its four methods: its Tables I, II and III."""

from __future__ import annotations

import math
import statistics
from dataclasses import dataclass
from typing import Any

import networkx as nx
from bench_fidelity import read_graphs, split_paper_set
from bench_rig import Rig, Table, duration, megabytes

METHODS = ("full", "truncated", "split-merge", "merge-split")
STATISTICS = ("degree", "clustering", "orbit")
SAMPLES, SAMPLE_GRAPHS = 3, 16

# The paper's Table I: for each method in that order, degree, clustering and orbit.
PAPER = {
    "ego-small": (
        (0.198, 0.006, 0.572),
        (0.261, 0.064, 1.491),
        (0.939, 0.158, 1.243),
        (0.713, 0.147, 0.776),
    ),
    "grid-small": (
        (0.109, 2.2e-4, 0.099),
        (0.039, 2.65e-4, 0.027),
        (0.257, 0.063, 0.063),
        (0.973, 1.963, 0.161),
    ),
    "dd-small": (
        (0.149, 1.725, 1.568),
        (0.085, 1.584, 0.535),
        (0.419, 1.497, 1.474),
        (1.392, 1.261, 0.87),
    ),
    "ego-mid": (
        (0.525, 0.021, 1.078),
        (0.762, 0.022, 1.25),
        (1.798, 0.012, 1.25),
        (1.945, 1.999, 1.25),
    ),
    "grid-mid": (
        (0.122, 1.21e-5, 0.056),
        (0.153, 6.81e-5, 0.057),
        (0.318, 0.086, 0.122),
        (1.066, 0, 0.647),
    ),
    "dd-mid": (
        (0.161, 1.805, 0.808),
        (0.315, 1.815, 0.23),
        (0.541, 1.897, 1.646),
        (1.712, 1.904, 0.946),
    ),
}

# Its Table III, on a Titan Xp: megabytes, and seconds an epoch.
LARGE = {
    "ego-large-1": (4708, 182),
    "ego-large-2": (7832, 334),
    "grid-large-1": (3615, 70),
    "grid-large-2": (6611, 279),
}


@dataclass
class Outcome:
    stats: dict[str, float]
    scores: list[float]
    graphs: list[nx.Graph]  # of the last sample


class Contest:
    """One of the paper's sets, on which every job gets the same seconds."""

    def __init__(self, rig: Rig, name: str) -> None:
        self.rig, self.name, self.scorer = rig, name, rig.scorer()
        self.scorer.SPECTRUM_NODE_LIMIT = 0  # spectra are slow, and the paper has none
        training, test = split_paper_set(rig, name)
        self.dataset = rig.upload(training)
        self.test = self.scorer.describe(read_graphs(test.read_bytes()))
        self.floor = self.score([self.scorer.describe(read_graphs(training.read_bytes()))])

    def score(self, samples: list[Any]) -> list[float]:
        found = [self.scorer.mmd(self.test, sample, "graphrnn") for sample in samples]
        return [max(0, statistics.mean(each[name] for each in found)) for name in STATISTICS]

    def run(self, architecture: str, method: str) -> Outcome:
        daemon = self.rig.daemon
        # The paper cuts its sequences in four.
        segments = 4 if (architecture, method) == ("graphrnn", "truncated") else None
        fields = {"architecture": architecture, "method": method, "segments": segments}
        job = daemon.train(self.dataset, **fields, max_seconds=self.rig.seconds, holdout=0, seed=1)
        samples = []
        for seed in range(self.rig.sets or SAMPLES):
            request = {"count": SAMPLE_GRAPHS, "seed": seed, "score": False, "copies": "allow"}
            sample = daemon.sample(job["model_id"], **request)
            graphs = read_graphs(
                daemon.download(f"/v1/samples/{sample['id']}/graphs?format=sparse6")
            )
            samples.append(self.scorer.describe(graphs))
        return Outcome(job["stats"], self.score(samples), graphs)

    def judge(self, table: Table, method: str, scores: list[float], base: list[float]) -> list[str]:
        """Beating the paper is a bar. Three times truncated or the floor is an aim, in italics."""
        cells = []
        paper = PAPER[self.name][METHODS.index(method)]
        for score, theirs, floor, ours in zip(scores, paper, self.floor, base, strict=True):
            text = f"{score:.2g}" if score > 1e-12 else "0"
            if score > 3 * max(ours, floor) + 1e-12:
                text = f"*{text}*"
            cells.append(
                table.judge(text, score < theirs or theirs <= floor + 1e-12, f"{theirs:g}")
            )
        return cells


def compare(rig: Rig, architecture: str, names: list[str]) -> Table:
    is_default = architecture == "graphrnn-sparse"
    table = Table(
        *("set", "method", *STATISTICS, "the paper", "mean clustering", "connected"),
        *("updates", "an update", "activations", "peak"),
    )
    for name in names:
        contest = Contest(rig, name)
        outcomes = {method: contest.run(architecture, method) for method in METHODS}
        for (method, outcome), paper in zip(outcomes.items(), PAPER[name], strict=True):
            scores = [f"{score:.2g}" for score in outcome.scores]
            if is_default and method in METHODS[2:]:
                scores = contest.judge(table, method, outcome.scores, outcomes["truncated"].scores)
            clustering = statistics.mean(map(nx.average_clustering, outcome.graphs[:4]))
            most = 0.005 if is_default and name.startswith("grid") else math.inf
            connected, stats = statistics.mean(map(nx.is_connected, outcome.graphs)), outcome.stats
            table.row(
                *(name, method, *scores, " / ".join(f"{value:g}" for value in paper)),
                table.judge(f"{clustering:.2g}", clustering < most, f"{most:g}"),
                table.judge(f"{connected:.0%}", connected == 1, "100%"),
                *(f"{stats['updates']:,}", duration(stats["seconds_per_update"])),
                *(megabytes(stats["activation_bytes"]), megabytes(stats["peak_bytes"])),
            )
        table.row(name, "the training set", *(f"{x:.2g}" for x in contest.floor), *[""] * 7)
    return table


def measure_levels(rig: Rig) -> Table:
    """Activations of `graphrnn`, from dry runs, and by how much each method cuts them."""
    cuts = [(method, levels) for method in METHODS[2:] for levels in (1, 2)]
    table = Table("set", "full", *(f"{method}, {levels}" for method, levels in cuts), "shrinkage")
    for name in rig.chosen(PAPER):
        job = {"architecture": "graphrnn", "holdout": 0, "seed": 1, "dry_run": True}
        job["dataset_id"] = rig.upload(rig.path(f"paper/{name}.s6"))
        full = rig.daemon.post("/v1/jobs", **job, method="full")["activation_bytes"]
        cells = []
        for method, levels in cuts:
            plan = rig.daemon.post("/v1/jobs", **job, method=method, levels=levels)
            least = 0 if name.startswith("ego") else 0.5 + levels
            cells.append(table.ratio(full / plan["activation_bytes"], least))
        table.row(name, megabytes(full), *cells, ", ".join(f"{x:.0%}" for x in plan["shrinkage"]))
    return table


def measure_large(rig: Rig) -> Table:
    """One truncated update of `graphrnn`, which is eight graphs."""
    table = Table("set", "nodes", "window", "activations", "peak", "an update", "the paper")
    for name in rig.chosen([*LARGE, "grid-30000"]):
        if name in LARGE:
            dataset = rig.daemon.upload(rig.path(f"paper/{name}.s6"))
        else:
            dataset = rig.generate(family="grid", count=16, rows=150, columns=200)
        job = rig.daemon.train(dataset["id"], architecture="graphrnn", updates=1, holdout=0, seed=1)
        stats, model = job["stats"], rig.daemon.get(f"/v1/models/{job['model_id']}")
        table.row(
            *(name, f"{dataset['most_nodes']:,}", f"{model['window']:,}"),
            *(megabytes(stats["activation_bytes"]), megabytes(stats["peak_bytes"])),
            duration(stats["seconds_per_update"]),
            "{:,} MB, {} s an epoch".format(*LARGE[name]) if name in LARGE else "its largest",
        )
    return table


def methods(rig: Rig) -> Table:
    print(f"Tables I and II: graphrnn-sparse, at most {rig.seconds:g} s a job\n")
    tables = [compare(rig, "graphrnn-sparse", rig.chosen(PAPER))]
    print(f"\nTables I and II: graphrnn, {rig.seconds:g} s a job\n")
    small = [name for name in PAPER if name.endswith("small")]
    tables.append(compare(rig, "graphrnn", rig.chosen(PAPER if rig.only else small)))
    print("\nActivations of graphrnn, by levels\n")
    tables.append(measure_levels(rig))
    print("\nTable III\n")
    last = measure_large(rig)
    last.misses += sum(table.misses for table in tables)
    return last
