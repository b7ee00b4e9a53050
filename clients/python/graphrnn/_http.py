"""Requests. urllib3 retries them; a POST is safe to repeat because it keeps its idempotency key."""

from __future__ import annotations

import json
import os
import re
import socket
import uuid
from collections.abc import Mapping
from typing import IO, Any
from urllib.parse import urlencode

import urllib3
from tqdm.auto import tqdm
from urllib3.connection import HTTPConnection
from urllib3.exceptions import HTTPError, MaxRetryError

from graphrnn._errors import Error, UnreachableError

BLOCK_BYTES = 1 << 20
LONGEST_PAUSE_SECONDS = 60


class _Retry(urllib3.Retry):
    # A 409 has Retry-After only while the first try of this same request is still running.
    RETRY_AFTER_STATUS_CODES = frozenset([409, 429, 503])

    def increment(self, *arguments: Any, **named: Any) -> Any:
        response = named.get("response")
        if response and (self.get_retry_after(response) or 0) > LONGEST_PAUSE_SECONDS:
            raise MaxRetryError(named["_pool"], "")  # the caller then gets this response
        return super().increment(*arguments, **named)


def _plain(value: Any) -> Any:
    """A NumPy number as Python's own."""
    if hasattr(value, "item"):
        return value.item()
    raise TypeError(f"{type(value).__name__} cannot be sent as JSON")


def _query(fields: Mapping[str, Any]) -> str:
    texts = {
        k: v if isinstance(v, str) else json.dumps(v, default=_plain) for k, v in fields.items()
    }
    return "?" + urlencode(texts) if texts else ""


def _refusal(response: urllib3.BaseHTTPResponse) -> Error:
    try:
        details = response.json()["error"]
        return Error(details["message"], details, response.status)
    except (ValueError, KeyError, TypeError):
        message = f"the answer (HTTP {response.status}) is not graphrnnd's"
        return UnreachableError(message, status=response.status)


class Connection:
    def __init__(
        self, url: str, token: str, ca_file: str | None, retries: int, progress: bool | None
    ) -> None:
        if not url.startswith(("http://", "https://")):
            raise ValueError("the url must be like http://127.0.0.1:8470")
        if not re.fullmatch(r"[!-~]+", token):
            raise ValueError("the token must be one word")
        self.url = url.rstrip("/")
        self._token = token
        self._progress = progress
        self._has_answered = False
        self._retry = _Retry(
            total=retries,
            other=0,  # such as a certificate that is not trusted
            allowed_methods=None,
            status_forcelist=[502, 503, 504],
            backoff_factor=0.5,
            backoff_max=16,
            raise_on_status=False,
        )
        self._pool = urllib3.PoolManager(
            ca_certs=ca_file,
            maxsize=16,
            blocksize=BLOCK_BYTES,
            # An import or a score can take hours, so only keepalive tells that a host has gone.
            timeout=urllib3.Timeout(connect=10, read=None),
            socket_options=[
                *HTTPConnection.default_socket_options,
                (socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1),
            ],
        )

    def close(self) -> None:
        self._pool.clear()

    def bar(self, activity: str, **settings: Any) -> tqdm[Any]:
        """By default it shows on a terminal and in a notebook."""
        is_hidden = None if self._progress is None else not self._progress
        return tqdm(desc=activity, disable=is_hidden, leave=False, **settings)

    def _send(
        self,
        method: str,
        path: str,
        fields: Mapping[str, Any],
        body: Any = None,
        headers: Mapping[str, str] | None = None,
        stream: bool = False,
    ) -> urllib3.BaseHTTPResponse:
        fields = {name: value for name, value in fields.items() if value is not None}
        all_headers = {"Authorization": f"Bearer {self._token}", **(headers or {})}
        if method == "POST":
            all_headers["Idempotency-Key"] = uuid.uuid4().hex
        if method == "POST" and body is None:
            all_headers["Content-Type"] = "application/json"
            body, fields = json.dumps(fields, default=_plain), {}
        # A daemon that has answered may be restarting; before that, the address is likely wrong.
        retry = self._retry if self._has_answered else self._retry.new(connect=0)
        try:
            response = self._pool.urlopen(
                method,
                self.url + path + _query(fields),
                body=body,
                headers=all_headers,
                retries=retry,
                redirect=False,
                preload_content=not stream,
            )
            self._has_answered = True
            if response.status // 100 != 2:
                raise _refusal(response)
        except HTTPError as error:
            reason = getattr(error, "reason", error)
            raise UnreachableError(f"no answer from the daemon: {reason}") from error
        return response

    def call(self, method: str, path: str, fields: Mapping[str, Any], queue: bool = False) -> Any:
        preference = "respond-async" if queue else "return=minimal"
        return self._send(method, path, fields, headers={"Prefer": preference}).json()

    def upload(self, path: str, file: IO[bytes], fields: Mapping[str, Any]) -> Any:
        """`file` is at its start, and can seek."""
        size = os.fstat(file.fileno()).st_size
        headers = {"Content-Length": str(size), "Content-Type": "application/octet-stream"}
        with self.bar("Reading", total=size, unit="B", unit_scale=True) as bar:
            return self._send("POST", path, fields, _Watched(file, bar), headers).json()

    def download(self, path: str, file: IO[bytes], fields: Mapping[str, Any]) -> None:
        """One that is cut off starts again, in the emptied file."""
        for tries_left in reversed(range(int(self._retry.total or 0) + 1)):
            response = self._send("GET", path, fields, stream=True)
            size = int(response.headers.get("Content-Length", 0)) or None
            try:
                with self.bar("Writing", total=size, unit="B", unit_scale=True) as bar:
                    for block in response.stream(BLOCK_BYTES):
                        bar.update(file.write(block))
                return
            except HTTPError as error:
                if not tries_left:
                    raise UnreachableError(f"the download was cut off: {error}") from error
                file.seek(0)
                file.truncate()
            finally:
                response.close()


class _Watched:
    """A file whose position moves a bar. urllib3 rewinds it for a retry."""

    def __init__(self, file: IO[bytes], bar: tqdm[Any]) -> None:
        self._file, self._bar = file, bar
        self.seek, self.tell = file.seek, file.tell

    def read(self, size: int) -> bytes:
        block = self._file.read(size)
        self._bar.update(self.tell() - self._bar.n)
        return block
