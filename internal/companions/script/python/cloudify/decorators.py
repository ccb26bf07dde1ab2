"""For scripts that mark their function as a plugin's would be."""

from __future__ import annotations

from typing import Any, Callable


def operation(function: Callable[..., Any] | None = None, **_options: object) -> Any:
    """Leaves the function as it is, with or without options."""
    return function or operation
