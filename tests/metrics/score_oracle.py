"""The scores of docs/scores.md, computed the slow and plain way, for small graphs."""

import itertools
from collections.abc import Callable

import networkx as nx
import numpy as np

SIGMAS = {"degree": 1.0, "clustering": 0.1, "orbit": 30.0, "spectrum": 1.0}

# A connected graphlet's sorted degrees, and the orbit of each of those nodes.
ORBITS: dict[tuple[int, ...], tuple[int, ...]] = {
    (1, 1): (0, 0),
    (1, 1, 2): (1, 1, 2),
    (2, 2, 2): (3, 3, 3),
    (1, 1, 2, 2): (4, 4, 5, 5),
    (1, 1, 1, 3): (6, 6, 6, 7),
    (2, 2, 2, 2): (8, 8, 8, 8),
    (1, 2, 2, 3): (9, 10, 10, 11),
    (2, 2, 3, 3): (12, 12, 13, 13),
    (3, 3, 3, 3): (14, 14, 14, 14),
}
WIDEST_DEGREE = 32

Description = dict[str, np.ndarray]
Kernel = Callable[[np.ndarray, np.ndarray], float]


def describe(graph: nx.Graph) -> Description:
    near = {u: set(graph[u]) for u in graph}
    orbits = np.zeros(15)
    for size in (2, 3, 4):
        for subset in itertools.combinations(graph, size):
            degrees = tuple(sorted(len(near[u].intersection(subset)) for u in subset))
            for orbit in ORBITS.get(degrees, ()):
                orbits[orbit] += 1
    eigenvalues = np.minimum(nx.normalized_laplacian_spectrum(graph), 2)
    totals = {
        "degree": np.bincount([len(ends) for ends in near.values()], minlength=WIDEST_DEGREE),
        "clustering": np.histogram([nx.clustering(graph, u) for u in graph], 100, (0, 1))[0],
        "orbit": orbits,
        "spectrum": np.histogram(eigenvalues, 200, (-1e-5, 2))[0],
    }
    return {name: total / len(graph) for name, total in totals.items()}


def make_kernel(profile: str, statistic: str, reference: list[np.ndarray]) -> Kernel:
    def distance(a: np.ndarray, b: np.ndarray) -> float:
        if profile == "rbf" or (profile, statistic) == ("graphrnn", "orbit"):
            return float(np.linalg.norm(a - b))
        if profile == "graphrnn" and statistic != "spectrum":
            return float(np.abs(np.cumsum(a - b)).sum()) / (1 if statistic == "degree" else 100)
        return float(np.abs(a - b).sum()) / 2

    sigma = SIGMAS[statistic]
    if profile == "rbf":
        apart = sorted(
            filter(None, itertools.starmap(distance, itertools.combinations(reference, 2)))
        )
        sigma = apart[(len(apart) - 1) // 2] if apart else sigma
    return lambda a, b: float(np.exp(-0.5 * (distance(a, b) / sigma) ** 2))


def mmd(profile: str, graphs: list[Description], reference: list[Description]) -> dict[str, float]:
    def within(kernel: Kernel, points: list[np.ndarray]) -> float:
        if profile == "rbf":
            return float(np.mean([kernel(a, b) for a, b in itertools.combinations(points, 2)]))
        return float(np.mean([kernel(a, b) for a in points for b in points]))

    scores = {}
    for statistic in SIGMAS:
        ours, theirs = ([one[statistic] for one in side] for side in (graphs, reference))
        kernel = make_kernel(profile, statistic, theirs)
        between = float(np.mean([kernel(a, b) for a in ours for b in theirs]))
        scores[statistic] = within(kernel, ours) + within(kernel, theirs) - 2 * between
    return scores
