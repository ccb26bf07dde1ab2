"""Stands in for the Cloudify Manager's client, as there is no Manager."""

from __future__ import annotations

from typing import Any

from cloudify.exceptions import NonRecoverableError


class _Endpoint:
    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, name: str) -> _Endpoint:
        if name.startswith("__"):
            raise AttributeError(name)
        return _Endpoint(f"{self._name}.{name}")

    def __call__(self, *_args: object, **_kwargs: object) -> dict[str, Any]:
        if self._name == "get_rest_client().manager.get_context":
            return {}
        raise NonRecoverableError(
            f"{self._name}() needs a Cloudify Manager, and provision has none; "
            "use the operation's inputs and runtime properties"
        )


def get_rest_client(*_args: object, **_kwargs: object) -> _Endpoint:
    """Returns a client whose only working call is manager.get_context()."""
    return _Endpoint("get_rest_client()")


def __getattr__(name: str) -> _Endpoint:
    return getattr(_Endpoint("cloudify.manager"), name)  # type: ignore[no-any-return]
