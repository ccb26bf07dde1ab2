"""The private channel to the operation that runs this script."""

from __future__ import annotations

import json
import os
import socket
import sys
from typing import Any

from cloudify.exceptions import NonRecoverableError


def _as_text(value: object) -> str:
    if isinstance(value, bytes):
        return value.decode()
    raise TypeError(f"a {type(value).__name__} cannot be stored, as it is not JSON")


def call(*words: object) -> Any:
    """Makes one ctx call. It exits if the call ends the operation."""
    url = os.environ.get("CTX_SOCKET_URL")
    if not url:
        raise NonRecoverableError("ctx is out of reach: CTX_SOCKET_URL is not set")
    address, token = url[len("http://") :].split("/", 1)
    host, port = address.rsplit(":", 1)
    request = {"args": words, "cwd": os.getcwd()}
    body = json.dumps(request, default=_as_text, allow_nan=False).encode()
    head = f"POST /{token} HTTP/1.0\r\nContent-Length: {len(body)}\r\n\r\n"
    with socket.create_connection((host, int(port))) as connection:
        connection.sendall(head.encode() + body)
        with connection.makefile("rb") as stream:
            reply = json.loads(stream.read().split(b"\r\n\r\n", 1)[1])
    if reply["type"] == "stop_operation":
        sys.exit(1)
    if reply["type"] == "error":
        raise NonRecoverableError(reply["payload"]["message"])
    return reply["payload"]
