"""Direction and labels, from an upload to a scored sample and its download."""

import json
import random
from collections import Counter

import networkx as nx
import pytest
from scipy.stats import ks_2samp


def network():
    rng, graph = random.Random(1), nx.DiGraph()
    for u, v in nx.planted_partition_graph(6, 40, 0.2, 0.005, seed=1).edges:
        for tail, head in rng.choice([[(u, v)], [(v, u)], [(u, v), (v, u)]]):
            graph.add_edge(tail, head, weight=rng.choice([-2, 1, 1, 1, 5]))
    nx.set_node_attributes(graph, {u: "äbc"[u // 80] for u in graph}, "team")
    return graph


@pytest.fixture
def dataset(daemon, tmp_path):
    nx.write_graphml(network(), tmp_path / "real.graphml")
    query = "name=real.graphml&directed=true&node_label=team&edge_label=weight"
    body = (tmp_path / "real.graphml").read_bytes()
    return daemon.request("POST", f"/v1/datasets?{query}", body).expect(201)["id"]


def shares(values):
    counts = Counter(values)
    return {value: count / counts.total() for value, count in counts.items()}


def describe(graph):
    team = nx.get_node_attributes(graph, "team")
    return {
        "node_labels": shares(team.values()),
        "edge_labels": shares(weight for _, _, weight in graph.edges(data="weight")),
        "label_mixing": shares((team[u], team[v]) for u, v in graph.edges),
    }


@pytest.mark.parametrize("job", [{"architecture": "degree-matched"}, {"updates": 5}])
def test_a_sample_has_them_and_is_scored_on_them(daemon, dataset, job):
    model = daemon.train(dataset, seed=1, **job)["model_id"]
    counts = {"directed": True, "node_labels": 3, "edge_labels": 3}
    assert daemon.get(f"/v1/models/{model}")["attributes"] == counts
    sample = daemon.sample(model, seed=1, scale=2)
    body = daemon.download(f"/v1/samples/{sample['id']}/graphs?format=graphml")
    real, drawn, got = network(), nx.parse_graphml(body.decode()), sample["network"]
    assert drawn.is_directed()

    for side, graph in ("real", real), ("synthetic", drawn):
        want = describe(graph)
        assert got[side]["arcs"] == graph.number_of_edges()
        assert got[side]["reciprocity"] == pytest.approx(nx.reciprocity(graph))
        assert got[side]["node_labels"] == pytest.approx(want["node_labels"])
        assert got[side]["negative_share"] == pytest.approx(want["edge_labels"][-2])
        assert got[side]["label_mixing"]["ä"]["b"] == pytest.approx(want["label_mixing"]["ä", "b"])
    for name, first in describe(real).items():
        second = describe(drawn)[name]
        common = sum(min(share, second.get(label, 0)) for label, share in first.items())
        assert got["error"][f"{name}_tv"] == pytest.approx(1 - common, abs=1e-9)
    for way in "in", "out":
        degrees = ([d for _, d in getattr(graph, f"{way}_degree")] for graph in (real, drawn))
        assert got["error"][f"{way}_degree_ks"] == pytest.approx(ks_2samp(*degrees).statistic)
    assert (
        max(got["error"][name] for name in ("reciprocity", "negative_share", "node_labels_tv"))
        < 0.04
    )
    assert got["error"]["label_mixing_tv"] < got["baseline_error"]["label_mixing_tv"]


def test_they_can_be_left_out(daemon, dataset):
    model = daemon.train(dataset, architecture="degree-matched", attributes=False)["model_id"]
    assert daemon.get(f"/v1/models/{model}")["attributes"] is None
    sample = daemon.sample(model)
    assert set(sample["graphs"][0]) == {"nodes", "edges"}
    assert "reciprocity" in sample["network"]["real"]
    assert "reciprocity" not in sample["network"]["error"]


def test_a_private_job_must_leave_them_out(daemon, dataset):
    fields = {"dataset_id": dataset, "architecture": "degree-matched", "privacy": {"epsilon": 1}}
    refusal = daemon.request("POST", "/v1/jobs", json.dumps(fields).encode()).error(400)
    assert refusal["param"] == "attributes"
    model = daemon.train(**fields, attributes=False)["model_id"]
    assert daemon.get(f"/v1/models/{model}")["attributes"] is None
