"""The README's first command, on programs that are already built."""

import os
import subprocess
from pathlib import Path

import networkx as nx
from harness import BIN

QUICKSTART = Path(__file__).parents[1] / "scripts" / "quickstart"


def run(tmp_path, *arguments):
    settings = {"GRNN_BIN": str(BIN), "OUTPUT": str(tmp_path / "sample.txt")}
    return subprocess.run(
        [QUICKSTART, *arguments], env=os.environ | settings, capture_output=True, text=True
    )


def test_it_scores_a_sample_of_the_file(tmp_path):
    path = tmp_path / "my club & friends.csv"
    nx.write_edgelist(nx.karate_club_graph(), path, delimiter=",", data=False)
    done = run(tmp_path, path, "--updates", "3", "--seed", "1")
    assert done.returncode == 0, done.stderr
    sample = nx.read_edgelist(tmp_path / "sample.txt")
    rows = {line.split()[0]: line.split()[1:3] for line in done.stdout.splitlines() if line}
    assert rows["triangles"] == ["45", str(sum(nx.triangles(sample).values()) // 3)]
    assert len(sample) == 34 and not nx.is_isomorphic(sample, nx.karate_club_graph())


def test_a_bad_file_gets_the_daemons_message(tmp_path):
    path = tmp_path / "edges.txt"
    path.write_text("1 2\n2 3\n4\n5 6\n")
    done = run(tmp_path, path)
    assert done.returncode != 0
    assert "line 3" in done.stderr
