from __future__ import annotations

from collections.abc import Mapping
from typing import Any


class Error(Exception):
    """A refusal, with its `code`, the `param` or `line` to blame, and the HTTP `status`."""

    def __init__(
        self, message: str, details: Mapping[str, Any] | None = None, status: int | None = None
    ) -> None:
        super().__init__("".join(c if c.isprintable() else "?" for c in message))
        details = details or {}
        self.code: str | None = details.get("code")
        self.param: str | None = details.get("param")
        self.line: int | None = details.get("line")
        self.status = status


class JobError(Error):
    """A job failed, or with the code `cancelled`, was cancelled."""


class UnreachableError(Error):
    """No daemon answered, even after the retries."""
