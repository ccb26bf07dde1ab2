"""Instances whose runtime properties are as cloudify-gcp-plugin 1.9.8 leaves them."""

import pytest
from cloudify.exceptions import NonRecoverableError

from conftest import ZONE


def install_as_original(engine, sandbox, node, collection, **body):
    name = f"{node}-1"
    sandbox.compute(collection, "POST", {"name": name, "description": "Cloudify generated", **body})
    engine.properties(node).update(sandbox.compute(f"{collection}/{name}"), resource_id=name)
    engine.instances[node + "_1"]["state"] = "started"


@pytest.fixture
def original(signed_in, sandbox):
    engine = signed_in
    engine.add("net", "Network")
    in_network = [("gcp.instance_contained_in_network", "net")]
    engine.add("vm", "Instance", in_network, image_id="debian-cloud/debian-12")
    engine.add("data", "Volume", [("gcp.instance_connected_to_disk", "vm")])
    install_as_original(engine, sandbox, "net", "global/networks", autoCreateSubnetworks=True)
    image = {"sourceImage": "projects/debian-cloud/global/images/family/debian-12"}
    install_as_original(
        engine,
        sandbox,
        "vm",
        f"zones/{ZONE}/instances",
        machineType=f"zones/{ZONE}/machineTypes/n1-standard-1",
        disks=[{"boot": True, "autoDelete": True, "initializeParams": image}],
        networkInterfaces=[{"network": "global/networks/net-1"}],
    )
    install_as_original(engine, sandbox, "data", f"zones/{ZONE}/disks", sizeGb="10")
    disk = {"deviceName": "data-1", "source": engine.properties("data")["selfLink"]}
    engine.properties("data").update(gcp_disk=disk, resource_id=disk)
    sandbox.compute(f"zones/{ZONE}/instances/vm-1/attachDisk", "POST", disk)
    return engine


def test_what_the_original_installed_is_operated_and_deleted(original, sandbox):
    original.run("vm", "stop")
    assert sandbox.vm()["status"] == "TERMINATED"
    original.uninstall()
    assert sandbox.names() == []
    assert [original.properties(node) for node in original.nodes] == [{}, {}, {}]


def test_a_deletion_that_gcp_refuses_is_not_reported_done(original, sandbox):
    with pytest.raises(NonRecoverableError, match="vm-1"):
        original.uninstall("net")
    assert "net-1" in sandbox.names()


@pytest.mark.parametrize("node", ["vm", "data"])
def test_what_is_protected_is_neither_stopped_nor_detached(original, sandbox, node):
    original.nodes[node]["properties"]["deletion_policy"] = "protect"
    mutations = sandbox.mutations()
    with pytest.raises(NonRecoverableError, match="deletion_policy is protect"):
        original.uninstall(node)
    assert sandbox.mutations() == mutations


def test_a_resource_that_took_the_name_is_not_deleted(original, sandbox):
    original.add("ip", "Address")
    install_as_original(original, sandbox, "ip", "regions/us-east1/addresses")
    sandbox.compute("regions/us-east1/addresses/ip-1", "DELETE")
    sandbox.compute("regions/us-east1/addresses", "POST", {"name": "ip-1"})
    original.uninstall("ip")
    assert "ip-1" in sandbox.names()


def test_a_rehearsal_does_not_take_it_for_gone(original, sandbox):
    original.settings["sandbox_url"] = sandbox.url
    with pytest.raises(NonRecoverableError, match="data_1 is in GCP"):
        original.uninstall()


@pytest.mark.parametrize(
    "kind, collection, message",
    [
        ("Network", "global/networks", "other is not described as generated"),
        ("SslPolicy", "global/sslPolicies", "could not be adopted"),  # the original lacks it
    ],
)
def test_what_is_not_adopted_is_not_reported_deleted(signed_in, sandbox, kind, collection, message):
    signed_in.add("node", kind)
    body = {"autoCreateSubnetworks": False} if kind == "Network" else {}
    sandbox.compute(collection, "POST", {"name": "other", **body})
    signed_in.properties("node")["name"] = "other"
    with pytest.raises(NonRecoverableError, match=message):
        signed_in.uninstall()
    assert sandbox.names() == ["other"]
