"""Generated families, against networkx's generators and their defining properties."""

from statistics import mean

import networkx as nx
import pytest
from dataset_tasks import assert_refused, counts, download, generate, stored_graphs

FAMILIES = ["grid", "community", "erdos-renyi", "barabasi-albert", "small-world", "lobster"]


def draw(folder, family, count=20, **options):
    assert counts(generate(folder, family=family, count=count, seed=1, **options))[0] == count
    return stored_graphs(folder)


@pytest.mark.parametrize("family", FAMILIES)
def test_defaults_vary_in_size_and_follow_the_seed(tmp_path, family):
    assert len({len(graph) for graph in draw(tmp_path, family)}) > 5
    first = download(tmp_path, "sparse6")
    draw(tmp_path, family, count=21)
    assert download(tmp_path, "sparse6").startswith(first)
    generate(tmp_path, family=family, count=20, seed=2)
    assert download(tmp_path, "sparse6") != first


@pytest.mark.parametrize("family", FAMILIES[1:])
def test_tiny_graphs(tmp_path, family):
    graphs = draw(tmp_path, family, count=60, min_nodes=1, max_nodes=8)
    assert {len(graph) for graph in graphs} == set(range(1, 9))


def test_grid(tmp_path):
    assert nx.is_isomorphic(draw(tmp_path, "grid", rows=3, columns=5)[0], nx.grid_2d_graph(3, 5))
    assert {len(graph) for graph in draw(tmp_path, "grid", min_side=2, max_side=3)} == {4, 6, 9}


def test_community(tmp_path):
    for graph in draw(tmp_path, "community", nodes=90, communities=3, p=1, bridges=0.02):
        assert sum(u // 30 == v // 30 for u, v in graph.edges) == 3 * 435
        assert graph.size() == 3 * 435 + 2 and nx.is_connected(graph)


def test_erdos_renyi(tmp_path):
    graphs = draw(tmp_path, "erdos-renyi", nodes=200, p=0.1)
    assert mean(map(nx.density, graphs)) == pytest.approx(0.1, rel=0.02)


def test_barabasi_albert(tmp_path):
    graphs = draw(tmp_path, "barabasi-albert", nodes=500, m=3)
    assert {graph.size() for graph in graphs} == {3 * 497}
    # In the limit, 2 / (m + 2) of the nodes keep the least degree.
    least = mean(nx.degree_histogram(graph)[3] / 500 for graph in graphs)
    assert least == pytest.approx(0.4, abs=0.02)


def test_small_world(tmp_path):
    graphs = draw(tmp_path, "small-world", nodes=200, k=6, p=0.2)
    peers = [nx.watts_strogatz_graph(200, 6, 0.2, seed) for seed in range(20)]
    assert {graph.size() for graph in graphs} == {600}
    assert mean(map(nx.transitivity, graphs)) == pytest.approx(
        mean(map(nx.transitivity, peers)), abs=0.02
    )
    assert {graph.size() for graph in draw(tmp_path, "small-world", nodes=8, k=6, p=1)} == {24}


def test_lobster(tmp_path):
    for graph in draw(tmp_path, "lobster"):
        assert nx.is_tree(graph)
        for _ in range(2):
            graph.remove_nodes_from([node for node, degree in graph.degree if degree == 1])
        assert all(degree <= 2 for _, degree in graph.degree)


@pytest.mark.parametrize(
    "options, param",
    [
        ({}, "family"),
        ({"family": "grid", "p": 0.5}, "p"),
        ({"family": "lobster", "nodes": 9, "max_nodes": 20}, "max_nodes"),
        ({"family": "lobster", "min_nodes": 9, "max_nodes": 8}, "min_nodes"),
        ({"family": "small-world", "k": 3}, "k"),
        ({"family": "barabasi-albert", "nodes": 5, "m": 5}, "m"),
    ],
)
def test_wrong_options_are_named(tmp_path, options, param):
    answer = generate(tmp_path, **options)
    assert (answer["code"], answer["param"]) == ("invalid_request", param)


@pytest.mark.parametrize(
    "options",
    [
        {"family": "grid", "rows": 2**30, "columns": 2**30},
        {"family": "erdos-renyi", "nodes": 10**6, "p": 0.5},
        {"family": "barabasi-albert", "count": 10**7},
    ],
)
def test_too_much_is_refused(tmp_path, options):
    assert_refused(generate(tmp_path, **options), "", code="too_large")
