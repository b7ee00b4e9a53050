"""Quotas, retention, groups of commits, backups, and models that move between daemons."""

import re
import signal
import subprocess
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from http.client import HTTPException
from threading import Event

import pytest
from harness import Daemon, tripwire, wait_until
from recipes import (
    ASYNC,
    BASELINE,
    ENDLESS,
    NETWORK,
    listed,
    make_grids,
    make_model,
    make_network,
    make_random_graphs,
    queue,
    signal_worker,
    start_training,
)

pytestmark = pytest.mark.heavy

PRIVACY = {"epsilon": 1, "delta": 1e-6, "unit": "edge"}


def metric(daemon, name):
    text = daemon.download("/metrics").decode()
    return float(re.search(rf"^graphrnnd_{name} (\S+)", text, re.M)[1])


def refusal_seconds(reply):
    assert reply.error(429)["code"] == "quota_exceeded"
    return int(reply.headers["Retry-After"])


def test_each_token_has_its_own_quota_of_requests(start_daemon):
    daemon = start_daemon(requests_per_minute=1)
    usual, other = daemon.with_role("consumer"), daemon.with_role("owner")
    favoured = daemon.with_role("consumer", requests_per_minute=2)
    for client, allowed in [(usual, 1), (other, 1), (favoured, 2)]:
        for _ in range(allowed):
            client.get("/v1/models")
        assert 1 <= refusal_seconds(client.request("GET", "/v1/models")) <= 60 / allowed
        assert client.get("/healthz")
    assert metric(daemon, "quota_refusals_total") == 3


def test_a_quota_of_edges_holds_against_requests_side_by_side(daemon):
    route = f"/v1/models/{make_model(daemon)}/samples"
    owner = daemon.with_role("owner", edges_per_day=200)
    assert owner.request("POST", route, {"count": 100}).status == 413
    with ThreadPoolExecutor(8) as pool:
        fields = {"count": 3, "score": False, "seed": 1}
        replies = list(pool.map(lambda _: owner.request("POST", route, fields), range(16)))
    edges = [reply.json()["edges"] for reply in replies if reply.status == 201]
    assert sum(edges) - edges[0] <= 200 < sum(edges)
    assert all(refusal_seconds(reply) > 60 for reply in replies if reply.status != 201)
    assert refusal_seconds(owner.request("POST", route, fields, ASYNC)) > 60
    assert len(daemon.get("/v1/samples")["data"]) == len(edges)


def test_a_quota_of_jobs_frees_as_they_end(daemon):
    dataset, owner = make_grids(daemon), daemon.with_role("owner", active_jobs=1)
    job = queue(owner, dataset, **ENDLESS)
    assert refusal_seconds(owner.request("POST", "/v1/jobs", {"dataset_id": dataset})) > 0
    owner.post(f"/v1/jobs/{job}/cancel")
    assert owner.train(dataset, **BASELINE)


def test_retention_takes_old_samples_and_nothing_else(daemon):
    model = make_model(daemon)
    samples = [daemon.sample(model, score=False)["id"] for _ in range(70)]
    daemon.stop()
    daemon.options["sample_retention_days"] = 1
    assert len(daemon.start().get("/v1/samples")["data"]) == 70
    daemon.stop()
    daemon.options["sample_retention_days"] = 1e-6
    daemon.start()
    wait_until(lambda: not daemon.get("/v1/samples")["data"], "the samples to expire")
    entries = daemon.get("/v1/audit?action=expire")["data"]
    assert sorted(each for entry in entries for each in entry["details"]["deleted"]) == samples
    wait_until(lambda: not list(daemon.state.glob("samples/*")), "their files to go")
    assert daemon.get(f"/v1/models/{model}")


def test_samples_that_arrive_together_share_commits_and_survive_a_kill(daemon):
    model = daemon.train(make_grids(daemon), updates=2)["model_id"]
    fields = {"score": False, "nodes": 300, "count": 2}
    sampler = signal_worker(daemon, "--serve", signal.SIGSTOP)
    with ThreadPoolExecutor(32) as pool:
        asked = [pool.submit(daemon.sample, model, seed=i, **fields) for i in range(32)]
        wait_until(lambda: len(list(daemon.state.glob("samples/*"))) == 32, "the requests")
        assert signal_worker(daemon, "--serve", signal.SIGCONT) == sampler
        samples = [each.result() for each in asked]
    assert metric(daemon, "sample_commits_total") < 32
    daemon.stop(signal.SIGKILL)
    daemon.start()
    assert [daemon.get(f"/v1/samples/{sample['id']}") for sample in samples] == samples
    for seed, sample in enumerate(samples):  # drawn in company then, and alone now
        assert daemon.sample(model, seed=seed, **fields)["graphs"] == sample["graphs"]


def restore(folder, backup, state):
    (folder / "backup").write_bytes(backup)
    command = Daemon(folder, state_dir=state, restore="backup").command
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_a_backup_is_of_one_moment_and_restores_elsewhere(daemon, start_daemon, tmp_path):
    # Larger than the sockets' buffers, and sent first, so that the rest is read after its deletion.
    daemon.post("/v1/datasets/generate", family="grid", count=50, min_side=100, max_side=100)
    model, owner = make_model(daemon), daemon.with_role("owner")
    dataset = daemon.get(f"/v1/models/{model}")["dataset_id"]
    sample = daemon.sample(model, seed=3, score=False)
    running = start_training(daemon, make_grids(daemon, 2), **ENDLESS)
    network = make_network(daemon)
    private = queue(daemon, network, privacy=PRIVACY, attributes=False)
    assert owner.request("GET", "/v1/backup").status == 403

    with closing(daemon.connect()) as connection:
        connection.request("GET", "/v1/backup", headers=daemon.headers())
        response = connection.getresponse()
        daemon.sample(model, score=False)
        daemon.delete(f"/v1/datasets/{dataset}?cascade=true")
        assert (daemon.state / "models" / model).exists()
        backup = response.read()
    wait_until(lambda: not (daemon.state / "models" / model).exists(), "the files to go")
    assert daemon.token.encode() not in backup and not list(daemon.state.glob("exports/*"))
    with closing(daemon.connect()) as connection:
        connection.request("GET", "/v1/backup", headers=daemon.headers())
        assert connection.getresponse().status == 200
        daemon.stop()

    assert restore(tmp_path, backup, "elsewhere").returncode == 0
    restored = start_daemon(state_dir=tmp_path / "elsewhere")
    restored.token = owner.token
    assert [each["id"] for each in restored.get("/v1/samples")["data"]] == [sample["id"]]
    assert restored.get(f"/v1/samples/{sample['id']}") == sample
    assert restored.sample(model, seed=3, score=False)["graphs"] == sample["graphs"]
    assert restored.get(f"/v1/jobs/{running}")["status"] in ("queued", "running")
    assert restored.get(f"/v1/jobs/{private}")["error"]["code"] == "interrupted"
    assert restored.get(f"/v1/datasets/{network}")["privacy_spent"]["epsilon"] == 1


def test_requests_are_answered_while_a_cascade_waits_for_the_disk(daemon, tmp_path):
    dataset = make_grids(daemon)
    model = daemon.train(dataset, **BASELINE)["model_id"]
    armed, stalled = tmp_path / "armed", tmp_path / "stalled"
    daemon.stop()
    daemon.start(tripwire(1, armed=armed, calls="remove", stall=stalled))
    armed.touch()
    with ThreadPoolExecutor() as pool:
        deletion = pool.submit(daemon.delete, f"/v1/datasets/{dataset}?cascade=true")
        wait_until(stalled.exists, "the first file's removal")
        try:
            assert daemon.request("GET", f"/v1/models/{model}").status == 404
            assert not deletion.done()
        finally:
            stalled.unlink()
        deletion.result()
    assert not (daemon.state / "models" / model).exists()


def test_a_backup_under_load_has_every_model_whole(daemon, start_daemon, tmp_path):
    grids, is_done = make_grids(daemon), Event()
    jobs = [
        daemon.train(grids, **NETWORK, updates=1),
        daemon.train(make_network(daemon), updates=1),
    ]
    models = [job["model_id"] for job in jobs]

    def churn():
        while not is_done.is_set():
            daemon.delete(f"/v1/samples/{daemon.sample(models[0], score=False)['id']}")
            models.append(daemon.train(grids, **BASELINE)["model_id"])

    with ThreadPoolExecutor(3) as pool:
        clients = [pool.submit(churn) for _ in range(3)]
        try:
            wait_until(lambda: len(models) > 4, "some load")
            acknowledged = set(models)
            backup = daemon.download("/v1/backup")
        finally:
            is_done.set()
    assert not any(client.exception() for client in clients)
    assert restore(tmp_path, backup, "elsewhere").returncode == 0
    restored = start_daemon(state_dir=tmp_path / "elsewhere")
    kept = {model["id"] for model in listed(restored, "models")}
    assert acknowledged <= kept
    for model in kept:
        ours, theirs = (each.sample(model, seed=1, score=False) for each in (daemon, restored))
        assert ours["graphs"] == theirs["graphs"]


def test_a_bad_backup_or_a_used_directory_changes_nothing(daemon, tmp_path):
    model = make_model(daemon)
    backup = daemon.download("/v1/backup")
    assert "in use" in restore(tmp_path, backup, daemon.state).stderr
    daemon.stop()
    assert "not empty" in restore(tmp_path, backup, daemon.state).stderr
    assert daemon.start().sample(model)

    name = b"model".ljust(32, b"\0")
    escaping = backup[:-4].replace(name, b"../../escaped".ljust(32, b"\0"))
    escaping += zlib.crc32(escaping).to_bytes(4, "little")
    flipped = backup[:-100] + bytes([backup[-100] ^ 1]) + backup[-99:]
    for bad in (b"", backup[:5000], backup[:-1], backup[:-200], backup + b"x", flipped, escaping):
        refused = restore(tmp_path, bad, "fresh")
        assert refused.returncode == 1 and "backup file" in refused.stderr
        assert not [path for path in tmp_path.glob("fresh/**/*") if path.is_file()]
    assert restore(tmp_path, backup, "fresh").returncode == 0


@pytest.mark.parametrize(
    "make_dataset, fields",
    [
        (make_network, {"updates": 2}),
        (make_network, {"updates": 2, "privacy": PRIVACY, "attributes": False}),
        (make_random_graphs, {"updates": 2}),
    ],
    ids=["communities and labels", "guarantee", "copy guard"],
)
def test_every_part_of_a_model_travels(start_daemon, make_dataset, fields):
    home, abroad = start_daemon(), start_daemon()
    model = home.train(make_dataset(home), seed=1, **fields)["model_id"]
    file = home.download(f"/v1/models/{model}/file")
    imported = abroad.request("POST", "/v1/models", file).expect(201)["id"]
    ours, theirs = home.sample(model, seed=1, score=False), abroad.sample(imported, seed=1)
    assert (ours["graphs"], ours["privacy"]) == (theirs["graphs"], theirs["privacy"])
    if "privacy" not in fields:
        return
    route = f"/v1/models/{imported}/publish"
    assert abroad.request("POST", route, {}).error(400)["param"] == "acknowledge"
    abroad.post(route, acknowledge=True)
    home.post(f"/v1/models/{model}/publish")
    for daemon, is_verified in [(home, True), (abroad, False)]:
        (shown,) = daemon.with_role("consumer").get("/v1/models")["data"]
        assert shown["publication"]["guarantee_verified"] is is_verified


def test_a_stop_amid_samples_keeps_all_that_it_acknowledged(daemon):
    route, stored = f"/v1/models/{make_model(daemon)}/samples", []

    def ask():
        with suppress(OSError, HTTPException):
            while (reply := daemon.request("POST", route, {"score": False})).status == 201:
                stored.append(reply.json())

    with ThreadPoolExecutor(16) as pool:
        for _ in range(16):
            pool.submit(ask)
        wait_until(lambda: len(stored) > 32, "some samples")
        daemon.stop()
    daemon.start()
    assert [daemon.get(f"/v1/samples/{sample['id']}") for sample in stored] == stored
