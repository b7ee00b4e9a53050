"""networkx graphs to and from node-link JSON."""

from __future__ import annotations

import json
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import islice
from typing import IO, TYPE_CHECKING, Any, TypeAlias

import networkx as nx

if TYPE_CHECKING:
    Graph: TypeAlias = nx.Graph[Any]
else:
    Graph = nx.Graph

# Few enough to be freed before the garbage collector looks, since it would walk the whole graph.
BATCH = 256


def _scalar(value: Any) -> Any:
    """NumPy's numbers are numbers, an array is no label, and anything else is its text."""
    if hasattr(value, "ndim"):
        return None if value.ndim else value.item()
    return str(value)


_encode = json.JSONEncoder(
    separators=(",", ":"), skipkeys=True, check_circular=False, default=_scalar
).encode


def _write_array(file: IO[bytes], items: Iterator[Any]) -> None:
    separator = b""
    file.write(b"[")
    while batch := list(islice(items, BATCH)):
        file.write(separator + _encode(batch)[1:-1].encode())
        separator = b",\n"
    file.write(b"]")


def _write_graph(file: IO[bytes], graph: Graph) -> None:
    numbers = {node: number for number, node in enumerate(graph)}
    file.write(b'{"directed":%s,"nodes":' % _encode(graph.is_directed()).encode())
    nodes = graph.nodes(data=True)
    _write_array(file, ({"id": numbers[node], "attributes": data} for node, data in nodes))
    file.write(b',"edges":')
    edges = graph.edges(data=True)
    _write_array(
        file,
        (
            (numbers[u], numbers[v], data) if data else (numbers[u], numbers[v])
            for u, v, data in edges
        ),
    )
    file.write(b"}")


def write_graphs(file: IO[bytes], graphs: Iterable[Graph]) -> bool:
    """Returns whether they are directed. Nodes go as numbers, so their ids stay in this process."""
    directions: set[bool] = set()
    for graph in graphs:
        if not isinstance(graph, nx.Graph):
            raise TypeError(f"expected networkx graphs, not {type(graph).__name__}")
        file.write(b",\n" if directions else b"[")
        directions.add(graph.is_directed())
        if len(directions) > 1:
            raise ValueError("the graphs must be all directed or all undirected")
        _write_graph(file, graph)
    if not directions:
        raise ValueError("there is no graph to upload")
    file.write(b"]")
    return directions.pop()


def read_graphs(file: IO[bytes], count: int) -> list[Graph]:
    """A collection comes as one graph, each node with its graph's index. A null is no label."""
    document = json.load(file)
    graphs: list[Graph] = [
        nx.DiGraph() if document["directed"] else nx.Graph() for _ in range(count)
    ]
    places = {}
    for data in document.pop("nodes"):
        graph = graphs[data.pop("graph_index") if count > 1 else 0]
        node = len(graph)
        places[data.pop("id")] = graph, node
        graph.add_node(node, **({} if None in data.values() else data))
    edges = document["edges"]
    edges.reverse()
    while edges:  # each is freed as the graph grows
        data = edges.pop()
        graph, source = places[data.pop("source")]
        target = places[data.pop("target")][1]
        graph.add_edge(source, target, **({} if None in data.values() else data))
    return graphs


def _attributes(graphs: Sequence[Graph], of_edges: bool) -> Iterator[dict[str, Any]]:
    for graph in graphs:
        for item in graph.edges(data=True) if of_edges else graph.nodes(data=True):
            yield item[-1]


def restore_labels(
    synthetic: Sequence[Graph], real: Sequence[Graph], name: str, of_edges: bool
) -> None:
    """The daemon keeps a category as text; this puts back the real graphs' 3 or True for it."""
    values = set()
    for data in _attributes(real, of_edges):
        value = data.get(name)
        if isinstance(value, Hashable) and not isinstance(value, str | tuple):
            values.add(value)
    by_text = {_encode(value).strip('"'): value for value in values}
    for data in _attributes(synthetic, of_edges):
        if name in data:
            data[name] = by_text.get(data[name], data[name])
