import json
import os
import pickle
import select
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from cloudify.exceptions import NonRecoverableError, OperationRetry, RecoverableError

import engine as engine_module
from provision_bridge import deployment, process


@pytest.mark.parametrize("hold", ["hold-before", "hold-after"])
@pytest.mark.parametrize("then", ["install", "uninstall"])
def test_a_killed_worker_loses_nothing(engine, sandbox, tmp_path, hold, then):
    engine.add("net", "Network")
    engine.saved_in = tmp_path / "deployment"
    engine.saved_in.write_bytes(pickle.dumps(engine))
    fault = sandbox.fault(f"{hold},mutations,n=1")
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, engine_module.__file__, engine.saved_in]
    os.mkfifo(tmp_path / "alive")
    alive = os.open(tmp_path / "alive", os.O_RDONLY | os.O_NONBLOCK)
    with subprocess.Popen(command, env=environment) as worker:
        try:
            sandbox.call("GET", fault + "/wait")
            assert not select.select([alive], [], [], 0)[0]
        finally:
            worker.kill()
    assert select.select([alive], [], [], 30)[0], "the plugin outlived its worker"
    os.close(alive)
    os.remove(tmp_path / "alive")
    sandbox.call("POST", fault + "/drop")

    engine = pickle.loads(engine.saved_in.read_bytes())
    assert engine.properties("net")["_provision"]["pending"]["name"].endswith(".create")
    getattr(engine, then)()
    assert any("checking an interrupted change" in line for line in engine.log)
    if then == "install":
        assert sandbox.names() == ["net-1"]
        assert "pending" not in engine.properties("net")["_provision"]
    else:
        assert (sandbox.names(), engine.properties("net")) == ([], {})


def test_a_killed_plugin_is_retried(engine, sandbox, plugin_pids):
    engine.add("net", "Network")
    fault = sandbox.fault("hold-after,mutations,n=1")
    with ThreadPoolExecutor() as pool:
        installing = pool.submit(engine.install)
        sandbox.call("GET", fault + "/wait")
        os.kill(plugin_pids()[0], signal.SIGKILL)
        with pytest.raises(RecoverableError, match="did not finish"):
            installing.result()
    sandbox.call("POST", fault + "/drop")
    engine.install()
    assert engine.properties("net")["id"] == sandbox.compute("global/networks/net-1")["id"]


def test_nothing_is_sent_before_its_checkpoint_is_stored(engine, sandbox, plugin_pids):
    def fail(_):
        raise engine_module.HttpError(503)

    engine.add("net", "Network")
    engine.before_update = fail
    with pytest.raises(RecoverableError, match="HTTP 503"):
        engine.install()
    assert sandbox.mutations() == 0
    with pytest.raises(ProcessLookupError):
        os.kill(plugin_pids()[0], 0)


def test_an_unknown_outcome_is_retried(engine, sandbox):
    engine.add("net", "Network")
    fault = sandbox.fault("error-after,mutations")
    with pytest.raises(RecoverableError):
        engine.install()
    sandbox.call("DELETE", fault)
    engine.install()
    engine.uninstall()
    assert sandbox.names() == []


def test_a_taken_name_is_final_and_never_deleted(engine, sandbox):
    sandbox.compute("global/networks", "POST", {"name": "net-1", "autoCreateSubnetworks": False})
    engine.add("net", "Network")
    with pytest.raises(NonRecoverableError, match="net-1"):
        engine.install()
    engine.uninstall()
    assert sandbox.names() == ["net-1"]


def test_a_status_check_asks_for_retries_and_then_fails(engine, sandbox):
    check = "cloudify.interfaces.validation.check_status"
    engine.add("group", "InstanceGroup", named_ports=[{"name": "http", "port": 80}])
    in_group = [("gcp.instance_connected_to_instance_group", "group")]
    engine.add("vm", "Instance", in_group, image_id="debian-cloud/debian-12")
    engine.add("probe", "HealthCheck")
    probe = {"get_attribute": ["probe", "selfLink"]}
    engine.add("service", "BackendService", [("gcp.uses_as_backend", "group")], health_check=probe)
    engine.install()
    engine.run("vm", check)
    sandbox.call("PUT", "/sandbox/unhealthy/vm-1")
    with pytest.raises(OperationRetry, match="UNHEALTHY"):
        engine.run("vm", check)
    with pytest.raises(NonRecoverableError, match="UNHEALTHY"):
        engine.run("vm", check, retry_number=5)


def test_a_half_written_local_file_is_read_again(engine):
    contents, storage = iter(["", '{"a"', '{"a": 1}']), engine.storage()
    storage.env.evaluate_functions = lambda payload, scope: json.loads(next(contents))
    assert deployment.Local(None, storage).evaluate({}, {}) == {"a": 1}


def test_an_unknown_task_is_final(engine):
    engine.add("net", "Network")
    engine.nodes["net"]["operations"]["custom.run"] = {
        "operation": "cloudify_gcp.a.b",
        "inputs": {},
    }
    with pytest.raises(NonRecoverableError, match="cloudify_gcp.a.b, which this plugin lacks"):
        engine.run("net", "custom.run")


def test_a_property_that_cannot_be_evaluated_is_named(engine, sandbox):
    engine.add("net", "Network", deletion_policy={"get_secret": "absent"})
    with pytest.raises(NonRecoverableError, match="property deletion_policy of net_1"):
        engine.install()
    assert sandbox.mutations() == 0


@pytest.mark.parametrize(
    "content, message",
    [
        (None, "which is no executable file"),
        ("not a program", "use the build for this machine"),
        ("#!/bin/sh\necho usage >&2", "did not answer.*usage"),
    ],
)
def test_a_wrong_executable_is_final(engine, tmp_path, monkeypatch, content, message):
    wrong = tmp_path / "wrong"
    if content:
        wrong.write_text(content)
        wrong.chmod(0o700)
    monkeypatch.setenv(process.VARIABLE, str(wrong))
    engine.add("net", "Network")
    with pytest.raises(NonRecoverableError, match=message):
        engine.install()


def test_the_executable_is_sought_in_the_package_and_then_on_path(binaries, tmp_path, monkeypatch):
    monkeypatch.delenv(process.VARIABLE, raising=False)
    monkeypatch.setattr(process, "BUNDLED", tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(NonRecoverableError, match="nor on PATH; set PROVISION_PLUGIN_GCP"):
        process.find_executable()
    monkeypatch.setenv("PATH", str(binaries))
    assert process.find_executable() == str(binaries / process.EXECUTABLE)
    (tmp_path / process.EXECUTABLE).symlink_to(binaries / process.EXECUTABLE)
    assert process.find_executable() == str(tmp_path / process.EXECUTABLE)
