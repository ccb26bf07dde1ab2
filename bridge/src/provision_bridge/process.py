"""Finds the plugin's executable, and runs it for the length of one operation."""

import base64
import contextlib
import os
import shutil
import socket
import subprocess
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import grpc
from cloudify.exceptions import NonRecoverableError, RecoverableError

from . import tls
from .client import Client

EXECUTABLE = "provision-plugin-gcp"
VARIABLE = "PROVISION_PLUGIN_GCP"
BUNDLED = Path(__file__).parent / "bin"
HANDSHAKE = {"PROVISION_PLUGIN": "driven-by-an-engine", "PLUGIN_PROTOCOL_VERSIONS": "1"}
START_SECONDS = 60
STOP_SECONDS = 5
# A socket's whole path may have about 100 bytes.
MAX_TEMPORARY_PATH = 60


def find_executable() -> str:
    if given := os.environ.get(VARIABLE):
        found, problem = shutil.which(given), f"{VARIABLE} is {given}, which is no executable file"
    else:
        found = shutil.which(EXECUTABLE, path=BUNDLED) or shutil.which(EXECUTABLE)
        problem = f"{EXECUTABLE} is neither in {BUNDLED} nor on PATH"
    if not found:
        raise NonRecoverableError(f"{problem}; set {VARIABLE} to the path of {EXECUTABLE}")
    return found


@contextlib.contextmanager
def launch() -> Iterator[Client]:
    """Runs the plugin. If this process is killed, the plugin sees its parent go, and ends too."""
    executable = find_executable()
    temporary = tempfile.gettempdir()
    temporary = temporary if len(os.fsencode(temporary)) <= MAX_TEMPORARY_PATH else "/tmp"
    with contextlib.ExitStack() as stack:
        stderr = stack.enter_context(tempfile.TemporaryFile())
        # Once both sockets are connected the folder can go, so that no kill leaves it behind.
        with tempfile.TemporaryDirectory(prefix="provision-", dir=temporary) as folder:
            context, certificate = tls.new_identity(Path(folder))
            variables = {"PLUGIN_CLIENT_CERT": certificate, "PLUGIN_UNIX_SOCKET_DIR": folder}
            process = stack.enter_context(_running(executable, variables, stderr))
            address, plugin_certificate = _handshake(executable, process, stderr)
            context.load_verify_locations(cadata=plugin_certificate)
            with socket.socket(socket.AF_UNIX) as listener:
                listener.bind(f"{folder}/relay")
                listener.listen(1)
                listener.settimeout(START_SECONDS)
                options = [("grpc.max_receive_message_length", -1), ("grpc.enable_http_proxy", 0)]
                channel = stack.enter_context(
                    grpc.insecure_channel(f"unix:{folder}/relay", options)
                )
                client = Client(channel)
                far = socket.socket(socket.AF_UNIX)
                far.connect(address)
                tls.relay(listener.accept()[0], far, context)
        try:
            yield client
        except grpc.RpcError as error:
            raise RecoverableError(
                f"{EXECUTABLE} did not finish: {error.details()}. {_tail(stderr)}"
            ) from None


@contextlib.contextmanager
def _running(
    executable: str, variables: dict[str, str], stderr: IO[bytes]
) -> Iterator[subprocess.Popen[bytes]]:
    try:
        process = subprocess.Popen(
            [executable],
            env={**os.environ, **HANDSHAKE, **variables},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=stderr,
            start_new_session=True,
        )
    except OSError as error:
        raise NonRecoverableError(
            f"{executable} cannot be run: {error.strerror}; use the build for this machine"
        ) from None
    with process:
        try:
            yield process
        finally:
            process.terminate()
            try:
                process.wait(STOP_SECONDS)
            except subprocess.TimeoutExpired:
                process.kill()


def _handshake(
    executable: str, process: subprocess.Popen[bytes], stderr: IO[bytes]
) -> tuple[str, bytes]:
    """Returns the plugin's address and certificate."""
    assert process.stdout
    deadline = threading.Timer(START_SECONDS, process.kill)
    deadline.start()
    try:
        line = process.stdout.readline(1 << 16).decode(errors="replace").strip()
        # A process that was killed, for want of memory say, may start the next time.
        killed = not line and process.wait() < 0
    finally:
        deadline.cancel()
    match line.split("|"):
        case ["1", "1", "unix", address, "grpc", certificate, *_] if certificate:
            return address, base64.b64decode(certificate + "==")
    raise (RecoverableError if killed else NonRecoverableError)(
        f"{executable} did not answer as {EXECUTABLE} does; check {VARIABLE}. "
        f"It printed: {line[:200]} {_tail(stderr)}"
    )


def _tail(stderr: IO[bytes]) -> str:
    stderr.seek(max(0, stderr.seek(0, os.SEEK_END) - 4000))
    return stderr.read().decode(errors="replace").strip()
