"""`cmake --install`, and the systemd units that it lays out."""

import json
import re
import shutil
import subprocess

import networkx as nx
import pytest
from harness import BIN

SERVICE = "lib/systemd/system/graphrnnd.service"
CONFIG = "etc/graphrnnd/graphrnnd.conf"

needs_systemd = pytest.mark.skipif(
    not shutil.which("systemd-analyze"), reason="systemd-analyze is not installed"
)


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    if not (BIN.parent / "cmake_install.cmake").exists():
        pytest.skip("GRNN_BIN is not in a build folder")
    folder = tmp_path_factory.mktemp("prefix")
    run("cmake", "--install", BIN.parent, "--prefix", folder)
    return folder


def test_the_installed_programs_synthesize(prefix, tmp_path):
    nx.write_edgelist(nx.karate_club_graph(), tmp_path / "in.txt", data=False)
    command = ["synthesize", "in.txt", "-o", "out.txt", "--updates", "1", "--seed", "1"]
    run(prefix / "bin/graphrnn", *command, cwd=tmp_path, env={})
    assert len(nx.read_edgelist(tmp_path / "out.txt")) == 34


def test_manuals_completion_and_the_module_are_in_place(prefix):
    pages = {path.name for path in prefix.glob("share/man/man?/*")}
    assert pages == {"graphrnn.1", "graphrnn-worker.1", "graphrnnd.8"}
    assert "complete" in (prefix / "share/bash-completion/completions/graphrnn").read_text()
    module = "lib/graphrnn/graphrnn-cuda.so"
    assert (prefix / module).exists() == (BIN.parent / module).exists()


def test_the_service_reads_a_config_that_a_second_install_keeps(prefix):
    config = prefix / CONFIG
    assert f'--config "{config}"' in (prefix / SERVICE).read_text()
    assert re.findall(r"^\w.*", config.read_text(), re.M) == ["state_dir = /var/lib/graphrnnd"]
    config.write_text("threads = 3\n")
    run("cmake", "--install", BIN.parent, "--prefix", prefix)
    assert config.read_text() == "threads = 3\n"


@needs_systemd
def test_the_units_verify(prefix):
    units = [prefix / SERVICE, (prefix / SERVICE).with_suffix(".socket")]
    done = run("systemd-analyze", "verify", "--man=no", *units)
    assert "graphrnnd" not in done.stdout + done.stderr


@needs_systemd
def test_the_service_is_confined_but_sees_the_gpu(prefix):
    command = ["systemd-analyze", "security", "--offline=yes", "--threshold=25", "--json=short"]
    rows = json.loads(run(*command, prefix / SERVICE).stdout)
    is_set = {row["json_field"]: row["set"] for row in rows}
    hiding = ("PrivateDevices", "ProtectClock", "ProcSubset", "MemoryDenyWriteExecute")
    assert not any(is_set[name] for name in hiding)
