"""Disguised copies of graphs, which a privacy report must see through."""

from __future__ import annotations

import random
from collections.abc import Callable
from typing import Any

import networkx as nx
from harness import Daemon

REWIRED_SHARE = 0.05


def shuffled(graph: Any, draws: random.Random) -> Any:
    names = draws.sample(range(len(graph)), len(graph))
    copy = nx.empty_graph(len(graph))
    copy.add_edges_from((names[u], names[v]) for u, v in graph.edges)
    return copy


def moved(graph: Any, draws: random.Random) -> Any:
    """Some edges go to random pairs of nodes."""
    count = round(REWIRED_SHARE * graph.number_of_edges())
    copy = graph.copy()
    copy.remove_edges_from(draws.sample(list(graph.edges), count))
    copy.add_edges_from(draws.sample(range(len(graph)), 2) for _ in range(count))
    return shuffled(copy, draws)


def swapped(graph: Any, draws: random.Random) -> Any:
    """As many edges trade ends, which keeps every degree."""
    count = max(1, round(REWIRED_SHARE * graph.number_of_edges() / 2))
    return shuffled(nx.double_edge_swap(graph.copy(), count, 1000 * count, seed=draws), draws)


DISGUISES: dict[str, Callable[[Any, random.Random], Any]] = {
    "shuffled": shuffled,
    "moved": moved,
    "swapped": swapped,
}


def download(daemon: Daemon, dataset: str) -> list[Any]:
    graphs = []
    for item in daemon.get(f"/v1/datasets/{dataset}/graphs?format=json"):
        graphs.append(nx.empty_graph(item["nodes"]))
        graphs[-1].add_edges_from(item["edges"])
    return graphs


def upload(daemon: Daemon, graphs: list[Any]) -> str:
    body = b"".join(nx.to_sparse6_bytes(graph, header=False) for graph in graphs)
    return str(daemon.request("POST", "/v1/datasets?name=graphs.s6", body).expect(201)["id"])


def disguise(daemon: Daemon, dataset: str, name: str) -> str:
    """Uploads a copy of a dataset."""
    draws = random.Random(1)
    return upload(daemon, [DISGUISES[name](graph, draws) for graph in download(daemon, dataset)])
