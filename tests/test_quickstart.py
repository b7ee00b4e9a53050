"""The README's first command, on programs that are already built."""

import os
import subprocess
from pathlib import Path

import networkx as nx
from harness import BIN

QUICKSTART = Path(__file__).parents[1] / "scripts" / "quickstart"


def run(tmp_path, *arguments):
    settings = {"GRNN_BIN": str(BIN), "MAX_SECONDS": "0.2", "OUTPUT": str(tmp_path / "sample.txt")}
    return subprocess.run(
        [QUICKSTART, *arguments], env=os.environ | settings, capture_output=True, text=True
    )


def test_it_scores_a_sample_of_the_file(tmp_path):
    path = tmp_path / "my club & friends.csv"
    nx.write_edgelist(nx.karate_club_graph(), path, delimiter=",", data=False)
    done = run(tmp_path, path)
    assert done.returncode == 0, done.stderr
    assert "1 graph(s), 34 nodes, 78 edges" in done.stdout
    scores = {line.split()[0]: line.split()[1:] for line in done.stdout.splitlines()[-5:-1]}
    assert list(scores) == ["degree", "clustering", "orbit", "spectrum"]
    assert all(-1 < float(value) <= 2 for pair in scores.values() for value in pair)
    assert 0 < len(nx.read_edgelist(tmp_path / "sample.txt")) <= 34


def test_a_bad_file_gets_the_daemons_message(tmp_path):
    path = tmp_path / "edges.txt"
    path.write_text("1 2\n2 3\n4\n5 6\n")
    done = run(tmp_path, path)
    assert done.returncode == 1
    assert "Error: line 3" in done.stderr
