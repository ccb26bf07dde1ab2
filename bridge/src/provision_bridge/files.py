"""Brings the files that a blueprint names from a Manager to where the plugin can read them."""

import os
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .tree import Values, walk

# The parts have no room for "..", and so a file stays inside its folder.
RELATIVE_PATH = re.compile(r"(\./)?(\.?[\w+@=-][\w .+@=-]*/)*\.?[\w+@=-][\w .+@=-]*")


def named_files(values: Values) -> Iterator[str]:
    """Yields the relative paths among properties and inputs that the plugin may read."""
    for _, item in walk(values):
        for key, value in item.items() if isinstance(item, dict) else ():
            names_file = (
                key in ("auth", "source")
                or str(key).endswith("_path")
                or (key in ("script", "data") and str(item.get("type")).lower() == "file")
            )
            if names_file and isinstance(value, str) and RELATIVE_PATH.fullmatch(value):
                yield value


def download(ctx: Any, paths: set[str], folder: Path) -> None:
    for path in paths:
        try:
            content = ctx.get_resource(os.path.normpath(path))
        except Exception as error:
            if getattr(error, "code", None) != 404:
                raise
            continue  # it is yet to be written, or the plugin says what is missing
        target = folder / path
        target.parent.mkdir(parents=True, exist_ok=True)
        # Other operations may be reading the same file.
        with tempfile.NamedTemporaryFile(dir=target.parent, delete=False) as draft:
            draft.write(content)
        os.replace(draft.name, target)
