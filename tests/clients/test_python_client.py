"""The Python package, against real daemons."""

import os
import shutil
import subprocess
import sys
import tempfile
import zipfile

import graphrnn
import networkx as nx
import numpy as np
import pytest
from client_rig import ROOT, collection, environment, flaky_proxy, processes_naming, write_network
from harness import BIN, wait_until

pytestmark = pytest.mark.heavy

QUICK = {"architecture": "degree-matched"}


@pytest.fixture(autouse=True)
def own_environment(monkeypatch):
    for name in set(os.environ) - set(environment()):
        monkeypatch.delenv(name)


@pytest.fixture
def client(daemon):
    with graphrnn.Client(f"http://127.0.0.1:{daemon.port}", daemon.token) as client:
        yield client


def test_one_call_needs_no_daemon(monkeypatch, tmp_path, capsys):
    monkeypatch.setenv("PATH", f"{BIN}:{os.environ['PATH']}")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    real = nx.Graph(nx.karate_club_graph().edges)
    real.add_edge(0, 0)
    result = graphrnn.synthesize(real, updates=1, progress=True)
    assert len(result.graph) == 34 and result.privacy is None
    assert result.scores["real"]["triangles"] == 45
    assert result.scores["synthetic"]["edges"] == result.graph.number_of_edges()
    assert "self loops dropped: 1" in result.notes
    assert "Reading" in capsys.readouterr().err
    assert not list(tmp_path.iterdir()) and not processes_naming(tmp_path)


def test_a_temporary_daemon_goes_with_a_killed_program(tmp_path):
    script = """if True:
        import graphrnn, os, sys
        with graphrnn.temporary_daemon(sys.argv[1], threads=1) as client:
            print(client.system()["role"], flush=True)
            os.kill(os.getpid(), 9)"""
    settings = environment(TMPDIR=tmp_path, PYTHONPATH=ROOT / "clients/python")
    command = [sys.executable, "-c", script, BIN / "graphrnnd"]
    assert subprocess.run(command, env=settings, capture_output=True).stdout == b"admin\n"
    wait_until(lambda: not list(tmp_path.iterdir()), "the state to go")
    wait_until(lambda: not processes_naming(tmp_path), "the processes to end")


def test_a_daemon_that_cannot_start_says_why():
    with (
        pytest.raises(graphrnn.UnreachableError, match="threads must be"),
        graphrnn.temporary_daemon(BIN / "graphrnnd", threads=0),
    ):
        pass


def labelled_digraph():
    graph = nx.gnm_random_graph(60, 240, seed=1, directed=True)
    for node, data in graph.nodes(data=True):
        data.update(team=np.int64(node % 3), id=f"user{node}", place=np.zeros(2), score=np.nan)
    for u, v, data in graph.edges(data=True):
        data.update(kind=["pays", 'owes "é"'][(u + v) % 2], source="web")
    graph.add_node("alone", team=1)
    return nx.relabel_nodes(graph, {0: ("a", "tuple"), 1: "2"})


def test_graphs_come_back_as_they_went(client):
    real = labelled_digraph()
    [back] = client.graphs(client.upload(real, node_label="team", edge_label="kind"))
    real = nx.convert_node_labels_to_integers(real)
    assert back.is_directed()
    assert sorted(back.edges(data="kind")) == sorted(real.edges(data="kind"))
    assert [(n, int(team)) for n, team in back.nodes(data="team")] == list(real.nodes(data="team"))
    several = [nx.path_graph(3), nx.empty_graph(2), nx.cycle_graph(4)]
    back = client.graphs(client.upload(iter(several))["id"])
    assert all(nx.utils.graphs_equal(*pair) for pair in zip(several, back, strict=True))
    for wrong in ([], [nx.Graph(), nx.DiGraph()]):
        with pytest.raises(ValueError):
            client.upload(wrong)


def test_synthetic_graphs_have_direction_and_labels_of_the_real_types(client):
    labels = {"node_label": "team", "edge_label": "kind"}
    result = graphrnn.synthesize(labelled_digraph(), client=client, seed=1, **labels, **QUICK)
    assert result.graph.is_directed()
    assert {team for _, team in result.graph.nodes(data="team")} == {0, 1, 2}
    assert {kind for *_, kind in result.graph.edges(data="kind")} == {"pays", 'owes "é"'}
    assert any("not modelled" in note and "score" in note for note in result.notes)


def test_a_collection_gets_as_many_graphs_unless_that_is_private(client):
    result = graphrnn.synthesize(collection(23), client=client, **QUICK)
    assert len(result.graphs) == 23 and "floor" in result.scores
    result = graphrnn.synthesize(
        collection(23), client=client, epsilon=8, updates=1, sample={"score": False}
    )
    assert len(result.graphs) == 100 and result.privacy["unit"] == "graph"


def test_each_step(client, tmp_path):
    dataset = client.generate("erdos-renyi", nodes=np.int32(20), count=30, seed=1)
    job = client.train(dataset, **QUICK)
    client.export_model(job, tmp_path / "model")
    model = client.import_model(tmp_path / "model")
    sample = client.sample(model, count=3, seed=1)
    client.download(sample, tmp_path / "drawn.s6")
    pairs = zip(nx.read_sparse6(tmp_path / "drawn.s6"), client.graphs(sample), strict=True)
    assert all(nx.utils.edges_equal(read.edges(), got.edges()) for read, got in pairs)
    assert "degree" in client.compare(dataset, client.upload(tmp_path / "drawn.s6"))["mmd"]
    assert client.report(job)["checks"]
    client.backup(tmp_path / "backup")
    client.download(dataset, tmp_path / "real.s6")
    assert (tmp_path / "backup").read_bytes().startswith(b"GRNNBKUP")
    assert {(tmp_path / name).stat().st_mode & 0o777 for name in ("backup", "real.s6")} == {0o600}
    assert len(list(client.items("audit", limit=2))) == len(list(client.items("audit"))) > 4

    endless = client.submit(dataset, updates=10**6)
    client.cancel(endless)
    with pytest.raises(graphrnn.JobError, match="cancelled"):
        client.wait(endless)
    with pytest.raises(graphrnn.Error) as refusal:
        client.submit(dataset, colour="red")
    assert (refusal.value.status, refusal.value.param) == (400, "colour")
    client.delete(sample)
    before = (tmp_path / "drawn.s6").read_bytes()
    with pytest.raises(graphrnn.Error) as refusal:
        client.download(sample, tmp_path / "drawn.s6")
    assert refusal.value.code == "not_found"
    assert (tmp_path / "drawn.s6").read_bytes() == before and not list(tmp_path.glob(".*"))


def test_an_issued_token_has_its_role(daemon, client):
    token = client.issue_token("consumer", name="partner")["token"]
    for route, status in (("models", 200), ("datasets", 403)):
        headers = {"Authorization": f"Bearer {token}"}
        assert daemon.request("GET", f"/v1/{route}", headers=headers).status == status


def test_retries_do_nothing_twice(daemon, tmp_path):
    faults = ["lose", 1, "cut"]
    with flaky_proxy(daemon, faults) as url, graphrnn.Client(url, daemon.token) as client:
        dataset = client.upload(write_network(tmp_path / "real.csv"))
        faults += ["cut", None, 3600]
        assert client.graphs(dataset)[0].number_of_edges() == 78
        with pytest.raises(graphrnn.Error, match=r"^full \?\?\[2J$"):
            client.system()
    assert len(daemon.get("/v1/datasets")["data"]) == 1


def test_pip_installs_it_from_a_wheel_built_from_a_git_url(tmp_path):
    """Offline: this interpreter's packages stand in for the dependencies."""
    clone, site = tmp_path / "clone", tmp_path / "site"
    shutil.copytree(ROOT / "clients/python", clone / "clients/python")
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@localhost", "-C", clone]
    for words in (["init", "-q"], ["add", "."], ["commit", "-q", "--no-gpg-sign", "-m", "test"]):
        subprocess.run([*git, *words], check=True)
    pip = [sys.executable, "-m", "pip", "-q", "--disable-pip-version-check", "--no-cache-dir"]
    offline = ["--no-index", "--no-deps", "--no-build-isolation"]
    url = f"git+{clone.as_uri()}#subdirectory=clients/python"
    subprocess.run([*pip, "wheel", *offline, "-w", tmp_path, url], check=True)
    [wheel] = tmp_path.glob("*.whl")
    subprocess.run([*pip, "install", *offline, "--target", site, wheel], check=True)
    assert (site / "graphrnn" / "py.typed").exists()
    command = [sys.executable, "-c", "import graphrnn; print(graphrnn.__file__)"]
    assert str(site) in subprocess.check_output(command, cwd=site, text=True)
    version = subprocess.check_output([BIN / "graphrnn", "--version"], text=True).split()[1]
    assert f"-{version}-" in wheel.name


def test_pictures_reports_and_bundles(client, tmp_path):
    sample = client.sample(client.train(client.upload(collection(6)), **QUICK), count=2, seed=1)
    assert client.drawing(sample) != client.drawing(sample, graph=1)
    assert "clustering" in client.chart(sample, "clustering")
    assert len(client.fidelity(sample)["scores"]) == 4
    client.write_report(sample, tmp_path / "mine.html", "owner")
    assert (tmp_path / "mine.html").stat().st_mode & 0o777 == 0o600
    client.write_bundle(sample, tmp_path / "theirs.zip", format="gexf")
    assert "graphs.gexf" in zipfile.ZipFile(tmp_path / "theirs.zip").namelist()
