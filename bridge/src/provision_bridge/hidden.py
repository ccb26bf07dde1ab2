"""Knows which texts are secret. As in provision, whatever contains a secret is one too."""

import json
import re
from collections.abc import Iterable
from typing import Any

from . import plugin_pb2 as pb
from .tree import Values, walk

# A shorter secret occurs in ordinary text by chance, so it matches only a whole value.
MIN_EMBEDDED = 4
# A line of a longer secret is a secret itself from this length on.
MIN_LINE = 16
PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(-----END [A-Z ]*-----|\Z)", re.S)

Span = tuple[int, int]


def _occurrences(parts: Iterable[str], text: str) -> list[Span]:
    present = (part for part in parts if part and part in text)
    return [found.span() for part in present for found in re.finditer(re.escape(part), text)]


class Hidden:
    """The secrets of one operation, and the names of places, which exempt them."""

    def __init__(self) -> None:
        self._forms: set[str] = set()
        self._public: set[str] = set()

    def add(self, value: Any) -> None:
        """Makes a secret of each text in a value."""
        for path, item in walk(value):
            if isinstance(item, str) and path[-1:] != ("type",) and (text := item.strip()):
                lines = (line.strip() for line in text.splitlines() if not line.startswith("-----"))
                self._forms |= {text, json.dumps(text, ensure_ascii=False)[1:-1]}
                self._forms |= {line for line in lines if len(line) >= MIN_LINE}

    def learn(self, message: pb.Changes | pb.Proposal) -> None:
        self.add(list(message.secrets))
        self._public.update(message.public)

    def holds(self, value: Any) -> bool:
        return isinstance(value, str) and bool(self._spans(value))

    def redact(self, text: str) -> str:
        shown, position = "", 0
        for start, end in sorted(self._spans(text)):
            if start >= position:
                shown += text[position:start] + "(hidden)"
            position = max(position, end)
        return shown + text[position:]

    def _spans(self, text: str) -> list[Span]:
        forms = (form for form in self._forms if len(form) >= MIN_EMBEDDED or form == text.strip())
        spans = _occurrences(forms, text) + [key.span() for key in PRIVATE_KEY.finditer(text)]
        public = _occurrences(self._public, text) if spans else []
        return [(a, b) for a, b in spans if not any(c <= a and b <= d for c, d in public)]

    def encode(self, values: Values) -> pb.Value:
        """Returns the wire form of values, with the secret ones marked."""
        marked = [pb.Path(steps=path) for path, item in walk(values) if self.holds(item)]
        # YAML reads a date where JSON has only text.
        return pb.Value(json=json.dumps(values, default=str).encode(), sensitive=marked)

    def decode(self, wire: pb.Value) -> Values:
        """Returns the values of a wire form, and learns those that it marks."""
        values: Values = json.loads(wire.json or b"{}")
        marked = {tuple(path.steps) for path in wire.sensitive}
        self.add([item for path, item in walk(values) if path in marked])
        return values
