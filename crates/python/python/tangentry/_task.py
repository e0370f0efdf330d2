"""One asset of a batch, as a worker does it."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import Any, Literal

import numpy as np

from tangentry import _native
from tangentry._maps import info
from tangentry._request import PATH_TYPES
from tangentry.options import CommonOptions, InputOptions
from tangentry.reports import Record

# The options that name files to read.
PATH_OPTIONS = {"textures", "root", "normal_map", "environment", "baseline", "detail", "mask", "high", "cage"}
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


def words(value: object) -> bool | list[str]:
    """Return an option as a switch or as words. Stored stamps are made from these, so they must not change."""
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, Mapping):
        return [f"{key}={word(item)}" for key, item in value.items()]
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        return [word(item) for item in value]
    return [word(value)]


def word(value: object) -> str:
    """Return a path, a word or a number as text."""
    if isinstance(value, PATH_TYPES):
        return os.fsdecode(value)
    if isinstance(value, Real):
        return str(value)
    raise TypeError(f"a batch's options are paths, words or numbers, not {type(value).__name__}")


def shared_inputs(options: Mapping[str, Any]) -> list[Path]:
    """Return the files that a job reads besides its asset."""
    paths: list[Path] = []
    for name in ("baseline", "detail", "mask", "high", "cage"):
        value = options.get(name, [])
        paths += map(Path, value if isinstance(value, list) else [value])
    return paths


def opening(options: Mapping[str, Any]) -> dict[str, Any]:
    """Return the options that say which files a model leads to."""
    return {name: options.get(name) for name in OPENING_OPTIONS}


class CrowdedOutError(Exception):
    """Memory ran short while a task ran beside others."""


@dataclass(frozen=True)
class Task:
    """A job on one asset. With a `kind`, images of any other kind are skipped.

    `roots` are the folders that the batch was given, into which its models' links may lead.
    The tasks of one `batch` list a folder, and read a Unity or Godot project, once in each process.
    """

    job: Callable[..., Any]
    source: Path
    output: Path | None
    options: Mapping[str, Any]
    kind: str | None
    earlier: Record | None
    is_named: bool
    roots: list[Path]
    batch: str
    is_alone: bool = False

    def keywords(self) -> dict[str, Any]:
        """Return the options that the job is called with."""
        if not self.roots:
            return dict(self.options)
        given = self.options.get("root", [])
        return {**self.options, "root": [*self.roots, *(given if isinstance(given, list) else [given])]}

    def sources(self) -> tuple[list[Path], list[str]]:
        """Return every file that the result depends on, and why any input cannot be opened.

        Models are opened afresh, as a link that was dead may now lead somewhere.
        """
        named = [self.source, *shared_inputs(self.options)]
        keywords = {**opening(self.keywords()), "threads": 1}
        files, faults = list(named), []
        for path in named:
            try:
                files += _native.sources(path, self.job.__name__ == "render", keywords)
            except (_native.Error, OSError) as error:
                faults.append(str(error))
        return files, faults

    def further_outputs(self) -> list[Path]:
        """Return the unchanged files that an earlier run named after the output, such as a bake's other maps."""
        if not self.earlier or not self.output:
            return []
        unchanged = [Path(path) for path, was in self.earlier["outputs"].items() if state(path) == was]
        further = [path for path in unchanged if path != self.output and path.name.startswith(self.output.stem)]
        if not further:
            return []
        inputs = {path.resolve() for path in self.sources()[0]}
        return [path for path in further if path.resolve() not in inputs]

    def stamp(self) -> str:
        """Return a digest of everything that the result depends on."""
        files, faults = self.sources()
        states = {f"{file}{suffix}": state(f"{file}{suffix}") for file in files for suffix in SIDECARS}
        options = {name: words(value) for name, value in self.options.items() if name not in ("threads", "force")}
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
    refusals = _native.memory_refusals()
    _native.join_batch(task.batch)
    try:
        record = attempt(task)
    finally:
        _native.join_batch(None)
    may_repeat = record and (record["status"] == "failed" or task.output is None)
    if may_repeat and not task.is_alone and _native.memory_refusals() != refusals:
        raise CrowdedOutError
    return record


def attempt(task: Task) -> Record | None:
    """Do a task once."""
    try:
        stamp, earlier = task.stamp(), task.earlier
        if earlier and earlier["stamp"] == stamp and all(state(f) == was for f, was in earlier["outputs"].items()):
            return None
        record = done(task)
    except (_native.Error, OSError, RuntimeError, MemoryError) as error:
        return task.failed(error)
    record["stamp"] = stamp
    return record


@contextmanager
def making_way(files: list[Path]) -> Iterator[None]:
    """Let a job replace these files and no others. They are moved aside, and come back unless it writes new ones."""
    moved: dict[Path, Path] = {}
    try:
        for file in files:
            moved[file] = file.replace(file.with_name(f".{file.name}.{os.getpid()}.old"))
        yield
    finally:
        for file, aside in moved.items():
            if file.exists():
                aside.unlink()
            else:
                aside.replace(file)


def done(task: Task) -> Record:
    """Run the job, unless the asset is not of the kind for it."""
    if task.kind:
        common: Any = {name: task.options.get(name) for name in CommonOptions.__optional_keys__}
        if (kind := info(task.source, **common)["kind"]) != task.kind:
            return task.record("skipped", f"it is a {kind} map, and this job takes {task.kind} maps")
    try:
        with making_way(task.further_outputs()):
            result = task.job(*filter(None, (task.source, task.output)), **task.keywords())
    except _native.EmptyModelError:
        if task.is_named:
            raise
        return task.record("skipped", "it has no triangles")
    record = task.record("done")
    record["result"] = result
    record["outputs"] = {path: state(path) for path in result["files"]}
    return record
