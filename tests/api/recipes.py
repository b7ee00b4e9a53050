"""Small datasets, models and jobs that the API tests start from."""

import os
import signal
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from harness import wait_until

ASYNC = {"Prefer": "respond-async"}
BASELINE = {"architecture": "erdos-renyi"}
NETWORK = {"architecture": "graphrnn", "batch_size": 2, "seed": 5}
ENDLESS = {**NETWORK, "updates": 10**9}


def make_grids(daemon, seed=1):
    fields = {"family": "grid", "count": 12, "min_side": 3, "max_side": 5, "seed": seed}
    return daemon.post("/v1/datasets/generate", **fields)["id"]


def make_random_graphs(daemon, seed=1):
    """Enough of them for a privacy report to reach a verdict."""
    fields = {"family": "erdos-renyi", "count": 80, "nodes": 20, "p": 0.2, "seed": seed}
    return daemon.post("/v1/datasets/generate", **fields)["id"]


def make_network(daemon):
    """Directed, and with labelled edges."""
    rows = [f"{u},{(u + d * d) % 150},{'ab'[d % 2]}\n" for u in range(150) for d in (1, 2, 3)]
    route = "/v1/datasets?name=n.csv&directed=true&edge_label=kind"
    body = "".join(["source,target,kind\n", *rows]).encode()
    return daemon.request("POST", route, body).expect(201)["id"]


def publish(daemon, model):
    daemon.post(f"/v1/models/{model}/privacy-report", seed=1)
    return daemon.post(f"/v1/models/{model}/publish", acknowledge=True)


def make_model(daemon):
    return daemon.train(make_grids(daemon), **BASELINE)["model_id"]


def queue(daemon, dataset, **fields):
    return daemon.post("/v1/jobs", dataset_id=dataset, **fields)["id"]


def start_training(daemon, dataset, **fields):
    """Returns the job's id once its worker has reported."""
    job = queue(daemon, dataset, **fields)
    wait_until(lambda: daemon.get(f"/v1/jobs/{job}")["last_progress"], "progress")
    return job


def signal_worker(daemon, last_argument, how=signal.SIGKILL):
    """Signals the oldest worker whose command ends so, and returns its pid."""

    def find():
        commands = daemon.workers().items()
        return next((pid for pid, line in commands if line.split()[-1:] == [last_argument]), None)

    pid = wait_until(find, "a worker")
    os.kill(pid, how)
    if how == signal.SIGSTOP:  # until the thread that takes it gets a core, the others run on
        threads = Path(f"/proc/{pid}/task")
        wait_until(
            lambda: all(") T " in each.read_text() for each in threads.glob("*/stat")), "a stop"
        )
    return pid


def stored_files(daemon):
    return sorted(daemon.state.glob("*/*/*"))


def stored_rows(daemon):
    with closing(sqlite3.connect(daemon.state / "graphrnnd.db")) as database:
        return list(database.iterdump())


def routes(daemon):
    """(method, path, role), with the deletions last."""
    paths = daemon.get("/v1/openapi.json")["paths"]
    found = [(m.upper(), p, o.get("x-role")) for p in paths for m, o in paths[p].items()]
    return sorted(found, key=lambda route: route[0] == "DELETE")


def listed(daemon, collection):
    items, page = [], {"has_more": True}
    while page["has_more"]:
        page = daemon.get(f"/v1/{collection}" + (f"?after={items[-1]['id']}" if items else ""))
        items += page["data"]
    return items


def all_written(daemon):
    """The bytes of the log and of every file under the state directory."""
    written = b""
    for path in [daemon.log_path, *daemon.state.rglob("*")]:
        with suppress(FileNotFoundError, IsADirectoryError):
            written += path.read_bytes()
    return written
