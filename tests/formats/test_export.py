"""Downloads, as networkx reads them and as they upload again."""

import csv
import io
import json
import zipfile

import networkx as nx
import pytest
from dataset_tasks import download, labelled, run, stored_graphs, upload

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


@pytest.mark.parametrize("format", ["sparse6", "edgelist", "csv", "json"])
@pytest.mark.parametrize(
    "graphs", [MIXED, MIXED[::-1], MIXED[:1], MIXED[1:3], MIXED[3:], [nx.complete_graph(3)] * 3]
)
def test_a_download_uploads_again_whole(tmp_path, graphs, format):
    store(tmp_path, graphs)
    answer = upload(tmp_path, download(tmp_path, format))
    assert (answer.get("format"), answer.get("notes")) == (format, []), answer
    for stored, graph in zip(stored_graphs(tmp_path), graphs, strict=True):
        assert nx.is_isomorphic(stored, graph)


def store_labelled(folder, graphs, **options):
    content = json.dumps([nx.node_link_data(graph) for graph in graphs])
    return upload(folder, content, directed=graphs[0].is_directed(), **options)


READERS = {
    "graphml": lambda content: nx.parse_graphml(content, node_type=int),
    "gexf": lambda content: nx.read_gexf(io.BytesIO(content), node_type=int),
    "node-link": lambda content: nx.node_link_graph(json.loads(content), edges="edges"),
}


@pytest.mark.parametrize("format", READERS)
@pytest.mark.parametrize(
    "count, directed, names",
    [(1, True, ("type", "weight")), (2, False, ("label", "type")), (1, False, ('<"$a">', "w&"))],
)
def test_networkx_reads_direction_and_labels(tmp_path, format, count, directed, names):
    graph = labelled(directed)
    for *_, values in graph.nodes(data=True):
        values[names[0]] = values.pop("type")
    for *_, values in graph.edges(data=True):
        values[names[1]] = values.pop("weight")
    store_labelled(tmp_path, [graph] * count, node_label=names[0], edge_label=names[1])
    union, read = (
        nx.disjoint_union_all([graph] * count),
        READERS[format](download(tmp_path, format)),
    )
    assert read.is_directed() == directed and not read.is_multigraph()
    assert dict(read.nodes(data=names[0])) == dict(union.nodes(data=names[0]))
    edges = {(u, v, float(value)) for u, v, value in read.edges(data=names[1])}
    assert edges == set(union.edges(data=names[1]))


@pytest.mark.parametrize("format", [*READERS, "csv", "zip", "json"])
@pytest.mark.parametrize("graphs", [[labelled(True)], [labelled(), labelled()]])
def test_direction_and_labels_upload_again(tmp_path, format, graphs):
    store_labelled(tmp_path, graphs)
    answer = upload(tmp_path, download(tmp_path, format), directed=graphs[0].is_directed())
    assert answer["duplicates_merged"] == 0
    for stored, graph in zip(stored_graphs(tmp_path), graphs, strict=True):
        assert nx.is_isomorphic(stored, graph, node_match=dict.__eq__, edge_match=dict.__eq__)


def test_a_spreadsheet_finds_no_formula(tmp_path):
    store_labelled(tmp_path, [labelled()])
    with zipfile.ZipFile(io.BytesIO(download(tmp_path, "zip"))) as archive:
        nodes = archive.read("nodes.csv")
        assert archive.read("edges.csv").startswith(b"source,target,weight\n")
    for content in (nodes, download(tmp_path, "csv")):
        cells = {cell for row in csv.reader(io.StringIO(content.decode())) for cell in row}
        assert {"'=1+1", "-1"} < cells and "=1+1" not in cells


def test_direction_is_dropped_only_on_request(tmp_path):
    upload(tmp_path, "1 2\n3 2\n", directed=True)
    assert download(tmp_path, "edgelist") == b"0 1\n2 1\n"
    task = {"task": "export", "input": tmp_path / "stored", "output": tmp_path / "out"}
    assert "attributes=false" in run(task | {"format": "sparse6"})["message"]
    plain = download(tmp_path, "sparse6", attributes=False)
    assert plain == nx.to_sparse6_bytes(nx.path_graph(3), header=False)


def test_an_unknown_format_lists_the_known_ones(tmp_path):
    answer = run({"task": "export", "input": "none", "output": tmp_path / "out", "format": "xlsx"})
    assert answer["param"] == "format" and "sparse6, edgelist" in answer["message"]
