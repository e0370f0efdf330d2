"""A flat folder of models with dead links: thumbnails written beside them, and the same written elsewhere."""

import shutil
from collections.abc import Iterator

from bench.harness import SCRATCH, Row, run, tangentry

MODELS = 2_000
QUAD = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl m\nf 1/1 2/2 3/3 4/4\n"


def thumbnails(output: str) -> float:
    """Time one run on a new library."""
    root = SCRATCH / "thumbnails"
    library = root / "library"
    shutil.rmtree(root, ignore_errors=True)
    library.mkdir(parents=True)
    for index in range(MODELS):
        (library / f"{index}.obj").write_text(f"mtllib {index}.mtl\n{QUAD}")
        (library / f"{index}.mtl").write_text(f"newmtl m\nmap_Kd gone{index}.png\n")
    return run([tangentry(), "render", library, "-o", root / output, "--size", "32", "--quiet"]).seconds


def rows() -> Iterator[Row]:
    """Yield the quickest of three runs of each."""
    times = [(thumbnails("library"), thumbnails("elsewhere")) for _ in range(3)]
    beside, elsewhere = map(min, zip(*times, strict=True))
    yield Row(f"Thumbnails of {MODELS:,} models with dead links, beside them", beside, "elsewhere", elsewhere)
