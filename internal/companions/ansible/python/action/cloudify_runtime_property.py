"""Sets a runtime property. As an action it runs on the controller, for any host."""

from __future__ import annotations

import json
import os
from typing import Any

from ansible.plugins.action import ActionBase


class ActionModule(ActionBase):  # type: ignore[misc]
    TRANSFERS_FILES = False
    _requires_connection = False
    _VALID_ARGS = frozenset({"path", "value", "node_instance_id", "client_kwargs", "name"})

    def run(self, tmp: object = None, task_vars: object = None) -> dict[str, Any]:
        result: dict[str, Any] = super().run(tmp, task_vars)
        args = self._task.args
        if not args.get("path") or "value" not in args:
            return {**result, "failed": True, "msg": "path and value are both required"}
        instance = args.get("node_instance_id") or os.environ["CTX_NODE_INSTANCE_ID"]
        writable = os.environ["PROVISION_ANSIBLE_INSTANCES"].split()
        if instance not in writable:
            message = f"this operation can set properties only on {' and '.join(writable)}"
            return {**result, "failed": True, "msg": message}
        if not self._play_context.check_mode:
            event = {"kind": "set", "instance": instance, "path": str(args["path"])}
            line = json.dumps({**event, "value": args["value"]}, default=str, allow_nan=False)
            # One unbuffered write, since the hosts' workers append side by side.
            with open(os.environ["PROVISION_ANSIBLE_EVENTS"], "ab", buffering=0) as events:
                events.write(line.encode() + b"\n")
        return {**result, "changed": True}
