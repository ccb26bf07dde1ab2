"""Helpers for JSON values."""

from collections.abc import Callable, Iterator
from typing import Any

Values = dict[str, Any]
Path = tuple[str, ...]


def walk(value: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    """Yields a value and all that is inside it."""
    yield path, value
    if isinstance(value, dict):
        for key, item in value.items():
            yield from walk(item, (*path, str(key)))
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from walk(item, (*path, str(index)))


def rewrite(value: Any, change: Callable[[Any], Any]) -> Any:
    """Returns a copy in which change has been applied to every value, innermost first."""
    if isinstance(value, dict):
        value = {key: rewrite(item, change) for key, item in value.items()}
    elif isinstance(value, list):
        value = [rewrite(item, change) for item in value]
    return change(value)


def patched(values: Values, edits: Values) -> Values:
    """Applies edits by top-level key. None removes its key."""
    kept = {key: value for key, value in values.items() if key not in edits}
    return kept | {key: value for key, value in edits.items() if value is not None}


def is_secret_call(value: Any) -> bool:
    return isinstance(value, dict) and list(value) == ["get_secret"]
