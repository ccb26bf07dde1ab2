"""The objects below ctx."""

from __future__ import annotations

import copy
import logging
from typing import Any, Dict

from cloudify.channel import call
from cloudify.exceptions import NonRecoverableError, OperationRetry


class Record(Dict[str, Any]):
    """A dict whose keys also read as attributes."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(name) from None


class _RuntimeProperties(Dict[str, Any]):
    """Notes assignments, so that storing an equal value still counts as a write."""

    def __init__(self, values: dict[str, Any]) -> None:
        self.assigned: set[str] = set()
        super().__init__(copy.deepcopy(values))

    def __setitem__(self, key: str, value: Any) -> None:
        self.assigned.add(key)
        super().__setitem__(key, value)

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


class Instance:
    """A node instance. Its runtime properties are saved when the script ends."""

    def __init__(self, data: dict[str, Any], address: list[str] | None) -> None:
        self.id: str = data["id"]
        self.host_ip: str | None = data["host_ip"]
        self.runtime_properties: dict[str, Any] = _RuntimeProperties(data["runtime_properties"])
        self.relationships = [
            Record(link, target=End(link["target"], None)) for link in data["relationships"]
        ]
        self._saved: dict[str, Any] = data["runtime_properties"]
        self._address = address

    def update(self, on_conflict: object = None) -> None:
        """Hands the changed runtime properties to the operation."""
        now = self.runtime_properties
        assigned: set[str] = getattr(now, "assigned", set())
        edits = {
            key: now.get(key)
            for key in {*now, *self._saved}
            if key in assigned or now.get(key) != self._saved.get(key)
        }
        if not edits:
            return
        if self._address is None:
            raise NonRecoverableError(
                f"only an operation of {self.id} or of a relationship to it can change it"
            )
        self._saved = copy.deepcopy(dict(now))
        assigned.clear()
        call(*self._address, "instance", "update", edits)


class End:
    """A node with one of its instances."""

    def __init__(self, data: dict[str, Any], address: list[str] | None) -> None:
        self.node = Record(data["node"])
        self.instance = Instance(data["instance"], address)


class _Operation(Record):
    def retry(self, message: str = "", retry_after: float | None = None) -> None:
        """Ends this attempt and asks for another."""
        raise OperationRetry(message, retry_after)


class _LogHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        levels = {logging.DEBUG: "debug", logging.INFO: "info", logging.WARNING: "warning"}
        call("logger", levels.get(record.levelno, "error"), self.format(record))


class Context:
    """What a script knows as ctx."""

    def __init__(self, data: dict[str, Any]) -> None:
        self.type: str = data["type"]
        self.tenant_name: str = data["tenant_name"]
        self.deployment = Record(data["deployment"])
        self.blueprint = Record(data["blueprint"])
        self.operation = _Operation(data["operation"])
        self.logger = logging.Logger("ctx", logging.DEBUG)
        self.logger.addHandler(_LogHandler())
        if "source" in data:
            self.source = End(data["source"], ["source"])
            self.target = End(data["target"], ["target"])
            self._instances = [self.source.instance, self.target.instance]
        else:
            own = End(data, [])
            self.node, self.instance = own.node, own.instance
            self._instances = [self.instance]

    def save(self) -> None:
        """Saves the runtime properties of every instance that may change."""
        for instance in self._instances:
            instance.update()

    def returns(self, value: object) -> None:
        call("returns", value)

    def abort_operation(self, message: str = "") -> None:
        raise NonRecoverableError(message)

    def retry_operation(self, message: str = "", retry_after: float | None = None) -> None:
        raise OperationRetry(message, retry_after)

    def get_resource(self, resource_path: str) -> str:
        return str(call("get_resource", resource_path))

    def get_resource_and_render(
        self, resource_path: str, template_variables: dict[str, Any] | None = None
    ) -> str:
        self.save()
        variables = {"template_variables": template_variables}
        return str(call("get_resource_and_render", resource_path, variables))

    def download_resource(self, resource_path: str, target_path: str | None = None) -> str:
        return str(call("download_resource", resource_path, target_path))

    def download_resource_and_render(
        self,
        resource_path: str,
        target_path: str | None = None,
        template_variables: dict[str, Any] | None = None,
    ) -> str:
        self.save()
        variables = {"template_variables": template_variables}
        return str(call("download_resource_and_render", resource_path, target_path, variables))
