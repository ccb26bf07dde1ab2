"""The engine as the plugin sees it during an operation: checkpoints, secrets and the log."""

import json
import logging
from typing import Any

from . import plugin_pb2 as pb
from .client import Client
from .deployment import Deployment, is_transient
from .hidden import Hidden
from .records import Records

LEVELS = {
    pb.LEVEL_DEBUG: logging.DEBUG,
    pb.LEVEL_WARNING: logging.WARNING,
    pb.LEVEL_ERROR: logging.ERROR,
}


class Host:
    def __init__(
        self, deployment: Deployment, records: Records, hidden: Hidden, logger: Any, source: str
    ) -> None:
        self._deployment, self._records, self._hidden = deployment, records, hidden
        self._logger, self._source = logger, source
        self._last_progress = ""

    def invoke(self, plugin: Client, invocation: pb.Invocation, target: str | None) -> pb.Result:
        """Runs an operation of the instance, or of its relationship to a target.

        Its changes are recorded even if it fails.
        """
        operation = invocation.operation
        pending = {"name": operation.name, "task": operation.task, "on_target": operation.on_target}

        def handle(event: pb.InvokeEvent) -> pb.Reply | None:
            match event.WhichOneof("kind"):
                case "checkpoint":
                    self._records.apply(self._source, target, pending, event.checkpoint)
                    return pb.Reply()
                case "secret_request":
                    return self._secret(event.secret_request)
                case "log":
                    self.log(LEVELS.get(event.log.level, logging.INFO), event.log.message)
                case "progress" if event.progress != self._last_progress:
                    self._last_progress = event.progress
                    self.log(logging.INFO, event.progress)
            return None

        result = plugin.invoke(invocation, handle)
        self._records.apply(self._source, target, pending, result.changes)
        return result

    def _secret(self, name: str) -> pb.Reply:
        try:
            value = self._deployment.evaluate({"value": {"get_secret": name}}, {})["value"]
        except Exception as error:
            if is_transient(error):
                raise
            return pb.Reply()
        self._hidden.add(value)
        return pb.Reply(secret=value if isinstance(value, str) else json.dumps(value))

    def log(self, level: int, message: str) -> None:
        self._logger.log(level, "%s", self._hidden.redact(message))

    def warn(self, proposal: pb.Proposal) -> None:
        """Logs warnings. The operation itself reports the errors."""
        self._hidden.learn(proposal)
        for diagnostic in proposal.diagnostics:
            if diagnostic.level == pb.LEVEL_WARNING:
                self.log(logging.WARNING, diagnostic.message)
