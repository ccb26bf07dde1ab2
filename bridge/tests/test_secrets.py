import traceback
from types import SimpleNamespace as Object

import pytest
from cloudify import manager
from cloudify.exceptions import NonRecoverableError

from engine import Engine
from provision_bridge import plugin_pb2 as pb
from provision_bridge.deployment import Manager
from provision_bridge.files import named_files
from provision_bridge.hidden import Hidden
from provision_bridge.host import Host
from provision_bridge.records import Records

TOKEN = "tok-5up3r-53cr3t"


def test_secrets_stay_out_of_runtime_properties(signed_in, sandbox):
    engine = signed_in
    engine.secrets |= {"token": TOKEN, "project": "demo-project"}
    given, written = dict(engine.secrets), []
    engine.config["project"] = {"get_secret": "project"}
    engine.before_update = lambda instance: written.append(str(instance))
    engine.add("key", "KeyPair", user="admin")
    script = {"concat": ["login ", {"get_secret": "token"}]}
    engine.add("vm", "Instance", image_id="debian-cloud/debian-12", startup_script=script)
    engine.install()

    assert f"login {TOKEN}" in str(sandbox.vm()["metadata"])
    assert "PRIVATE KEY" in engine.evaluate({"get_attribute": ["key", "gcp_private_key"]}, {})
    assert engine.properties("vm")["selfLink"] == sandbox.vm()["selfLink"]  # a place is public
    mutations, stored = sandbox.mutations(), dict(engine.secrets)
    engine.install()
    assert (sandbox.mutations(), engine.secrets) == (mutations, stored)

    engine.uninstall()
    assert engine.secrets == given
    for text in written + engine.log:
        assert TOKEN not in text and "PRIVATE KEY" not in text


def test_a_user_who_may_not_create_secrets_is_warned(engine):
    engine.may_create_secrets = False
    engine.add("key", "KeyPair", user="admin")
    engine.install()
    assert "PRIVATE KEY" in engine.properties("key")["gcp_private_key"]
    assert any("may not create secrets" in line for line in engine.log)


def test_an_error_hides_a_secret(engine):
    engine.secrets["token"] = TOKEN
    engine.add("wall", "FirewallRule", allowed={"tcp": [{"get_secret": "token"}]}, sources=["a"])
    with pytest.raises(NonRecoverableError, match=r"\(hidden\)") as raised:
        engine.install()
    assert TOKEN not in "".join(traceback.format_exception(raised.value))


@pytest.fixture
def parts(tmp_path):
    """The bridge without a plugin, for what the GCP plugin does not do at will."""
    engine, hidden, log = Engine(tmp_path, {}), Hidden(), []
    engine.add("net", "Network")
    manager.current.client = engine.rest_client()
    deployment = Manager(Object(deployment=Object(id="demo")))
    logger = Object(log=lambda _, text, message: log.append(text % message))
    records = Records(deployment, hidden, logger, rehearsal=False)
    host = Host(deployment, records, hidden, logger, "net_1")
    return Object(engine=engine, records=records, host=host, log=log)


def test_a_plugin_reads_and_sets_named_secrets(parts):
    def invoke(_, handle):
        assert handle(pb.InvokeEvent(secret_request="token")).secret == TOKEN
        assert not handle(pb.InvokeEvent(secret_request="absent")).HasField("secret")
        handle(pb.InvokeEvent(progress=f"using {TOKEN}"))
        named = pb.Value(json=b'{"made": "value", "token": null}')
        return pb.Result(changes=pb.Changes(named_secrets=named))

    parts.engine.secrets["token"] = TOKEN
    parts.host.invoke(Object(invoke=invoke), pb.Invocation(), None)
    assert (parts.engine.secrets, parts.log) == ({"made": "value"}, ["using (hidden)"])


def test_a_secret_that_another_writer_deleted_is_stored_again(parts):
    def write(**attributes):
        changes = pb.Changes(attributes=Hidden().encode(attributes), secrets=[TOKEN])
        parts.records.apply("net_1", None, {}, changes)

    def remove_first(_):
        parts.engine.before_update = None
        write(first=None)

    write(first=TOKEN)
    parts.engine.before_update = remove_first
    write(second=TOKEN)
    assert parts.engine.evaluate(parts.engine.properties("net"), {}) == {"second": TOKEN}
    assert len(parts.engine.secrets) == 1


@pytest.mark.parametrize(
    "secret, text, shown",
    [
        ("hunter2\n", "a hunter2 b hunter2", "a (hidden) b (hidden)"),
        ('say "hi"', r'{"a": "say \"hi\""}', '{"a": "(hidden)"}'),
        ("first\nthe second line is long", "> the second line is long", "> (hidden)"),
        (["abcdef", "defghi"], "<abcdefghi>", "<(hidden)>"),
        ("ab", "about", "about"),
        ("ab", "ab", "(hidden)"),
        ({"type": "service_account"}, "service_account", "service_account"),
        ("", "x -----BEGIN PRIVATE KEY-----\nAA", "x (hidden)"),
    ],
)
def test_redact(secret, text, shown):
    hidden = Hidden()
    hidden.add(secret)
    assert hidden.redact(text) == shown


def test_only_paths_inside_the_blueprint_are_downloaded():
    paths = ["a.pem", "./keys/a b.pem", ".keys/a", "../a", "a/../../b", "/etc/a", "~/a", "{}", ""]
    values = {
        "keys": [{"private_key_path": path} for path in paths],
        "startup_script": {"type": "string", "script": "reboot"},
    }
    assert list(named_files(values)) == paths[:3]
