"""Steady frames through `render --frames`: beside llvmpipe, of clips, of the demos, and on a GPU."""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path

from bench.harness import CORPUS, HELMET, SCRATCH, Command, Row, output, peer, run, tangentry

FOLDER = SCRATCH / "frames"
ROUNDS = 3
DEMOS = "gallery", "prism", "cube", "wall", "dome", "projector", "mirror", "bricks"


def frame_seconds(source: str | Path, flags: Command, count: int = 60) -> float:
    """Return the time that each further frame adds to a process that writes them as PPM."""

    def seconds(frames: int) -> float:
        shutil.rmtree(FOLDER, ignore_errors=True)
        return run([tangentry(), "render", source, "-o", FOLDER / "###.ppm", f"--frames={frames}", *flags]).seconds

    return (seconds(2 + count) - seconds(2)) / count


def beside_llvmpipe() -> Iterator[Row]:
    """Time the two views of the peer's script, in turn with it."""
    times: dict[str, list[tuple[float, float]]] = {}
    for _ in range(ROUNDS):
        for view in map(json.loads, output(peer("llvmpipe_frame.py", HELMET)).splitlines()):
            camera = [f"--{name}={','.join(map(str, view[name]))}" for name in ("eye", "target")]
            flags = [*camera, f"--fov={view['fov']}", "--shading=blinn-phong", "--filter=trilinear", "--samples=1"]
            ours = frame_seconds(HELMET, [*flags, "--backend=cpu"])
            times.setdefault(f"A 1080p frame, {view['cover']:.0%} covered", []).append((ours, view["ms"] / 1e3))
    for job, pairs in times.items():
        yield Row(job, min(ours for ours, _ in pairs), "llvmpipe", min(theirs for _, theirs in pairs))


def at_720p() -> Iterator[Row]:
    """Time a clip with default settings, and the demos with one sample."""
    flags = ["--size=1280x720", "--backend=cpu"]
    beetle = CORPUS / "extensions/beetle_bot_skinned.glb"
    seconds = min(frame_seconds(beetle, [*flags, "--animation=walk"]) for _ in range(ROUNDS))
    yield Row("A 720p frame of a skinned model", seconds, notes=f"{1 / seconds:.0f} a second")

    demos = sorted((frame_seconds(f"demo:{name}", [*flags, "--samples=1", "--fps=2"]), name) for name in DEMOS)
    for label, (seconds, name) in ("median", demos[len(demos) // 2]), ("slowest", demos[-1]):
        yield Row(f"A 720p frame of the {label} demo, one sample", seconds, notes=f"`demo:{name}`")


def on_a_gpu() -> Iterator[Row]:
    """Time turntables on a hardware GPU. `auto` takes one for so large a job, and never a software adapter."""
    job = ["--size=3840x2160", "--turntable"]
    shutil.rmtree(FOLDER, ignore_errors=True)
    report = output([tangentry(), "render", HELMET, "-o", FOLDER / "###.ppm", "--frames=100", *job, "--json"])
    backend = json.loads(report)["backend"]
    if backend.startswith("gpu"):
        gpu, cpu = (frame_seconds(HELMET, [*job, f"--backend={name}"]) for name in ("gpu", "cpu"))
        yield Row(f"A 4K frame on the {backend}", gpu, "Its CPU", cpu)


def rows() -> Iterator[Row]:
    """Yield every row."""
    yield from beside_llvmpipe()
    yield from at_720p()
    yield from on_a_gpu()
    shutil.rmtree(FOLDER)
