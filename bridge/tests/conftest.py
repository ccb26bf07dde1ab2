"""Builds the binaries, unless PROVISION_BIN names a folder with them, and serves a sandbox."""

import json
import os
import re
import shlex
import subprocess
import urllib.request
from pathlib import Path

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from engine import Engine

PROJECT, ZONE = "demo-project", "us-east1-b"


class Sandbox:
    def __init__(self, url):
        self.url = url

    def call(self, method, path, body=None):
        data = body.encode() if isinstance(body, str) else body and json.dumps(body).encode()
        headers = {"Content-Type": "application/json"}
        request = urllib.request.Request(self.url + path, data, headers, method=method)
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
            request, timeout=60
        ) as reply:
            return json.loads(reply.read() or "null")

    def compute(self, path, method="GET", body=None):
        return self.call(method, f"/compute/v1/projects/{PROJECT}/{path}", body)

    def vm(self, name="vm-1"):
        return self.compute(f"zones/{ZONE}/instances/{name}")

    def names(self):
        return sorted(each["name"] for each in self.call("GET", "/sandbox/resources") or [])

    def mutations(self):
        return self.call("GET", "/sandbox/stats")["mutations"]

    def fault(self, spec):
        """Returns the fault's path."""
        return f"/sandbox/faults/{self.call('POST', '/sandbox/faults', spec)['id']}"


@pytest.fixture(scope="session")
def binaries(tmp_path_factory):
    if given := os.environ.get("PROVISION_BIN"):
        return Path(given).resolve()
    folder = tmp_path_factory.mktemp("bin")
    build = ["go", "build", "-o", f"{folder}/", "./cmd/..."]
    subprocess.run(build, cwd=Path(__file__).parents[2], check=True)
    return folder


@pytest.fixture
def sandbox(binaries, tmp_path, monkeypatch):
    for name in list(os.environ):
        if re.match(r"(GOOGLE|GCLOUD|CLOUDSDK|PROVISION)_|.*_PROXY$", name.upper()):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))
    command = [binaries / "provision", "sandbox", "serve"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=tmp_path) as server:
        url = server.stdout.readline().strip()
        monkeypatch.setenv("GCE_METADATA_HOST", url.removeprefix("http://"))
        monkeypatch.setenv("HTTPS_PROXY", url)  # which refuses any other host
        monkeypatch.setenv("PROVISION_BACKOFF_SCALE", "0.001")
        yield Sandbox(url)
        server.kill()


@pytest.fixture
def plugin_pids(binaries, sandbox, tmp_path, monkeypatch):
    """Returns a function that lists the plugins started. Each holds the file "alive" open."""
    pids, wrapper = tmp_path / "pids", tmp_path / "plugin"
    plugin, folder = shlex.quote(str(binaries / "provision-plugin-gcp")), shlex.quote(str(tmp_path))
    wrapper.write_text(f"#!/bin/sh\necho $$ >>{folder}/pids\nexec {plugin} 9>{folder}/alive\n")
    wrapper.chmod(0o700)
    monkeypatch.setenv("PROVISION_PLUGIN_GCP", str(wrapper))
    return lambda: [int(pid) for pid in pids.read_text().split()]


@pytest.fixture
def engine(sandbox, plugin_pids, tmp_path, monkeypatch):
    """A Manager that rehearses."""
    monkeypatch.setenv("PROVISION_SANDBOX_URL", sandbox.url)
    return Engine(tmp_path, {"project": PROJECT, "zone": ZONE})


@pytest.fixture
def signed_in(sandbox, plugin_pids, tmp_path):
    """A Manager that takes the sandbox for GCP, and signs in to it with a key from a secret."""
    key = rsa.generate_private_key(65537, 2048).private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    endpoints = {api: f"{sandbox.url}/{api}/v1/" for api in ("compute", "dns", "storage")}
    engine = Engine(tmp_path, {"auth": {"get_secret": "key"}, "zone": ZONE, "endpoints": endpoints})
    engine.secrets["key"] = json.dumps(
        {
            "type": "service_account",
            "project_id": PROJECT,
            "client_email": f"deployer@{PROJECT}.iam.gserviceaccount.com",
            "private_key": key.decode(),
            "token_uri": sandbox.url + "/token",
        }
    )
    return engine
