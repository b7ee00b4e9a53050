"""Speed and scale of the default model."""

from __future__ import annotations

import re
from pathlib import Path

from bench_rig import Rig, Table, duration, megabytes
from harness import Daemon

# The peer's window, and the bar on the ratio.
PEER_SETS = {"grid-small": (42, 100), "ego-mid": (905, 1000)}
NODES_AN_UPDATE = 256


def sparse_speed(rig: Rig) -> Table:
    table = Table("set", "16 graphs", "PyTorch GraphRNN", "ratio")
    for name in rig.chosen(PEER_SETS):
        path, (window, bar) = rig.path(f"paper/{name}.s6"), PEER_SETS[name]
        dataset = rig.daemon.upload(path)
        model = rig.daemon.train(dataset["id"], seed=1, updates=2000)["model_id"]
        nodes = round(dataset["nodes"] / dataset["graphs"])
        ours = rig.sampling_seconds(model, count=16, nodes=nodes)
        # Its sampling does not depend on the batch, and a large one would not fit in memory.
        peer = rig.peer(path, window, batch=1, updates=1)["seconds_to_sample_16"]
        table.row(name, duration(ours), duration(peer), table.ratio(peer / ours, bar))
    return table


def sparse_counts(rig: Rig) -> Table:
    """One model on each device at hand."""
    table = Table("device", "1 graph", "184 graphs", "10,000 graphs")
    dataset = rig.upload(rig.path("collections/protein.train.s6"))
    model = rig.daemon.train(dataset, seed=1, updates=2000)["model_id"]
    file = rig.daemon.download(f"/v1/models/{model}/file")
    for device in sorted({"cpu", rig.device}):
        with Daemon(rig.scratch / device, device=device) as daemon:
            own = Rig(daemon, rig.scratch, rig.folder, device, rig.python, None)
            model = daemon.request("POST", "/v1/models", file).expect(201)["id"]
            times = (
                own.sampling_seconds(model, 3 if n < 1000 else 1, count=n) for n in (1, 184, 10_000)
            )
            table.row(device, *map(duration, times))
    return table


def largest_worker(daemon: Daemon) -> int:
    """The peak resident bytes of the daemon's long-lived workers."""
    texts = (Path(f"/proc/{pid}/status").read_text() for pid in daemon.workers())
    return 1024 * max(
        int(kibibytes) for text in texts for kibibytes in re.findall(r"VmHWM:\s*(\d+)", text)
    )


def sparse_scale(rig: Rig) -> Table:
    """A pass is as many updates as see each node once, with the walks that feed them.

    Each graph is learned whole, as one walk.
    """
    table = Table("graph", "edges", "one pass", "peak", "one sample", "peak")
    families: dict[str, list[dict[str, int]]] = {
        "grid": [{"rows": side, "columns": side} for side in (316, 1000)],
        "barabasi-albert": [{"nodes": nodes, "m": 5} for nodes in (100_000, 1_000_000)],
    }
    for family in rig.chosen(families):
        times = []
        for size in families[family]:
            dataset = rig.generate(family=family, count=1, **size)
            job = rig.daemon.train(
                dataset["id"],
                seed=1,
                updates=dataset["nodes"] // NODES_AN_UPDATE,
                communities=False,
            )
            sampling = rig.sampling_seconds(job["model_id"], 1)
            times.append((job["stats"]["seconds"], sampling))
            peaks = job["stats"]["peak_bytes"], largest_worker(rig.daemon)
            marked = [
                table.judge(megabytes(x), family != "grid" or x <= 1e9, "1 GB") for x in peaks
            ]
            table.row(
                *(f"{family}, {dataset['nodes']:,} nodes", f"{dataset['edges']:,}"),
                *(duration(times[-1][0]), marked[0], duration(sampling), marked[1]),
            )
        growths = [large / small for small, large in zip(*times, strict=True)]
        marked = [table.judge(f"{growth:.1f}x", growth <= 13, "13x") for growth in growths]
        table.row("growth", "", marked[0], "", marked[1], "")
    return table
