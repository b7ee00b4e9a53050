"""GraphML, GEXF, GML, node-link JSON, Pajek, Matrix Market, and archives of them."""

import io
import json

import networkx as nx
import pytest
import scipy.io
import scipy.sparse
from dataset_tasks import assert_refused, counts, labelled, stored_graphs, upload, zipped

WRITERS = {
    "graphml": lambda graph: "\n".join(nx.generate_graphml(graph)),
    "gexf": lambda graph: "\n".join(nx.generate_gexf(graph)),
    "gml": lambda graph: "\n".join(nx.generate_gml(graph)),
    "json": lambda graph: json.dumps(nx.node_link_data(graph), sort_keys=True, indent=1),
}


def graphml(body, keys="", direction="undirected"):
    return f'<graphml>{keys}<graph edgedefault="{direction}">{body}</graph></graphml>'


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("format", WRITERS)
def test_what_networkx_writes_is_read_whole(tmp_path, format, directed):
    graph = labelled(directed)
    ids = ["007", "7", "7.0", "#a <b>", "12345678901234567890", "Zoë", *map("n{}".format, graph)]
    text = WRITERS[format](nx.relabel_nodes(graph, dict(enumerate(ids))))
    content = text.replace("\n", "\r\n").encode("utf-16" if directed else "utf-8-sig")
    answer = upload(tmp_path, content, directed=directed)
    assert (answer["format"], answer["looks_directed"], answer["notes"]) == (format, directed, [])
    assert nx.utils.graphs_equal(stored_graphs(tmp_path)[0], graph)


@pytest.mark.parametrize("format", WRITERS)
def test_a_cut_file_is_refused(tmp_path, format):
    text = WRITERS[format](labelled())
    for size in (len(text) // 2, len(text) - 1):
        assert upload(tmp_path, text[:size])["code"] == "bad_data"


@pytest.mark.parametrize("format", ["graphml", "json"])
def test_values_may_cross_windows(tmp_path, format):
    graph = nx.path_graph([f"{node}\\{'é' * 999}" for node in range(500)])
    assert counts(upload(tmp_path, WRITERS[format](graph))) == (1, 500, 499)


MATRIX = "%%MatrixMarket matrix "


@pytest.mark.parametrize(
    "text, expected",
    [
        ("\n<g:graphml><g:graph><g:edge source='a' target='b'/></g:graph></g:graphml>", (1, 2, 1)),
        (graphml('<node id="a"><graph><node id="b"/></graph></node>'), (1, 2, 0)),
        (graphml('<node id="a"><data key="d"><node id="x"/></data></node>'), (1, 1, 0)),
        (graphml('<node id="a"/></graph><graph><node id="a"/>'), (2, 2, 0)),
        ("# note\ngraph[node[id 1 graphics[x 1 id 2]]edge[source 1 target 3]]graph[]", (2, 2, 1)),
        ("graph theory\ntheory math\n", (1, 3, 2)),
        ('{"nodes":[{"name":"a"},{"name":"a"},{}],"links":[{"source":0,"target":2}]}', (1, 3, 1)),
        ('{"nodes":[{"name":"a"},{"name":"b"}],"links":[{"source":"b","target":"a"}]}', (1, 2, 1)),
        ('{"nodes":[{"id":"a"},{"id":"b"}],"links":[{"source":0,"target":1}]}', (1, 2, 1)),
        ('{"edges":[[12345678901234567890,12345678901234567891,NaN]]}', (1, 2, 1)),
        ('{"edges":[{"from":"\\u00e9","to":"é"}]}\n{"nodes":["a"],"edges":[]}', (2, 2, 0)),
        ('{"elements":{"edges":[{"data":{"id":"e","source":"a","target":"b"}}]}}', (1, 2, 1)),
        (json.dumps(nx.node_link_data(nx.grid_2d_graph(2, 3))), (1, 6, 7)),
        ('*vertices 4\n1 "a b" 0.1\n*arcs\n*edgeslist\n1 2 3\n2 3\n', (1, 4, 3)),
        ("*Vertices 2\n0 a\n1 b\n*Edges\n0 1 c Red\n", (1, 2, 1)),
        ("*Vertices 5 2\n*Matrix\n1 0 1\n0.0 2\n0\n", (1, 5, 3)),
        ("*Network a\n*Vertices 2\n*Vector\n*Vertices 2\n1\n2\n*Vertices 3\n", (2, 5, 0)),
        (MATRIX + "coordinate pattern general\n2 3 2\n1 1\n2 2\n", (1, 5, 2)),
        (MATRIX + "array real skew-symmetric\n3 3\n1\n0\n2\n", (1, 3, 2)),
        ("%MatrixMarket matrix coordinate real symmetric\n% 4 4 1\n2 1 7\n", (1, 4, 1)),
        ("% bip\n% 2 2 1\n1 1\n2 1\n", (1, 3, 2)),
    ],
    ids=lambda value: repr(value)[:40],
)
def test_dialects(tmp_path, text, expected):
    assert counts(upload(tmp_path, text)) == expected


@pytest.mark.parametrize("is_sparse", [False, True])
@pytest.mark.parametrize("directed", [False, True])
def test_matrices_equal_scipy(tmp_path, directed, is_sparse):
    matrix, file = nx.to_numpy_array(labelled(directed)), io.BytesIO()
    scipy.io.mmwrite(file, scipy.sparse.coo_array(matrix) if is_sparse else matrix)
    answer = upload(tmp_path, file.getvalue(), directed=True)
    assert answer["lines"]["total"] == file.getvalue().count(b"\n")
    assert (nx.to_numpy_array(stored_graphs(tmp_path)[0]) == matrix).all()


@pytest.mark.parametrize(
    "text",
    [
        "*Vertices 3\n*Arcs\n1 2\n*Edges\n2 3\n",
        "Source,Target,Type\n1,2,Directed\n2,3,Undirected\n",
        graphml('<edge source="1" target="2" directed="true"/><edge source="2" target="3"/>'),
        '<gexf><graph defaultedgetype="directed"><edges><edge source="1" target="2"/>'
        '<edge source="2" target="3" type="mutual"/></edges></graph></gexf>',
    ],
    ids=["pajek", "csv", "graphml", "gexf"],
)
def test_an_undirected_edge_among_arcs_runs_both_ways(tmp_path, text):
    answer = upload(tmp_path, text, directed=True)
    assert (answer["edges_listed"], answer["reverse_arcs_added"], answer["edges"]) == (2, 1, 3)
    assert list(stored_graphs(tmp_path)[0].edges) == [(0, 1), (1, 2), (2, 1)]


@pytest.mark.parametrize(
    "text, line, words",
    [
        ('<!DOCTYPE graphml [\n<!ENTITY a "secret">]>' + graphml("&a;"), 1, "entities"),
        ('<!DOCTYPE graphml SYSTEM "none.dtd">\n' + graphml("&secret;"), 2, "entities"),
        (graphml('\n<edge source="secret"/>'), 2, "missing"),
        (graphml("<hyperedge/>"), 1, "hyperedges"),
        (graphml("<a>" * 300), 1, "nested"),
        ("graph [\nnode [ label 1 ]\n]", 2, "lacks its id"),
        ('graph [\nnode [ id "secret ]\n]', 2, "never closed"),
        ('{"nodes":[{"id":"secret"}],\n"adjacency":[[]]}', 2, "edges or links"),
        ('{"nodes":[{},{}],"links":[[1,2]]}', 1, "by place"),
        ('{"links":[{"a":"secret","b":1}]}', 1, "give those options"),
        ("*Vertices 2\n*Edges\n1 secret\n", 3, "2 nodes"),
        ("*Vertices 2\n*Matrix\n0 1\n1\n", 4, "3 of its 4"),
        (MATRIX + "coordinate pattern general\n3 3 2\n1 2\n", 3, "1 of its 2"),
        (MATRIX + "coordinate pattern general\n3 3 1\n1 2\n2 3\n", 4, "more than"),
        (MATRIX + "coordinate pattern general\n3 3 1\n0 2\n", 3, "from 1 to 3"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_faults_are_named_without_quoting_ids(tmp_path, text, line, words):
    answer = upload(tmp_path, text)
    assert_refused(answer, words, line)
    assert "secret" not in answer["message"]


@pytest.mark.parametrize(
    "form", ["*Vertices N\n", MATRIX + "array real general\nN N\n", '{"nodes":N,"edges":[]}']
)
def test_a_huge_declared_size_is_refused(tmp_path, form):
    assert_refused(upload(tmp_path, form.replace("N", str(10**12))), "nodes", code="too_large")


EDGES = "from,to\nann,bob\nbob,eve\n"


@pytest.mark.parametrize(
    "files, expected",
    [
        ({f"g.{format}": write(nx.path_graph(3)) for format, write in WRITERS.items()}, (1, 3, 2)),
        (
            {f"{name}.{name}": write(nx.path_graph(3)) for name, write in WRITERS.items()},
            (4, 12, 8),
        ),
        ({"club.gml": "graph [ node [ id 1 ] ]", "club.txt": "The file club.gml"}, (1, 1, 0)),
        ({"a/g.txt": "1 2\n", "b/g.txt": "1 2\n2 3\n"}, (2, 5, 3)),
        (
            {"part-00000.csv": EDGES, "part-00001.csv": "from,to\neve,dee", "_SUCCESS": ""},
            (1, 4, 3),
        ),
        ({"nodes.csv": "id\nann\nDee Lee\n", "edges.csv": EDGES}, (1, 4, 2)),
        ({"nodes.csv": "Staff;\n\nId;Label\n1;ann\n2;bob\n3;dee\n", "edges.csv": EDGES}, (1, 4, 2)),
        ({"a_nodes.txt": "ann 1\ndee 2\n", "a_edges.csv": EDGES, "b_edges.csv": EDGES}, (2, 7, 4)),
    ],
)
def test_archives_of_several_files(tmp_path, files, expected):
    assert counts(upload(tmp_path, zipped(files))) == expected


@pytest.mark.parametrize(
    "files, line, words",
    [
        ({"nodes.csv": "id\n1\n2\n", "edges.csv": EDGES}, None, "no edge names"),
        ({"nodes.csv": "id,age\nann,3\nTotal,3\n", "edges.csv": EDGES}, 3, "totals"),
        ({"nodes.csv": "id\nann\n", "a_edges.csv": EDGES, "b_edges.csv": EDGES}, None, "unclear"),
    ],
)
def test_a_table_of_nodes_must_fit_its_edges(tmp_path, files, line, words):
    assert_refused(upload(tmp_path, zipped(files)), words, line)


def test_files_named_after_nodes_are_not_named_in_the_answer(tmp_path):
    files = {
        f"secret{i}.{kind}": "1 2\n" for i in range(2) for kind in ("edges", "feat", "circles")
    }
    answer = upload(tmp_path, zipped(files))
    assert counts(answer) == (2, 4, 2) and "secret" not in json.dumps(answer)
    assert answer["unmodelled"]["files"] == ["*.feat", "*.circles"]
