"""Keywords on their way to the native module, and reports on their way back."""

from __future__ import annotations

import inspect
import json
import os
import traceback
import warnings
from collections.abc import Iterable, Mapping, Sequence
from itertools import takewhile
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from tangentry import _native

StrPath: TypeAlias = str | os.PathLike[str]
PATH_TYPES = (str, os.PathLike)

# Stands in a command line for data that is in memory.
MEMORY = "<array>"


class JobWarning(UserWarning):
    """Something that a finished job passed over or assumed. Its report holds the same."""


class Request(NamedTuple):
    """A command line in parts."""

    command: list[str]
    paths: list[str]
    keywords: list[tuple[str, bool | list[str]]]
    threads: int | None


def request(command: str, paths: Iterable[StrPath], options: Mapping[str, Any], output: StrPath | None) -> Request:
    """Return the request for a subcommand. An option that is None is left out."""
    given = {**options, "output": output, "threads": None}
    keywords = [(name, words(name, value)) for name, value in given.items() if value is not None]
    return Request(command.split(), [os.fspath(path) for path in paths], keywords, thread_count(options.get("threads")))


def in_memory(command: str, options: Mapping[str, Any], output: StrPath = MEMORY) -> Request:
    """Return the request for a subcommand whose input is passed beside it."""
    return request(command, [MEMORY], options, output)


def thread_count(threads: int | None) -> int | None:
    """Return the number of threads, if it is one that the command accepts."""
    if threads is not None and not 1 <= threads <= 1024:
        raise ValueError(f"threads must be from 1 to 1024, not {threads}")
    return threads


def words(name: str, value: object) -> bool | list[str]:
    """Return a keyword's value as a switch, or as the words of its flag."""
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, Mapping):
        return [f"{key}={word(name, item)}" for key, item in value.items()]
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        return [word(name, item) for item in value]
    return [word(name, value)]


def word(name: str, value: object) -> str:
    """Return a path, a word or a number as text."""
    if isinstance(value, PATH_TYPES):
        return os.fsdecode(value)
    if isinstance(value, Real):
        return str(value)
    raise TypeError(f"{name} takes paths, words or numbers, not {type(value).__name__}")


def refuse(options: Mapping[str, Any], names: Iterable[str], reason: str) -> None:
    """Raise if any of these options is given, since it would have no effect."""
    for name in names:
        if options.get(name) is not None:
            raise TypeError(f"{name} {reason}")


def one_file(source: object) -> StrPath:
    """Return the input of a job from one file to files."""
    if not isinstance(source, PATH_TYPES):
        raise TypeError("this job writes files only from a file; leave out the output, and save the Picture")
    if Path(source).is_dir():
        raise IsADirectoryError(f"{os.fspath(source)} is a folder; use tangentry.batch")
    return source


def warn(messages: Sequence[str]) -> None:
    """Issue a job's warnings, as from the first caller outside this package."""
    if messages:
        frames = (frame for frame, _ in traceback.walk_stack(inspect.currentframe()))
        inside = takewhile(lambda frame: frame.f_globals.get("__package__") == __package__, frames)
        level = 1 + len(list(inside))
        for message in messages:
            warnings.warn(message, JobWarning, stacklevel=level)


def reported(told: tuple[str, list[str]]) -> Any:
    """Issue the warnings of a job in memory, and return its report."""
    warn(told[1])
    return json.loads(told[0])


def run(command: str, paths: Iterable[StrPath], options: Mapping[str, Any], output: StrPath | None) -> list[Any]:
    """Do a subcommand's job on files, issue its warnings, and return what it prints with --json."""
    results, messages = _native.run(request(command, paths, options, output))
    warn(messages)
    return [json.loads(result) for result in results]
