"""The contract's calls."""

import queue
from collections.abc import Callable
from typing import Any

from cloudify.exceptions import RecoverableError

from . import plugin_pb2 as pb

SERVICE = "/provision.plugin.v1.Plugin/"


class Client:
    def __init__(self, channel: Any) -> None:
        self._channel = channel
        # This first call also makes the channel connect.
        describe = self._method("unary_unary", "Describe", pb.Description)
        self._description = describe.future(pb.DescribeRequest())

    def _method(self, kind: str, name: str, answer: Any) -> Any:
        return getattr(self._channel, kind)(
            SERVICE + name,
            request_serializer=lambda request: request.SerializeToString(),
            response_deserializer=answer.FromString,
        )

    def describe(self) -> pb.Description:
        description: pb.Description = self._description.result()
        return description

    def validate(self, subject: pb.Subject) -> pb.Proposal:
        proposal: pb.Proposal = self._method("unary_unary", "Validate", pb.Proposal)(subject)
        return proposal

    def plan(self, subject: pb.Subject, goal: pb.Goal) -> pb.PlanResponse:
        request = pb.PlanRequest(id=1, subject=subject, goal=goal)
        responses: list[pb.PlanResponse]
        responses = list(self._method("stream_stream", "Plan", pb.PlanResponse)(iter([request])))
        return responses[0]

    def invoke(
        self, invocation: pb.Invocation, handle: Callable[[pb.InvokeEvent], pb.Reply | None]
    ) -> pb.Result:
        """Runs an operation. If handle raises, the operation is cancelled with no reply."""
        requests: queue.SimpleQueue[pb.InvokeRequest | None] = queue.SimpleQueue()
        requests.put(pb.InvokeRequest(invocation=invocation))
        events = self._method("stream_stream", "Invoke", pb.InvokeEvent)(iter(requests.get, None))
        try:
            event: pb.InvokeEvent
            for event in events:
                if event.HasField("result"):
                    return event.result
                if (reply := handle(event)) is not None:
                    requests.put(pb.InvokeRequest(reply=reply))
        finally:
            events.cancel()
            requests.put(None)
        raise RecoverableError("the plugin ended the operation without a result")
