"""Downloads, as networkx reads them and as they upload again."""

import csv
import io

import networkx as nx
import pytest
from dataset_tasks import download, run, stored_graphs, upload

MIXED = [nx.empty_graph(2), nx.path_graph(4), nx.empty_graph(0), nx.gnm_random_graph(30, 20, 1)]


def store(folder, graphs):
    content = b"".join(nx.to_sparse6_bytes(graph, header=False) for graph in graphs)
    upload(folder, content)
    return content


def edge_set(edges):
    return {frozenset(map(int, edge)) for edge in edges}


def test_sparse6_equals_networkx_byte_for_byte(tmp_path):
    # Powers of two pad in a way of their own, and 63 and 258048 lengthen the node count.
    sizes = [*range(19), 31, 32, 33, 62, 63, 64, 65]
    graphs = [nx.gnm_random_graph(n, m, seed=m) for n in sizes for m in range(12)]
    for nodes in [258047, 258048]:
        graphs.append(nx.empty_graph(nodes))
        graphs[-1].add_edge(5, nodes - 1)
    assert store(tmp_path, graphs) == download(tmp_path, "sparse6")


def test_one_graph_without_lone_nodes_is_plain(tmp_path):
    store(tmp_path, [nx.path_graph(3)])
    assert download(tmp_path, "edgelist") == b"0 1\n1 2\n"
    assert download(tmp_path, "csv") == b"source,target\n0,1\n1,2\n"
    assert download(tmp_path, "json") == b'[{"nodes":3,"edges":[[0,1],[1,2]]}]'


def test_other_tools_see_several_graphs_side_by_side(tmp_path):
    store(tmp_path, MIXED)
    union = nx.disjoint_union_all(MIXED)
    listed = nx.read_edgelist(io.BytesIO(download(tmp_path, "edgelist")))
    assert edge_set(listed.edges) == edge_set(union.edges)

    rows = list(csv.DictReader(io.StringIO(download(tmp_path, "csv").decode())))
    ends = [(row["source"], row["target"]) for row in rows]
    assert edge_set(pair for pair in ends if pair[1]) == edge_set(union.edges)
    assert {int(end) for pair in ends for end in pair if end} == set(union)

    whole = nx.parse_graphml(download(tmp_path, "graphml"), node_type=int)
    indices = [index for index, graph in enumerate(MIXED) for _ in graph]
    assert [index for _, index in whole.nodes(data="graph_index")] == indices
    assert edge_set(whole.edges) == edge_set(union.edges)


@pytest.mark.parametrize("format", ["sparse6", "edgelist", "csv"])
@pytest.mark.parametrize(
    "graphs", [MIXED, MIXED[::-1], MIXED[:1], MIXED[1:3], MIXED[3:], [nx.complete_graph(3)] * 3]
)
def test_a_download_uploads_again_whole(tmp_path, graphs, format):
    store(tmp_path, graphs)
    answer = upload(tmp_path, download(tmp_path, format))
    assert (answer.get("format"), answer.get("notes")) == (format, []), answer
    for stored, graph in zip(stored_graphs(tmp_path), graphs, strict=True):
        assert nx.is_isomorphic(stored, graph)


def test_an_unknown_format_lists_the_known_ones(tmp_path):
    answer = run({"task": "export", "input": "none", "output": tmp_path / "out", "format": "xlsx"})
    assert answer["param"] == "format" and "sparse6, edgelist" in answer["message"]
