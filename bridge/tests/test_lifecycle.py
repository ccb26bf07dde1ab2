from concurrent.futures import ThreadPoolExecutor

import pytest
from cloudify.exceptions import NonRecoverableError

from conftest import ZONE

VM = {"image_id": "debian-cloud/debian-12", "instance_type": "e2-small"}
IN_GROUP = "gcp.instance_connected_to_security_group"
RULES = [{"allowed": {"tcp": [80]}, "sources": ["10.0.0.0/8"]}]


@pytest.mark.parametrize("local", [False, True])
def test_a_stack_is_installed_and_uninstalled(engine, sandbox, local):
    engine.local = local
    engine.add("net", "Network", auto_subnets=False)
    in_network = [("gcp.contained_in_network", "net")]
    engine.add("sub", "SubNetwork", in_network, region="us-east1", subnet="10.1.0.0/24")
    engine.add("sg", "SecurityGroup", [("connected_to", "net")], rules=RULES)
    engine.add("ip", "Address")
    engine.add("key", "KeyPair", user="admin")
    links = [
        ("gcp.instance_contained_in_network", "sub"),
        (IN_GROUP, "sg"),
        ("gcp.instance_connected_to_ip", "ip"),
        ("gcp.instance_connected_to_keypair", "key"),
    ]
    engine.add("vm", "Instance", links, **VM)
    engine.add("data", "Volume", [("gcp.instance_connected_to_disk", "vm")])
    engine.install()

    vm, properties = sandbox.vm(), engine.properties("vm")
    [interface] = vm["networkInterfaces"]
    assert interface["subnetwork"] == engine.properties("sub")["selfLink"]
    assert interface["accessConfigs"][0]["natIP"] == engine.properties("ip")["address"]
    assert engine.properties("sg")["name"] in vm["tags"]["items"]
    assert engine.properties("key")["gcp_public_key"].split()[1] in str(vm["metadata"])
    assert properties["ip"] == interface["networkIP"]
    assert len(vm["disks"]) == len(properties["disks"]) == 2  # the Volume's link set the VM's

    mutations = sandbox.mutations()
    engine.install("vm")
    assert sandbox.mutations() == mutations

    engine.uninstall()
    assert sandbox.names() == []
    assert {node: engine.properties(node) for node in engine.nodes} == dict.fromkeys(
        engine.nodes, {}
    )
    assert engine.secrets == {}


def test_relationships_of_one_instance_run_side_by_side(engine, sandbox):
    groups = ["a", "b", "c"]
    for group in groups:
        engine.add(group, "SecurityGroup", rules=RULES)
    engine.add("vm", "Instance", [(IN_GROUP, group) for group in groups], **VM)
    engine.install()
    tags = set(sandbox.vm()["tags"]["items"])

    def in_parallel(name):
        with ThreadPoolExecutor() as pool:
            list(pool.map(lambda group: engine.run_links("vm", name, group), groups))

    in_parallel("unlink")
    assert sandbox.vm()["tags"]["items"] == ["vm-1"]
    assert "links" not in engine.properties("vm")["_provision"]
    in_parallel("establish")
    assert set(sandbox.vm()["tags"]["items"]) == tags
    assert set(engine.properties("vm")["_provision"]["links"]) == {"a_1", "b_1", "c_1"}


def test_another_writer_loses_nothing(engine, sandbox):
    attempts = []

    def write_first(instance):
        attempts.append(None)
        if len(attempts) % 2:
            instance["runtime_properties"][f"theirs{len(attempts)}"] = True
            instance["version"] += 1

    engine.add("net", "Network")
    engine.before_update = write_first
    engine.install()
    assert len(attempts) >= 4
    assert all(engine.properties("net")[f"theirs{n}"] for n in range(1, len(attempts), 2))
    engine.uninstall()
    assert sandbox.names() == []


def test_a_group_sees_the_balancer_that_will_use_it(engine, sandbox):
    engine.add("group", "InstanceGroup")
    engine.add("service", "RegionBackendService", [("gcp.uses_as_region_backend", "group")])
    engine.install("group")
    assert sandbox.compute(f"zones/{ZONE}/instanceGroups/group-1")["network"].endswith("/default")


@pytest.mark.parametrize("policy", ["keep", "protect"])
def test_a_vm_that_stays_is_left_as_it_is(engine, sandbox, policy):
    engine.add("ip", "Address", deletion_policy=policy)
    links = [("gcp.instance_connected_to_ip", "ip")]
    engine.add("vm", "Instance", links, deletion_policy=policy, **VM)
    engine.install()
    mutations = sandbox.mutations()
    if policy == "keep":
        engine.uninstall()
        assert engine.properties("vm") == {}
    else:
        with pytest.raises(NonRecoverableError, match="vm_1 is not deleted.*protect"):
            engine.uninstall()
    assert sandbox.mutations() == mutations


def test_a_vm_is_stopped_by_name_and_uninstalled_when_gone(engine, sandbox):
    engine.add("vm", "Instance", **VM)
    engine.install()
    engine.workflow = "stop"
    engine.run("vm", "stop")
    assert sandbox.vm()["status"] == engine.properties("vm")["status"] == "TERMINATED"
    sandbox.compute(f"zones/{ZONE}/instances/vm-1", "DELETE")
    engine.uninstall()
    assert engine.properties("vm") == {}


@pytest.mark.parametrize("local", [False, True])
def test_a_file_of_the_blueprint_is_read(engine, sandbox, tmp_path, local):
    engine.local = local
    if local:
        (tmp_path / "scripts").mkdir()
        (tmp_path / "scripts/boot.sh").write_text("echo booted")
    else:
        engine.files["scripts/boot.sh"] = b"echo booted"
    engine.add("vm", "Instance", startup_script={"type": "file", "script": "scripts/boot.sh"}, **VM)
    engine.run("vm", "configure")
    assert {"key": "startup-script", "value": "echo booted"} in sandbox.vm()["metadata"]["items"]


def test_create_changes_in_place_when_it_runs_again(engine, sandbox):
    engine.add("data", "Volume")
    engine.install()
    made = engine.properties("data")["id"]
    engine.nodes["data"]["properties"]["size"] = 20
    engine.run("data", "create")
    disk = sandbox.compute(f"zones/{ZONE}/disks/data-1")
    assert (disk["id"], disk["sizeGb"]) == (made, "20")


def test_a_warning_is_logged(engine):
    engine.add("net", "Network", additional_settings={"colour": "red"})
    engine.install()
    assert any("colour" in line for line in engine.log)


def test_a_rehearsal_and_gcp_are_kept_apart(signed_in, sandbox):
    engine = signed_in
    engine.add("real", "Network")
    engine.add("rehearsed", "Network")
    engine.install("real")
    engine.settings["sandbox_url"] = sandbox.url
    engine.install("rehearsed")
    with pytest.raises(NonRecoverableError, match="real_1 is in GCP"):
        engine.uninstall("real")
    del engine.settings["sandbox_url"]
    with pytest.raises(NonRecoverableError, match="rehearsed_1 was made in a rehearsal"):
        engine.uninstall("rehearsed")
    assert sandbox.names() == ["real-1", "rehearsed-1"]
