"""A model to a PNG, as a whole process: the corpus beside F3D, and inputs that are hard in one way each."""

import subprocess
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from bench.harness import CORPUS, HELMET, SCRATCH, Command, Row, Run, inputs, peer, race, run, tangentry

GLASS = CORPUS / "extensions/SunglassesKhronos.glb"
PICTURE = SCRATCH / "picture.png"
FULL_HD = 1920, 1080
THUMBNAIL = 256, 256


def ours(model: Path, size: tuple[int, int], *flags: str | Path) -> Command:
    """Return Tangentry's command."""
    return [tangentry(), "render", model, "-o", PICTURE, f"--size={size[0]}x{size[1]}", *flags]


def f3d(model: Path, size: tuple[int, int]) -> Command:
    """Return the command of Debian's F3D. It needs a display, whose start is counted as users pay for it."""
    return ["xvfb-run", "-a", "f3d", model, f"--resolution={size[0]},{size[1]}", f"--output={SCRATCH / 'f3d.png'}"]


def beside_f3d(job: str, model: Path) -> Row:
    """Time a 1080p picture beside the quicker of two builds of F3D."""
    mine, debian, wheel = race(
        ours(model, FULL_HD), f3d(model, FULL_HD), peer("f3d_render.py", model, SCRATCH / "f3d.png")
    )
    name, fastest = min(("F3D, Debian's", debian), ("F3D, PyPI's", wheel), key=lambda named: named[1])
    return Row(job, mine.seconds, name, fastest.seconds, mine.memory)


def f3d_draws(model: Path) -> bool:
    """Return whether F3D draws anything of a model."""
    (SCRATCH / "f3d.png").unlink(missing_ok=True)
    done = subprocess.run(f3d(model, THUMBNAIL), capture_output=True, check=False)
    picture = cv2.imread(str(SCRATCH / "f3d.png")) if done.returncode == 0 else None
    return picture is not None and bool(picture.std() > 1)


def corpus() -> Iterator[Row]:
    """Time every model that F3D opens, and give those with the median and the worst ratio."""
    files = [path for folder in ("models", "extensions") for path in sorted((CORPUS / folder).rglob("*"))]
    models = [path for path in files if path.suffix.lower() in {".gltf", ".glb", ".obj", ".fbx", ".ply", ".stl"}]
    models = list(filter(f3d_draws, models))
    for label, size in ("1080p", FULL_HD), ("256²", THUMBNAIL):
        races: list[tuple[float, Run, Run, Path]] = []
        for model in models:
            (mine,) = race(ours(model, size), rounds=3)
            theirs = run(f3d(model, size))
            races.append((theirs.seconds / mine.seconds, mine, theirs, model))
        races.sort()
        for rank, (_, mine, theirs, model) in ("median", races[len(races) // 2]), ("worst", races[0]):
            job = f"A model to a {label} PNG, the {rank} of {len(races)}"
            yield Row(job, mine.seconds, "F3D, Debian's", theirs.seconds, model.name)


def write_grid(path: Path, points: NDArray[np.float64]) -> None:
    """Write rows of points as the triangles of a binary PLY without normals."""
    down, across = (count - 1 for count in points.shape[:2])
    first = (np.arange(down)[:, None] * (across + 1) + np.arange(across)).ravel()
    faces = np.zeros(2 * len(first), [("count", "u1"), ("index", "<i4", 3)])
    faces["count"] = 3
    faces["index"] = (first[:, None] + [0, across + 1, 1, 1, across + 1, across + 2]).reshape(-1, 3)
    header = (
        f"ply\nformat binary_little_endian 1.0\nelement vertex {points.size // 3}\n"
        "property float x\nproperty float y\nproperty float z\n"
        f"element face {len(faces)}\nproperty list uchar int vertex_indices\nend_header\n"
    )
    path.write_bytes(header.encode() + points.astype("<f4").tobytes() + faces.tobytes())


def write_terrain(path: Path, across: int, down: int) -> None:
    """Write a wavy grid of `2 * across * down` triangles."""
    x, z = np.meshgrid(np.linspace(-1, 1, across + 1), np.linspace(-1, 1, down + 1))
    write_grid(path, np.stack([x, 0.05 * np.sin(20 * x) * np.cos(17 * z), z], -1))


def meshes() -> Iterator[Row]:
    """Time slanted slivers, a large mesh and one ten times as large."""
    mesh = SCRATCH / "grid.ply"
    u, v = np.meshgrid(np.linspace(0, 1, 50_001), [1, 0])
    write_grid(mesh, np.stack([0.77 * u - 0.64 * v, 0.64 * u + 0.77 * v, 0 * u], -1))
    yield beside_f3d("100,000 long thin triangles to a 1080p PNG", mesh)
    for millions, across, down in (1, 1000, 500), (10, 2500, 2000):
        write_terrain(mesh, across, down)
        mine = run(ours(mesh, FULL_HD))
        yield Row(f"{millions}M triangles to a 1080p PNG", mine.seconds, notes=mine.memory)


def read_image(path: Path) -> cv2.typing.MatLike:
    """Return an image's pixels as they are stored."""
    pixels = cv2.imread(str(path), cv2.IMREAD_UNCHANGED)
    assert pixels is not None, f"{path} is not a readable image"
    return pixels


def write_many_materials(folder: Path, count: int) -> Path:
    """Write a wall of squares, each with three 4K JPEGs of its own."""
    folder.mkdir(exist_ok=True)
    jpeg = cv2.imencode(".jpg", read_image(inputs() / "normal.png"), [cv2.IMWRITE_JPEG_QUALITY, 80])[1].tobytes()
    model = ["mtllib wall.mtl", "vt 0 0", "vt 1 0", "vt 1 1", "vt 0 1"]
    library = []
    for index in range(count):
        y, x = divmod(index, 7)
        model += [f"v {x + dx} {y + dy} 0" for dx, dy in ((0, 0), (1, 0), (1, 1), (0, 1))]
        model += [f"usemtl m{index}", "f -4/1 -3/2 -2/3 -1/4"]
        library.append(f"newmtl m{index}")
        for slot in "map_Kd", "map_Pr", "norm":
            # What follows a JPEG's end is not read, and makes each file a different one.
            (folder / f"{slot}{index}.jpg").write_bytes(jpeg + f"{slot}{index}".encode())
            library.append(f"{slot} {slot}{index}.jpg")
    (folder / "wall.mtl").write_text("\n".join(library))
    (folder / "wall.obj").write_text("\n".join(model))
    return folder / "wall.obj"


def large_images() -> Iterator[Row]:
    """Time thumbnails that can show little of their textures."""
    mine = run(ours(write_many_materials(SCRATCH / "wall", 40), THUMBNAIL))
    yield Row("A 256² thumbnail of 40 materials, each with three 4K JPEGs", mine.seconds, notes=mine.memory)

    sky = SCRATCH / "sky.hdr"
    small = read_image(next((CORPUS / "environments").glob("*.hdr")))
    cv2.imwrite(str(sky), cv2.resize(small, (8192, 4096)))
    (mine,) = race(ours(HELMET, THUMBNAIL, "--environment", sky), rounds=3)
    yield Row("A 256² thumbnail under an 8K sky", mine.seconds, notes=mine.memory)


def rows() -> Iterator[Row]:
    """Yield every row."""
    yield beside_f3d("FlightHelmet to a 1080p PNG", HELMET)
    yield beside_f3d("Sunglasses with glass to a 1080p PNG", GLASS)
    yield from corpus()
    yield from meshes()
    yield from large_images()
