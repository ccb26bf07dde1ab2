from pathlib import Path

import yaml

import generate

STALE = "is out of date; run `python bridge/generate.py`"


def test_plugin_yaml_is_up_to_date():
    for file, text in generate.schemas().items():
        current = (generate.BRIDGE / file).read_text("utf-8") == text
        assert current, f"{file} {STALE}"


def test_protobuf_code_is_up_to_date(tmp_path):
    def descriptor(folder: Path):  # the rest differs between releases of protoc
        lines = (folder / "plugin_pb2.py").read_text().splitlines()
        [line] = [line for line in lines if "AddSerializedFile" in line]
        return line

    generate.compile_contract(tmp_path)
    current = descriptor(tmp_path) == descriptor(generate.BRIDGE / "src/provision_bridge")
    assert current, f"plugin_pb2.py {STALE}"


def test_plugin_yaml_has_every_type_and_only_keys_that_cloudify_knows():
    ours, theirs = (
        yaml.load((folder / "plugin.yaml").read_text("utf-8"), yaml.CSafeLoader)
        for folder in (generate.BRIDGE.parent, generate.BRIDGE)
    )
    assert set(theirs["plugins"]["gcp_plugin"]) == {"executor", "package_name", "package_version"}
    for section in ("node_types", "relationships"):
        assert list(theirs[section]) == list(ours[section])
        for name, body in theirs[section].items():
            dropped = set(ours[section][name]) - set(body)
            unknown_to_cloudify = {"description", "install_before", "install_after"}
            assert dropped == set(ours[section][name]) & unknown_to_cloudify, name
            for declared in body.get("properties", {}).values():
                assert set(declared) <= {"description", "type", "default", "required"}, name
