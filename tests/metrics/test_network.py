"""One network's statistics side by side, against networkx."""

from collections import Counter
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import pytest
from scipy.stats import ks_2samp
from test_score import draw, run, store


def compare(folder: Path, real: dict[str, str], synthetic: dict[str, str]) -> Any:
    return run(folder, task="score", graphs=synthetic, reference=real)["result"].get("network")


def degrees(view: Any) -> list[int]:
    return [degree for _, degree in view]


def social(seed: int) -> nx.Graph:
    parts = [nx.powerlaw_cluster_graph(150, 3, 0.6, seed), nx.path_graph(4), nx.empty_graph(3)]
    return nx.disjoint_union_all(parts)


def expected(graph: nx.Graph) -> dict[str, float]:
    matrix = nx.to_numpy_array(graph)
    degree, cores = matrix.sum(axis=1), Counter(nx.core_number(graph).values())
    giant = graph.subgraph(max(nx.connected_components(graph), key=len)).copy()
    walks = np.trace(np.linalg.matrix_power(matrix, 4))
    return {
        "nodes": len(graph),
        "edges": graph.number_of_edges(),
        "max_degree": degree.max(),
        "triangles": sum(nx.triangles(graph).values()) / 3,
        "transitivity": nx.transitivity(graph),
        "mean_clustering": nx.average_clustering(graph),
        "assortativity": nx.degree_assortativity_coefficient(graph),
        "mean_path": nx.average_shortest_path_length(giant),
        "max_core": max(cores),
        "max_core_nodes": cores[max(cores)],
        "components": nx.number_connected_components(graph),
        "largest_component": len(giant),
        "isolated_nodes": nx.number_of_isolates(graph),
        "four_cycles": (walks - 2 * degree @ degree + degree.sum()) / 8,
        "four_cliques": sum(len(clique) == 4 for clique in nx.enumerate_all_cliques(graph)),
    }


def test_statistics_match_networkx(tmp_path: Path) -> None:
    graphs = {
        "real": social(1),
        "synthetic": nx.connected_watts_strogatz_graph(200, 6, 0.02, seed=2),
    }
    got = compare(tmp_path, *(store(tmp_path, name, [graph]) for name, graph in graphs.items()))
    for side, graph in graphs.items():
        want = expected(graph)
        assert {name: got[side][name] for name in want} == pytest.approx(want)
        leading = np.linalg.eigvalsh(nx.to_numpy_array(graph))[::-1][:5]
        assert got[side]["leading_eigenvalues"] == pytest.approx(leading)
        best = nx.community.modularity(graph, nx.community.louvain_communities(graph, seed=0))
        assert got[side]["modularity"] == pytest.approx(best, abs=0.03)
        bins = np.bincount([degree.bit_length() for degree in degrees(graph.degree)])
        assert got[side]["degree_shares"] == pytest.approx(bins / len(graph))
    real, synthetic, error = got["real"], got["synthetic"], got["error"]
    distance = ks_2samp(*(degrees(graph.degree) for graph in graphs.values())).statistic
    assert error["degree_ks"] == pytest.approx(distance)
    assert error["edges"] == pytest.approx(abs(synthetic["edges"] / real["edges"] - 1))
    assert error["assortativity"] == abs(synthetic["assortativity"] - real["assortativity"])
    assert got["baseline_error"]["degree_ks"] == 0
    assert got["baseline"]["triangles"] < real["triangles"]
    assert got["estimated"] == ["modularity", "leading_eigenvalues"]
    assert "reciprocity" not in real and "node_labels" not in real


@pytest.mark.parametrize(
    ("graph", "eigenvalues", "path"),
    [
        (nx.empty_graph(1), [0], None),
        (nx.empty_graph(4), [0], None),
        (nx.complete_graph(6), [5, -1], 1),
    ],
)
def test_what_is_undefined_is_null(
    tmp_path: Path, graph: nx.Graph, eigenvalues: list[int], path: int | None
) -> None:
    real = store(tmp_path, "real", [graph])
    got = compare(tmp_path, real, real)
    assert got["real"]["assortativity"] is got["error"]["assortativity"] is None
    assert got["real"]["mean_path"] == path
    assert got["real"]["leading_eigenvalues"] == pytest.approx(eigenvalues)


def test_a_collection_has_none(tmp_path: Path) -> None:
    many, one = store(tmp_path, "many", draw(3, 1)), store(tmp_path, "one", [social(1)])
    assert compare(tmp_path, many, one) is None
    assert compare(tmp_path, one, many)["synthetic"]["nodes"] == len(draw(3, 1)[0])


def test_the_real_side_is_cached(tmp_path: Path) -> None:
    real = store(tmp_path, "real", [social(1)]) | {"cache": str(tmp_path / "cache")}
    synthetic, cache = store(tmp_path, "synthetic", [social(2)]), tmp_path / "cache.network"
    compare(tmp_path, synthetic, real)  # leaves a cache without a baseline
    want = compare(tmp_path, real, synthetic)
    assert want["baseline"]["edges"] == want["real"]["edges"]
    whole = cache.read_bytes()
    for damaged in [whole[:-9], whole[:100] + b"\xff" * 300 + whole[400:]]:
        cache.write_bytes(damaged)
        assert compare(tmp_path, real, synthetic) == want
        assert cache.read_bytes() == whole
    with open(real["path"], "r+b") as file:
        file.write(bytes(100))
    assert compare(tmp_path, real, synthetic) == want
