"""What the clients' tests share."""

import os
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import networkx as nx

ROOT = Path(__file__).parents[2]


def environment(daemon=None, **more):
    """Never the caller's own daemon."""
    settings = {k: v for k, v in os.environ.items() if not k.startswith("GRAPHRNN_")}
    if daemon:
        settings["GRAPHRNN_URL"] = f"http://127.0.0.1:{daemon.port}"
        settings["GRAPHRNN_TOKEN_FILE"] = str(daemon.state / "admin.token")
    return settings | {name: str(value) for name, value in more.items()}


def write_network(path):
    nx.write_edgelist(nx.karate_club_graph(), path, delimiter=",", data=False)
    return path


def collection(count):
    return [nx.gnm_random_graph(14, 30, seed=seed) for seed in range(count)]


def processes_naming(text):
    """The command lines that hold `text`."""
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            found.append(path.read_text(errors="replace"))
        except OSError:
            continue
    return [line for line in found if str(text) in line]


@contextmanager
def flaky_proxy(daemon, faults):
    """Yields the URL of a proxy that takes a fault from the list for each request.

    "lose" passes the request on and hangs up, "cut" sends half the answer, and a number refuses
    with that Retry-After. None, or an empty list, is no fault.
    """

    class Handler(BaseHTTPRequestHandler):
        def relay(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            fault = faults.pop(0) if faults else None
            if isinstance(fault, int):
                answer = b'{"error": {"code": "queue_full", "message": "full \\u009b\\u001b[2J"}}'
                self.send_response(429)
                self.send_header("Retry-After", str(fault))
            else:
                headers = {n: self.headers.get(n, "") for n in ("Idempotency-Key", "Prefer")}
                reply = daemon.request(self.command, self.path, body or None, headers)
                if fault == "lose":
                    return
                answer = reply.body
                self.send_response(reply.status)
            self.send_header("Content-Length", str(len(answer)))
            self.end_headers()
            self.wfile.write(answer[: len(answer) // 2] if fault == "cut" else answer)

        do_GET = do_POST = relay

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
