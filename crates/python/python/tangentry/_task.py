"""One asset of a batch, as a worker does it."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from tangentry import _native
from tangentry._maps import info
from tangentry._request import in_memory, words
from tangentry.options import CommonOptions, InputOptions
from tangentry.reports import Record

# The options that name files to read.
PATH_OPTIONS = {"textures", "normal_map", "environment", "baseline", "detail", "mask", "high", "cage"}
OPENING_OPTIONS = {*CommonOptions.__optional_keys__, *InputOptions.__optional_keys__, "environment"}
# Unity's and Godot's import settings, which say which way green should point.
SIDECARS = ("", ".meta", ".import")


def state(path: Path | str) -> list[int]:
    """Return a file's size and time of modification, or nothing if it is not there."""
    try:
        found = Path(path).stat()
    except OSError:
        return []
    return [found.st_size, found.st_mtime_ns]


@dataclass(frozen=True)
class Task:
    """A job on one asset. With a `kind`, images of any other kind are skipped."""

    job: Callable[..., Any]
    source: Path
    output: Path | None
    options: Mapping[str, Any]
    kind: str | None
    earlier: Record | None

    def sources(self) -> tuple[list[Path], list[str]]:
        """Return every file that the result depends on, and why any input cannot be opened.

        Models are opened afresh, as a link that was dead may now lead somewhere.
        """
        named = [self.source]
        for name in ("baseline", "detail", "mask", "high", "cage"):
            value = self.options.get(name, [])
            named += map(Path, value if isinstance(value, list) else [value])
        opening = in_memory("render", {name: self.options.get(name) for name in OPENING_OPTIONS})
        files, faults = list(named), []
        for path in named:
            try:
                files += _native.sources(opening, path, self.job.__name__ == "render")
            except (_native.Error, OSError) as error:
                faults.append(str(error))
        return files, faults

    def stamp(self) -> str:
        """Return a digest of everything that the result depends on."""
        files, faults = self.sources()
        states = {f"{file}{suffix}": state(f"{file}{suffix}") for file in files for suffix in SIDECARS}
        options = {name: words(name, value) for name, value in self.options.items() if name not in ("threads", "force")}
        facts = json.dumps([_native.VERSION, str(self.output), self.kind, options, states, faults], sort_keys=True)
        return hashlib.sha256(facts.encode()).hexdigest()[:32]

    def record(self, status: Literal["done", "skipped", "failed"], message: str | None = None) -> Record:
        """Return a record with no result. It remembers which files earlier runs wrote."""
        return Record(
            job=self.job.__name__,
            input=str(self.source),
            status=status,
            result=None,
            message=message,
            stamp=None,
            outputs=self.earlier["outputs"] if self.earlier else {},
        )

    def failed(self, error: BaseException) -> Record:
        """Return the record of a failure, which has no stamp and so is tried again."""
        return self.record("failed", f"{type(error).__name__}: {error}")


def perform(task: Task) -> Record | None:
    """Do a task, or return None if its earlier record still holds. Faulty options raise; a faulty asset does not."""
    try:
        stamp, earlier = task.stamp(), task.earlier
        if earlier and earlier["stamp"] == stamp and all(state(f) == was for f, was in earlier["outputs"].items()):
            return None
        record = done(task)
    except (_native.Error, OSError, RuntimeError, MemoryError) as error:
        return task.failed(error)
    record["stamp"] = stamp
    return record


def done(task: Task) -> Record:
    """Run the job, unless the image is not of the kind for it."""
    if task.kind:
        common: Any = {name: task.options.get(name) for name in CommonOptions.__optional_keys__}
        if (kind := info(task.source, **common)["kind"]) != task.kind:
            return task.record("skipped", f"it is a {kind} map, and this job takes {task.kind} maps")
    result = task.job(*filter(None, (task.source, task.output)), **task.options)
    record = task.record("done")
    written = result.get("files") or result.get("outputs") or ([result["output"]] if result.get("written") else [])
    record["result"], record["outputs"] = result, {path: state(path) for path in written}
    return record
