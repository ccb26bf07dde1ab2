"""Keeps what the plugin records in the runtime properties of node instances.

The reserved property holds the instance's own progress, and under "links" that of each of its
relationships, by the target's id. A progress has the "memo", and the "pending" operation if a
change may be in flight. "rehearsal" marks an instance that lives in a sandbox.

A text that holds a secret goes into the Manager's secret store, and {get_secret: NAME} stands in
its place. Cloudify evaluates that wherever it reads a runtime property.
"""

import re
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from . import plugin_pb2 as pb
from .deployment import Deployment
from .hidden import Hidden
from .tree import Values, is_secret_call, patched, rewrite, walk

RESERVED = "_provision"
SECRET_PREFIX = "provision."


@dataclass
class Instance:
    """A node instance as it was read, with its secrets evaluated."""

    id: str
    node: str
    state: str
    relationships: list[Values]
    attributes: Values
    record: Values

    def progress(self, target: str | None = None) -> Values:
        """Returns the instance's own, or that of its relationship to a target."""
        return _progress(self.record, target)


def _progress(record: Values, target: str | None) -> Values:
    return record if target is None else dict(record.get("links", {}).get(target, {}))


def _own_prefix(instance_id: str) -> str:
    return SECRET_PREFIX + re.sub(r"[^A-Za-z0-9_-]", "_", instance_id) + "."


def _own_secrets(instance_id: str, properties: Values) -> set[str]:
    names = (item["get_secret"] for _, item in walk(properties) if is_secret_call(item))
    return {n for n in names if isinstance(n, str) and n.startswith(_own_prefix(instance_id))}


class Records:
    def __init__(self, deployment: Deployment, hidden: Hidden, logger: Any, rehearsal: bool):
        self._deployment, self._hidden, self._logger = deployment, hidden, logger
        self._rehearsal = rehearsal
        self._secrets: dict[str, Any] = {}

    def read(self, instance_id: str) -> Instance:
        return self.open(self._deployment.instance(instance_id))

    def open(self, stored: Values) -> Instance:
        properties = rewrite(stored.get("runtime_properties") or {}, self._unseal)
        record = properties.pop(RESERVED, {})
        state, relationships = stored.get("state") or "", stored.get("relationships") or []
        return Instance(stored["id"], stored["node_id"], state, relationships, properties, record)

    def apply(self, source: str, target: str | None, operation: Values, change: pb.Changes) -> None:
        """Returns once an operation's changes to an instance or a relationship are durable."""
        self._hidden.learn(change)
        attributes, target_attributes, memo, named = (
            self._hidden.decode(part)
            for part in (
                change.attributes,
                change.target_attributes,
                change.memo,
                change.named_secrets,
            )
        )
        self._hidden.add(list(named.values()))
        for name, value in named.items():
            if value is None:
                self._delete_secret(name)
            elif not self._deployment.store_secret(name, value):
                raise RuntimeError(f"there is nowhere to store the secret {name}")

        def edit(properties: Values, seal: Callable[[Values], Values]) -> Values:
            record = properties.get(RESERVED, {})
            progress = _progress(record, target)
            edits: Values = {"memo": patched(progress.get("memo", {}), seal(memo)) or None}
            if change.HasField("pending"):
                edits["pending"] = operation if change.pending else None
            if target is not None:
                links = patched(record.get("links", {}), {target: patched(progress, edits) or None})
                edits = {"links": links or None}
            return self._with_record(patched(properties, seal(attributes)), edits)

        # The source comes last: its memo says that the work is done.
        if target is not None and target_attributes:
            self._edit(
                target, lambda properties, seal: patched(properties, seal(target_attributes))
            )
        self._edit(source, edit)

    def forget_links(self, instance_id: str) -> None:
        self._edit(
            instance_id, lambda properties, _: self._with_record(properties, {"links": None})
        )

    def _with_record(self, properties: Values, edits: Values) -> Values:
        record = patched(properties.get(RESERVED, {}), edits | {"rehearsal": None})
        if record and self._rehearsal:
            record["rehearsal"] = True
        return patched(properties, {RESERVED: record or None})

    def _edit(
        self, instance_id: str, edit: Callable[[Values, Callable[[Values], Values]], Values]
    ) -> None:
        """Edits the latest runtime properties, and again whenever another writer came first."""
        names: dict[str, str] = {}
        seen: set[str] = set()
        stored = self._deployment.instance(instance_id)
        while True:
            before = stored.get("runtime_properties") or {}
            used = _own_secrets(instance_id, before)
            # The writer that came first has deleted the secrets that it left unused.
            for text in [text for text, name in names.items() if name in seen - used]:
                del names[text]
            seen |= used
            names.update({self._unseal({"get_secret": name}): name for name in used})
            after = edit(before, lambda values: self._seal(instance_id, values, names))
            try:
                if after != before:
                    self._deployment.update(stored, after)
                break
            except Exception:
                # Each engine has its own error for a conflict, but the version tells.
                tried, stored = stored, self._deployment.instance(instance_id)
                if stored["version"] == tried["version"]:
                    raise
        for name in (seen | set(names.values())) - _own_secrets(instance_id, after):
            self._delete_secret(name)

    def _seal(self, instance_id: str, values: Values, names: dict[str, str]) -> Values:
        """Replaces each secret text. names has the instance's stored secrets, by their text."""

        def seal(value: Any) -> Any:
            if not self._hidden.holds(value):
                return value
            if value not in names:
                name = _own_prefix(instance_id) + secrets.token_hex(8)
                if not self._deployment.store_secret(name, value):
                    return value
                names[value] = name
            return {"get_secret": names[value]}

        return dict(rewrite(values, seal))

    def _unseal(self, value: Any) -> Any:
        if not is_secret_call(value):
            return value
        if (call := repr(value)) not in self._secrets:
            self._secrets[call] = self._deployment.evaluate({"value": value}, {})["value"]
            self._hidden.add(self._secrets[call])
        return self._secrets[call]

    def _delete_secret(self, name: str) -> None:
        if not self._deployment.delete_secret(name):
            self._logger.warning("The secret %s is no longer used, but could not be deleted", name)
