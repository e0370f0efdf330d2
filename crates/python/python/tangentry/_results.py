"""The results of batches, as a file of JSON Lines."""

from __future__ import annotations

import json
import os
from pathlib import Path

from tangentry._native import Error
from tangentry.reports import Record

START = '{"job":'


class Results:
    """The latest record of each job and asset. New ones are appended at once; `compact` drops those they replace."""

    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self.records: dict[tuple[str, str], Record] = {}
        lines = path.read_text("utf-8-sig", "replace").split("\n") if path.exists() else []
        for number, line in enumerate(lines, 1):
            try:
                record = json.loads(line)
                if record.keys() != Record.__required_keys__:
                    raise KeyError(record.keys())
                self.records[record["job"], record["input"]] = record
            except (ValueError, KeyError, AttributeError):
                was_cut_short = number == len(lines) and START.startswith(line[: len(START)])
                if line.strip() and not was_cut_short:
                    raise Error(f"{path}, line {number}: this is not a batch's result; name another file") from None

    def add(self, record: Record) -> None:
        """Keep a record, and write it."""
        self.records[record["job"], record["input"]] = record
        with self.path.open("a", encoding="utf-8", newline="\n") as file:
            file.write(json.dumps(record) + "\n")

    def compact(self) -> None:
        """Rewrite the file, whole or not at all, with one line for each job and asset in order of name."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        draft = self.path.with_name(f".{self.path.name}.{os.getpid()}.tmp")
        with draft.open("w", encoding="utf-8", newline="\n") as file:
            file.writelines(json.dumps(record) + "\n" for _, record in sorted(self.records.items()))
        draft.replace(self.path)
