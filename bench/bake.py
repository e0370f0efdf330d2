"""Baking: whole processes beside Blender's Cycles, how well the maps agree, and a very large bake."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from bench.harness import PEERS, SCRATCH, Command, Row, inputs, output, race, run, tangentry
from bench.render import write_terrain

SIZE = 2048
BLENDER = "5.0.1"
SHEET = """\
v -1 0 -1\nv -1 0 1\nv 1 0 1\nv 1 0 -1
vt 0 1\nvt 0 0\nvt 1 0\nvt 1 1
f 1/1 2/2 3/3 4/4
"""


def blender_python() -> Path:
    """Return BLENDER_PYTHON, or make a Python with bpy. It is apart, as bpy needs an older NumPy than OpenCV."""
    if named := os.environ.get("BLENDER_PYTHON"):
        return Path(named)
    python = SCRATCH / "blender/bin/python"
    if not python.exists():
        output([sys.executable, "-m", "venv", SCRATCH / "blender"])
    output([python, "-m", "pip", "install", "--quiet", f"bpy=={BLENDER}"])
    return python


def normals(path: Path) -> NDArray[np.float64]:
    """Return the vectors of a map of the peers' low mesh, within its one island."""
    margin = SIZE // 100 + 1
    return np.asarray(Image.open(path).convert("RGB"), np.float64)[margin:-margin, margin:-margin] / 127.5 - 1


def mean_degrees(one: Path, other: Path) -> float:
    """Return the mean angle between two maps."""
    a, b = normals(one), normals(other)
    return float(np.degrees(np.arctan2(np.linalg.norm(np.cross(a, b), axis=2), (a * b).sum(axis=2))).mean())


def bake(high: Path, low: Path, *flags: str) -> Command:
    """Return our command."""
    return [tangentry(), "bake", "--high", high, "--low", low, "-o", SCRATCH / "baked.png", "--force", *flags]


def beside_blender() -> Iterator[Row]:
    """Time the peers' torus at one sample, and with each program's anti-aliasing."""
    high, low, theirs = inputs() / "high.ply", inputs() / "low.obj", SCRATCH / "blender.png"
    script: Command = [blender_python(), PEERS / "blender_bake.py", high, low, theirs, str(SIZE)]
    for job, flags, samples in ("1 sample", ["--samples", "1"], 1), ("anti-aliased", [], 16):
        ours, blender = race(bake(high, low, *flags), [*script, str(samples)], rounds=2)
        apart = mean_degrees(SCRATCH / "baked.png", theirs)
        notes = f"{ours.memory} against {blender.memory}; the maps are {apart:.2f}° apart"
        job, peer = f"Bake 1M onto 2k triangles, {SIZE}², {job}", f"Blender {BLENDER}, samples: {samples}"
        yield Row(job, ours.seconds, peer, blender.seconds, notes)


def alone() -> Iterator[Row]:
    """Time every map at once, and a terrain at sizes that are about ten times apart."""
    ours = run(bake(inputs() / "high.ply", inputs() / "low.obj", "--maps", "height,occlusion,curvature,color"))
    yield Row(f"The same with height, occlusion, curvature and colour, {SIZE}²", ours.seconds, notes=ours.memory)
    high, low = SCRATCH / "terrain.ply", SCRATCH / "sheet.obj"
    low.write_text(SHEET)
    for triangles, across, down, size in ("100k", 250, 200, 820), ("1M", 1000, 500, 2590), ("10M", 2500, 2000, 8192):
        write_terrain(high, across, down)
        ours = run(bake(high, low, "--size", str(size)))
        yield Row(f"Bake {triangles} triangles onto a sheet, {size}², anti-aliased", ours.seconds, notes=ours.memory)


def rows() -> Iterator[Row]:
    """Yield every row."""
    tangentry()
    yield from beside_blender()
    yield from alone()
