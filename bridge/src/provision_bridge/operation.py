"""Runs one of Cloudify's operations in the plugin."""

import json
import logging
import os
from pathlib import Path
from typing import Any

from cloudify import ctx as current_ctx
from cloudify.exceptions import NonRecoverableError, OperationRetry, RecoverableError

from . import files, process
from . import plugin_pb2 as pb
from .client import Client
from .deployment import open_deployment
from .hidden import Hidden
from .host import Host
from .records import Instance, Records
from .subject import Subjects, phase_of
from .tree import Values

PLUGIN_NAME = "cloudify-gcp-plugin"
DELETE = "cloudify.interfaces.lifecycle.delete"
CHECK_STATUS = "cloudify.interfaces.validation.check_status"
# A workflow's own retries may be endless, and a health check must come to a verdict.
STATUS_RETRIES, STATUS_SECONDS = 5, 3
# Only an uninstall puts an instance into these states. The workflow stop does not.
UNINSTALLING = ("stopping", "stopped", "deleting")
FILTERS = ("node_ids", "node_instance_ids", "type_names")
# Whatever the original plugin installed has one of these runtime properties.
IDENTIFIERS = ("selfLink", "resource_id", "name")


def run(ctx: Any = None, **inputs: Any) -> None:
    """Is every task of the plugin."""
    hidden = Hidden()
    try:
        _Operation(ctx or current_ctx, inputs, hidden).run()
        return
    except (NonRecoverableError, RecoverableError) as error:
        error.args = (hidden.redact(str(error)),)
        failure = error
    except Exception as error:  # Cloudify would retry it too, but show it as it is
        failure = RecoverableError(hidden.redact(f"{type(error).__name__}: {error}"))
        failure.with_traceback(error.__traceback__)
    raise failure from None


# Every operation is safe to repeat, so Cloudify may resume one after a restart.
run.resumable = True  # type: ignore[attr-defined]


class _Operation:
    def __init__(self, ctx: Any, inputs: Values, hidden: Hidden) -> None:
        self._ctx, self._hidden = ctx, hidden
        self._inputs = {name: item for name, item in inputs.items() if name != "__cloudify_context"}
        on_link = ctx.type == "relationship-instance"
        self._source: str = (ctx.source if on_link else ctx).instance.id
        self._target: str | None = ctx.target.instance.id if on_link else None
        self._operation = pb.Operation(
            name=ctx.operation.name,
            task=ctx.task_name,
            phase=phase_of(ctx.operation.name, on_link),
            on_target=ctx.operation.relationship == "target",
        )
        given = ctx.plugin.properties or {}
        self._settings = {name: each["value"] for name, each in given.items() if "value" in each}
        self._sandbox = self._settings.pop("sandbox_url", "") or os.getenv("PROVISION_SANDBOX_URL")
        self._deployment = open_deployment(ctx)
        self._records = Records(self._deployment, hidden, ctx.logger, bool(self._sandbox))
        self._subjects = Subjects(self._deployment, self._records, hidden)
        self._host = Host(self._deployment, self._records, hidden, ctx.logger, self._source)

    def run(self) -> None:
        source = self._records.read(self._source)
        self._check_place(source)
        if self._target:
            self._check_place(self._records.read(self._target))
        going = self._operation.phase == pb.PHASE_UNINSTALL and source.state in UNINSTALLING
        with process.launch() as plugin:
            if (name := plugin.describe().name) != PLUGIN_NAME:
                raise NonRecoverableError(f"{process.VARIABLE} leads to {name}, not the GCP plugin")
            if pending := source.progress(self._target).get("pending"):
                self._require(self._settle(plugin, pb.Operation(**pending)))
            if going:
                self._check_deletion(plugin)
            self._require(self._perform(plugin, going))
        if self._operation.name == DELETE and not self._target:
            self._check_deleted(source)
            if going:  # the unlinks that were left to the deletion are done now
                self._records.forget_links(self._source)

    def _perform(self, plugin: Client, going: bool) -> pb.Result:
        subject = self._subject(self._operation, going)
        if subject.operations and subject.operations[0].name == self._operation.name:
            self._host.warn(plugin.validate(subject))
        if not self._target and self._operation.phase != pb.PHASE_INSTALL:
            self._subjects.learn_inputs(self._records.read(self._source), self._operation.name)
        invocation = pb.Invocation(
            subject=subject,
            operation=self._operation,
            attempt=self._ctx.operation.retry_number or 0,
        )
        invocation.operation.inputs.CopyFrom(self._hidden.encode(self._inputs))
        # With a plan, a stop spares a VM that is kept and forgives one that is gone.
        # Without one, an unlink or a delete adopts what the original plugin installed.
        if going and not self._target and self._operation.name != DELETE:
            invocation.planned.action = pb.ACTION_DELETE
        return self._host.invoke(plugin, invocation, self._target)

    def _settle(self, plugin: Client, interrupted: pb.Operation) -> pb.Result:
        """Finds out what became of a change. The operation that follows finishes what is left."""
        interrupted.phase = phase_of(interrupted.name, bool(self._target))
        subject = self._subject(interrupted)
        for declared in subject.link.operations if self._target else subject.operations:
            if (declared.name, declared.on_target) == (interrupted.name, interrupted.on_target):
                interrupted.inputs.CopyFrom(declared.inputs)
        settle = pb.Invocation(subject=subject, operation=interrupted, settle=True, read_only=True)
        return self._host.invoke(plugin, settle, self._target)

    def _subject(self, operation: pb.Operation, going: bool = False) -> pb.Subject:
        source = self._records.read(self._source)
        if self._target:
            subject = self._subjects.of_link(source, self._records.read(self._target), operation)
        else:
            subject = self._subjects.of_instance(source, operation.phase == pb.PHASE_INSTALL)
        if going:
            subject.node.action = pb.ACTION_DELETE
            if self._uninstalls_all():
                for link in [subject.link] if self._target else subject.links:
                    link.peer.action = pb.ACTION_DELETE
        return self._surround(subject, operation.phase != pb.PHASE_UNINSTALL)

    def _uninstalls_all(self) -> bool:
        return self._ctx.workflow_id == "uninstall" and not any(
            map(self._deployment.parameters().get, FILTERS)
        )

    def _surround(self, subject: pb.Subject, reads_files: bool) -> pb.Subject:
        """Adds the environment and the settings."""
        work_dir = Path(self._ctx.plugin.workdir)
        folder = self._deployment.resources()
        if folder is None:
            folder = str(work_dir / "blueprint")
            properties = json.loads(subject.node.properties.json)
            read = {"settings": self._settings, "properties": properties, "inputs": self._inputs}
            if not reads_files:  # but for its credentials
                read["properties"] = [
                    properties.get(key) for key in ("client_config", "gcp_config")
                ]
                del read["inputs"]
            paths = {path for path in files.named_files(read) if not self._hidden.holds(path)}
            files.download(self._ctx, paths, Path(folder))
        subject.environment.CopyFrom(
            pb.Environment(
                deployment=self._ctx.deployment.id,
                blueprint_dir=folder,
                work_dir=str(work_dir),
                rehearsal=bool(self._sandbox),
                sandbox_url=self._sandbox,
            )
        )
        # This setting has the plugin adopt what the original plugin installed.
        subject.settings.CopyFrom(self._hidden.encode(self._settings | {"cloudify_engine": True}))
        return subject

    def _require(self, result: pb.Result) -> None:
        if result.HasField("failure"):
            raise self._error(result.failure, result.changes.pending)
        if result.skipped:
            self._host.log(logging.INFO, f"skipped: {result.skipped}")

    def _error(self, failure: pb.Failure, in_flight: bool) -> Any:
        seconds = failure.retry_after_ms / 1000 or None
        if self._operation.name == CHECK_STATUS:
            if failure.retryable and (self._ctx.operation.retry_number or 0) < STATUS_RETRIES:
                return OperationRetry(failure.message, retry_after=seconds or STATUS_SECONDS)
        elif failure.retryable:
            return OperationRetry(failure.message, retry_after=seconds)
        elif in_flight:  # nobody knows how the change ended, and a retry finds out
            return RecoverableError(failure.message)
        return NonRecoverableError(failure.message)

    def _is_unadopted(self, instance: Instance) -> bool:
        identified = any(instance.attributes.get(name) for name in IDENTIFIERS)
        return identified and not instance.record.get("memo") and self._subjects.is_ours(instance)

    def _check_place(self, instance: Instance) -> None:
        """Keeps GCP and the sandbox apart, since in the wrong one a resource seems to be gone."""
        rehearsed = instance.record.get("rehearsal")
        if rehearsed and not self._sandbox:
            raise NonRecoverableError(
                f"{instance.id} was made in a rehearsal; set PROVISION_SANDBOX_URL or the "
                "plugin's sandbox_url again, and use another deployment for GCP"
            )
        if self._sandbox and not rehearsed and (instance.record or self._is_unadopted(instance)):
            raise NonRecoverableError(
                f"{instance.id} is in GCP, not in the sandbox; unset PROVISION_SANDBOX_URL and "
                "the plugin's sandbox_url, and rehearse with another deployment"
            )

    def _check_deletion(self, plugin: Client) -> None:
        """Refuses at the first step of an uninstall, before a protected VM is stopped."""
        source = self._records.read(self._source)
        if self._is_unadopted(source) and (task := self._subjects.task(source, CHECK_STATUS)):
            # A plan adopts nothing. This operation does, and changes nothing whatever it finds.
            check = pb.Operation(name=CHECK_STATUS, task=task)
            self._host.invoke(plugin, pb.Invocation(subject=self._alone(), operation=check), None)
        answer = plugin.plan(self._alone(), pb.GOAL_DELETE)
        self._hidden.learn(answer.proposal)
        if answer.proposal.refused:
            raise NonRecoverableError(f"{self._source} is not deleted: {answer.proposal.refused}")

    def _alone(self) -> pb.Subject:
        """Returns the instance as a subject, also in an operation of its relationship."""
        subject = self._subjects.of_instance(self._records.read(self._source))
        return self._surround(subject, reads_files=False)

    def _check_deleted(self, before: Instance) -> None:
        """Fails if the plugin had no record to delete by, and took none from the original's."""
        if self._is_unadopted(before) and self._is_unadopted(self._records.read(self._source)):
            raise NonRecoverableError(
                f"{self._source} was installed by another plugin and could not be adopted, so its "
                "resource may remain; delete that by hand, then uninstall with ignore_failure"
            )
