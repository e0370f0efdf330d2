"""Every job on real files, through the command and Python, to find the files that take far longer than their size says.

A job's usual time is a fixed cost plus a cost for each byte that it reads of a model and its textures, or for each
pixel of a map. Both are medians over the files. Times are CPU times, so other work on the machine matters little.
"""

import argparse
import contextlib
import json
import os
import re
import shutil
import statistics
import subprocess
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from bench.harness import duration, output, package, tangentry
from bench.sweep import OUT, Job, arguments, python_call

MODELS = {".gltf", ".glb", ".obj", ".fbx", ".ply", ".stl"}
MODEL_JOBS: dict[str, Callable[[Path], Job]] = {
    "render": lambda path: Job("render", str(path), "a.png"),
    "thumbnail": lambda path: Job("render", str(path), "a.png", {"size": 256}),
    "check-model": lambda path: Job("check", str(path)),
    "fix-model": lambda path: Job("fix", str(path), "a.glb"),
    "tangents": lambda path: Job("tangents", str(path), "a.glb"),
    "bake": lambda path: Job("bake", str(path), "a.png", {"high": path, "size": 256, "merge_materials": True}),
    "reduce": lambda path: Job("reduce", str(path), "a.glb", {"size": 256, "triangles": 1000}),
}
MAP_JOBS: dict[str, Callable[[Path], Job]] = {
    "info": lambda path: Job("map info", str(path)),
    "check-map": lambda path: Job("check", str(path)),
    "fix-map": lambda path: Job("fix", str(path), "a.png", {"target": "unreal"}),
    "flip": lambda path: Job("map convert", str(path), "a.png", {"from_": "opengl", "to": "directx"}),
    "bc5": lambda path: Job("map convert", str(path), "a.dds", {"format": "bc5", "mips": True}),
    "bc7": lambda path: Job("map convert", str(path), "a.dds", {"format": "bc7"}),
    "to-height": lambda path: Job("map to-height", str(path), "a.png"),
    "curvature": lambda path: Job("map curvature", str(path), "a.png"),
    "preview": lambda path: Job("render", str(path), "a.png", {"size": 256}),
}


class Timing(NamedTuple):
    """One job on one file."""

    path: Path
    size: int
    seconds: float
    python_seconds: float | None


def time_command(job: Job) -> tuple[float, int] | None:
    """Return the CPU time and the bytes read, unless the job is refused."""
    quiet = subprocess.DEVNULL
    process = subprocess.Popen([tangentry(), *arguments(job, Path())], stdout=quiet, stderr=quiet)
    os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
    bytes_read = int(re.findall(r"rchar: (\d+)", Path(f"/proc/{process.pid}/io").read_text())[0])
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1, 2):
        print(f"{job.command} ended with status {process.returncode} on {job.source}")
    return (usage.ru_utime + usage.ru_stime, bytes_read) if process.returncode in (0, 1) else None


def time_python(job: Job) -> float:
    """Return the CPU time of the same job as a call."""
    call = python_call(job, Path())
    start = time.process_time()
    call()
    return time.process_time() - start


def pixels(path: Path) -> int | None:
    """Return how many a map has, if it can be read."""
    with contextlib.suppress(subprocess.CalledProcessError):
        info = json.loads(output([tangentry(), "map", "info", "--json", path]))
        return int(info["width"] * info["height"])
    return None


def report(name: str, timings: list[Timing], count: int) -> None:
    """Print a job's row, and then its slowest files."""
    smallest = sorted(timings, key=lambda timing: timing.size)[: len(timings) // 10 + 1]
    fixed = statistics.median(timing.seconds for timing in smallest)
    largest = sorted(timings, key=lambda timing: timing.size)[len(timings) // 2 :]
    rate = max(statistics.median((timing.seconds - fixed) / timing.size for timing in largest), 0)
    ratios = sorted(((timing.seconds / (fixed + rate * timing.size), timing) for timing in timings), reverse=True)
    usual = statistics.median(ratio for ratio, _ in ratios)
    median = duration(statistics.median(timing.seconds for timing in timings))
    over = sum(ratio > 4 * usual for ratio, _ in ratios)
    python = [timing.python_seconds / timing.seconds for timing in timings if timing.python_seconds]
    lag = f"{statistics.median(python):.2f}×" if python else ""
    print(f"| {name} | {len(timings)} | {median} | {ratios[0][0] / usual:.1f}× | {over} | {lag} |")
    for ratio, timing in ratios[:count]:
        print(f"|  {timing.path} | | {duration(timing.seconds)} | {ratio / usual:.1f}× | | |", flush=True)


def main(words: list[str]) -> None:
    """Print the table for the files that some lists name."""
    jobs = MODEL_JOBS | MAP_JOBS
    parser = argparse.ArgumentParser(prog="bench/run files", description=__doc__)
    parser.add_argument("lists", nargs="+", type=Path, metavar="LIST", help="a text file with one path to a line")
    parser.add_argument("--job", action="append", choices=jobs, help="only this job; may be repeated")
    parser.add_argument("--slowest", type=int, default=3, help="how many files to name for each job")
    parser.add_argument("--no-python", action="store_true", help="time the command alone")
    options = parser.parse_args(words)
    paths = [Path(line).absolute() for file in options.lists for line in file.read_text().splitlines() if line]
    models: dict[Path, int | None] = {path: None for path in paths if path.suffix.lower() in MODELS}
    maps = {path: count for path in paths if path not in models and (count := pixels(path))}
    if not options.no_python:
        warnings.simplefilter("ignore", package().JobWarning)

    print("| Job | Files | Median | Worst, over the usual | Over 4× | Python, over the command |\n|---|" + "--:|" * 5)
    for name in options.job or jobs:
        timings = []
        for path, size in (models if name in MODEL_JOBS else maps).items():
            job = jobs[name](path)
            shutil.rmtree(OUT, ignore_errors=True)
            if measured := time_command(job):
                seconds, bytes_read = measured
                timings.append(
                    Timing(path, size or bytes_read, seconds, None if options.no_python else time_python(job))
                )
        if timings:
            report(name, timings, options.slowest)
