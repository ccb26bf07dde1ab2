"""Describes Cloudify's node instances and relationships in the contract's words."""

from collections.abc import Iterator

from cloudify.exceptions import NonRecoverableError

from . import plugin_pb2 as pb
from .deployment import Deployment, is_transient
from .hidden import Hidden
from .records import Instance, Records
from .tree import Values, is_secret_call, walk

TASK_PREFIX = "cloudify_gcp."


def _named(short_names: str) -> list[str]:
    return ["cloudify.interfaces." + name for name in short_names.split()]


# Each is in Cloudify's order.
INSTALL = _named(
    """validation.create lifecycle.precreate lifecycle.create lifecycle.configure
    lifecycle.start lifecycle.poststart monitoring.start"""
)
UNINSTALL = _named(
    """validation.delete monitoring.stop lifecycle.prestop lifecycle.stop lifecycle.delete
    lifecycle.postdelete"""
)
LINK_INSTALL = _named(
    """relationship_lifecycle.preconfigure relationship_lifecycle.postconfigure
    relationship_lifecycle.establish"""
)
LINK_UNINSTALL = _named("relationship_lifecycle.unlink")


def phase_of(name: str, on_link: bool) -> pb.Phase:
    if name in (LINK_INSTALL if on_link else INSTALL):
        return pb.PHASE_INSTALL
    if name in (LINK_UNINSTALL if on_link else UNINSTALL):
        return pb.PHASE_UNINSTALL
    return pb.PHASE_ON_DEMAND


def our_operations(operations: Values | None) -> Values:
    """Returns those that map to this plugin, by full name. Cloudify lists short names too."""
    return {
        name: declared
        for name, declared in (operations or {}).items()
        if "." in name and (declared.get("operation") or "").startswith(TASK_PREFIX)
    }


def _types(declared: Values) -> list[str]:
    # An import's namespace is no part of the names that the plugin knows.
    return [name.rpartition("--")[2] for name in reversed(declared["type_hierarchy"])]


def _link_operations(declared: Values) -> Iterator[tuple[str, bool, Values]]:
    for side in ("source", "target"):
        for name, operation in our_operations(declared.get(side + "_operations")).items():
            yield name, side == "target", operation


def _link_scope(source: Instance, target: Instance) -> Values:
    return {
        "source": source.id,
        "target": target.id,
        "source_node": source.node,
        "target_node": target.node,
    }


class Subjects:
    def __init__(self, deployment: Deployment, records: Records, hidden: Hidden) -> None:
        self._deployment, self._records, self._hidden = deployment, records, hidden
        self._nodes = {node["id"]: node for node in deployment.nodes()}

    def _operations(self, instance: Instance) -> Values:
        return our_operations(self._nodes[instance.node].get("operations"))

    def task(self, instance: Instance, name: str) -> str | None:
        """Returns what an operation maps to, if that is in this plugin."""
        task: str | None = self._operations(instance).get(name, {}).get("operation")
        return task

    def is_ours(self, instance: Instance) -> bool:
        """Reports whether any of an instance's own operations maps to this plugin."""
        return bool(self._operations(instance))

    def of_instance(self, instance: Instance, incoming: bool = False) -> pb.Subject:
        declared = self._operations(instance)
        subject = pb.Subject(node=self._node(instance, strict=True))
        for name in filter(declared.__contains__, INSTALL):
            inputs = self._values(declared[name].get("inputs"), {"self": instance.id})
            task = declared[name]["operation"]
            subject.operations.add(name=name, task=task, phase=pb.PHASE_INSTALL, inputs=inputs)
        for relationship in instance.relationships:
            target = self._records.read(relationship["target_id"])
            subject.links.append(self._link(instance, target, relationship["type"], target))
        if incoming:
            subject.incoming.extend(self._incoming(instance))
        return subject

    def of_link(self, source: Instance, target: Instance, operation: pb.Operation) -> pb.Subject:
        # Cloudify does not say which relationship an operation belongs to.
        wanted = (operation.name, operation.on_target, operation.task)
        for declared in self._relationships(source.node, target.node):
            mapped = [
                (name, side, op["operation"]) for name, side, op in _link_operations(declared)
            ]
            if wanted in mapped:
                link = self._link(source, target, declared["type"], target)
                break
        else:  # a deployment update has changed the node already
            link = self._link(source, target, None, target)
        return pb.Subject(node=self._node(source, strict=True), link=link)

    def _relationships(self, source: str, target: str) -> list[Values]:
        declared = self._nodes[source].get("relationships") or []
        return [each for each in declared if each["target_id"] == target]

    def _incoming(self, target: Instance) -> Iterator[pb.Link]:
        for name in self._nodes:
            declared = self._relationships(name, target.node)
            kinds = {each["type"] for each in declared if any(_link_operations(each))}
            for stored in self._deployment.instances(name) if kinds else []:
                for relationship in stored.get("relationships") or []:
                    if relationship["target_id"] == target.id and relationship["type"] in kinds:
                        source = self._records.open(stored)
                        yield self._link(source, target, relationship["type"], source)

    def _node(self, instance: Instance, strict: bool = False) -> pb.Node:
        declared = self._nodes[instance.node]
        return pb.Node(
            id=instance.id,
            name=instance.node,
            types=_types(declared),
            properties=self._values(declared.get("properties"), {"self": instance.id}, strict),
            attributes=self._hidden.encode(instance.attributes),
            memo=self._hidden.encode(instance.progress().get("memo", {})),
        )

    def _link(
        self, source: Instance, target: Instance, kind: str | None, peer: Instance
    ) -> pb.Link:
        memo = self._hidden.encode(source.progress(target.id).get("memo", {}))
        link, scope = pb.Link(peer=self._node(peer), memo=memo), _link_scope(source, target)
        matching = (r for r in self._relationships(source.node, target.node) if r["type"] == kind)
        if declared := next(matching, None):
            link.types.extend(_types(declared))
            link.properties.CopyFrom(self._values(declared.get("properties"), scope))
            for name, on_target, operation in _link_operations(declared):
                link.operations.add(
                    name=name,
                    task=operation["operation"],
                    phase=phase_of(name, on_link=True),
                    on_target=on_target,
                    inputs=self._values(operation.get("inputs"), scope),
                )
        return link

    def learn_inputs(self, instance: Instance, name: str) -> None:
        """Learns the secrets in an operation's inputs, which Cloudify has evaluated already."""
        declared = self._operations(instance)
        self._values(declared.get(name, {}).get("inputs"), {"self": instance.id})

    def _values(self, declared: Values | None, scope: Values, strict: bool = False) -> pb.Value:
        """Evaluates values. Unless strict, it leaves out those that cannot be evaluated yet."""
        values: Values = {}
        try:
            values = self._evaluate(declared or {}, scope)
        except Exception as error:
            if is_transient(error):
                raise
            for name, value in (declared or {}).items():
                try:
                    values |= self._evaluate({name: value}, scope)
                except Exception as error:
                    if is_transient(error):
                        raise
                    if strict:
                        raise NonRecoverableError(
                            f"Cloudify cannot evaluate the property {name} of {scope['self']}: "
                            f"{error}; correct it in the blueprint"
                        ) from None
        return self._hidden.encode(values)

    def _evaluate(self, values: Values, scope: Values) -> Values:
        # A function is a map of one key.
        maps = [item for path, item in walk(values) if path and isinstance(item, dict)]
        if not any(len(item) == 1 for item in maps):
            return values
        payload = {"values": values, "secrets": list(filter(is_secret_call, maps))}
        evaluated = self._deployment.evaluate(payload, scope)
        self._hidden.add(evaluated["secrets"])
        return dict(evaluated["values"])
