"""The unit `edge`, through the worker and the daemon."""

import networkx as nx
import pytest
from formats.dataset_tasks import run, upload

NETWORK = nx.powerlaw_cluster_graph(400, 3, 0.6, seed=1)
OPTIONS = {"privacy": {"epsilon": 4}, "seed": 1, "updates": 2, "device": "cpu"}


def edge_list(graph):
    return "".join(f"{u} {v}\n" for u, v in graph.edges).encode()


def train(folder, task="train", architecture="degree-matched", **fields):
    """A baseline by default, which is quick and takes the same stand-in."""
    options = {"architecture": architecture, **OPTIONS, **fields.pop("options", {})}
    if architecture == "degree-matched":
        del options["updates"]
    paths = {"dataset": folder / "stored", "output": folder / "model"}
    return run({"task": task, **paths, "options": options, **fields})


@pytest.fixture
def folder(tmp_path):
    upload(tmp_path, edge_list(NETWORK))
    return tmp_path


def test_the_seed_does_not_decide_the_noise(folder):
    first, second = (train(folder)["model"]["privacy"] for _ in range(2))
    assert first["statistics"] != second["statistics"]
    assert (first["epsilon"], first["delta"], first["unit"]) == (4, 0, "edge")
    assert sum(first["accounting"].values()) == pytest.approx(4)


def test_a_retry_takes_all_from_the_release_and_nothing_from_the_network(folder):
    fields = {"architecture": "graphrnn-sparse", "release": folder / "release"}
    first = train(folder, **fields)
    model, release = (folder / "model").read_bytes(), (folder / "release").read_bytes()
    upload(folder, edge_list(nx.path_graph(50)))
    second = train(folder, **fields)
    assert ((folder / "model").read_bytes(), (folder / "release").read_bytes()) == (model, release)
    assert (second["model"], second["notes"]) == (first["model"], first["notes"])


def test_a_release_that_cannot_be_used_is_never_drawn_again(folder):
    release = folder / "release"
    train(folder, release=release)
    whole = release.read_bytes()
    other = train(folder, release=release, options={"privacy": {"epsilon": 1}})
    assert other["param"] == "release" and release.read_bytes() == whole
    for damaged in (b"", whole[:-9], whole[:30] + b"\x7f" + whole[31:]):
        release.write_bytes(damaged)
        assert train(folder, release=release)["code"] == "corrupt_file"
        assert release.read_bytes() == damaged


def test_nothing_is_trained_on_a_release_that_is_not_durable(folder):
    assert train(folder, release=folder / "missing" / "release")["code"] == "io_error"
    assert not (folder / "model").exists()


def test_an_estimate_knows_only_the_size(folder):
    def estimate():
        answer = train(folder, "estimate", "graphrnn-sparse", release=folder / "release")
        return {name: value for name, value in answer.items() if not name.startswith("seconds")}

    first = estimate()
    other = nx.cycle_graph(400)
    other.add_edges_from(list(nx.non_edges(other))[: NETWORK.number_of_edges() - 400])
    upload(folder, edge_list(other))
    assert estimate() == first and first["memory_bytes"] > 0
    assert not (folder / "release").exists()


def test_a_public_node_count_is_checked_and_then_kept(daemon):
    def declare(nodes):
        return daemon.request("POST", f"/v1/datasets?public_nodes={nodes}", edge_list(NETWORK))

    for wrong in (399, 2 * 10**9):
        assert declare(wrong).error(400)["param"] == "public_nodes"
    model = daemon.train(declare(450).expect(201)["id"], **OPTIONS)["model_id"]
    sample = daemon.sample(model, count=1, score=False)
    assert sample["privacy"]["statistics"]["nodes"] == 450
    assert sample["nodes"] == pytest.approx(450, rel=0.1)
