"""Baking: whole processes beside Blender's Cycles, how well the maps agree, a very large bake, and awkward inputs."""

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
SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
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


def write_quads(path: Path, points: NDArray[np.float64], uvs: NDArray[np.float64], quads: NDArray[np.int64]) -> None:
    """Write an OBJ in which each quad has four UVs of its own, and is two triangles."""
    lines = [
        f"{tag} " + " ".join(f"{x:.7f}" for x in row) for tag, rows in (("v", points), ("vt", uvs)) for row in rows
    ]
    for index, quad in enumerate(quads):
        a, b, c, d = (f"{point + 1}/{4 * index + corner + 1}" for corner, point in enumerate(quad))
        lines += [f"f {a} {b} {c}", f"f {a} {c} {d}"]
    path.write_text("\n".join(["s 1", *lines, ""]))


def write_pipe(path: Path, sides: int, rotation: NDArray[np.float64]) -> None:
    """Write a pipe as CAD programs do, with triangles that run its whole length."""
    angles = np.arange(sides) * 2 * np.pi / sides
    ring = np.stack([np.sin(angles), 0 * angles, np.cos(angles)], axis=1) / 10
    side = np.arange(sides)
    quads = np.stack([side, (side + 1) % sides, (side + 1) % sides + sides, side + sides], axis=1)
    uvs = (SQUARE + np.stack([side, 0 * side], axis=1)[:, None]) / [sides, 1]
    write_quads(path, np.concatenate([ring, ring + np.array([0, 2, 0])]) @ rotation.T, uvs.reshape(-1, 2), quads)


def slanted_pipe() -> Iterator[Row]:
    """Time a pipe that lies across all three axes beside the same pipe upright."""
    half = 0.5**0.5
    slant = np.array([[half, -0.5, 0.5], [half, 0.5, -0.5], [0, half, half]])
    pipes = []
    for name, rotation in ("slanted", slant), ("upright", np.eye(3)):
        high, low = SCRATCH / f"{name}_pipe.obj", SCRATCH / f"{name}_pipe_16.obj"
        write_pipe(high, 1280, rotation)
        write_pipe(low, 16, rotation)
        pipes.append((high, low))
    for job, flags in ("", []), (" with occlusion", ["--maps", "occlusion"]):
        slanted, upright = race(*(bake(high, low, "--size", "1024", *flags) for high, low in pipes), rounds=3)
        yield Row(
            f"Bake a slanted pipe of 2,560 long triangles{job}, 1024²", slanted.seconds, "Upright", upright.seconds
        )


def tiled_conversion() -> Iterator[Row]:
    """Time a floor on which the map repeats in every quad, at two sizes that are sixteen times apart."""
    floor, flat = SCRATCH / "floor.obj", SCRATCH / "flat.png"
    for side, size in (40, 512), (160, 2048):
        x, y = (it.ravel() for it in np.meshgrid(np.arange(side + 1), np.arange(side + 1)))
        firsts = np.flatnonzero((x < side) & (y < side))
        quads = np.add.outer(firsts, [0, 1, side + 2, side + 1])
        points = np.stack([x, y, np.sin(x / 5)], axis=1)
        write_quads(floor, points, points[quads.ravel(), :2] * 1.3, quads)
        Image.new("RGB", (size, size), (128, 128, 255)).save(flat)
        flags: Command = ["--normal-map", flat, "--from", "opengl", "-o", SCRATCH / "converted.png", "--force"]
        ours = run([tangentry(), "bake", floor, *flags])
        job = f"Convert a map to object space on {2 * len(quads):,} tiled triangles, {size}²"
        yield Row(job, ours.seconds, notes=ours.memory)


def rows() -> Iterator[Row]:
    """Yield every row."""
    tangentry()
    yield from beside_blender()
    yield from alone()
    yield from slanted_pipe()
    yield from tiled_conversion()
