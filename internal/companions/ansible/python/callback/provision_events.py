"""Tells provision what happens in a run, whichever callback does the printing."""

from __future__ import annotations

import json
import os
from typing import Any

from ansible.plugins.callback import CallbackBase

_FACTS_TASK = "provision: gather facts"


def _write(**event: object) -> None:
    with open(os.environ["PROVISION_ANSIBLE_EVENTS"], "a", encoding="utf-8") as events:
        events.write(json.dumps(event, default=str) + "\n")


def _emit(kind: str, result: Any, **details: object) -> None:
    _write(kind=kind, host=result._host.get_name(), task=result._task.get_name(), **details)


def _cause(outcome: Any) -> str:
    for item in outcome.get("results") or []:
        if isinstance(item, dict) and (item.get("failed") or item.get("unreachable")):
            return _cause(item)
    parts = [outcome.get(key) for key in ("msg", "censored", "stderr", "module_stderr")]
    return ": ".join(str(part).strip() for part in parts if part)


class CallbackModule(CallbackBase):  # type: ignore[misc]
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "notification"
    CALLBACK_NAME = "provision_events"
    CALLBACK_NEEDS_ENABLED = False

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._answered: set[str] = set()
        self._local: set[str] = set()
        self._must_wait = False
        self._play_is_local = False

    def v2_playbook_on_play_start(self, play: Any) -> None:
        self._play_is_local = play.connection == "local"

    def v2_playbook_on_task_start(self, task: Any, is_conditional: bool) -> None:
        # Going on without a host that is still booting would run the other
        # hosts' tasks once more when the playbook starts over.
        if self._must_wait:
            raise SystemExit(4)

    def v2_runner_on_ok(self, result: Any) -> None:
        host, task = result._host.get_name(), result._task
        if task.name == _FACTS_TASK:
            _emit("facts", result, value=result._result.get("ansible_facts", {}))
        elif host not in self._answered and not (self._play_is_local or _on_controller(task)):
            self._answered.add(host)
        if self._play_is_local:
            self._local.add(host)

    def v2_runner_on_failed(self, result: Any, ignore_errors: bool = False) -> None:
        if not ignore_errors:
            _emit("failed", result, message=_cause(result._result))

    def v2_runner_on_unreachable(self, result: Any) -> None:
        if result._task.ignore_unreachable:
            return
        first = result._host.get_name() not in self._answered
        self._must_wait = self._must_wait or first
        _emit("unreachable", result, message=_cause(result._result), first=first)

    def v2_playbook_on_stats(self, stats: Any) -> None:
        # A failure that a rescue block dealt with is not the one to report.
        failed = [host for host, count in stats.failures.items() if count]
        local = sorted(self._local - self._answered)
        _write(kind="end", hosts=sorted(stats.processed), failed=failed, local=local)


def _on_controller(task: Any) -> bool:
    """Whether a task can succeed while its host is down."""
    actions = {"add_host", "assert", "cloudify_runtime_property", "debug", "group_by"}
    actions |= {"include_role", "include_tasks", "include_vars", "pause", "set_fact"}
    return bool(task.delegate_to) or task.action.rsplit(".", 1)[-1] in actions
