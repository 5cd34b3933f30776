"""Remembers what Yosys has worked out, under a hash of all that decides it."""

import hashlib
import json
import tempfile
from collections.abc import Callable
from pathlib import Path

from fpga import yosys


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


class Cache:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)

    def entry(self, inputs: object) -> Path:
        return self.folder / digest(yosys.version(), inputs)

    def get(self, inputs: object) -> str | None:
        entry = self.entry(inputs)
        return entry.read_text() if entry.exists() else None

    def put(self, inputs: object, text: str) -> None:
        """The entry appears whole, however many threads write it."""
        with tempfile.NamedTemporaryFile("w", dir=self.folder, delete=False) as partial:
            partial.write(text)
        Path(partial.name).replace(self.entry(inputs))

    def remember(self, inputs: object, work: Callable[[], str]) -> str:
        text = self.get(inputs)
        if text is None:
            text = work()
            self.put(inputs, text)
        return text
