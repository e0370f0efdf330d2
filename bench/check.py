"""Checking: an image beside decoding it, a model beside rendering it, real projects, large folders and repairs."""

import shutil
from collections.abc import Iterator

from bench.harness import CORPUS, SCRATCH, Row, built, inputs, output, race, run, tangentry

HELMET = CORPUS / "models/FlightHelmet/FlightHelmet.gltf"
IMAGES = [
    "normal-maps/Bricks102_1K-JPG_NormalGL.jpg",
    "normal-maps/tea_set_01_nor_gl_1k.jpg",
    "normal-maps/rosewood_veneer1_nor_gl_1k.png",
    "models/FlightHelmet/FlightHelmet_Materials_LeatherPartsMat_Normal.png",
]
FLIPPED = "normal-maps/red_bricks_04_nor_gl_1k.jpg"
ASSETS = ["models/Fbx/textures/checkerboard_normal.png", "models/ObjCube/cube-normal.png", "formats/cat_n.dds"]


def images() -> Iterator[Row]:
    """Time reading and checking beside reading alone, in one process."""
    program = built("images")
    for line in output([program, *(CORPUS / image for image in IMAGES), inputs() / "normal.png"]).splitlines():
        name, checking, decoding = line.split("\t")
        yield Row(f"Check {name}", float(checking), "decoding it", float(decoding))


def model() -> Iterator[Row]:
    """Time two whole processes."""
    checking, rendering = race(
        [tangentry(), "check", HELMET],
        [tangentry(), "render", HELMET, "--backend", "cpu", "-o", SCRATCH / "helmet.png"],
    )
    yield Row("Check FlightHelmet, whole process", checking.seconds, "rendering it", rendering.seconds, checking.memory)


def folders() -> Iterator[Row]:
    """Check folders of links to a few small images and a model."""
    folder, model = SCRATCH / "assets", SCRATCH / "cube.glb"
    output([tangentry(), "tangents", CORPUS / "models/ObjCube/cube.obj", "-o", model, "--quiet"])
    sources = [model, *(CORPUS / asset for asset in ASSETS)]
    for count in (1_000, 10_000):
        shutil.rmtree(folder, ignore_errors=True)
        for index in range(count):
            source = sources[index % len(sources)]
            link = folder / str(index // 100) / f"{index}{source.suffix}"
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(source.resolve())
        result = run([tangentry(), "check", folder, "--json"])
        yield Row(f"Check a folder of {count:,} assets", result.seconds, notes=result.memory)


def projects() -> Iterator[Row]:
    """Check the corpus's projects, in which most maps have a fault."""
    result = min(run([tangentry(), "check", CORPUS / "projects", "--json"], accepted=(1,)) for _ in range(3))
    yield Row("Check the corpus's projects", result.seconds, notes=result.memory)


def repairs() -> Iterator[Row]:
    """Repair folders of 1K maps with green flipped. The memory must not grow with their number."""
    flipped, folder, repaired = SCRATCH / "flipped_normal.png", SCRATCH / "flipped", SCRATCH / "repaired"
    output([tangentry(), "map", "convert", CORPUS / FLIPPED, "--to", "directx", "-o", flipped, "--force", "--quiet"])
    for count in (25, 100):
        for old in (folder, repaired):
            shutil.rmtree(old, ignore_errors=True)
        folder.mkdir()
        for index in range(count):
            shutil.copy(flipped, folder / f"{index}_normal.png")
        result = run([tangentry(), "fix", folder, "--target", "gltf", "-o", repaired, "--json"])
        yield Row(f"Fix {count} flipped 1K maps", result.seconds, notes=result.memory)


def rows() -> Iterator[Row]:
    """Yield every row."""
    yield from images()
    yield from model()
    yield from folders()
    yield from projects()
    yield from repairs()
