"""Fixtures that start a daemon, and check what it leaves behind."""

import sqlite3
from contextlib import closing

import pytest
from harness import Daemon

REQUIRED_FILES = {"dataset": "graphs", "model": "model", "sample": "graphs"}


def check_state(state):
    """The database is whole, every row has its file, and no file is without a row."""
    with closing(sqlite3.connect(state / "graphrnnd.db")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        rows = database.execute("SELECT kind, id, status FROM items").fetchall()
    for kind, item, _ in rows:
        if kind in REQUIRED_FILES:
            assert (state / f"{kind}s" / item / REQUIRED_FILES[kind]).is_file()
    owners = {item for _, item, status in rows if status in (None, "queued", "running")}
    for path in state.glob("*/*/*"):
        assert path.parent.name in owners and ".tmp-" not in path.name, f"stray file {path}"


@pytest.fixture
def start_daemon(tmp_path):
    """Starts daemons with the given options, each with a state directory of its own."""
    started = []

    def start(**options):
        options = {"device": "cpu", "threads": 1, **options}
        started.append(Daemon(tmp_path / f"daemon-{len(started)}", **options))
        return started[-1].start()

    yield start
    running = [daemon for daemon in started if daemon.process]
    for daemon in running:
        daemon.stop()
    for daemon in running:
        check_state(daemon.state)


@pytest.fixture
def daemon(start_daemon):
    return start_daemon()
