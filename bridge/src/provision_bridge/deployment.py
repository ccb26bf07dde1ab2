"""Reads and writes a deployment, on a Manager or under `cfy local`.

An operation's ctx will not do. It lacks the other operations' inputs and the relationships'
properties, it does not show which values came from secrets, and it writes runtime properties
back with their secrets evaluated.
"""

import copy
import json
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from cloudify import manager

from .tree import Values


def status_of(error: Exception) -> int:
    """Returns the HTTP status with which the Manager answered, or 0."""
    return int(getattr(error, "status_code", 0) or 0)


def is_transient(error: Exception) -> bool:
    """Tells an engine that did not answer from one that refused."""
    status = status_of(error)
    return isinstance(error, OSError | json.JSONDecodeError) or status == 429 or status >= 500


def _read_whole(read: Callable[[], Any]) -> Any:
    """`cfy local` lists instances without their locks, and so may find a file half written."""
    for _ in range(100):
        try:
            return read()
        except json.JSONDecodeError:
            time.sleep(0.02)
    return read()


class Deployment(ABC):
    """Nodes and instances are as Cloudify stores them, with their functions unevaluated."""

    @abstractmethod
    def nodes(self) -> list[Values]: ...

    @abstractmethod
    def instances(self, node: str) -> list[Values]: ...

    @abstractmethod
    def instance(self, instance_id: str) -> Values: ...

    @abstractmethod
    def update(self, instance: Values, runtime_properties: Values) -> None:
        """Fails if the instance has changed since it was read."""

    @abstractmethod
    def evaluate(self, payload: Values, scope: Values) -> Values: ...

    @abstractmethod
    def parameters(self) -> Values:
        """Returns those of the running workflow."""

    def store_secret(self, name: str, value: str) -> bool:
        """Returns False if there is nowhere to store it."""
        return False

    def delete_secret(self, name: str) -> bool:
        """Returns False if the secret stays."""
        return False

    def resources(self) -> str | None:
        """Returns the blueprint's folder, if that is on this machine."""
        return None


class Local(Deployment):
    def __init__(self, ctx: Any, storage: Any) -> None:
        self._ctx, self._storage = ctx, storage

    def nodes(self) -> list[Values]:
        return list(self._storage.get_nodes())

    def instances(self, node: str) -> list[Values]:
        return list(_read_whole(lambda: self._storage.get_node_instances(node_id=node)))

    def instance(self, instance_id: str) -> Values:
        return dict(self._storage.get_node_instance(instance_id))

    def update(self, instance: Values, runtime_properties: Values) -> None:
        self._storage.update_node_instance(
            instance["id"], runtime_properties=runtime_properties, version=instance["version"]
        )

    def evaluate(self, payload: Values, scope: Values) -> Values:
        evaluate = self._storage.env.evaluate_functions
        return dict(_read_whole(lambda: evaluate(copy.deepcopy(payload), dict(scope))))

    def parameters(self) -> Values:
        return dict(self._storage.get_execution(self._ctx.execution_id)["parameters"] or {})

    def resources(self) -> str:
        return str(self._storage.get_blueprint()["resources"])


class Manager(Deployment):
    def __init__(self, ctx: Any) -> None:
        self._ctx, self._id, self._client = ctx, ctx.deployment.id, manager.get_rest_client()

    def nodes(self) -> list[Values]:
        return list(self._client.nodes.list(deployment_id=self._id, _get_all_results=True))

    def instances(self, node: str) -> list[Values]:
        instances = self._client.node_instances
        return list(instances.list(deployment_id=self._id, node_id=node, _get_all_results=True))

    def instance(self, instance_id: str) -> Values:
        return dict(self._client.node_instances.get(instance_id))

    def update(self, instance: Values, runtime_properties: Values) -> None:
        self._client.node_instances.update(
            instance["id"], runtime_properties=runtime_properties, version=instance["version"]
        )

    def evaluate(self, payload: Values, scope: Values) -> Values:
        return dict(self._client.evaluate.functions(self._id, scope, payload)["payload"])

    def parameters(self) -> Values:
        return dict(self._client.executions.get(self._ctx.execution_id)["parameters"] or {})

    def store_secret(self, name: str, value: str) -> bool:
        try:
            self._client.secrets.create(name, value, update_if_exists=True, is_hidden_value=True)
        except Exception as error:
            if status_of(error) != 403:
                raise
            self._ctx.logger.warning(
                "This user may not create secrets, so one is kept in a runtime property instead"
            )
            return False
        return True

    def delete_secret(self, name: str) -> bool:
        try:
            self._client.secrets.delete(name)
        except Exception as error:
            return status_of(error) == 404
        return True


def open_deployment(ctx: Any) -> Deployment:
    storage = getattr(ctx._endpoint, "storage", None)
    return Manager(ctx) if storage is None else Local(ctx, storage)
