"""Stands in for Cloudify: it stores a deployment, and calls operations with a ctx."""

import copy
import functools
import importlib
import pickle
import sys
import threading
from pathlib import Path
from types import SimpleNamespace as Object

import yaml
from cloudify import manager

LIFECYCLE = "cloudify.interfaces.lifecycle."
RELATIONSHIP = "cloudify.interfaces.relationship_lifecycle."
UPDATING = threading.Lock()


class HttpError(Exception):
    def __init__(self, status):
        super().__init__(f"HTTP {status}")
        self.status_code = self.code = status


@functools.cache
def schema():
    parsed = yaml.load((Path(__file__).parents[1] / "plugin.yaml").read_text(), yaml.CSafeLoader)
    return parsed["node_types"] | parsed["relationships"]


def ancestry(name):
    parent = schema().get(name, {}).get("derived_from")
    return [*(ancestry(parent) if parent else []), name]


def defaults(declared):
    return {name: each["default"] for name, each in declared.items() if "default" in each}


def compile_type(name, **sections):
    """Returns a type as a node or a relationship has it. sections say where operations are from."""
    compiled = {"type": name, "type_hierarchy": ancestry(name), "properties": {}}
    compiled |= {key: {} for key in sections}
    for body in (schema().get(each, {}) for each in ancestry(name)):
        compiled["properties"] |= defaults(body.get("properties", {}))
        for key, section in sections.items():
            for interface, operations in body.get(section, {}).items():
                for short, full in operations.items():
                    full = {"implementation": full} if isinstance(full, str) else full
                    compiled[key][short] = compiled[key][f"{interface}.{short}"] = {
                        "operation": full["implementation"].removeprefix("gcp_plugin."),
                        "inputs": defaults(full.get("inputs", {})),
                    }
    return compiled


class Engine:
    """A deployment with one instance of each node, whose id is NAME_1."""

    def __init__(self, folder, config, local=False):
        self.folder, self.config, self.local = folder, config, local
        self.nodes, self.instances, self.secrets, self.files, self.settings = {}, {}, {}, {}, {}
        self.log, self.workflow, self.parameters = [], "install", {}
        self.may_create_secrets, self.before_update, self.saved_in = True, None, None

    def add(self, node, kind, links=(), **properties):
        """links are pairs of a relationship's type and its target."""
        declared = compile_type("cloudify.nodes.gcp." + kind, operations="interfaces")
        declared["properties"] |= {"client_config": self.config, **properties}
        sides = {f"{side}_operations": f"{side}_interfaces" for side in ("source", "target")}
        links = [("cloudify.relationships." + name, target) for name, target in links]
        related = [compile_type(name, **sides) | {"target_id": target} for name, target in links]
        self.nodes[node] = declared | {"id": node, "relationships": related}
        self.instances[node + "_1"] = {
            "id": node + "_1",
            "node_id": node,
            "version": 1,
            "runtime_properties": {},
            "relationships": [{"type": name, "target_id": target + "_1"} for name, target in links],
        }

    def properties(self, node):
        return self.instances[node + "_1"]["runtime_properties"]

    def evaluate(self, value, scope):
        match value:
            case {"get_secret": name}:
                if self.local:
                    raise NotImplementedError
                if name not in self.secrets:
                    raise HttpError(404)
                return self.secrets[name]
            case {"concat": parts}:
                return "".join(self.evaluate(parts, scope))
            case {"get_property": [who, name]} | {"get_attribute": [who, name]}:
                instance = self.instances[scope.get(who.lower(), who + "_1")]
                found = self.nodes[instance["node_id"]]["properties"].get(name)
                if "get_attribute" in value:
                    found = instance["runtime_properties"].get(name, found)
                return self.evaluate(found, {"self": instance["id"]})
            case dict():
                return {key: self.evaluate(item, scope) for key, item in value.items()}
            case list():
                return [self.evaluate(item, scope) for item in value]
        return value

    def read(self, instance_id):
        with UPDATING:
            return copy.deepcopy(self.instances[instance_id])

    def update(self, instance_id, runtime_properties, version):
        if self.before_update:
            self.before_update(self.instances[instance_id])
        with UPDATING:
            if version != self.instances[instance_id]["version"]:
                raise HttpError(409)
            written = copy.deepcopy(runtime_properties)
            self.instances[instance_id].update(runtime_properties=written, version=version + 1)
            if self.saved_in:
                self.saved_in.write_bytes(pickle.dumps(self))

    def create_secret(self, name, value, update_if_exists, is_hidden_value):
        assert is_hidden_value
        if not self.may_create_secrets:
            raise HttpError(403)
        self.secrets[name] = value

    def delete_secret(self, name):
        if self.secrets.pop(name, None) is None:
            raise HttpError(404)

    def get_resource(self, path):
        if path not in self.files:
            raise HttpError(404)
        return self.files[path]

    def instances_of(self, node_id, **_):
        return [self.read(node_id + "_1")]

    def rest_client(self):
        return Object(
            nodes=Object(list=lambda **_: copy.deepcopy(list(self.nodes.values()))),
            node_instances=Object(list=self.instances_of, get=self.read, update=self.update),
            evaluate=Object(functions=lambda _, scope, raw: {"payload": self.evaluate(raw, scope)}),
            executions=Object(get=lambda _: {"parameters": self.parameters}),
            secrets=Object(create=self.create_secret, delete=self.delete_secret),
        )

    def storage(self):
        return Object(
            get_nodes=lambda: copy.deepcopy(list(self.nodes.values())),
            get_node_instances=self.instances_of,
            get_node_instance=self.read,
            update_node_instance=self.update,
            env=Object(evaluate_functions=self.evaluate),
            get_execution=lambda _: {"parameters": self.parameters},
            get_blueprint=lambda: {"resources": str(self.folder)},
        )

    def call(self, name, declared, scope, side=None, retry_number=0):
        def end(key):
            return Object(instance=Object(id=scope.get(key)))

        def log(_, text, *args):
            self.log.append(text % args)

        settings = {key: {"value": value} for key, value in self.settings.items()}
        ctx = Object(
            _endpoint=Object(storage=self.storage()) if self.local else Object(),
            type="relationship-instance" if side else "node-instance",
            instance=end("self").instance,
            source=end("source"),
            target=end("target"),
            deployment=Object(id="demo"),
            workflow_id=self.workflow,
            execution_id="1",
            task_name=declared["operation"],
            operation=Object(name=name, relationship=side, retry_number=retry_number),
            plugin=Object(properties=settings, workdir=str(self.folder / "work")),
            logger=Object(log=log, warning=functools.partial(log, None)),
            get_resource=self.get_resource,
        )
        manager.current.client = self.rest_client()
        module, _, function = ctx.task_name.rpartition(".")
        task = getattr(importlib.import_module(module), function)
        task(ctx=ctx, **self.evaluate(declared["inputs"], scope))

    def run(self, node, name, **options):
        name = name if "." in name else LIFECYCLE + name
        if declared := self.nodes[node]["operations"].get(name):
            self.call(name, declared, {"self": node + "_1"}, **options)

    def run_links(self, node, name, only=None):
        for link in self.nodes[node]["relationships"]:
            for side in ("source", "target") if only in (None, link["target_id"]) else ():
                if declared := link[side + "_operations"].get(name):
                    scope = {"source": node + "_1", "target": link["target_id"] + "_1"}
                    self.call(RELATIONSHIP + name, declared, scope, side)

    def install(self, *nodes):
        """Nodes are installed in the order in which they were added."""
        self.workflow = "install"
        for node in nodes or self.nodes:
            self.instances[node + "_1"]["state"] = "creating"
            self.run(node, "create")
            self.run_links(node, "preconfigure")
            self.run(node, "configure")
            self.run(node, "start")
            self.run_links(node, "establish")
            self.instances[node + "_1"]["state"] = "started"

    def uninstall(self, *nodes):
        self.workflow, self.parameters = "uninstall", {"node_ids": list(nodes)}
        for node in nodes or reversed(self.nodes):
            instance = self.instances[node + "_1"]
            instance["state"] = "stopping"
            self.run(node, "stop")
            instance["state"] = "stopped"
            self.run_links(node, "unlink")
            instance["state"] = "deleting"
            self.run(node, "delete")
            instance["state"] = "deleted"


if __name__ == "__main__":  # installs a saved deployment, in a process that a test can kill
    pickle.loads(Path(sys.argv[1]).read_bytes()).install()
