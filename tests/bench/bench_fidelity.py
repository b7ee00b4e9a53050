"""How close the default model comes to real graphs, with default settings."""

from __future__ import annotations

import math
import statistics
from collections.abc import Callable
from itertools import combinations_with_replacement
from pathlib import Path
from typing import Any

import networkx as nx
from bench_rig import Rig, Table, duration

STATISTICS = ("degree", "clustering", "orbit", "spectrum")
SETS = 30

# A tuple bounds each statistic; a number bounds its ratio to a perfect sampler's.
BARS: dict[str, tuple[float, ...] | float] = {
    "protein": (6e-4, 0.018, 0.006, 0.0012),
    "point-cloud": (0.003, 0.36, 0.02, 0.012),
    "grid": (4e-4, 0, 5e-4, 0.016),
    "tree": math.inf,
    "sbm": 1.25,
    "planar": 2,
}

# The best of the paper's methods in its Tables I and III: degree, clustering, orbit.
PAPER = {
    "ego-small": (0.198, 0.006, 0.572),
    "grid-small": (0.039, 2.2e-4, 0.027),
    "dd-small": (0.085, 1.261, 0.535),
    "ego-mid": (0.525, 0.012, 1.078),
    "grid-mid": (0.122, 0, 0.056),
    "dd-mid": (0.161, 1.805, 0.23),
    "ego-large-1": (0.458, 0.003, 1.234),
    "ego-large-2": (1.067, 0.003, 1.479),
    "grid-large-1": (0.121, 5e-4, 0.04),
    "grid-large-2": (0.161, 4.38e-4, 0.064),
}


def read_graphs(text: bytes) -> list[nx.Graph]:
    return [nx.from_sparse6_bytes(line) for line in text.split()]


def is_block_model(graph: nx.Graph) -> bool:
    """Two to five Louvain communities of 20 to 40 nodes, with densities near 0.3 and 0.005."""
    blocks = nx.community.louvain_communities(graph, seed=0)
    if not 2 <= len(blocks) <= 5 or not all(20 <= len(block) <= 40 for block in blocks):
        return False
    agreements = []
    for first, second in combinations_with_replacement(blocks, 2):
        if first is second:
            density, wanted = nx.density(graph.subgraph(first)), 0.3
        else:
            density, wanted = nx.cut_size(graph, first, second) / len(first) / len(second), 0.005
        wald = (density - wanted) ** 2 / (density * (1 - density) + 1e-6)
        agreements += [math.erfc(math.sqrt(wald / 2))] * (1 if first is second else 2)
    return statistics.mean(agreements) > 0.9


VALID: dict[str, Callable[[nx.Graph], bool]] = {
    "tree": nx.is_tree,
    "sbm": is_block_model,
    "planar": lambda graph: nx.is_connected(graph) and nx.is_planar(graph),
}


def shape(graph: nx.Graph) -> int:
    """Equal for isomorphic graphs, so a count of distinct shapes errs low, if at all."""
    colors = dict.fromkeys(graph, 0)
    for _ in range(5):
        colors = {u: hash(tuple(sorted(colors[v] for v in graph[u]))) for u in graph}
    return hash(tuple(sorted(colors.values())))


class Trial:
    """Trains on one file, and scores samples against another."""

    def __init__(self, rig: Rig, training: str, reference: str, **options: object) -> None:
        self.rig, self.training, self.reference = rig, training, reference
        self.job = rig.daemon.train(training, seed=1, **options)

    def sample(self, count: int, seed: int, kernel: str, model_id: str | None = None) -> Any:
        fields = {"count": count, "seed": seed, "kernel": kernel, "copies": "allow"}
        return self.rig.daemon.sample(
            model_id or self.job["model_id"], reference_dataset_id=self.reference, **fields
        )

    def scores(self, count: int, sets: int, kernel: str) -> tuple[list[float], list[str]]:
        """The mean of each statistic, and the samples' ids."""
        seeds = range(1, (self.rig.sets or sets) + 1)
        answers = [self.sample(count, seed, kernel) for seed in seeds]
        means = [statistics.mean(each["mmd"][name] for each in answers) for name in STATISTICS]
        return means, [each["id"] for each in answers]

    def perfect(self, count: int, kernel: str) -> list[float]:
        """The floor of a model that holds no graph out: all training graphs, drawn at random."""
        job = self.rig.daemon.train(self.training, architecture="erdos-renyi", holdout=0)
        floor = self.sample(count, 1, kernel, job["model_id"])["mmd"]["floor"]
        return [floor[name] for name in STATISTICS]

    def download(self, sample_id: str) -> bytes:
        return self.rig.daemon.download(f"/v1/samples/{sample_id}/graphs?format=sparse6")

    def cost(self, table: Table) -> str:
        stats = self.job["stats"]
        text = f"{stats['updates']:,} in {duration(stats['seconds'])}"
        return table.judge(text, stats["seconds"] <= 300, "300 s")


def cells(table: Table, scores: list[float], perfect: list[float], bars: list[float]) -> list[str]:
    return [
        table.judge(f"{score:.2g} ({floor:.2g})", score <= bar + 1e-12, f"{bar:.2g}")
        for score, floor, bar in zip(scores, perfect, bars, strict=False)
    ]


def describe_shares(table: Table, name: str, graphs: list[nx.Graph], real: list[nx.Graph]) -> str:
    shapes, known = [shape(graph) for graph in graphs], {shape(graph) for graph in real}
    novel = statistics.mean(each not in known for each in shapes)
    text, is_met = f"{len(set(shapes)) / len(shapes):.0%} / {novel:.0%}", True
    if name in VALID:
        valid, real_valid = (statistics.mean(map(VALID[name], each)) for each in (graphs, real))
        text += f"; {valid:.0%} valid ({real_valid:.0%})"
        is_met = name != "tree" or valid == 1
    return table.judge(text, is_met and (name != "protein" or novel == 1), "100%")


def collections(rig: Rig) -> Table:
    """A perfect sampler's figure is in brackets. score.py confirms each set's first sample."""
    table = Table("set", "updates", *STATISTICS, "unique / novel")
    for name in rig.chosen(BARS):
        training, test = (rig.path(f"collections/{name}.{part}.s6") for part in ("train", "test"))
        trial = Trial(rig, rig.upload(training), rig.upload(test))
        count = len(test.read_bytes().split())
        scores, samples = trial.scores(count, SETS, "gran")
        perfect, bar = trial.perfect(count, "gran"), BARS[name]
        bars = list(bar) if isinstance(bar, tuple) else [bar * (each + 1e-9) for each in perfect]

        first = rig.scratch / "first.s6"
        first.write_bytes(trial.download(samples[0]))
        ours = rig.daemon.get(f"/v1/samples/{samples[0]}")["mmd"]
        theirs = rig.tool("score.py", "sets", test, first)["gran"]
        assert all(abs(ours[key] - value) < 1e-6 for key, value in theirs.items()), (ours, theirs)

        graphs = read_graphs(b"".join(map(trial.download, samples)))
        shares = describe_shares(table, name, graphs, read_graphs(training.read_bytes()))
        table.row(name, trial.cost(table), *cells(table, scores, perfect, bars), shares)
    return table


def split_paper_set(rig: Rig, name: str) -> list[Path]:
    """The training file and the test file, which has every fifth graph from the first."""
    lines = rig.path(f"paper/{name}.s6").read_bytes().splitlines(keepends=True)
    paths = [rig.scratch / "training.s6", rig.scratch / "test.s6"]
    for is_test, path in enumerate(paths):
        path.write_bytes(b"".join(x for i, x in enumerate(lines) if (i % 5 == 0) == is_test))
    return paths


def paper(rig: Rig) -> Table:
    table = Table("set", "updates", *STATISTICS[:3], "the paper's best")
    for name in rig.chosen(PAPER):
        trial = Trial(rig, *map(rig.upload, split_paper_set(rig, name)))
        scores, perfect = trial.scores(16, 5, "graphrnn")[0], trial.perfect(16, "graphrnn")
        bars = [max(best / 2, 2 * real) for best, real in zip(PAPER[name], perfect, strict=False)]
        best = " / ".join(f"{value:g}" for value in PAPER[name])
        table.row(name, trial.cost(table), *cells(table, scores, perfect, bars), best)
    return table


def ablation(rig: Rig) -> Table:
    """On Protein's validation split, at equal updates."""
    table = Table("without", "validation loss", *STATISTICS)
    paths = [rig.path(f"collections/protein.{part}.s6") for part in ("train", "val")]
    training, reference = map(rig.upload, paths)
    count = len(paths[1].read_bytes().split())
    for part in (None, "gru", "profile", "anchor-rule"):
        trial = Trial(rig, training, reference, without=part, updates=8000)
        scores = trial.scores(count, 20, "gran")[0]
        loss = trial.job["stats"]["validation_loss"]
        table.row(part or "nothing", f"{loss:.3f}", *(f"{score:.2g}" for score in scores))
    table.row("a perfect sampler", "", *(f"{x:.2g}" for x in trial.perfect(count, "gran")))
    return table
