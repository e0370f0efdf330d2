"""Which assets a batch has, what it calls their outputs, and whether it may write them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from tangentry import _bake, _check, _maps, _native, _render, _tangents
from tangentry._request import StrPath, refuse, words
from tangentry._results import Results
from tangentry._task import PATH_OPTIONS, Task, state


class Habits(NamedTuple):
    """What a job takes from a folder, and the usual extension of its output. "" keeps the asset's sort."""

    models: bool
    images: bool
    extension: str | None
    kind: str | None = None


JOBS: dict[Callable[..., Any], Habits] = {
    _check.check: Habits(True, True, None),
    _check.fix: Habits(True, True, ""),
    _render.render: Habits(True, False, "png"),
    _bake.bake: Habits(True, False, "png"),
    _tangents.add_tangents: Habits(True, False, "glb"),
    _maps.info: Habits(False, True, None),
    _maps.convert: Habits(False, True, "", "tangent"),
    _maps.blend: Habits(False, True, "", "tangent"),
    _maps.to_height: Habits(False, True, "png", "tangent"),
    _maps.curvature: Habits(False, True, "png", "tangent"),
    _maps.cavity: Habits(False, True, "png", "tangent"),
    _maps.from_height: Habits(False, True, "png", "height"),
}


def plan(
    job: Callable[..., Any],
    inputs: Iterable[StrPath],
    folder: Path | None,
    ext: str | None,
    options: Mapping[str, Any],
    results: Results,
) -> list[Task]:
    """Return a task for each asset, once every output is known to be allowed."""
    if job not in JOBS:
        raise TypeError(f"the job must be one of tangentry's {', '.join(known.__name__ for known in JOBS)}")
    habits = JOBS[job]
    if (folder is None) != (habits.extension is None):
        raise TypeError(f"{job.__name__} {'takes no' if folder else 'needs an'} output folder")
    refuse(options, ["html", "write_baseline", "triangulated", "roughness", "in_place"], "is not for batches")
    options = {name: absolute(name, value) for name, value in options.items() if value is not None}
    named = [Path(path).absolute() for path in inputs]
    assets, singly = listed(named, habits, folder), set(named)
    outputs = output_paths(assets, folder, ext or habits.extension, options.get("to")) if folder else {}

    def task(asset: Path) -> Task:
        earlier = results.records.get((job.__name__, str(asset)))
        return Task(job, asset, outputs.get(asset), options, None if asset in singly else habits.kind, earlier)

    tasks = list(map(task, assets))
    claim(tasks, bool(options.get("force")))
    return tasks


def absolute(name: str, value: Any) -> Any:
    """Return an option whose paths mean the same to a worker in any folder."""
    if name not in PATH_OPTIONS or (name, value) == ("environment", "studio"):
        return value
    if isinstance(value, Mapping):
        return {key: absolute(name, item) for key, item in value.items()}
    given = words(name, value)
    paths = [] if isinstance(given, bool) else [str(Path(path).absolute()) for path in given]
    return paths[0] if len(paths) == 1 else paths


def listed(inputs: list[Path], habits: Habits, output: Path | None) -> dict[Path, Path]:
    """Return each asset once, with its path below the folder that was named. Earlier outputs are passed over."""
    assets: dict[Path, Path] = {}
    for path in inputs:
        if not path.is_dir():
            assets.setdefault(path, Path(path.name))
            continue
        inner = output if output and not path.resolve().is_relative_to(output) else None
        for asset in _native.assets_under(path, habits.models, habits.images):
            if not (inner and asset.resolve().is_relative_to(inner)):
                assets.setdefault(asset, asset.relative_to(path) if asset != path else Path(path.name))
    return assets


def output_paths(assets: Mapping[Path, Path], folder: Path, ext: str | None, green: str | None) -> dict[Path, Path]:
    """Mirror the assets' tree. The extension goes after an asset's own where two differ in nothing else."""

    def place(relative: Path, keeps_suffix: bool) -> Path:
        name = relative.name if keeps_suffix else relative.stem
        name = _native.name_with_green(name, green) if green else name
        return folder / relative.with_name(f"{name}.{(ext or own_extension(relative)).lstrip('.')}")

    uses = Counter(str(place(relative, False)).lower() for relative in assets.values())
    return {asset: place(short, uses[str(place(short, False)).lower()] > 1) for asset, short in assets.items()}


def own_extension(asset: Path) -> str:
    """Return the extension of one lossless file of the asset's sort."""
    if _native.is_model(asset):
        return "glb"
    return "png" if asset.suffix.lower() in ("", ".jpg", ".jpeg") else asset.suffix


def claim(tasks: list[Task], force: bool) -> None:
    """Refuse outputs that collide, or that would replace an input or, without `force`, somebody else's file."""
    writers: dict[str, Task] = {}
    foreign = []
    for task in tasks:
        if task.output is None:
            continue
        if (first := writers.setdefault(str(task.output).lower(), task)) is not task:
            raise _native.Error(f"{first.source} and {task.source} would both be written to {task.output}")
        ours = task.earlier["outputs"] if task.earlier else {}
        if state(task.output) not in ([], ours.get(str(task.output))):
            foreign.append(task.output)
    if foreign and not force:
        raise FileExistsError(f"{foreign[0]} is not as this batch left it; pass force=True to replace it")
    read = {file.resolve() for task in tasks for file in task.sources()[0]} if foreign else set()
    for output in foreign:
        if output.resolve() in read:
            raise FileExistsError(f"{output} is an input; choose another output folder")
