"""Synthetic networkx graphs from a graphrnnd daemon.

result = graphrnn.synthesize(graph, epsilon=1)
result.graph, result.scores, result.privacy
"""

from graphrnn._client import Client, Graphs, Item, Kind
from graphrnn._errors import Error, JobError, UnreachableError
from graphrnn._synthesis import Synthesis, synthesize
from graphrnn._temporary import temporary_daemon

__all__ = [
    "Client",
    "Error",
    "Graphs",
    "Item",
    "JobError",
    "Kind",
    "Synthesis",
    "UnreachableError",
    "synthesize",
    "temporary_daemon",
]
