from __future__ import annotations

import os
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from typing import Any

import networkx as nx

from graphrnn._client import Client, Graphs, Item
from graphrnn._graphs import Graph, restore_labels
from graphrnn._temporary import temporary_daemon

PRIVATE_COLLECTION_COUNT = 100


@dataclass(frozen=True)
class Synthesis:
    """The synthetic graphs, and the daemon's account of each step.

    A guarantee covers `graphs` alone: the other members hold figures of the real data.
    """

    graphs: list[Graph] = field(repr=False)
    dataset: Item
    job: Item
    sample: Item

    @property
    def graph(self) -> Graph:
        """The first graph, which for one network is the only one."""
        return self.graphs[0]

    @property
    def scores(self) -> Item | None:
        """One network's statistics side by side, or a collection's MMD with its floor."""
        scores: Item | None = self.sample.get("network") or self.sample["mmd"]
        return scores

    @property
    def privacy(self) -> Item | None:
        """`epsilon`, `delta` and `unit`, or None without a guarantee."""
        privacy = self.sample["privacy"]
        return privacy if isinstance(privacy, dict) else None

    @property
    def notes(self) -> list[str]:
        """What was dropped, merged or left unmodelled."""
        counts = ("self_loops_dropped", "duplicates_merged")
        notes = [f"{n.replace('_', ' ')}: {self.dataset[n]}" for n in counts if self.dataset[n]]
        for kind, names in self.dataset["unmodelled"].items():
            if names:
                notes.append(f"{kind.replace('_', ' ')} not modelled: {', '.join(names)}")
        steps = (self.dataset, self.job, self.sample)
        return notes + [note for step in steps for note in step.get("notes") or []]


def _connect(client: Client | None, progress: bool | None) -> AbstractContextManager[Client]:
    if client:
        return nullcontext(client)
    if any(map(os.getenv, ["GRAPHRNN_URL", "GRAPHRNN_TOKEN_FILE", "GRAPHRNN_TOKEN"])):
        return Client(progress=progress)
    return temporary_daemon(progress=progress)


def _usual_count(dataset: Item, job: Item) -> int:
    """Where a graph is the unit of privacy, the true count would tell whether one more is there."""
    hides_count = isinstance(job["privacy"], dict) and job["privacy"].get("unit") != "edge"
    return PRIVATE_COLLECTION_COUNT if hides_count else min(int(dataset["graphs"]), 1_000_000)


def synthesize(
    graphs: Graphs,
    *,
    epsilon: float | None = None,
    count: int | None = None,
    scale: float | None = None,
    seed: int | None = None,
    node_label: str | None = None,
    edge_label: str | None = None,
    upload: Mapping[str, Any] | None = None,
    sample: Mapping[str, Any] | None = None,
    client: Client | None = None,
    progress: bool | None = None,
    **training: Any,
) -> Synthesis:
    """Learns from a graph, several graphs or a file, and draws as many new ones.

    Further keywords are the training job's fields; `upload` and `sample` hold those steps'. With no
    `client` and no GRAPHRNN_ variable, it starts a temporary daemon.
    """
    real: list[Graph] = []
    if not isinstance(graphs, str | os.PathLike):
        graphs = real = [graphs] if isinstance(graphs, nx.Graph) else list(graphs)
    with _connect(client, progress) as daemon:
        labels = {"node_label": node_label, "edge_label": edge_label}
        dataset = daemon.upload(graphs, **{**labels, **(upload or {})})
        job = daemon.train(dataset, epsilon=epsilon, seed=seed, **training)
        count = _usual_count(dataset, job) if count is None else count
        fields = {"count": count, "scale": scale, "seed": job["seed"], **(sample or {})}
        drawn = daemon.sample(job, queue=True, **fields)
        synthetic = daemon.graphs(drawn)
    for kind in labels:
        if dataset[kind] and dataset[kind]["kind"] == "category":
            restore_labels(synthetic, real, dataset[kind]["name"], kind == "edge_label")
    return Synthesis(synthetic, dataset, job, drawn)
