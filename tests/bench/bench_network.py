"""Stand-ins for single networks: how near they come, and how large they may be."""

from __future__ import annotations

import threading
import time
from statistics import mean
from typing import Any

from bench_rig import Rig, Table, duration, megabytes, timed
from bench_scale import largest_worker
from harness import Daemon

FILES = {
    "facebook": "facebook_combined.txt.gz",
    "ca-HepTh": "ca-HepTh.txt.gz",
    "Enron": "email-Enron.txt.gz",
    "lastfm": "lastfm_asia_edges.csv.gz",
    "Gnutella31": "p2p-Gnutella31.txt.gz",
    "power grid": "out.opsahl-powergrid.gz",
}
BARS = {
    "edges": 0.02,
    "degree_ks": 0.03,
    "triangles": 0.1,
    "transitivity": 0.1,
    "mean_clustering": 0.1,
    "assortativity": 0.05,
    "mean_path": 0.1,
    "modularity": 0.05,
}
UNFITTED = ("four_cycles", "four_cliques", "max_core")


def describe_unfitted(rig: Rig, model: str, network: Any) -> list[Any]:
    sides = [network[side] for side in ("real", "synthetic", "baseline")]
    cells = [" / ".join(f"{side[name]:.3g}" for side in sides) for name in UNFITTED]
    cells.append(" / ".join(f"{side['leading_eigenvalues'][0]:.3g}" for side in sides))
    report = rig.daemon.post(f"/v1/models/{model}/privacy-report", seed=1)
    check = next(check for check in report["checks"] if check["name"] == "fingerprints_2_hops")
    return [*cells, check["value"], check["chance"], report["verdict"]]


def networks(rig: Rig) -> Table:
    """Default jobs; errors by tools/score.py, as the mean of three samples."""
    scorer, unfitted = rig.scorer(), {}
    table = Table("network", "training", "a sample", *(name.replace("_", " ") for name in BARS))
    for name in rig.chosen(FILES):
        path, drawn = rig.path(f"networks/{FILES[name]}"), rig.scratch / "drawn.txt"
        seconds, job = timed(rig.daemon.train, rig.upload(path), seed=1)
        real, errors = scorer.read_network(str(path)), []
        for seed in range(rig.sets or 3, 0, -1):
            sample = rig.daemon.sample(job["model_id"], seed=seed, score=seed == 1)
            drawn.write_bytes(
                rig.daemon.download(f"/v1/samples/{sample['id']}/graphs?format=edgelist")
            )
            errors.append(scorer.compare_networks(real, scorer.read_network(str(drawn)))["error"])
        means = {figure: mean(error[figure] for error in errors) for figure in BARS}
        table.row(
            name,
            table.judge(duration(seconds), seconds <= 300, "300 s"),
            duration(sample["stats"]["sampling_seconds"]),
            *(table.judge(f"{means[f]:.3f}", means[f] <= bar, f"{bar}") for f, bar in BARS.items()),
        )
        unfitted[name] = describe_unfitted(rig, job["model_id"], sample["network"])

    print("\nReal / synthetic / degree-matched; then rare 2-hop fingerprints that reappear\n")
    columns = "4-cycles", "4-cliques", "largest core", "largest eigenvalue"
    second = Table("network", *columns, "real in a sample", "a sample's in another", "report")
    for name, (*cells, value, chance, verdict) in unfitted.items():
        reappear = table.judge(f"{value:.2%}", value <= chance + 0.01, "chance + 1%")
        second.row(name, *cells, reappear, f"{chance:.2%}", verdict)
    return table


def watch_health(daemon: Daemon, stop: threading.Event, waits: list[float]) -> None:
    while not stop.wait(0.1):
        waits.append(timed(daemon.get, "/healthz")[0])


def run_whole_path(rig: Rig, nodes: int) -> tuple[list[float], int, float, int]:
    """The seconds of each step, any worker's peak bytes, the slowest health check, and edges."""
    made = rig.generate(family="social", count=1, nodes=nodes, m=10, bridges=1.5)
    csv = rig.scratch / "social.csv"
    csv.write_bytes(rig.daemon.download(f"/v1/datasets/{made['id']}/graphs?format=csv"))
    stop, waits = threading.Event(), list[float]()
    with Daemon(rig.scratch / f"social-{nodes}", device=rig.device) as daemon:
        watcher = threading.Thread(target=watch_health, args=(daemon, stop, waits))
        watcher.start()
        marks = [time.perf_counter()]
        dataset = daemon.upload(csv)
        marks.append(time.perf_counter())
        job = daemon.train(dataset["id"], seed=1)
        marks.append(time.perf_counter())
        sample = daemon.sample(job["model_id"], seed=1)
        marks += [marks[-1] + sample["stats"]["sampling_seconds"], time.perf_counter()]
        daemon.download(f"/v1/samples/{sample['id']}/graphs?format=csv")
        marks.append(time.perf_counter())
        stop.set()
        watcher.join()
        peak = max(job["stats"]["peak_bytes"], largest_worker(daemon))
    steps = [end - start for start, end in zip(marks, marks[1:], strict=False)]
    return steps, peak, max(waits), dataset["edges"]


def network_scale(rig: Rig) -> Table:
    """From a CSV upload to the download of a scored sample, with every default."""
    steps = "upload", "train", "sample", "score", "download"
    table = Table("nodes", "edges", *steps, "in all", "peak", "slowest health check")
    totals = []
    for nodes in (100_000, 1_000_000):
        seconds, peak, wait, edges = run_whole_path(rig, nodes)
        totals.append(sum(seconds))
        growth = totals[-1] / totals[0]
        table.row(
            *(f"{nodes:,}", f"{edges:,}", *map(duration, seconds)),
            table.judge(f"{duration(totals[-1])}, {growth:.1f}x", growth <= 13, "13x"),
            table.judge(megabytes(peak), peak < 3e9, "3 GB"),
            duration(wait),
        )
    return table
