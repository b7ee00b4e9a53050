"""Which attribute becomes the label, and what becomes of its values."""

import io
import json
import random
import re
from collections import Counter

import networkx as nx
import pytest
from dataset_tasks import assert_refused, download, stored_graphs, upload, zipped


def path_with(name, values, separator=","):
    """A path whose edges have those values in a third column."""
    rows = [("source", "target", name)] if name else []
    rows += [(i // 2 * 2, i // 2 * 2 + i % 2 * 2 - 1, value) for i, value in enumerate(values)]
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def edge_values(folder):
    return json.loads(download(folder, "json"))[0]["edge_labels"]


def label(answer, kind="edge_label"):
    assert "code" not in answer, answer
    return answer[kind] and (answer[kind]["name"], answer[kind]["values"])


@pytest.mark.parametrize(
    "name, values, expected",
    [
        ("weight", [1, 2.5, "2.50"] * 5, ("weight", [1, 2.5])),
        ("", [-1, 1] * 5, ("weight", [-1, 1])),
        (":TYPE", ["b", "a", ""] * 5, (":TYPE", ["a", "b", None])),
        ("type", ["007", "7"] * 5, ("type", ["007", "7"])),
        ("rating", [1, 2, "NA"] * 5, ("rating", [1, 2, None])),
        ("weight", [3, ""] * 5, ("weight", [1, 3])),
        ("weight", ["1.200,5", "2.000", "(3)", "3-", "−3"] * 5, ("weight", [-3, 1200.5, 2000])),
        ("weight", ["1,200", "0.5", "1 200"] * 5, ("weight", [0.5, 1200])),
        ("weight", ["1,200", "5"] * 5, None),
        ("weight", [1] * 10, None),
        ("", [1999, 2000] * 5, None),
        ("", [1_300_000_000, 1_400_000_000] * 5, None),
        ("", range(30), None),
        ("label", [f"remark {i}" for i in range(30)] + ["a", "b"] * 5, None),
        ("owner", ["ann", "bob"] * 5, None),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_only_an_obvious_label_is_picked(tmp_path, name, values, expected):
    answer = upload(tmp_path, path_with(name, values, ";"))
    assert label(answer) == expected
    assert answer["unmodelled"]["edge_attributes"] == ([] if expected else [name or "3"])


def test_the_user_chooses(tmp_path):
    text = "from,to,weight,Owner\n" + "".join(f"{i},99,{i % 2},{'ab'[i % 2]}\n" for i in range(10))
    assert label(upload(tmp_path, text, edge_label="none")) is None
    for choice in ("owner", "4"):
        answer = upload(tmp_path, text, edge_label=choice)
        assert (
            label(answer) == ("Owner", ["a", "b"]) and answer["edge_label"]["chosen_by"] == "user"
        )
    answer = upload(tmp_path, text, edge_label="price")
    assert answer["param"] == "edge_label" and "weight, Owner" in answer["message"]


@pytest.mark.parametrize(
    "content, line, words",
    [
        (path_with("weight", [1, "2 kg"]), 3, "no number"),
        (path_with("weight", ["a", "é"]).encode("latin-1"), 3, "UTF-8"),
        (path_with("weight", ["a" * 256]), 2, "255 bytes"),
        (path_with("weight", map("v{}".format, range(5000))), 4098, "4096 values"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_an_unusable_label_is_refused_if_named_and_else_noted(tmp_path, content, line, words):
    assert_refused(upload(tmp_path, content, edge_label="weight"), words, line)
    answer = upload(tmp_path, content)
    assert label(answer) is None and words in answer["notes"][0]


def test_rare_values_are_pooled_after_repeats_merge(tmp_path):
    text = path_with("type", ["a", "b"] * 20 + ["secret"] * 4) + "50,51,secret2\n" * 9
    answer = upload(tmp_path, text)
    assert label(answer) == ("type", ["a", "b", "other"]) and answer["edge_label"]["pooled"] == 5
    assert b"secret" not in (tmp_path / "stored").read_bytes()


def test_a_rare_weight_joins_a_neighbour_of_its_sign(tmp_path):
    upload(tmp_path, path_with("weight", [1, 2] * 9 + [777, -555]))
    assert Counter(edge_values(tmp_path)) == {-1: 1, 1: 9, 2: 10}


@pytest.mark.parametrize("count", [300, 9000])
def test_buckets_keep_signs_and_the_total(tmp_path, count):
    draw = random.Random(1)
    weights = [draw.choice([-1, 0, 1, 1]) * draw.lognormvariate(0, 2) for _ in range(count)]
    assert 10 < len(label(upload(tmp_path, path_with("weight", weights)))[1]) < 24
    for sign in (-1, 1):
        real, kept = ([w for w in ws if w * sign > 0] for ws in (weights, edge_values(tmp_path)))
        assert len(kept) == len(real) and sum(kept) == pytest.approx(sum(real), rel=0.01)


@pytest.mark.parametrize("form", ["secret-{}", "98765432{}"])
@pytest.mark.parametrize("options", [{}, {"node_label": "group", "edge_label": "weight"}])
def test_values_and_names_that_are_ids_are_never_kept(tmp_path, form, options):
    ids = [form.format(i) for i in range(20)]
    nodes = [{"id": id, "group": ids[i % 2], ids[0]: 1} for i, id in enumerate(ids)]
    edges = [{"source": ids[0], "target": id, "weight": ids[i % 2]} for i, id in enumerate(ids)]
    answer = upload(tmp_path, json.dumps({"nodes": nodes, "edges": edges}), **options)
    assert answer["edges"] == 19
    assert form[:6].encode() not in json.dumps(answer).encode() + (tmp_path / "stored").read_bytes()


def counted_off(format):
    """A graph whose ids are numbers, and whose nodes' names also stand in two attributes."""
    graph = nx.cycle_graph(40)
    for node in graph:
        graph.nodes[node]["label"] = f"secret-{node}"
        graph.nodes[node]["group"] = ["red", "blue", "red", "secret-1"][node % 4]
        graph.edges[node, (node + 1) % 40]["kind"] = ["x", "y", "x", "secret-2"][node % 4]
    nodes, edges = graph.nodes(data=True), graph.edges(data="kind")
    if format == "gml":
        return "\n".join(nx.generate_gml(nx.relabel_nodes(graph, "secret-{}".format)))
    if format == "json":
        return json.dumps(nx.node_link_data(graph, edges="edges")).replace("label", "shared name")
    if format == "pajek":
        text = "*Vertices 40\n" + "".join(f'{i + 1} "{of["label"]}"\n' for i, of in nodes)
        text += "".join(f'*Edges :1 "{kind}"\n{u + 1} {v + 1}\n' for u, v, kind in edges)
        return text + "*Partition\n*Vertices 40\n" + "".join(f"{of['group']}\n" for _, of in nodes)
    if format == "csv":
        return "source,target,kind,source_name,target_name,source_group,target_group\n" + "".join(
            f"{u},{v},{kind},secret-{u},secret-{v},{nodes[u]['group']},{nodes[v]['group']}\n"
            for u, v, kind in edges
        )
    if format == "zip":
        rows = "".join(f"{i},{of['label']},{of['group']}\n" for i, of in nodes)
        links = "".join(f"{u},{v},{kind}\n" for u, v, kind in edges)
        return zipped(
            {"nodes.csv": "id,email,group\n" + rows, "edges.csv": "source,target,kind\n" + links}
        )
    if format == "yed":
        drawing = r'<data key="y"><Shape><NodeLabel>\1<LabelModel/></NodeLabel></Shape></data>'
        return re.sub('<data key="d0">(.*)</data>', drawing, counted_off("graphml").decode())
    file = io.BytesIO()
    getattr(nx, f"write_{format}")(graph, file)
    return file.getvalue()


@pytest.mark.parametrize("format", ["gml", "gexf", "graphml", "yed", "json", "pajek", "csv", "zip"])
def test_the_names_of_nodes_count_as_ids(tmp_path, format):
    answer = upload(tmp_path, counted_off(format))
    assert label(answer, "node_label")[1] == ["blue", "red", "other"]
    assert label(answer)[1] == ["x", "y", "other"]
    assert b"secret" not in json.dumps(answer).encode() + (tmp_path / "stored").read_bytes()


def test_a_label_that_repeats_is_no_name(tmp_path):
    nodes = "".join(f'node [ id {i} label "{["Cl", "Br"][i % 2]}" ]' for i in range(10))
    assert label(upload(tmp_path, f"graph [ {nodes} ]"), "node_label") == ("label", ["Br", "Cl"])


@pytest.mark.parametrize("id, weight", [(987654321, "{}"), (987654321, "{}.0"), (73190, "{}")])
def test_an_id_among_weights_is_no_weight(tmp_path, id, weight):
    text = path_with("weight", [1, 2, weight.format(id)] * 6) + f"0,{id},1\n"
    answer = upload(tmp_path, text)
    assert label(answer) == ("weight", [1, 2, None]) and answer["edge_label"]["pooled"] == 6
    assert str(id).encode() not in (tmp_path / "stored").read_bytes()


def test_names_that_recur_across_graphs_are_no_label(tmp_path):
    text = 'graph [ node [ id 1 label "Ann" ] node [ id 2 label "Bob" ] ]\n' * 9
    assert label(upload(tmp_path, text), "node_label") is None


def test_defaults_and_nested_graphs(tmp_path):
    group = '<node id="{0}"><data key="k">b</data><graph><node id="{0}x"/></graph></node>'
    key = '<key id="k" for="node" attr.name="type"><default>a</default></key>'
    upload(
        tmp_path, f"<graphml>{key}<graph>{''.join(map(group.format, range(5)))}</graph></graphml>"
    )
    assert json.loads(download(tmp_path, "json"))[0]["node_labels"] == ["b", "a"] * 5


def test_pajek_relations_and_partitions(tmp_path):
    arcs = [
        f'*Arcs :{i} "{name}"\n' + "".join(f"{i} {v}\n" for v in range(3, 11))
        for i, name in [(1, "likes"), (2, "asks")]
    ]
    answer = upload(
        tmp_path, "*Vertices 10\n" + "".join(arcs) + "*Partition\n*Vertices 10\n" + "1\n2\n" * 5
    )
    assert label(answer) == ("relation", ["asks", "likes"])
    assert label(answer, "node_label") == ("partition", ["1", "2"])
    assert answer["lines"] == dict(total=31, edges=16, nodes=10, headers=5, comments=0, blank=0)


def test_networkx_dictionaries(tmp_path):
    edges = [(i, i + 1, {"note": "a, 'b': {", "weight": 2 + i % 2}) for i in range(10)]
    answer = upload(tmp_path, "\n".join(nx.generate_edgelist(nx.Graph(edges))))
    assert edge_values(tmp_path) == [2, 3] * 5
    assert answer["unmodelled"]["edge_attributes"] == ["note"]


def test_tu_labels_follow_their_graphs(tmp_path):
    files = {
        "X_graph_indicator.txt": "1\n2\n" * 6,
        "X_node_labels.txt": "0\n1\n" * 6,
        "X_A.txt": "".join(f"{i}, {i + 2}\n" for i in range(1, 11)),
        "X_edge_labels.txt": "5\n6\n" * 5,
    }
    upload(tmp_path, zipped(files))
    for graph, (node, edge) in zip(stored_graphs(tmp_path), ["05", "16"], strict=True):
        assert list(nx.get_node_attributes(graph, "type").values()) == [node] * 6
        assert list(nx.get_edge_attributes(graph, "weight").values()) == [edge] * 5
    assert_refused(upload(tmp_path, zipped(files | {"X_edge_labels.txt": "5\n"})), "10 edges", 1)
