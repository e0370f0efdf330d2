"""The tasks of a batch. The library finds its assets, names their outputs and says whether they may be written."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

from tangentry import _bake, _check, _maps, _native, _reduce, _render, _tangents
from tangentry._request import StrPath, refuse
from tangentry._results import Results
from tangentry._task import PATH_OPTIONS, Task, opening, shared_inputs, state, words
from tangentry.options import Words


class JobTraits(NamedTuple):
    """What a job takes from a folder, and the usual extension of its output. "" keeps the asset's sort."""

    models: bool
    images: bool
    extension: str | None
    kind: str | None = None


class Layout(NamedTuple):
    """A batch's files as the native module plans them."""

    inputs: list[Path]
    models: bool
    images: bool
    folder: Path | None
    extension: str | None
    green: str | None
    own_files: set[str]
    shared: list[Path]
    shown: bool


JOBS: dict[Callable[..., Any], JobTraits] = {
    _check.check: JobTraits(True, True, None),
    _check.fix: JobTraits(True, True, ""),
    _render.render: JobTraits(True, False, "png"),
    _bake.bake: JobTraits(True, False, "png"),
    _reduce.reduce: JobTraits(True, False, "glb"),
    _tangents.add_tangents: JobTraits(True, False, "glb"),
    _maps.info: JobTraits(False, True, None),
    _maps.convert: JobTraits(False, True, "", "tangent"),
    _maps.blend: JobTraits(False, True, "", "tangent"),
    _maps.to_height: JobTraits(False, True, "png", "tangent"),
    _maps.curvature: JobTraits(False, True, "png", "tangent"),
    _maps.cavity: JobTraits(False, True, "png", "tangent"),
    _maps.from_height: JobTraits(False, True, "png", "height"),
    _maps.from_photo: JobTraits(False, True, "png"),
    _maps.seamless: JobTraits(False, True, ""),
}


def plan(
    job: Callable[..., Any],
    inputs: Iterable[StrPath],
    folder: Path | None,
    ext: str | None,
    exclude: Words | None,
    options: Mapping[str, Any],
    results: Results,
) -> list[Task]:
    """Return a task for each asset, once every output is known to be allowed."""
    if job not in JOBS:
        raise TypeError(f"the job must be one of tangentry's {', '.join(known.__name__ for known in JOBS)}")
    traits = JOBS[job]
    if (folder is None) != (traits.extension is None):
        raise TypeError(f"{job.__name__} {'takes no' if folder else 'needs an'} output folder")
    refuse(options, ["html", "write_baseline", "triangulated", "roughness", "in_place"], "is not for batches")
    options = {name: absolute(name, value) for name, value in options.items() if value is not None}
    earlier = {Path(path): record for (name, path), record in results.records.items() if name == job.__name__}
    written = {path: was for record in earlier.values() for path, was in record["outputs"].items()}
    layout = Layout(
        inputs=[Path(path).absolute() for path in inputs],
        models=traits.models,
        images=traits.images,
        folder=folder,
        extension=ext or traits.extension or None,
        green=options.get("to"),
        own_files={path for path, was in written.items() if state(path) == was},
        shared=shared_inputs(options),
        shown=job is _render.render,
    )
    roots = [path for path in layout.inputs if traits.models and path.is_dir()]
    keywords = {**opening(options), "force": options.get("force"), "exclude": exclude}
    name = uuid4().hex
    return [
        Task(job, asset, output, options, None if is_named else traits.kind, earlier.get(asset), is_named, roots, name)
        for asset, is_named, output in _native.plan(layout, keywords)
    ]


def absolute(name: str, value: Any) -> Any:
    """Return an option whose paths mean the same to a worker in any folder."""
    if name not in PATH_OPTIONS or (name, value) == ("environment", "studio"):
        return value
    if isinstance(value, Mapping):
        return {key: absolute(name, item) for key, item in value.items()}
    given = words(value)
    paths = [] if isinstance(given, bool) else [str(Path(path).absolute()) for path in given]
    return paths[0] if len(paths) == 1 else paths
