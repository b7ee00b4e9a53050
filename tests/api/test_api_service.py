"""The daemon as a service: systemd's protocols, its config file, logs, TLS, CORS and metrics."""

import http.client
import json
import os
import re
import socket
import ssl
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
from harness import BIN, PATIENCE_SECONDS, Daemon, wait_until
from recipes import ENDLESS, make_grids, make_model, start_training

CONFIG = Path(__file__).parents[2] / "systemd" / "graphrnnd.conf"
PORTAL = "https://portal.example.org"


@pytest.fixture
def supervisor(monkeypatch):
    """A notify socket, which the daemons of this test report to."""
    name = f"graphrnnd-test-{os.getpid()}"
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as own:
        own.bind(f"\0{name}")
        own.settimeout(PATIENCE_SECONDS)
        monkeypatch.setenv("NOTIFY_SOCKET", f"@{name}")
        yield own


def hear(supervisor):
    return dict(line.split("=", 1) for line in supervisor.recv(4096).decode().splitlines())


def test_readiness_then_a_stop_that_checkpoints(supervisor, start_daemon):
    daemon = start_daemon(stop_seconds=20, checkpoint_seconds=3600)
    assert hear(supervisor) == {"READY": "1", "STATUS": f"http://127.0.0.1:{daemon.port}"}
    job = start_training(daemon, make_grids(daemon), **ENDLESS)
    daemon.stop()
    message = hear(supervisor)
    assert message["STOPPING"] == "1" and int(message["EXTEND_TIMEOUT_USEC"]) > 20e6
    assert (daemon.state / "jobs" / job / "checkpoint").is_file()


def test_the_watchdog_is_fed(supervisor, start_daemon, monkeypatch):
    monkeypatch.setenv("WATCHDOG_USEC", "400000")
    daemon = start_daemon()
    assert "READY" in hear(supervisor)
    assert [hear(supervisor) for _ in range(3)] == [{"WATCHDOG": "1"}] * 3
    daemon.stop()
    wait_until(lambda: "STOPPING" in hear(supervisor), "the stop")


def test_a_daemon_that_cannot_start_is_never_ready(supervisor, tmp_path):
    command = Daemon(tmp_path, device="cpu", listen="nowhere").command
    assert subprocess.run(command, capture_output=True).returncode == 1
    assert "READY" not in hear(supervisor)


@pytest.mark.parametrize("family", [socket.AF_INET, socket.AF_UNIX], ids=["tcp", "unix"])
def test_an_activated_socket_outlives_its_daemons(tmp_path, family):
    """Each request is sent before the daemon that answers it has started."""
    name = f"\0graphrnnd-test-listener-{os.getpid()}"
    activate = ["sh", "-c", 'LISTEN_FDS=1 LISTEN_PID=$$ exec "$@" 3<&0 </dev/null', "sh"]
    with socket.socket(family) as listener:
        listener.bind(name if family == socket.AF_UNIX else ("127.0.0.1", 0))
        listener.listen()
        for _ in range(2):
            daemon = Daemon(tmp_path, device="cpu", threads=1)
            with socket.socket(family) as client:
                client.settimeout(PATIENCE_SECONDS)
                client.connect(listener.getsockname())
                client.sendall(b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n")
                daemon.log_path.touch()
                daemon.process = subprocess.Popen(activate + daemon.command, stdin=listener)
                try:
                    assert client.recv(4096).startswith(b"HTTP/1.1 200")
                finally:
                    daemon.stop()


def test_the_config_file_has_every_setting_with_its_default(start_daemon, tmp_path):
    usage = subprocess.run([BIN / "graphrnnd", "--help"], capture_output=True, text=True).stdout
    defaults = {}
    for name, words in re.findall(r"^  --(\S+).*\n +(.*)", usage, re.M):
        _, _, default = words.partition("Default: ")
        defaults[name.replace("-", "_")] = default.strip('"').removesuffix(".0")
    for name in ("config", "restore", "help", "version"):
        del defaults[name]
    shown = dict(re.findall(r"^#(\w+) = ?(.*)", CONFIG.read_text(), re.M))
    assert {name: value.replace("false", "") for name, value in shown.items()} == defaults

    path = tmp_path / "every.conf"
    path.write_text(re.sub(r"^#(\w+ = .)", r"\1", CONFIG.read_text(), flags=re.M))
    assert start_daemon(config=path).get("/v1/system")["limits"]["edges"] == 200_000_000


def test_json_logs_name_the_token_but_never_hold_it(start_daemon):
    daemon = start_daemon(log_format="json", log_requests="true")
    for path in (f"/{daemon.token}", f"/v1/jobs/{daemon.token}", f"/v1/jobs?{daemon.token}=1"):
        assert daemon.request("GET", path).status in (400, 404)
    token_id = daemon.get("/v1/tokens")["data"][0]["id"]
    daemon.stop()
    lines = [json.loads(line) for line in daemon.log.splitlines()]
    assert all({"time", "level", "message"} <= set(line) for line in lines)
    replies = [
        (each["route"], each["status"]) for each in lines if each.get("token_id") == token_id
    ]
    assert replies == [(None, 404), ("/v1/jobs/{id}", 404), ("/v1/jobs", 400), ("/v1/tokens", 200)]
    assert daemon.token not in daemon.log


def test_the_journal_gets_priorities_and_one_line_an_event(tmp_path):
    command = Daemon(tmp_path, tls_certificate="a\n<0>b", tls_key="c").command
    with (tmp_path / "journal").open("w+") as journal:
        stream = os.fstat(journal.fileno())
        for name, prefix in [(f"{stream.st_dev}:{stream.st_ino}", "<3>"), ("1:1", "graphrnnd: ")]:
            start = journal.tell()
            subprocess.run(command, stderr=journal, env={**os.environ, "JOURNAL_STREAM": name})
            journal.seek(start)
            (line,) = journal.readlines()
            assert line.startswith(f"{prefix}cannot start")


class SecureDaemon(Daemon):
    def connect(self):
        context = ssl.create_default_context(cafile=self.options["tls_certificate"])
        return http.client.HTTPSConnection("127.0.0.1", self.port, context=context)


def make_certificate(folder, name):
    files = {"tls_certificate": folder / f"{name}.pem", "tls_key": folder / f"{name}.key"}
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    names = ["-addext", "subjectAltName=IP:127.0.0.1"]
    outputs = ["-out", files["tls_certificate"], "-keyout", files["tls_key"]]
    subprocess.run(request.split() + names + outputs, check=True, capture_output=True)
    return files


def test_tls(tmp_path):
    files = make_certificate(tmp_path, "own")
    with SecureDaemon(tmp_path, device="cpu", threads=1, **files) as daemon:
        edges = "".join(f"{i} {i + 1}\n" for i in range(30_000)).encode()
        dataset = daemon.request("POST", "/v1/datasets?name=path.txt", edges).expect(201)["id"]
        assert len(daemon.download(f"/v1/datasets/{dataset}/graphs?format=edgelist")) > 300_000
        job = daemon.train(make_grids(daemon), architecture="erdos-renyi")
        assert list(daemon.events(job["id"])) and daemon.sample(job["model_id"])["graphs"]
        with closing(Daemon.connect(daemon)) as plain:
            plain.request("GET", "/healthz")
            with pytest.raises((http.client.HTTPException, ConnectionError)):
                plain.getresponse()

    for wrong in ("", tmp_path / "missing", make_certificate(tmp_path, "other")["tls_key"]):
        command = Daemon(tmp_path, device="cpu", **{**files, "tls_key": wrong}).command
        refused = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_SECONDS)
        assert refused.returncode == 1 and re.search("tls_key|missing", refused.stderr)


def test_only_allowed_origins_pass_a_preflight(start_daemon):
    daemon = start_daemon(allowed_origins=f"http://localhost:3000, {PORTAL}")
    asking = {"Authorization": "", "Access-Control-Request-Method": "POST"}
    permit = daemon.request("OPTIONS", "/v1/datasets?name=a", None, {"Origin": PORTAL, **asking})
    assert permit.status == 204 and permit.headers["Access-Control-Allow-Origin"] == PORTAL
    assert "Authorization" in permit.headers["Access-Control-Allow-Headers"]
    for token, status in [(daemon.token, 200), ("wrong", 401)]:
        headers = {"Origin": PORTAL, "Authorization": f"Bearer {token}"}
        reply = daemon.request("GET", "/v1/models", None, headers)
        assert reply.status == status and reply.headers["Access-Control-Allow-Origin"] == PORTAL
    for origin in (f"{PORTAL}.test", PORTAL.replace("https", "http"), f"{PORTAL}:8443", "null"):
        for method, more in [("OPTIONS", asking), ("GET", {})]:
            reply = daemon.request(method, "/v1/models", None, {"Origin": origin, **more})
            assert reply.status == 403 and "Access-Control-Allow-Origin" not in reply.headers
    foreign = {"Origin": PORTAL, "Host": "elsewhere.test"}
    assert daemon.request("GET", "/v1/models", None, foreign).status == 403


def test_metrics_follow_the_work(daemon):
    model = make_model(daemon)
    samples = [daemon.sample(model, count=3, score=False) for _ in range(2)]
    daemon.delete(f"/v1/samples/{samples[0]['id']}")
    lines = re.findall(r"^graphrnnd_(\S+) (\S+)$", daemon.download("/metrics").decode(), re.M)
    metrics = {name: float(value) for name, value in lines}
    assert metrics["sampled_graphs_total"] == 6 and metrics['items{kind="sample"}'] == 1
    assert metrics["sampled_edges_total"] == sum(sample["edges"] for sample in samples)
    route = 'method="POST",route="/v1/models/{id}/samples"'
    assert metrics[f'reply_seconds_bucket{{{route},le="+Inf"}}'] == 2
    assert metrics[f"reply_seconds_count{{{route}}}"] == 2
    positive = "ready connections workers disk_free_bytes database_bytes wal_bytes memory_bytes"
    assert all(metrics[name] > 0 for name in positive.split())
